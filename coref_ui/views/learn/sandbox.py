"""Any small graph, with every solver's answer. All its state is in the page's address."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from urllib.parse import urlencode

import streamlit as st

from coref_core.data.display import counted
from coref_core.data.graph import Ints
from coref_core.errors import CorefError
from coref_core.pipeline.settings import Settings
from coref_core.solvers import SOLVERS
from coref_ui.render.nodes import node
from coref_ui.server.cache import CACHE
from coref_ui.shell import address, inputs, jobs, markup, session
from coref_ui.shell.session import Parameters
from coref_ui.views.learn import widgets
from coref_ui.views.learn.lessons import LESSONS
from coref_ui.views.learn.picture import MOST_DRAWN_WHOLE, picture
from coref_ui.views.learn.scoring import scored_toy
from coref_ui.views.learn.toy_document import Pair, ToyDocument
from coref_ui.widgets import model_choice

_FREE, _FORBIDDEN, _FORCED = "free", "forbidden", "forced"
_STARTS = {f"{n}. {lesson.title}": lesson.toy for n, lesson in enumerate(LESSONS, 1)}
_FIRST = LESSONS[2].toy


@dataclass
class _State:
    """The graph, the pair being edited, the solver being drawn, and the text field.

    `to_score` is a text that was submitted, until the model has scored it.
    """

    toy: ToyDocument = field(init=False)
    text: str = field(init=False)
    pair: Pair = field(init=False)
    solver: str = "ilp"
    to_score: str | None = None
    problem: str | None = None

    def __post_init__(self) -> None:
        self.load(_FIRST)

    def load(self, toy: ToyDocument) -> None:
        self.toy, self.text, self.pair = toy, toy.markup, next(iter(toy.links), (0, 1))

    def pick(self, pair: Pair) -> None:
        self.pair = pair


def follow(link: Parameters) -> None:
    """Take up the graph and the solver that an address holds."""
    state, solver = session.part(_State), address.last(link, "solver")
    state.solver = solver if solver in _solvers() else "ilp"
    try:
        toy = ToyDocument.from_code(address.last(link, "graph")) if "graph" in link else _FIRST
    except CorefError as error:
        toy, state.problem = _FIRST, str(error)
    if toy.markup == state.toy.markup:
        state.toy = toy
    else:
        state.load(toy)


def show() -> None:
    """The controls on the left; the picture and every solver's answer on the right."""
    state = session.part(_State)
    if start := inputs.entered("sandbox_start", ""):
        state.load(_STARTS[start])
    across = st.container()
    left, right = st.container(key="sandbox_page").columns(
        [1, 2] if widgets.presenting() else [2, 3], gap="large"
    )
    with left:
        upper, lower = st.container(key="sandbox_first"), st.container()
        # A crowded picture takes the whole width, and the pair's controls stay next to it.
        crowded = state.toy.size > MOST_DRAWN_WHOLE
        with upper if crowded else lower:
            _editing(state)
        with lower if crowded else upper:
            _typing(state)
        address.show(
            lesson="sandbox",
            graph=state.toy.as_code(),
            solver=state.solver,
            present="1" if widgets.presenting() else "",
        )
        with st.popover("Link to this state", icon=":material/link:"):
            link = f"{st.context.url}?{urlencode(address.parameters(), doseq=True)}"
            st.code(link, language=None, wrap_lines=True)
    with right:
        with st.container(key="sandbox_problems"):
            if state.problem:
                markup.message(state.problem, "error")
            state.problem = None
        answers = {name: state.toy.solve(name) for name in _solvers()}
        with across if crowded else st.container(key="sandbox_drawing"):
            _drawing(state, answers[state.solver])
        _answers(state, answers)


def _solvers() -> list[str]:
    """The built-in ones, which the lessons describe."""
    return [name for name, solver in SOLVERS.items() if not solver.is_plugin]


