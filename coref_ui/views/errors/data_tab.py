"""The tab Data: every error, link, mention or document as a row, to filter, group and tag."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import streamlit as st

from coref_core.data.display import counted
from coref_core.data.graph import Ints
from coref_core.diagnosis.query import SYSTEM, TAGS, Explorer, Query
from coref_core.diagnosis.rows import RowMaker, id_of
from coref_core.diagnosis.study import Example
from coref_core.diagnosis.tables import TABLES, frame_as_csv, table_of
from coref_core.workspace.analyses import Tagging
from coref_ui.render.table import Cell, Table
from coref_ui.render.table_markup import as_nodes, picks_of
from coref_ui.shell import inputs, jobs, markup, session
from coref_ui.views.errors import examples
from coref_ui.views.errors.comparison import Comparison
from coref_ui.views.errors.saved import Saved, query_choice, reporting
from coref_ui.widgets import table_downloads

_MOST_GROUPS, _MOST_OPTIONS, _LONGEST_NOTE = 50, 2000, 2000
_TAGS_OFFERED = 12
_EMPTY = "(none)"
_DEFAULT: dict[str, Any] = {"conditions": {}, "search": "", "group": "kind", "sample": 0, "seed": 1}


@dataclass
class _State:
    """The group whose examples are shown, as its cell names it."""

    picked: str = ""


class _Examples(Sequence[Example]):
    """The examples of some rows, which are not gathered until they are shown."""

    def __init__(self, explorer: Explorer, rows: Ints) -> None:
        self._of, self._rows = explorer.examples, rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Example: ...
    @overload
    def __getitem__(self, at: slice) -> list[Example]: ...
    def __getitem__(self, at: int | slice) -> Example | list[Example]:
        if isinstance(at, slice):
            return [self._of[row][0] for row in self._rows[at]]
        return self._of[self._rows[at]][0]


class DataTab:
    """One page run of the tab. `show` draws its controls, and must come before `show_examples`."""

    def __init__(self, saved: Saved, comparison: Comparison) -> None:
        self._saved, self._comparison = saved, comparison
        self._cell: Cell | None = None
        self._taggings: dict[str, Tagging] = {}

    def show(self) -> None:
        saved, comparison = self._saved, self._comparison
        name = inputs.segments(
            inputs.stored("rows_of"),
            "Rows",
            TABLES,
            saved.get("table", TABLES[0]),
            label_visibility="collapsed",
        )
        self._name = saved.keep("table", name, TABLES[0])
        if name not in comparison.explorers:
            comparison.explorers[name] = jobs.result_of(
                "rows",
                (comparison, name),
                lambda job: Explorer(table_of(RowMaker(comparison.analysis.systems), name)),
            )
        self._explorer, self._taggings = comparison.explorers[name], saved.taggings()
        chosen = saved.keep(query_choice(name), self._controls(), self._default)
        rows = self._explorer.rows(self._query(chosen), self._taggings)
        self._results(rows, chosen)

    @property
    def _default(self) -> dict[str, Any]:
        return _DEFAULT | ({} if "kind" in self._explorer.columns else {"group": "genre"})

    def _field(self, name: str) -> str:
        return inputs.stored(f"{self._name}_{zlib.crc32(name.encode(errors='replace'))}")

    def _controls(self) -> dict[str, Any]:
        """Draws the filters, and gives what they hold as it is stored."""
        explorer, was = self._explorer, self._saved.get(query_choice(self._name), self._default)
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            columns = inputs.multiselect(
                self._field("filters"), "Filter by", explorer.columns, list(was["conditions"])
            )
            search = inputs.text(self._field("search"), "Words in context or note", was["search"])
        # A filter on a column that only another key or response has is kept for its return.
        conditions = {c: v for c, v in was["conditions"].items() if c not in explorer.columns}
        conditions |= {c: self._condition(c, was["conditions"].get(c)) for c in columns}
        ends = [end.strip() for c in columns if explorer.is_numeric(c) for end in conditions[c]]
        with st.container():
            for end in ends:
                if end and _number(end) is None:
                    markup.message(f"“{end}” is not a number, so it filters nothing.", "warning")
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            group = inputs.select(self._field("group"), "Group by", explorer.columns, was["group"])
            about = (
                "Draws so many of the filtered rows. 0 is all. One seed always gives the same. "
                "A filter on tags narrows the sample, and draws no new rows."
            )
            size = inputs.number(
                self._field("sample"), "Random sample", 0, 10**6, was["sample"], step=10, help=about
            )
            seed = inputs.number(self._field("seed"), "Seed", 0, 10**9, was["seed"], width=110)
        return {
            "conditions": conditions,
            "search": search,
            "group": group,
            "sample": size,
            "seed": seed,
        }

    def _condition(self, column: str, was: list[str] | None) -> list[str]:
        """Draw a column's filter. Its name may come from a file, so it is not put in a label."""
        name, plain = self._field(f"by {column}"), column if column.isidentifier() else "attribute"
        with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center"):
            with st.container(width=110):
                markup.message(column, "quiet")
            if self._explorer.is_numeric(column):
                # Not number fields, as one that starts with a value cannot be emptied.
                return [
                    inputs.text(
                        f"{name}_{end}",
                        f"{plain}: {end}",
                        typed,
                        placeholder=end,
                        label_visibility="collapsed",
                    )
                    for end, typed in zip(("at least", "at most"), was or ("", ""), strict=True)
                ]
            labels = {"": _EMPTY}
            if column == SYSTEM:
                labels, was = self._labels, self._responses(was or [])
                known = list(labels)
            elif column == TAGS:
                known = [*sorted(self._tags()), ""]
            else:
                known = self._explorer.values_of(column)
            options = list(dict.fromkeys([*known[:_MOST_OPTIONS], *(was or ())]))
            return inputs.multiselect(
                name,
                f"{plain} is",
                options,
                was or [],
                format_func=lambda value: labels.get(value, value),
                placeholder="Any",
                label_visibility="collapsed",
                accept_new_options=len(known) > _MOST_OPTIONS,
                filter_mode="contains",
            )

    @property
    def _labels(self) -> dict[str, str]:
        """What each response is called, by the name that it keeps when the user renames it."""
        labels: dict[str, str] = {}
        for label, response in self._comparison.responses.items():
            labels.setdefault(response.name, label)
        return labels

    def _responses(self, stored: list[str]) -> list[str]:
        """The responses in a stored filter, which earlier releases gave by the user's names."""
        names = {label: response.name for label, response in self._comparison.responses.items()}
        return [name if name in self._labels else names.get(name, name) for name in stored]

    def _query(self, chosen: dict[str, Any]) -> Query:
        known = {c: v for c, v in chosen["conditions"].items() if c in self._explorer.columns}
        numeric = {c: ends for c, ends in known.items() if self._explorer.is_numeric(c)}
        ranges = {c: (_number(least), _number(most)) for c, (least, most) in numeric.items()}
        values = {column: wanted for column, wanted in known.items() if column not in ranges}
        if SYSTEM in values:
            values[SYSTEM] = [self._labels.get(name, name) for name in values[SYSTEM]]
        return Query(values, ranges, chosen["search"], chosen["sample"], chosen["seed"])

    def _results(self, rows: Ints, chosen: dict[str, Any]) -> None:
        explorer, state, said = self._explorer, session.part(_State), _in_words(self._query(chosen))
        column, groups = chosen["group"], explorer.groups(rows, chosen["group"], self._taggings)

        def cell(value: str | int, group: Ints, about: str) -> Cell:
            if explorer.can_be_tagged:
                return Cell(value, _Examples(explorer, group), about)
            return Cell(value, [e for row in group for e in explorer.examples[row]], about)

        everything = f"{self._name.capitalize()}{said}."
        listed: list[list[Cell | str | float]] = [
            [
                value or _EMPTY,
                cell(len(group), group, f"{everything[:-1]}; {column}: {value or _EMPTY}."),
                100 * len(group) / len(rows),
            ]
            for value, group in groups.items()
        ]
        table = Table(
            f"{self._name}-by-group",
            f"{counted(len(rows), 'row')} of {len(explorer.frame):,}, by {column}",
            (column, "Rows", "%"),
            listed,
            "A row with several tags counts under each." if column == TAGS else "",
            bars=[1],
            unit="Rows",
        )
        shown = replace(table, rows=listed[:_MOST_GROUPS])
        cells = picks_of(shown)
        self._cell = next((c for c in cells.values() if c.about == state.picked), None)
        self._cell = self._cell or cell("", rows, everything)

        def pick(name: str) -> None:
            about = cells[name].about if name in cells else ""
            state.picked = "" if about == state.picked else about

        markup.cards("table_of_rows", *as_nodes(shown, self._cell), on_pick=pick)
        if len(listed) > _MOST_GROUPS:
            st.caption(
                f"These are the first {_MOST_GROUPS} of {len(listed):,} groups; the CSV has all."
            )
        table_downloads.offer(table, self._comparison.analysis.sides | {"rows": everything[:-1]})
        st.download_button(
            f"Download the {counted(len(rows), 'row')} (CSV)",
            lambda: frame_as_csv(explorer.with_tags(rows, self._saved.taggings())),
            f"{self._name}.csv",
            key="download_rows",
            on_click="ignore",
            icon=":material/download:",
        )

    def show_examples(self) -> None:
        if self._cell is not None and not self._cell.examples:
            markup.message("There are no examples for these rows.")
        elif self._cell is not None:
            below = self._tagging if self._explorer.can_be_tagged else None
            examples.show(self._saved.workspace, self._comparison, self._cell, below)

    def _tags(self) -> list[str]:
        """The tags in use, the commonest first."""
        counts = Counter(tag for tagging in self._taggings.values() for tag in tagging.tags)
        return [tag for tag, _ in counts.most_common()]

    def _tagging(self, place: int, example: Example) -> None:
        """The tags and note under an example. Callbacks store them before the counts are made."""
        row, saved = id_of(example), self._saved
        tagging, analyses = self._taggings.get(row, Tagging()), saved.workspace.analyses
        new_tag, note = (self._field(f"{part} {place} {row}") for part in ("tag", "note"))

        @reporting
        def store_tag(tag: str, is_wanted: bool) -> None:
            # Another tab may have tagged the row since this one was drawn.
            others = [t for t in saved.taggings().get(row, Tagging()).tags if t != tag]
            analyses.tag(saved.stored_id(), row, [*others, tag] if is_wanted else others)

        def add_tag() -> None:
            if typed := " ".join(inputs.entered(new_tag, "").split()):
                spelling = {tag.casefold(): tag for tag in self._tags()}
                store_tag(spelling.get(typed.casefold(), typed), True)

        @reporting
        def store_note() -> None:
            analyses.note(saved.stored_id(), row, inputs.entered(note, tagging.note))

        with st.container(gap="xsmall", key=f"tagging_{place}"):
            # Not a multiselect, in which Enter takes another tag that resembles the typed one.
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                inputs.text(
                    new_tag,
                    "Add a tag",
                    "",
                    placeholder="Add a tag",
                    label_visibility="collapsed",
                    on_change=add_tag,
                )
                inputs.text(
                    note,
                    "Note",
                    tagging.note,
                    placeholder="Note",
                    label_visibility="collapsed",
                    max_chars=_LONGEST_NOTE,
                    live=True,
                    on_change=store_note,
                )
            if offered := sorted({*tagging.tags, *self._tags()[:_TAGS_OFFERED]}):
                markup.chips(
                    f"tags_{zlib.crc32(new_tag.encode())}",
                    "Tags",
                    {tag: tag for tag in offered},
                    tagging.tags,
                    lambda tag: store_tag(tag, tag not in tagging.tags),
                )


def _number(typed: str) -> float | None:
    try:
        number = float(typed)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _in_words(query: Query) -> str:
    """The query as the words that follow the table's name."""
    parts = [
        f"{column} is {' or '.join(value or _EMPTY for value in wanted)}"
        for column, wanted in query.values.items()
        if wanted
    ]
    for column, ends in query.ranges.items():
        parts += [
            f"{column} {sign} {end:.15g}"
            for sign, end in zip("≥≤", ends, strict=True)
            if end is not None
        ]
    if search := query.search.strip():
        parts.append(f"the words have “{search}”")
    said = f" where {' and '.join(parts)}" if parts else ""
    return f"{said}, a sample of {query.sample:,} with seed {query.seed}" if query.sample else said
