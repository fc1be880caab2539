"""What English knows about names: titles, short forms and the other names of some countries."""

from coref_core.lang.declaration import families
from coref_core.lang.en import words
from coref_core.lang.grammar import word_set

SPELLINGS = families(
    "mr mister, mrs missus missis, dr doctor, prof professor, captain capt, colonel col, "
    "general gen, reverend rev, st saint, madame mme madam, mademoiselle mlle, aunt auntie, "
    "lieutenant lt lieut, sergeant sgt, senator sen, governor gov, representative rep"
)
MASCULINE_TITLES = words.MASCULINE_TITLES | word_set(
    "master squire father brother count baron earl emperor pope don signore senor marquis "
    "viscount sheikh tsar czar sultan fra grandpa"
)
FEMININE_TITLES = words.FEMININE_TITLES | word_set(
    "mother sister baroness empress doña signorina señorita senora fräulein mistress widow "
    "marchioness grandma granny"
)
TITLES = (
    words.TITLES
    | MASCULINE_TITLES
    | FEMININE_TITLES
    | frozenset(SPELLINGS)
    | word_set(
        "admiral commander corporal private inspector detective constable officer sheriff mayor "
        "chancellor ambassador chairman director bishop archbishop cardinal pastor rabbi imam dean "
        "coach nurse cousin councillor premier chief congressman congresswoman mx"
    )
)
OFFICES = word_set(
    "director secretary minister president head chief chair chairman chairwoman dean professor "
    "mayor governor commissioner manager officer executive ceo leader speaker superintendent "
    "inspector chancellor ambassador senator bishop archbishop treasurer editor curator "
    "coordinator spokesman spokeswoman spokesperson adviser advisor attorney principal provost"
)
# Those of words such as "Education" and "Affairs", which few personal names have.
ENDINGS_OF_FIELDS = tuple(
    word_set(
        "tion sion ment ity ics ogy ory ture ence ance ing ies ices airs ions ems rces ical nal"
    )
)
ALSO_OF_FIRMS = word_set(
    "leader member partner employer owner client customer developer parent host player victim "
    "enemy friend neighbour neighbor landlord tenant agent"
)
VERBS_OF_ATTENDING = word_set("study teach work graduate enrol enroll lecture major intern")
ABBREVIATED_TITLES = word_set(
    "mr mrs ms mx dr prof capt col gen rev st mme mlle lt lieut sgt sen gov rep"
)
TITLES_THAT_ARE_SURNAMES = word_set("king bishop dean major pope earl lord prince duke")
FORMS_OF_ADDRESS = TITLES | word_set("mamma mama papa mom mum dad majesty")
MARRIED = word_set("mrs madame frau signora señora senora widow")
UNMARRIED = word_set("miss mademoiselle fräulein signorina señorita")
STYLES = MARRIED | UNMARRIED | word_set("mr sir lord lady master")
BEFORE_FIRST_NAME = word_set(
    "sir dame aunt uncle cousin king queen prince princess emperor empress pope st don doña fra "
    "tsar czar"
)
PARTICLES = word_set("de del della di da du van von der den la le bin ibn al el y")
GENERATIONS = word_set("jr sr junior senior ii iii iv v vi vii viii ix xiv xv xvi")
COMPANY_ENDINGS = word_set("inc ltd llc plc corp corporation co company gmbh ag")
ALIAS_CUES = word_set(
    "born née nee alias aka a.k.a. formerly known called named renamed nicknamed christened "
    "dubbed styled pseudonym name nickname call calls become became becomes or"
)

FIRST_NAME_FAMILY = families(
    "abigail abby, albert bert bertie al, alexander alex alec sandy sasha alexandra, "
    "alfred alf alfie, amanda mandy, andrew andy drew, anne ann anna annie nan nancy, "
    "anthony tony antony, arthur art, barbara barb, benjamin ben benny, "
    "caroline carrie carol, catherine katherine kate katie kitty cathy kathy kathleen kat, "
    "charles charlie charley chuck, charlotte lottie, christopher chris kit christine, "
    "daniel dan danny, david dave davy, deborah debbie deb, donald don, dorothy dolly dot "
    "dora dorothea, edward ed eddie ned ted teddy edmund edwin theodore theo, "
    "eleanor ellen nell nellie nelly helen nora ellie, elizabeth eliza lizzy lizzie liz beth "
    "betty bess bessie betsy, emily em emmy, frances fanny fran, francis frank, "
    "frederick fred freddy freddie, gabriel gabe, george georgie, gregory greg, "
    "harriet hattie, henry harry hal hank harold, isabella isabel bella belle, "
    "jacob jake, james jim jimmy jamie jem, jane janet jenny jennifer jen janey, "
    "jeffrey jeff geoffrey, jessica jess jessie, john jack johnny jon jonathan, "
    "joseph joe joey jo josephine, joshua josh, kenneth ken, lawrence laurence larry laurie, "
    "leonard leo len, louisa lou louise louis, margaret maggie meg peggy madge daisy, "
    "martha patty, mary molly polly marie maria mae, matthew matt, michael mike mick, "
    "nathaniel nat nate nathan, nicholas nick, oliver ollie, pamela pam, patrick pat paddy "
    "patricia, peter pete, philip phil pip, raymond ray, rebecca becky, richard dick rick "
    "rich, robert bob bobby rob robin, ronald ron, samuel sam sammy samantha, "
    "sarah sara sally, sophia sophie sophy, stephen steven steve, susan sue susie susanna, "
    "thomas tom tommy, timothy tim, victoria vicky, walter walt, william bill billy will "
    "willie willy"
)

COUNTRY_FAMILY = families(
    "america us usa u.s u.s.a united_states states united_states_of_america, "
    "britain uk u.k united_kingdom great_britain england, netherlands holland, "
    "russia ussr soviet_union, china prc, myanmar burma, iran persia, eu european_union europe"
)
