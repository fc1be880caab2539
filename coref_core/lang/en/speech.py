"""The English words around speech: in tags, vocatives, labels and letters."""

from coref_core.lang.grammar import word_set

WEAK_VERBS = word_set(
    "go interpose put echo stammer falter grumble groan moan sob yell roar shriek hiss chuckle "
    "ejaculate assent conclude persist proceed pursue beg entreat implore order command warn "
    "reflect muse wonder breathe drawl bellow call snarl sneer retort comment query question "
    "object venture confess concede remind assure promise recall argue claim complain tweet post "
    "testify stress acknowledge counter offer prompt coax quoth saith"
)
VOCATIVE_OPENERS = word_set(
    "oh o my dear dearest poor little good old well no yes now why young you hi hello hey thanks"
)
COURTESIES = word_set("thanks cheers sorry please congratulations regards morning evening")
DIGNITIES = word_set("majesty honour honor ladyship lordship")
VOCATIVE_NOUNS = DIGNITIES | word_set(
    "sir madam ma'am dear darling love honey child boy girl man friend fellow lady lord mother "
    "father mamma mama papa mom mum dad aunt uncle miss doctor mademoiselle monsieur master "
    "mistress son daughter sister brother lad"
)
HEADINGS = word_set(
    "chapter act scene part book section note step figure table article enter exit exeunt"
)
GREETINGS = word_set("hi hello hey dear good_morning")
FAREWELLS = word_set(
    "best kind warm many all_the with yours love cheers thanks thank_you regards sincerely warmly "
    "see_you take_care talk_soon"
)

# These are read off the English parser's trees and tags, so no other language declares them.
NOT_BEFORE_A_VOCATIVE = word_set("the a an his her their that this your")
BEFORE_AN_ADDRESS = word_set("hi hello hey oh ok okay so yes no well thanks sorry morning dear ,")
AFTER_A_PLURAL_YOU = word_set("all both two guys folks people")
WRITINGS = word_set("letter note message mail email post sign text card statement telegram tweet")
ENDEARMENTS = word_set("dear dearest darling love honey")
ELISIONS = word_set("tis twas twere twill twould em n cause bout til till un ere ee")
VOICES = word_set("voice reply answer response")
SAID_TO_AN_OBJECT = word_set("ask tell assure answer remind warn address")
