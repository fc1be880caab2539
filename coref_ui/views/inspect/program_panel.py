"""One conflict as a small integer program, in the text's own words."""

from coref_core.data.display import counted
from coref_core.explain.headline import solver_title
from coref_core.explain.inequalities import Row
from coref_core.explain.program import Program, conflict_program
from coref_core.explain.sentences import capitalised
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup
from coref_ui.views.inspect.view import RunView

_ROWS = 12


def show(view: RunView, first: int, second: int) -> None:
    """The objective, the inequalities with those that bind first, and the optimum."""
    run = view.run
    program = jobs.result_of(
        "program", (run, first, second), lambda job: conflict_program(run, first, second, job)
    )
    rows = sorted(
        [*program.paths, *program.choices],
        key=lambda row: (not row.binds(program.ones), row in program.choices, len(row.plus)),
    )
    legend = "A variable is 1 if its link stays. A mention also stands for those that hang on it."
    header = node("tr", *(node("th", title) for title in ("", "Link", "Gain", "Value")))
    variables = (_variable(view, program, number) for number in range(len(program.variables)))
    more = f"And {len(rows) - _ROWS} more." if len(rows) > _ROWS else ""
    markup.cards(
        "program",
        node("p", node("b", "Maximise "), *_objective(program), style="formula"),
        node("table", header, *variables, style="variables"),
        node("p", legend, style="quiet remark"),
        node("p", node("b", "Subject to"), " (a box marks those that bind)") if rows else None,
        *(_row(view, program, row) for row in rows[:_ROWS]),
        node("p", more, style="quiet") if more else None,
        node("p", _optimum(program)),
    )


def _x(number: int) -> Node:
    return node("var", "x", node("sub", str(number + 1)))


def _objective(program: Program) -> list[Node]:
    terms: list[Node] = []
    for number, variable in enumerate(program.variables):
        sign = "− " if variable.gain < 0 else "+ " if number else ""
        terms += [node("span", f"{sign}{abs(variable.gain):.2f} ", _x(number)), " "]
    return terms or ["0"]


def _variable(view: RunView, program: Program, number: int) -> Node:
    variable, (first, second) = program.variables[number], program.ends(number)
    note = f" {counted(variable.pairs, 'pair')}" if variable.pairs > 1 else ""
    if not note and variable[:2] != (first, second):
        note = f" by {view.run.quoted(variable.first)}, {view.run.quoted(variable.second)}"
    return node(
        "tr",
        node("td", _x(number)),
        node("td", view.plain_chip(first), " ", view.plain_chip(second), node("small", note)),
        node("td", f"{variable.gain:.2f}".replace("-", "−"), style="number"),
        node("td", str(int(number in program.ones)), style="number"),
    )


def _row(view: RunView, program: Program, row: Row[int]) -> Node:
    terms = [part for number in row.plus for part in (" + ", _x(number))][1:]
    terms += [part for number in row.minus for part in (" − ", _x(number))]
    why: list[Node]
    if row in program.choices:
        chooser = program.variables[row.plus[0]].chooser
        assert chooser is not None
        why = [view.plain_chip(chooser), " takes one antecedent"]
    elif pair := program.violation_of(row):
        why = [view.plain_chip(pair[0]), " ≠ ", view.plain_chip(pair[1])]
    else:
        why = ["transitivity"]
    style = "formula binds" if row.binds(program.ones) else "formula"
    formula = node("span", *terms, f" ≤ {row.bound}", style=style)
    return node("div", formula, node("span", *why), style="inequality")


def _optimum(program: Program) -> str:
    solver = solver_title(program.run.solver.name)
    if program.optimum is None:
        return f"The values are those of {solver}, and come to {program.value:.2f}."
    if program.optimum - program.value < 0.005:
        return f"The optimum is {program.optimum:.2f}. The values are those that {solver} chose."
    return (
        f"The optimum is {program.optimum:.2f}. {capitalised(solver)} chose the values above, "
        f"which come to {program.value:.2f}."
    )
