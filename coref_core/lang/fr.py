"""French."""

from coref_core.lang.declaration import declare

FRENCH = declare(
    "fr",
    "French",
    rules="noun-phrase gender number person names speakers",
    abbreviations="mm mmes mlles st ste cf av bd chap env",
    whole_words="rendez-vous chez-soi chez-moi c'est-à-dire là-bas quelqu'un",
    hyphenates_pronouns=True,
    # A possessive has the gender and number of the thing owned, so it states only the owner's.
    pronouns={
        "1 singular": "je j' me m' moi moi-même mon ma mes",
        "1 plural": "nous nous-mêmes notre nos",
        "2 singular": "tu te t' toi toi-même ton ta tes",
        "2": "vous vous-même votre vos",
        "2 plural": "vous-mêmes",
        "3 singular masculine": "il le lui-même celui celui-ci celui-là lequel",
        "3 singular feminine": "elle la elle-même celle celle-ci celle-là laquelle",
        "3 singular": "lui l' son sa ses",
        "3 plural": "ils elles eux les leur leurs eux-mêmes elles-mêmes ceux celles ceux-ci "
        "celles-ci ceux-là lesquels lesquelles",
        "3": "se s' soi soi-même on y en qui que qu' dont où ce c' ça cela ceci",
    },
    possessives="mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs",
    reflexives="se s' soi soi-même moi-même toi-même lui-même elle-même nous-mêmes vous-même "
    "vous-mêmes eux-mêmes elles-mêmes",
    subject_pronouns="je j' tu il elle on ils elles",
    definite_articles="le la les l' au aux du",
    indefinites="un une des aucun aucune chaque quelque tout toute",
    demonstratives="ce cet cette ces",
    plural_determiners="les des aux ces mes tes ses nos vos leurs plusieurs quelques tous toutes "
    "deux trois quatre cinq six",
    prepositions="de d' à en dans sur sous avec sans pour par chez vers entre contre devant "
    "derrière après avant depuis parmi",
    locatives="en dans",
    conjunctions="et",
    relatives="qui que qu' dont où lequel laquelle",
    adjectives_before_nouns="petit petite petits petites grand grande grands grandes jeune jeunes "
    "vieux vieil vieille vieilles bon bonne bons bonnes beau bel belle beaux belles gros grosse "
    "joli jolie pauvre pauvres cher chère chers brave nouveau nouvel nouvelle ancien ancienne "
    "autre autres même seul seule premier première dernier dernière mauvais mauvaise",
    masculine_nouns="homme garçon père frère mari oncle neveu grand-père monsieur roi prince duc "
    "comte marquis baron papa vieillard gentilhomme seigneur abbé curé empereur cousin veuf",
    feminine_nouns="femme fille fillette mère sœur soeur épouse tante nièce grand-mère dame "
    "madame mademoiselle demoiselle reine princesse duchesse comtesse marquise baronne maman "
    "veuve cousine amie voisine servante maîtresse",
    person_nouns="personne gens enfant enfants fils ami amis voisin parents hommes femmes médecin "
    "docteur maître soldat officier capitaine président ministre maire professeur élève client "
    "cliente étranger inconnu inconnue domestique facteur boulanger boulangère",
    selves="personne majesté altesse excellence éminence grâce seigneurie",
    group_nouns="famille couple foule groupe équipe armée gouvernement conseil société police",
    place_nouns="maison chambre salle salon cuisine château église école hôtel gare jardin rue "
    "route place ville village pays monde terre île mer lac rivière forêt montagne marché port",
    vehicle_nouns="voiture bateau navire train vélo bicyclette camion avion",
    time_nouns="temps moment minute heure jour nuit matin soir semaine mois an année siècle",
    masculine_titles="m monsieur mgr monseigneur sieur père frère oncle abbé roi prince duc comte "
    "vicomte marquis baron chevalier lord sir don",
    feminine_titles="mme madame mlle mademoiselle mère sœur soeur tante reine princesse duchesse "
    "comtesse vicomtesse marquise baronne veuve lady miss",
    titles="docteur professeur maître capitaine colonel général commandant lieutenant major "
    "président présidente ministre maire",
    abbreviated_titles="m mme mlle mgr dr pr",
    title_spellings="monsieur m, madame mme, mademoiselle mlle, monseigneur mgr, docteur dr, "
    "professeur pr, sœur soeur",
    titles_before_first_names="oncle tante frère sœur roi reine prince princesse don sir",
    married_titles="madame veuve",
    styles="monsieur madame mademoiselle",
    forms_of_address="monsieur madame mademoiselle monseigneur messieurs maman papa père mère "
    "docteur maître sire majesté",
    masculine_names="alain albert alexandre andré antoine armand arthur auguste bernard charles "
    "christophe daniel david émile éric étienne eugène françois frédéric gabriel georges "
    "guillaume gustave henri hugo jacques jean jean-pierre joseph jules julien laurent léon louis "
    "luc lucas lucien marc marcel mathieu maurice michel nicolas olivier patrick paul philippe "
    "pierre raoul rené robert sébastien théo thomas victor vincent yves",
    feminine_names="adèle agnès alice amélie anne brigitte catherine cécile céline charlotte "
    "chloé christine claire élise élisabeth émilie emma eugénie françoise geneviève hélène "
    "henriette inès isabelle jacqueline jeanne julie juliette laure léa louise lucie madeleine "
    "manon marguerite marie marthe martine mathilde monique nathalie pauline sophie suzanne "
    "sylvie thérèse valérie virginie",
    particles="de d' du van von",
    generations="ii iii iv v vi xiii xiv xv xvi xviii",
    company_endings="sa sarl cie",
    alias_cues="né née alias appelé appelée nommé nommée surnommé surnommée appelle appelait "
    "nommait nom ou",
    quotation_marks="«» “” ‹›",
    tags_inside_marks=True,
    speech_verbs="dit dis disait disais dirent demanda demandai demande demandait demandé "
    "répondit répondis répond répondait répondu reprit repris reprend reprenait ajouta ajoutai "
    "ajoute ajoutait ajouté écria écriai écrie écriait cria crie criait crié murmura murmure "
    "murmurait continua continue poursuivit poursuit répliqua réplique répéta répète répétait "
    "déclara déclare déclaré expliqua explique expliqué affirma affirme affirmé exclama exclame "
    "interrompit observa remarqua soupira chuchota balbutia annonça annonce précise précisé "
    "raconte raconta conclut insista insiste souligne assure estime confie avoua protesta "
    "indique indiqué souligné assuré estimé confié annoncé raconté poursuivi conclu insisté écrié "
    "écriée exclamé exclamée murmuré",
    weak_speech_verbs="fit fis lança souffla grommela gémit hurla riposta repartit objecta",
    thought_verbs="pensa pensai pensait pense songea songeait",
    before_addressees="à",
    vocative_nouns="monsieur madame mademoiselle messieurs maman papa père mère fils fille enfant "
    "ami amie cher chère chéri chérie oncle tante frère sœur docteur maître garçon",
    vocative_openers="oh ô ah eh mon ma cher chère pauvre petit petite bon bonne oui non bonjour "
    "bonsoir salut merci",
    courtesies="merci pardon bonjour bonsoir adieu",
    headings="chapitre acte scène partie livre section note figure tableau article",
    greetings="bonjour salut cher chère",
    farewells="cordialement amicalement amitiés bien_à bien_cordialement merci à_bientôt bises",
)
