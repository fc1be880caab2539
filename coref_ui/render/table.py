"""A table of findings, and its forms as text, CSV and LaTeX."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from coref_core.formats.records import spreadsheet

if TYPE_CHECKING:
    from coref_core.diagnosis.study import Example
    from coref_core.diagnosis.trial import Trial


class Cell(NamedTuple):
    """A value that opens `examples`, which `about` names.

    `trials` are the settings to show side by side for them, by label, if not the responses.
    """

    value: str | int | float
    examples: Sequence["Example"] = ()
    about: str = ""
    trials: Sequence[tuple[str, "Trial"]] = ()


@dataclass(frozen=True)
class Table:
    """A titled table of findings, for the page, the terminal and files alike.

    A row's first cell names it. The `bars` or `lines` columns are also drawn.

    None is an empty cell. `lead` is a finding that goes above it, and `remark` a footnote.
    """

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str | int | float | None]]
    remark: str = ""
    bars: Sequence[int] = ()
    unit: str = ""
    lead: str = ""
    lines: Sequence[int] = ()

    @property
    def cells(self) -> list[list[Cell]]:
        return [
            [c if isinstance(c, Cell) else Cell("" if c is None else c) for c in row]
            for row in self.rows
        ]

    def is_numeric(self, column: int) -> bool:
        return any(not isinstance(row[column].value, str) for row in self.cells[:50])


def shown(value: str | int | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else f"{value:z.2f}"


def as_text(table: Table) -> str:
    lines = [list(table.header), *([shown(cell.value) for cell in row] for row in table.cells)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligns = [str.rjust if table.is_numeric(at) else str.ljust for at in range(len(widths))]
    return "\n".join(
        "  ".join(aligns[at](text, widths[at]) for at, text in enumerate(line)).rstrip()
        for line in lines
    )


def as_csv(table: Table, sides: dict[str, str]) -> bytes:
    """A table as CSV. `sides` become columns, so that each row says what was scored."""
    rows = (
        [cell.value if isinstance(cell.value, str) else round(cell.value, 4) for cell in row]
        for row in table.cells
    )
    return spreadsheet.as_csv([*table.header, *sides], ([*row, *sides.values()] for row in rows))


_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "→": r"$\rightarrow$",
        "∅": r"$\emptyset$",
        "–": "--",
    }
)


def _latex(text: str) -> str:
    one_line = "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
    return one_line.translate(_LATEX)


def as_latex(table: Table, sides: dict[str, str]) -> bytes:
    """Needs the booktabs package."""
    texts = [table.header, *([shown(cell.value) for cell in row] for row in table.cells)]
    header, *rows = ("    " + " & ".join(map(_latex, line)) + r" \\" for line in texts)
    aligns = "".join("r" if table.is_numeric(at) else "l" for at in range(len(table.header)))
    caption = " ".join(filter(None, [f"{table.title}.", sentence(sides), table.lead]))
    lines = [
        r"\begin{table}",
        r"  \centering",
        rf"  \begin{{tabular}}{{{aligns}}}",
        *(r"    \toprule", header, r"    \midrule", *rows, r"    \bottomrule"),
        r"  \end{tabular}",
        rf"  \caption{{{_latex(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""]).encode(errors="replace")


def sentence(sides: dict[str, str]) -> str:
    return " ".join(f"{name.capitalize()}: {value}." for name, value in sides.items())
