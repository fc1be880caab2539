"""Dutch, with the spellings of before 1947 too."""

from coref_core.lang.declaration import declare

DUTCH = declare(
    "nl",
    "Dutch",
    rules="noun-phrase gender number person names speakers",
    abbreviations="st bijv bv blz nr ca dd mej vgl zgn",
    hyphenates_pronouns=True,
    # "Zijn" is neuter too, and "het meisje" goes on as "ze". So it states no gender.
    pronouns={
        "1 singular": "ik 'k mij me mijn m'n mijne mijnen mezelf mijzelf",
        "1 plural": "wij we ons onze onzen onszelf",
        "2 singular": "jij je jou jouw jezelf",
        "2": "u uw uwe uwen uzelf gij ge",
        "2 plural": "jullie",
        "3 singular masculine": "hij hem ie 'm hemzelf",
        "3 singular feminine": "haar d'r hare haarzelf",
        "3 singular neuter": "het 't",
        "3 singular": "zijn z'n zijne zijnen diens",
        "3 feminine": "zij ze",
        "3 plural": "hen hun hunne",
        "3": "zich zichzelf elkaar elkander men die dat dit deze dien wie wat welke wiens er daar",
    },
    possessives="mijn m'n mijne mijnen jouw uw uwe uwen zijn z'n zijne zijnen haar d'r hare ons "
    "onze onzen hun hunne diens wiens",
    reflexives="zich zichzelf mezelf mijzelf jezelf uzelf onszelf elkaar elkander",
    subject_pronouns="ik 'k jij gij ge hij ie zij ze wij we men",
    definite_articles="de het 't den der des",
    indefinites="een 'n eene eenen geen elk elke ieder iedere",
    demonstratives="die dat dit deze dien dezen",
    plural_determiners="beide vele enkele sommige twee drie vier vijf zes",
    prepositions="van in op aan met voor naar bij uit over onder door tegen tot om zonder achter "
    "naast tussen tusschen te na sinds rond binnen buiten",
    locatives="in te uit",
    conjunctions="en",
    relatives="die dat wie welke waar wiens",
    masculine_nouns="man jongen vader zoon broer broeder echtgenoot oom neef grootvader opa papa "
    "heer meneer mijnheer koning prins graaf baron kerel",
    feminine_nouns="vrouw moeder dochter zus zuster echtgenote tante nicht grootmoeder oma mama "
    "dame mevrouw juffrouw koningin prinses gravin barones weduwe vriendin buurvrouw",
    person_nouns="mens mensch mensen menschen persoon kind kinderen meisje vriend vrienden buurman "
    "ouders gast dokter arts leraar leerling knecht soldaat president minister burgemeester klant "
    "mannen vrouwen",
    selves="persoon majesteit hoogheid excellentie genade",
    group_nouns="familie gezin paar groep volk ploeg leger regering raad bedrijf politie",
    place_nouns="huis kamer zaal keuken kasteel kerk school hotel station tuin straat weg plein "
    "stad dorp land wereld aarde eiland zee rivier bos bosch berg markt haven winkel kantoor",
    vehicle_nouns="wagen auto schip boot trein tram fiets bus vliegtuig rijtuig",
    time_nouns="tijd ogenblik oogenblik minuut uur dag nacht ochtend avond week maand jaar eeuw",
    masculine_titles="meneer mijnheer heer dhr oom vader broeder koning prins graaf baron sir lord",
    feminine_titles="mevrouw mevr mw juffrouw mejuffrouw mej freule tante moeder zuster koningin "
    "prinses gravin barones lady miss",
    titles="dokter professor meester dominee kapitein majoor kolonel generaal president minister "
    "premier burgemeester",
    abbreviated_titles="dhr mevr mw mej dr mr prof ir drs ds",
    title_spellings="meneer mijnheer heer dhr, mevrouw mevr mw, juffrouw mejuffrouw mej, "
    "dokter dr, professor prof, dominee ds",
    titles_that_are_surnames="koning prins graaf",
    titles_before_first_names="oom tante broeder zuster koning koningin prins prinses sir",
    married_titles="mevrouw",
    styles="meneer mevrouw",
    forms_of_address="meneer mijnheer mevrouw juffrouw moeder vader mama papa ma pa oma opa oom "
    "tante dokter",
    masculine_names="bas bram cornelis daan dirk erik frans frits geert gerard gerrit hans hendrik "
    "henk jaap jacob jan jeroen johan johannes joost karel kees klaas lucas maarten mark otto paul "
    "peter piet pieter ruud sander thijs thomas tim willem wim wouter",
    feminine_names="anna anneke anouk betsy cornelia eline elisabeth els emma eva femke fleur "
    "hanna ingrid jeanne johanna julia lies lisa lotte maaike maria marie marieke marijke mies "
    "saar sanne sara saskia sophie tess truus wilhelmina",
    particles="van de der den ten ter",
    genitive_endings="s 's",
    generations="jr sr ii iii iv",
    company_endings="bv nv",
    alias_cues="geboren alias genaamd genoemd bijgenaamd heet heette noemt noemde naam of",
    quotation_marks="„” „“ “” «» »« ‘’",
    speech_verbs="zei zeide zegt zeiden vroeg vraagt antwoordde antwoordt riep roept sprak "
    "fluisterde fluistert mompelde mompelt schreeuwde hernam vervolgde herhaalde vertelde vertelt "
    "verklaarde verklaart aldus stelt beweerde hervatte",
    weak_speech_verbs="begon ging merkte voegde viel lachte zuchtte bromde stamelde meende schreef "
    "schrijft smeekte",
    thought_verbs="dacht denkt peinsde",
    before_addressees="tegen tot",
    vocative_nouns="meneer mijnheer mevrouw juffrouw moeder vader mama papa oma opa kind jongen "
    "meisje man vriend broer zus oom tante schat lieveling dokter kerel",
    vocative_openers="o och ach mijn beste lieve waarde arme goede ja nee neen nu hallo hoi dag",
    courtesies="dank bedankt pardon sorry goedemorgen god",
    headings="hoofdstuk bedrijf toneel scène deel boek noot figuur tabel artikel",
    greetings="hallo hoi beste lieve geachte dag",
    farewells="met_vriendelijke groeten groetjes hartelijke hoogachtend liefs bedankt",
)
