"""German."""

from coref_core.lang.declaration import declare


def _declined(stems: str) -> str:
    endings = ("", "e", "em", "en", "er", "es")
    return " ".join(stem + ending for stem in stems.split() for ending in endings)


GERMAN = declare(
    "de",
    "German",
    rules="noun-phrase gender number person names speakers",
    abbreviations="st nr bzw ca evtl ggf inkl sog vgl geb",
    ordinals_take_a_stop=True,
    # "Ihm" and "sein" are neuter too, and "das Mädchen" goes on as "sie". So they state no gender.
    pronouns={
        "1 singular": f"ich mich mir {_declined('mein')}",
        "1 plural": f"wir uns {_declined('unser')} unsre unsrem unsren unsrer unsres",
        "2 singular": f"du dich dir {_declined('dein')}",
        "2 plural": "ihr euch euer eure eurem euren eurer eures",
        "2": f"Sie Ihnen {_declined('Ihr')} Euch Euer Eure Eurem Euren Eurer Eures",
        "3 singular masculine": "er ihn",
        "3 singular neuter": "es",
        "3 singular": f"ihm {_declined('sein')} dessen",
        "3 feminine": f"sie {_declined('ihr')}",
        "3 plural": "ihnen denen",
        "3": "sich man der die das den dem deren dies dieser diese dieses diesen diesem jener jene "
        "welcher welche welches welchen welchem wer was einander",
    },
    possessives=f"{_declined('mein dein sein ihr unser')} unsre unsrem unsren unsrer unsres "
    "euer eure eurem euren eurer eures dessen deren",
    reflexives="sich einander",
    subject_pronouns="ich du er sie wir man",
    definite_articles="der die das den dem des am im vom zum zur beim ins ans aufs",
    indefinites=f"{_declined('ein kein')} jeder jede jedes jeden jedem",
    demonstratives="dieser diese dieses diesen diesem jener jene jenes jenen jenem",
    plural_determiners="beide beiden viele mehrere einige zwei drei vier fünf sechs",
    prepositions="von zu in an auf aus bei mit nach für gegen ohne um durch über unter vor hinter "
    "neben zwischen seit wegen während trotz bis",
    locatives="in nach aus",
    conjunctions="und",
    relatives="der die das den dem dessen deren welcher welche welches",
    capitalises_nouns=True,
    masculine_nouns="mann mannes junge knabe vater vaters sohn sohnes bruder bruders ehemann gatte "
    "gemahl onkel oheim neffe großvater opa papa herr herrn könig prinz fürst herzog graf baron "
    "jüngling bräutigam",
    feminine_nouns="frau mutter tochter schwester ehefrau gattin gemahlin tante nichte großmutter "
    "oma mama dame fräulein weib königin prinzessin fürstin herzogin gräfin baronin braut witwe "
    "freundin nachbarin jungfrau",
    person_nouns="mensch person leute kind kinder mädchen freund freunde nachbar eltern gast arzt "
    "ärztin lehrer lehrerin schüler schülerin diener soldat präsident präsidentin minister "
    "ministerin bürgermeister bürgermeisterin kunde kundin fremde männer frauen",
    selves="person majestät hoheit exzellenz gnaden durchlaucht wenigkeit",
    group_nouns="familie paar gruppe volk mannschaft heer regierung rat gesellschaft firma polizei",
    place_nouns="haus zimmer saal küche wohnung schloss schloß kirche schule hotel bahnhof garten "
    "straße platz stadt dorf land welt erde insel meer see fluss wald berg markt hafen laden",
    vehicle_nouns="wagen auto schiff boot zug fahrrad bus flugzeug kutsche",
    time_nouns="zeit augenblick minute stunde tag nacht morgen abend woche monat jahr jahrhundert "
    "januar februar märz april mai juni juli august september oktober november dezember",
    masculine_titles="herr herrn hr onkel vater bruder könig kaiser prinz fürst herzog graf baron "
    "junker pater don sir lord",
    feminine_titles="frau fr fräulein frl jungfer madame tante mutter schwester königin kaiserin "
    "prinzessin fürstin herzogin gräfin baronin donna lady miss miß",
    titles="doktor professor professorin meister hauptmann major oberst general pfarrer pastor "
    "präsident präsidentin minister ministerin kanzler kanzlerin bürgermeister bürgermeisterin",
    abbreviated_titles="hr fr frl dr prof",
    title_spellings="herr herrn hr, frau fr, fräulein frl, doktor dr, professor prof",
    titles_that_are_surnames="könig kaiser graf herzog fürst meister",
    titles_before_first_names="onkel tante bruder schwester könig königin kaiser prinz prinzessin "
    "don donna sir",
    married_titles="frau madame",
    styles="herr frau",
    forms_of_address="herr frau fräulein madame mutter vater mama papa oma opa doktor majestät",
    masculine_names="albert alexander andreas anton bernd christian daniel david dieter emil ernst "
    "felix ferdinand florian frank franz friedrich fritz georg gerhard günter hans heinrich helmut "
    "hermann jakob jan johann johannes jonas josef jürgen karl klaus konrad kurt leon ludwig lukas "
    "markus martin matthias max michael moritz otto paul peter rudolf stefan thomas tobias "
    "walter werner wilhelm wolfgang",
    feminine_names="amalia andrea angela anna barbara birgit charlotte christa clara claudia "
    "elisabeth emilia emma eva franziska greta gretchen hanna hannah heike helga ingrid johanna "
    "julia karin katharina klara laura lea lena lisa lotte luise margarete maria marie martha mia "
    "monika petra renate sabine sara sarah sophie susanne ursula",
    particles="von van",
    genitive_endings="s",
    generations="jr jun sen ii iii iv",
    company_endings="gmbh ag kg",
    alias_cues="geb geborene alias genannt namens heißt hieß nennt nannte name oder",
    quotation_marks="„“ „” »« «» “” ‚‘ ›‹ ‹›",
    speech_verbs="sagte sagt sagten fragte fragt antwortete antwortet rief ruft erwiderte erwidert "
    "entgegnete entgegnet meinte meint sprach spricht flüsterte flüstert murmelte murmelt schrie "
    "schreit erklärte erklärt erzählte erzählt berichtete berichtet betonte betont versetzte "
    "wiederholte bemerkte ergänzte ergänzt bat versprach gestand",
    weak_speech_verbs="fuhr fügte begann lachte seufzte brummte stammelte unterbrach schreibt "
    "schrieb warnte warnt versicherte",
    thought_verbs="dachte denkt überlegte",
    before_addressees="zu",
    vocative_nouns="herr frau fräulein madame mutter vater mama papa oma opa kind sohn tochter "
    "freund freundin bruder schwester onkel tante junge mädchen schatz liebling doktor",
    vocative_openers="o oh ach mein meine lieber liebe liebes liebster liebste guter gute armer "
    "arme gnädiger gnädige ja nein nun hallo danke",
    courtesies="danke bitte entschuldigung verzeihung morgen gott himmel",
    headings="kapitel akt aufzug auftritt szene teil buch abschnitt anmerkung abbildung tabelle "
    "erster zweiter dritter vierter fünfter erste zweite dritte vierte fünfte",
    greetings="hallo liebe lieber sehr_geehrte sehr_geehrter guten_tag",
    farewells="mit_freundlichen viele_grüße liebe_grüße beste_grüße herzliche_grüße gruß danke",
)
