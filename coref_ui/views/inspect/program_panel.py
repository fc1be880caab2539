"""One conflict as a small integer program, in the text's own words."""

from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from coref_core.explain.headline import solver_title
from coref_core.explain.inequalities import Row
from coref_core.explain.naming import namesake
from coref_core.explain.program import Program, conflict_program
from coref_core.explain.sentences import capitalised
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup
from coref_ui.views.inspect.view import RunView

_ROWS = 12


def show(view: RunView, first: int, second: int) -> None:
    """The mentions, the objective, the inequalities with those that bind first, and the optimum."""
    run = view.run
    program = jobs.result_of(
        "program", (run, first, second), lambda job: conflict_program(run, first, second, job)
    )
    rows = sorted(
        [*program.paths, *program.choices],
        key=lambda row: (not row.binds(program.ones), row in program.choices, len(row.plus)),
    )
    names = _names(program)
    legend = (
        "The variable of two letters is 1 if the links between their mentions stay, and its "
        "factor is what those links gain."
    )
    if any("′" in name for name in names):
        legend += " A prime marks another mention's link."
    more = f"And {len(rows) - _ROWS} more." if len(rows) > _ROWS else ""
    markup.cards(
        "program",
        node("table", *_mentions(view, program)),
        node("p", legend, style="quiet remark"),
        node("p", node("b", "Maximise "), *_objective(program, names), style="formula"),
        node("p", node("b", "Subject to"), " (a box marks those that bind)") if rows else None,
        *(_row(view, program, names, row) for row in rows[:_ROWS]),
        node("p", more, style="quiet") if more else None,
        node("p", _optimum(program), " ", *_zeros(view, program, names)),
    )


def _letters(program: Program) -> dict[int, str]:
    return dict(zip(sorted(program.names), ascii_lowercase, strict=False))


def _names(program: Program) -> list[str]:
    """Each variable's two letters, and a prime for each earlier one that has the same."""
    letters = _letters(program)
    pairs = [
        "".join(map(letters.__getitem__, program.ends(n))) for n in range(len(program.variables))
    ]
    return [pair + "′" * pairs[:number].count(pair) for number, pair in enumerate(pairs)]


def _mentions(view: RunView, program: Program) -> Iterator[Node]:
    for place, letter in _letters(program).items():
        group = np.flatnonzero(program.groups == program.groups[place]).tolist()
        others, name = len(group) - 1, namesake(view.run, group, place)
        more: list[Node] = [f" and {others:,} more"] if others else []
        if view.run.prepared.kinds[place] != view.run.prepared.kinds[name]:
            more += [", with ", view.plain_chip(name)]
        yield node(
            "tr",
            node("td", node("var", letter), style="formula"),
            node("td", view.plain_chip(place), *more),
            node("td", node("small", view.context(place))),
            hint="With the mentions that hang on it, and move with it." if others else "",
        )


def _x(name: str) -> Node:
    return node("var", "x", node("sub", name))


def _objective(program: Program, names: list[str]) -> list[Node]:
    terms: list[Node] = []
    for name, variable in sorted(zip(names, program.variables, strict=True)):
        sign = "− " if variable.gain < 0 else "+ " if terms else ""
        terms += [node("span", f"{sign}{abs(variable.gain):.2f} ", _x(name)), " "]
    return terms or ["0"]


def _row(view: RunView, program: Program, names: list[str], row: Row[int]) -> Node:
    terms = [part for name in sorted(names[n] for n in row.plus) for part in (" + ", _x(name))][1:]
    terms += [part for number in row.minus for part in (" − ", _x(names[number]))]
    chooser = program.variables[row.plus[0]].chooser
    why: list[Node] = ["transitivity"]
    if row in program.choices and chooser is not None:
        why = [view.plain_chip(chooser), " takes one antecedent"]
    elif pair := program.violation_of(row):
        why = [view.plain_chip(pair[0]), " ≠ ", view.plain_chip(pair[1])]
    style = "formula binds" if row.binds(program.ones) else "formula"
    formula = node("span", *terms, f" ≤ {row.bound}", style=style)
    return node("div", formula, node("span", *why), style="inequality")


def _zeros(view: RunView, program: Program, names: list[str]) -> list[Node]:
    """The solver's values: the variables that are 0, each with its words."""
    parts: list[Node] = []
    for number in sorted({*range(len(names))} - program.ones, key=names.__getitem__):
        first, second = map(view.plain_chip, program.ends(number))
        parts += [", ", node("span", _x(names[number]), style="formula")]
        parts += [" (", first, " ", second, ")"]
    solver = capitalised(solver_title(program.run.solver.name))
    if not parts:
        return [f"{solver} sets every variable to 1."]
    rest = ", and 1 for the others." if program.ones else "."
    return [f"{solver} has 0 for ", *parts[1:], rest]


def _optimum(program: Program) -> str:
    if program.optimum is None:
        return ""
    said = f"The optimum is {program.optimum:.2f}"
    if program.optimum - program.value < 0.005:
        return f"{said}."
    return f"{said}, but {solver_title(program.run.solver.name)} reaches only {program.value:.2f}."
