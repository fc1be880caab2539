"""Comparisons between the two mentions of many pairs at once."""

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Flags, Floats, Ints
from coref_core.lang.grammar import Gender
from coref_core.language.clauses import ARGUMENTS, Role
from coref_core.language.traits import SemanticClass
from coref_core.scorers.mention_table import MentionTable, occurrences
from coref_core.support.lazy import cached_property

NO, UNKNOWN, YES = 0, 1, 2


def verdict(known: Flags, agrees: Flags) -> Ints:
    return np.where(known, np.where(agrees, YES, NO), UNKNOWN)


class Pairs:
    """Pairs of mentions from one table. Every comparison gives an array of shape (pairs,).

    `i` is each pair's antecedent and `j` its anaphor. Sorted by anaphor, then antecedent.
    """

    def __init__(self, table: MentionTable, pairs: Ints) -> None:
        self.table, self.i, self.j = table, pairs[:, 0], pairs[:, 1]

    def both(self, flags: Flags) -> Flags:
        return flags[self.i] & flags[self.j]

    def same(self, codes: Ints) -> Flags:
        return (codes[self.i] == codes[self.j]) & (codes[self.i] >= 0)

    def compare(self, codes: Ints, unknown: int = -1) -> Ints:
        return verdict(self.both(codes != unknown), codes[self.i] == codes[self.j])

    def gap(self, values: Ints) -> Ints:
        return values[self.j] - values[self.i]

    def product(self, values: Floats) -> Floats:
        return values[self.i] * values[self.j]

    def points(self, links: Ints, targets: Ints) -> Ints:
        """1 if j's link is to i's target, 2 if the reverse, else 0."""
        forward = (links[self.j] == targets[self.i]) & (links[self.j] >= 0)
        backward = (links[self.i] == targets[self.j]) & (links[self.i] >= 0)
        return np.where(forward, 1, 2 * backward)

    def shared(self, of_i: csr_array, of_j: csr_array) -> Floats:
        return np.asarray((of_i[self.i] * of_j[self.j]).sum(axis=1))

    def closer(self, flags: Flags) -> Ints:
        """How many of the anaphor's closer candidates are flagged."""
        running = np.cumsum(flags)
        return running[np.searchsorted(self.j, self.j, side="right") - 1] - running

    def closer_alike(self, codes: Ints) -> Ints:
        """How many of the anaphor's closer candidates have the antecedent's code, if it has one."""
        groups = self.j * (codes.max(initial=0) + 2) + codes[self.i] + 1
        return occurrences(groups[::-1])[::-1] * (codes[self.i] >= 0)

    def any_candidate(self, flags: Flags) -> Floats:
        return np.bincount(self.j, flags)[self.j].astype(float)

    @cached_property
    def nested(self) -> Flags:
        return self.table.end[self.i] >= self.table.end[self.j]

    @cached_property
    def number(self) -> Ints:
        return self.compare(self.table.number, unknown=0)

    @cached_property
    def gender(self) -> Ints:
        table = self.table
        guessed = np.select(
            [table.gender != Gender.UNKNOWN, table.masculine > 0.4, table.masculine < -0.4],
            [table.gender, Gender.MASCULINE, Gender.FEMININE],
            Gender.UNKNOWN,
        )
        return self.compare(guessed, unknown=Gender.UNKNOWN)

    @cached_property
    def agreement(self) -> Ints:
        return np.minimum(self.number, self.gender)

    @cached_property
    def animacy(self) -> Ints:
        table = self.table
        vague = np.isin(table.semantic_class, (SemanticClass.UNKNOWN, SemanticClass.GROUP))
        known = ~vague | (table.gender == Gender.NEUTER)
        return self.compare(np.where(known, table.is_person, -1))

    @cached_property
    def compatible(self) -> Flags:
        table = self.table
        same_person = (table.person[self.i] == table.person[self.j]) | ~self.same_voice
        return (self.agreement != NO) & (self.animacy != NO) & same_person & ~self.nested

    @cached_property
    def same_voice(self) -> Flags:
        return (self.gap(self.table.turn) == 0) & (self.gap(self.table.label) == 0)

    @cached_property
    def binding(self) -> Flags:
        table = self.table
        free = np.isin(table.role, ARGUMENTS) & (table.reflexive == 0)
        commands = (table.role[self.i] == Role.SUBJECT) & self.in_scope & ~table.pronoun[self.j]
        return (self.same(table.verb) & self.both(free)) | commands

    @cached_property
    def in_scope(self) -> Flags:
        table = self.table
        return (table.verb[self.i] >= 0) & (table.head[self.j] < table.scope[self.i, 1])

    @cached_property
    def shared_words(self) -> Floats:
        return self.shared(self.table.content_words, self.table.content_words)

    def unshared_words(self, side: Ints) -> Floats:
        return np.diff(self.table.content_words.indptr)[side] - self.shared_words

    @cached_property
    def alias(self) -> Ints:
        table = self.table
        lengths = np.diff(table.name_words.indptr)
        common = self.shared(table.name_words, table.name_words)
        contained = (common > 0) & (common == np.minimum(lengths[self.i], lengths[self.j]))
        abbreviated = self.same(table.initials) & (self.gap(lengths) != 0)
        return verdict(self.both(table.name), contained | abbreviated)
