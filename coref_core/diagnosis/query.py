"""Narrowing a table of errors, drawing a sample of it, and counting its rows by a column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from coref_core.data.graph import Ints
from coref_core.diagnosis.tables import RowTable
from coref_core.support.lazy import cached_property
from coref_core.workspace.analyses import Tagging

SYSTEM, TAGS, NOTE = "system", "tags", "note"
_SEARCHED = ("before", "text", "after", "other_text", "document")

Range = tuple[float | None, float | None]


@dataclass(frozen=True)
class Query:
    """Which rows are wanted: those that meet every condition.

    `values` are those allowed in a column, and `ranges` its least and greatest. `search` is looked
    for in a row's words, context and note. A `sample` of 0 is all rows. It is drawn before the
    condition on tags, so that tagging its rows does not change it.
    """

    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    search: str = ""
    sample: int = 0
    seed: int = 0


class Explorer:
    """One table, with what makes its queries fast. Rows are given by their places in it."""

    def __init__(self, table: RowTable) -> None:
        self.frame, self.examples = table
        self.can_be_tagged = "id" in self.frame
        self._coded: dict[str, tuple[Ints, pd.Index]] = {}

    @cached_property
    def columns(self) -> list[str]:
        """The columns to filter and group by."""
        columns = [column for column in self.frame if column not in ("id", "before", "after")]
        return [*columns, TAGS] if self.can_be_tagged else columns

    def is_numeric(self, column: str) -> bool:
        return column != TAGS and pd.api.types.is_numeric_dtype(self.frame[column])

    def _codes(self, column: str) -> tuple[Ints, pd.Index]:
        if column not in self._coded:
            cells = self.frame[column]
            cells = cells.round(2) if cells.dtype.kind == "f" else cells  # Else no two are alike.
            self._coded[column] = pd.factorize(cells, use_na_sentinel=False)
        return self._coded[column]

    def values_of(self, column: str) -> list[str]:
        """The commonest first."""
        codes, values = self._codes(column)
        return list(values[np.argsort(-np.bincount(codes), kind="stable")])

    @cached_property
    def _words(self) -> list[str]:
        columns = [self.frame[column].tolist() for column in _SEARCHED if column in self.frame]
        return [" ".join(cells).casefold() for cells in zip(*columns, strict=True)]

    def _having(self, column: str, wanted: Sequence[str]) -> np.ndarray:
        codes, values = self._codes(column)
        return np.asarray(values.isin(wanted))[codes]

    def rows(self, query: Query, taggings: Mapping[str, Tagging]) -> Ints:
        """A condition on a column that this table lacks is passed over."""
        kept = np.ones(len(self.frame), dtype=bool)
        for column, wanted in query.values.items():
            if wanted and column in self.frame:
                kept &= self._having(column, wanted)
        for column, (least, most) in query.ranges.items():
            if column in self.frame and (least, most) != (None, None):
                numbers = self.frame[column].to_numpy(float, na_value=np.nan)
                kept &= numbers >= (-np.inf if least is None else least)
                kept &= numbers <= (np.inf if most is None else most)
        if search := " ".join(query.search.casefold().split()):
            found = np.array([search in words for words in self._words], dtype=bool)
            noted = [id for id, row in taggings.items() if search in row.note.casefold()]
            kept &= found | (self._having("id", noted) if self.can_be_tagged else False)
        rows = self._sampled(np.flatnonzero(kept), query)
        if (tags := query.values.get(TAGS)) and self.can_be_tagged:
            return rows[self._tagged(tags, taggings)[rows]]
        return rows

    def _tagged(self, wanted: Sequence[str], taggings: Mapping[str, Tagging]) -> np.ndarray:
        """Flag the rows with a wanted tag. The empty tag stands for having none."""
        found = self._having("id", [id for id, row in taggings.items() if {*row.tags} & {*wanted}])
        if "" in wanted:
            found |= ~self._having("id", [id for id, row in taggings.items() if row.tags])
        return found

    def _sampled(self, rows: Ints, query: Query) -> Ints:
        """The rows with the lowest lots, so that a larger sample holds a smaller one.

        A row's lot goes by its place among its system's rows, which other systems do not change.
        """
        if not query.sample:
            return rows
        places = self.frame.groupby(SYSTEM).cumcount().to_numpy()
        lots = np.random.default_rng(query.seed).random(len(self.frame))[places[rows]]
        return rows[np.argsort(lots, kind="stable")[: query.sample]]

    def groups(self, rows: Ints, column: str, taggings: Mapping[str, Tagging]) -> dict[str, Ints]:
        """The rows of each value, the commonest first. A row with two tags is in two groups."""
        if column == TAGS:
            tags = sorted({tag for tagging in taggings.values() for tag in tagging.tags})
            found = {tag: rows[self._tagged([tag], taggings)[rows]] for tag in [*tags, ""]}
        else:
            codes, values = self._codes(column)
            order = rows[np.argsort(codes[rows], kind="stable")]
            present, starts = np.unique(codes[order], return_index=True)
            names = ["" if pd.isna(value) else str(value) for value in values[present]]
            found = dict(zip(names, np.split(order, starts[1:]), strict=False))
        filled = [(name, group) for name, group in found.items() if len(group)]
        if self.is_numeric(column):
            return dict(sorted(filled, key=lambda group: float(group[0] or "inf")))
        return dict(sorted(filled, key=lambda group: -len(group[1])))

    def with_tags(self, rows: Ints, taggings: Mapping[str, Tagging]) -> pd.DataFrame:
        frame = self.frame.iloc[rows]
        if not self.can_be_tagged:
            return frame
        found = [taggings.get(id, Tagging()) for id in frame["id"]]
        tags, notes = ["; ".join(row.tags) for row in found], [row.note for row in found]
        return frame.assign(**{TAGS: tags, NOTE: notes})
