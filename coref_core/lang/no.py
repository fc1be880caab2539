"""Norwegian, both Bokmål and Nynorsk."""

from coref_core.lang.declaration import declare

NORWEGIAN = declare(
    "no",
    "Norwegian",
    rules="noun-phrase gender number person names speakers",
    tokeniser="nb",
    abbreviations="st nr ca kl jf evt pga",
    ordinals_take_a_stop=True,
    # Like the French "son", "sin" and "sitt" agree with the thing owned.
    pronouns={
        "1 singular": "jeg eg meg min mi mitt mine",
        "1 plural": "vi me oss vår vårt våre",
        "2 singular": "du deg din di ditt dine",
        "2 plural": "dere dykk dykkar deres",
        "2": "De Dem Deres",
        "3 singular masculine": "han ham hans",
        "3 singular feminine": "hun ho henne hennes hennar",
        "3 singular neuter": "det dette dets",
        "3 singular": "den denne dens hen",
        "3 plural": "de dem dei deres deira disse desse",
        "3": "seg sin si sitt sine man som hverandre kvarandre",
    },
    possessives="min mi mitt mine din di ditt dine vår vårt våre hans hennes hennar dens dets "
    "deres deira dykkar sin si sitt sine",
    reflexives="seg hverandre kvarandre",
    subject_pronouns="jeg eg du han hun ho vi me de dei man",
    definite_articles="den det de dei",
    indefinites="en ei et ein eit ingen hver kvar",
    demonstratives="denne dette disse desse",
    plural_determiners="de dei disse desse mange flere fleire begge to tre fire fem seks",
    prepositions="i på av til fra frå for med om ved hos mot under over etter mellom uten utan "
    "rundt forbi før gjennom blant innen bak foran utenfor",
    locatives="i",
    conjunctions="og",
    relatives="som",
    masculine_nouns="mann mannen gutt gutten gut guten far faren sønn sønnen son sonen bror broren "
    "ektemann ektemannen onkel onkelen bestefar bestefaren pappa konge kongen prins prinsen",
    feminine_nouns="kvinne kvinnen kvinna jente jenta pike piken mor moren mora datter datteren "
    "dotter dottera søster søsteren syster kone kona tante tanten bestemor bestemoren mamma dame "
    "damen dronning dronningen prinsesse prinsessen venninne venninnen",
    person_nouns="menneske person personen folk barn barnet barna venn vennen nabo naboen foreldre "
    "foreldrene lege legen lærer læreren elev eleven leder lederen leiar leiaren sjef sjefen "
    "presidenten statsministeren ministeren ordføreren",
    selves="person majestet høyhet eksellense",
    group_nouns="familie familien gruppe gruppen lag laget regjering regjeringen regjeringa parti "
    "partiet selskap selskapet politiet",
    place_nouns="hus huset rom rommet kirke kirken skole skolen hotell hotellet hage hagen gate "
    "gaten vei veien by byen bygd bygda land landet verden øy øya hav havet skog skogen fjell "
    "fjellet kommune kommunen",
    vehicle_nouns="bil bilen båt båten skip skipet tog toget sykkel sykkelen buss bussen fly flyet",
    time_nouns="tid tiden time dag dagen natt natten morgen kveld kvelden uke uken måned år året "
    "januar februar mars april mai juni juli august september oktober november desember",
    masculine_titles="herr hr onkel kong prins kronprins",
    feminine_titles="fru frøken tante dronning prinsesse kronprinsesse",
    titles="doktor professor president statsminister statsråd ordfører ordførar direktør biskop "
    "kaptein general advokat",
    abbreviated_titles="hr dr prof",
    title_spellings="herr hr, doktor dr, professor prof",
    titles_before_first_names="onkel tante kong dronning prins prinsesse kronprins kronprinsesse",
    married_titles="fru",
    styles="herr fru frøken",
    forms_of_address="mor far mamma pappa bestemor bestefar",
    masculine_names="anders andreas arne bjørn dag einar erik erling espen geir gunnar hans harald "
    "henrik håkon ivar jan jens johan jon jonas kjell knut kristian lars leif magnus martin morten "
    "nils odd ola olav ole per petter pål rolf rune stein svein terje thomas tom tor tore trond",
    feminine_names="anna anne astrid berit bjørg camilla eli elisabeth emma erna eva gro guri "
    "hanne heidi hilde ida inger ingrid kari karin kristin linda liv maria marianne marit mette "
    "nina nora randi sigrid silje siri siv solveig tone trine turid åse",
    particles="von van",
    genitive_endings="s",
    generations="jr sr ii iii iv v",
    company_endings="as asa",
    alias_cues="født fødd alias kalt kalla kalles heter het heiter navn namn eller",
    quotation_marks="«» “” „“ ””",
    speech_verbs="sa sier seier spurte spør spurde svarte svarer svarar svara ropte roper ropar "
    "hvisket kviskra mumlet fortalte forteller fortel forklarte forklarer forklarar mente mener "
    "meiner meinte uttalte uttaler hevder hevdet hevdar påpeker understreker understrekar "
    "innrømmer innrømmet vedgår fastslår fastslo opplyser konstaterer bekrefter stadfestar",
    weak_speech_verbs="legger la fortsatte fortsetter lo ler smiler sukket skriver skrev skriv",
    thought_verbs="tenkte tenker tenkjer tror trur",
    before_addressees="til",
    vocative_nouns="mor far mamma pappa bestemor bestefar venn vennen gutt gutten jente jenta "
    "kjære onkel tante doktor",
    vocative_openers="å kjære lille gode stakkars ja nei hei takk",
    courtesies="takk unnskyld hei gud",
    headings="kapittel akt scene del bok note figur tabell artikkel foto",
    greetings="hei hallo kjære",
    farewells="med_vennlig med_venleg vennlig hilsen helsing mvh klem takk",
)
