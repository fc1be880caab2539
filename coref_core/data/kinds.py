"""The kinds of mention. Features, rules, solvers, the cast and the error analysis all use these."""

from enum import IntEnum


class Kind(IntEnum):
    """How a mention refers. A zero is a pronoun, and a nominal is any other noun phrase.

    Model files depend on these values.
    """

    PRONOUN = 0
    NAME = 1
    NOMINAL = 2

    def __str__(self) -> str:
        return self.name.lower()
