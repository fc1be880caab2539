"""Whoever or whatever bears a name."""

from dataclasses import dataclass, field

from coref_core.lang.declaration import Language
from coref_core.lang.grammar import Gender
from coref_core.language.names.forms import Name

PERSON, ROLE, THING = "person", "role", "thing"


@dataclass(eq=False)
class Bearer:
    """Whoever or whatever some forms of a name stand for, with the `places` of those mentions.

    Its `kind` is PERSON, ROLE (as "the Queen", who may have a personal name too) or THING. It is
    `doubtful` if its one form could stand for several, as a family's bare surname can. It
    `has_alias` if the text may be giving it as another name of somebody. It `is_namesake` if it
    is a thing that goes by a person's bare surname.
    """

    kind: str
    forms: list[Name]
    places: list[int]
    first_name: str = ""
    surname: str = ""
    generation: str = ""
    gender: Gender = Gender.UNKNOWN
    titles: set[str] = field(default_factory=set)
    doubtful: bool = False
    has_alias: bool = False
    is_namesake: bool = False

    @property
    def language(self) -> Language:
        return self.forms[0].language

    @property
    def styles(self) -> set[str]:
        """Its titles that rule each other out, such as Mrs and Miss."""
        return self.titles & self.language.styles

    def take(self, other: "Bearer") -> None:
        """Add the forms and mentions of one who turned out to be the same."""
        self.forms += other.forms
        self.places = sorted(self.places + other.places)
        self.titles |= other.titles
        self.gender = self.gender or other.gender
        self.first_name = max(self.first_name, other.first_name, key=len)
        self.surname = self.surname or other.surname


def first_names_fit(language: Language, a: str, b: str) -> bool:
    """Whether one is missing, or is the other's initial or short form."""
    shorter, longer = sorted((a, b), key=len)
    return shorter in ("", longer[:1]) or language.family_of(a) == language.family_of(b)
