"""English word lists. No occupation has a gender here unless the word itself states one."""

from coref_core.lang.grammar import Gender, Number, Pronoun, word_set

PRONOUNS = {
    form: Pronoun(forms.split()[0], person, number, gender)
    for forms, person, number, gender in (
        ("i me my mine myself", 1, Number.SINGULAR, Gender.UNKNOWN),
        ("we us our ours ourselves 's", 1, Number.PLURAL, Gender.UNKNOWN),
        ("you your yours yourself yourselves ye yer ya", 2, Number.UNKNOWN, Gender.UNKNOWN),
        ("thou thee thy thine thyself", 2, Number.SINGULAR, Gender.UNKNOWN),
        ("he him his himself hisself", 3, Number.SINGULAR, Gender.MASCULINE),
        ("she her hers herself", 3, Number.SINGULAR, Gender.FEMININE),
        ("it its itself", 3, Number.SINGULAR, Gender.NEUTER),
        ("they them their theirs themselves themself 'em", 3, Number.PLURAL, Gender.UNKNOWN),
        ("this that", 3, Number.SINGULAR, Gender.NEUTER),
        ("these those", 3, Number.PLURAL, Gender.UNKNOWN),
    )
    for form in forms.split()
}
PRONOUN_FAMILIES = tuple(dict.fromkeys(pronoun.family for pronoun in PRONOUNS.values()))
POSSESSIVES = word_set("my mine our ours your yours thy thine his hers its their theirs")
DEMONSTRATIVES = word_set("this that these those")
INDEFINITES = word_set("a an some any another no every each several many such")

MASCULINE_TITLES = word_set("mr mister sir lord monsieur herr signor señor king prince duke uncle")
FEMININE_TITLES = word_set(
    "mrs miss ms lady madam madame mme mademoiselle mlle frau signora señora dame queen princess "
    "duchess countess aunt"
)
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | word_set(
        "dr doctor prof professor captain capt colonel col major general gen judge justice rev "
        "reverend president senator governor secretary minister st saint master squire"
    )
)
MASCULINE_NOUNS = word_set(
    "man boy father son brother husband uncle nephew grandfather grandson gentleman lad king "
    "prince duke lord sir papa pa dad daddy boyfriend widower bachelor monk emperor baron earl "
    "stepfather godfather bridegroom grandpa schoolboy nobleman englishman frenchman"
)
FEMININE_NOUNS = word_set(
    "woman girl mother daughter sister wife aunt niece grandmother granddaughter lady lass queen "
    "princess duchess countess madam madame ma'am mamma mama ma mom mum mommy girlfriend widow "
    "spinster nun empress baroness stepmother godmother bride grandma granny schoolgirl maiden "
    "mistress hostess heiress heroine landlady actress waitress damsel"
)
PERSON_NOUNS = (
    MASCULINE_NOUNS
    | FEMININE_NOUNS
    | TITLES
    | word_set(
        "person people child baby infant kid youth friend companion neighbour neighbor stranger "
        "guest visitor host parent cousin relative ancestor heir orphan fellow chap guy folk "
        "somebody someone anybody anyone everybody everyone nobody servant maid nurse cook butler "
        "clerk lawyer attorney priest parson vicar bishop soldier officer sergeant lieutenant "
        "sailor pilot driver farmer peasant worker merchant teacher pupil student scholar author "
        "writer poet artist painter actor singer reader editor scientist researcher engineer "
        "physician surgeon patient owner landlord tenant manager director chief leader member "
        "citizen resident inhabitant native passenger traveller traveler customer client employee "
        "employer colleague partner assistant agent lover enemy hero fool thief prisoner victim "
        "witness player coach mayor politician journalist reporter spokesman chairman policeman "
        "detective inspector slave warrior hunter knight governess housekeeper acquaintance "
        "comrade gardener waiter baker mechanic analyst accountant developer designer librarian"
    )
)
SELVES = word_set(
    "self person body soul majesty highness excellency grace lordship ladyship honour honor worship"
)
GROUP_NOUNS = word_set(
    "family couple pair crowd group party company team crew staff army regiment band committee "
    "council government board jury court audience public police class community congregation "
    "society organization organisation nation tribe household firm union administration mob"
)
PLACE_NOUNS = word_set(
    "house home room hall kitchen bedroom parlour parlor chamber library office study attic "
    "cellar corridor passage porch cottage cabin hut castle palace mansion building tower church "
    "chapel school college university hospital prison hotel inn tavern shop store market station "
    "theatre theater museum factory mill farm barn stable garden yard park field meadow lawn "
    "street road lane avenue path bridge square town city village capital country county state "
    "province region district parish neighbourhood neighborhood land world earth island coast "
    "shore beach harbour harbor port bay sea ocean lake river stream pond valley hill mountain "
    "forest wood desert plain swamp moor camp estate apartment flat place area site"
)
VEHICLE_NOUNS = word_set(
    "ship boat vessel steamer yacht canoe ferry schooner carriage cart wagon cab car truck van "
    "bus train tram bicycle plane aircraft"
)
TIME_NOUNS = word_set(
    "time moment minute hour day night morning afternoon evening week month year decade century "
    "today yesterday tomorrow season spring summer autumn winter period"
)
SPEECH_VERBS = word_set(
    "say ask cry reply answer exclaim continue add whisper murmur mutter shout call remark "
    "observe return repeat declare inquire enquire demand think begin tell explain protest sigh "
    "laugh suggest interrupt retort rejoin resume urge insist announce write note state growl "
    "scream gasp plead admit agree respond pursue speak snap"
)
# After these a plain pronoun may be the subject again: "he looked about him".
PLACING_PREPOSITIONS = word_set(
    "about around round before behind beside above below beneath under over near with within "
    "between among after towards toward upon on in against past"
)

# Hints for the model. No rule trusts a first name.
MASCULINE_NAMES = word_set(
    "aaron adam ahmed alan albert alexander alfred ali andrew anthony anton antonio arthur ben "
    "benjamin bernard bill bob brian bruce carl carlos charles christopher daniel david dennis "
    "dick donald douglas edgar edmund edward eric ethan felix francis frank fred frederick gary "
    "george gerald gregory hans harold harry henry herbert hugh ian isaac ivan jack jacob james "
    "jason jeff jeremy jim joe john jonathan jose joseph joshua juan keith kenneth kevin larry "
    "lawrence leo liam louis lucas luis luke mark martin matthew max michael mike mohammed "
    "nathan ned nicholas nick noah oliver omar oscar patrick paul pedro peter philip pierre ralph "
    "raymond richard robert roger ronald ryan samuel scott simon stephen steve steven ted thomas "
    "tim timothy tom tony victor vincent walter william"
)
FEMININE_NAMES = word_set(
    "abigail agnes alice amanda amelia amy ana angela ann anna anne barbara beth betty carol "
    "caroline catherine charlotte chloe christine claire clara cynthia deborah diana donna "
    "dorothy edith eleanor elena eliza elizabeth ella ellen emily emma esther eva fanny fatima "
    "florence frances grace hannah harriet helen helena ingrid irene isabel isabella jane janet "
    "jennifer jenny jessica jill joan judith julia julie karen kate katherine kathleen laura "
    "lily linda lisa louisa louise lucy lydia margaret maria marie martha mary maya melissa mia "
    "michelle molly nancy natalie nina nora olga olivia pamela patricia rachel rebecca rosa rose "
    "ruth sally sandra sara sarah sofia sophia sophie stephanie sue susan teresa victoria zoe"
)