def _typing(state: _State) -> None:
    """The two ways to another graph: a text for the model to score, or a lesson's."""
    with st.form("sandbox", border=False):
        state.text = inputs.text_area(
            "sandbox_text",
            "A sentence or two",
            state.text,
            height=90,
            help="Square brackets mark the mentions. Without any, the model finds them.",
        )
        if st.form_submit_button("Score it with the model", type="primary"):
            state.to_score = state.text
    if (typed := state.to_score) is not None:
        cache, settings = CACHE, Settings(model=model_choice.for_this_server("general"))
        try:
            toy, state.problem = jobs.result_of(
                "sandbox", typed, lambda job: scored_toy(typed, settings, cache, job), retry=False
            )
            state.load(toy)
        except CorefError as error:
            state.problem = str(error)
        state.to_score = None
        st.rerun()
    inputs.menu("sandbox_start", "Or start from a lesson", _STARTS)


def _editing(state: _State) -> None:
    """The chosen pair's score and constraint."""
    pairs = combinations(range(state.toy.size), 2)
    pair = state.pair = inputs.select(
        "sandbox_pair",
        "Pair (or click its arc)",
        pairs,
        state.pair,
        format_func=state.toy.pair_name,
    )
    if (score := inputs.entered("sandbox_score", None)) is not None:
        state.toy = state.toy.rescored({pair: score})
    if rule := inputs.entered("sandbox_rule", ""):
        _constrain(state, rule)
    toy = state.toy
    inputs.slider(
        "sandbox_score",
        "Score" if pair in toy.scores else "Score (none yet)",
        0.0,
        1.0,
        toy.scores.get(pair, 0.5),
        step=0.01,
        help="Above 0.5 the pair is a link. Its weight is the score less 0.5.",
    )
    rule = _FORBIDDEN if pair in toy.forbidden else _FORCED if pair in toy.forced else _FREE
    inputs.segments("sandbox_rule", "Constraint", (_FREE, _FORBIDDEN, _FORCED), rule)


def _constrain(state: _State, rule: str) -> None:
    forbidden, forced = (
        pairs | {state.pair} if rule == name else pairs - {state.pair}
        for name, pairs in ((_FORBIDDEN, state.toy.forbidden), (_FORCED, state.toy.forced))
    )
    try:
        state.toy = replace(state.toy, forbidden=forbidden, forced=forced)
    except CorefError as error:
        state.problem = str(error)


def _drawing(state: _State, labels: Ints) -> None:
    toy = state.toy
    widgets.show(toy, picture(toy, labels, chosen=state.pair), state.pick, chosen=state.pair)
    if not toy.scores:
        st.caption("No pair has a score yet. Set some, or let the model score the text.")
    elif toy.size > MOST_DRAWN_WHOLE and not widgets.presenting():
        st.caption("Drawn: each mention's best link, the chosen pair's, and the nearest conflicts.")


def _answers(state: _State, answers: dict[str, Ints]) -> None:
    """A row for each solver. A click on its name draws its answer."""
    toy, rows = state.toy, []
    for name, labels in answers.items():
        style = "cell picked" if name == state.solver else "cell"
        first = next(other for other, answer in answers.items() if (answer == labels).all())
        broken = list(map(toy.pair_name, toy.broken(labels)))
        listed = counted(len(broken), "pair") if len(broken) > 1 else "".join(broken)
        rows.append(
            [
                node(
                    "button", node("span", name), picks=name, style=style, hint=SOLVERS[name].help
                ),
                node("span", *widgets.chips(toy, labels), style="entities")
                if first == name
                else f"the same as {first}",
                f"{toy.kept(labels):.2f}",
                node("span", listed, style="tag bad", hint=", ".join(broken))
                if broken
                else node("span", "none", style="tag good"),
            ]
        )

    def draw(name: str) -> None:
        if name in answers:
            state.solver = name

    header = ("Solver", "Entities", "Kept", "Broken")
    remark = (
        "Kept adds up the links inside entities. ilp keeps the most that breaks no constraint; "
        "relax and ilp-all-pairs go by how far each score is from 0.5. The last three ignore ≠."
    )
    table = widgets.table(header, rows, "findings answers")
    markup.cards("solvers", table, node("p", remark, style="quiet remark"), on_pick=draw)
