"""Stepping through the disagreements."""

from bisect import bisect_left
from dataclasses import dataclass

import streamlit as st

from coref_core.agreement.adjudication import Adjudication, subject_of
from coref_core.agreement.proposal import Option, Place, Question
from coref_core.data.display import counted, shortened
from coref_core.errors import CorefError
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.handle import ConflictError
from coref_core.workspace.main_layer import by_document, main_layer
from coref_ui.render.nodes import Node, figure, node
from coref_ui.server.demo import fixed_options
from coref_ui.shell import address, inputs, markup, session
from coref_ui.views.agreement import detail_question, views
from coref_ui.views.agreement import question as drawing
from coref_ui.widgets import documents, exports

_STALE = "That key was not acted on, as another tab had changed the layer. It is up to date now."


class _Progress:
    """An open adjudication, and the place in the text that the adjudicator has reached."""

    def __init__(self, workspace: Workspace, entry: Entry) -> None:
        limit = float(fixed_options().get("time_limit", 10))
        self.work = Adjudication(workspace, entry.id, limit)
        self.place: Place = False, 0, 0, ""
        self.news, self.problem, self.answers = "", "", 0
        self.crossings: list[str] = []

    @property
    def questions(self) -> list[Question]:
        return self.work.questions

    @property
    def index(self) -> int:
        return bisect_left(self.questions, self.place, key=_place) % max(len(self.questions), 1)

    @property
    def at_detail(self) -> bool:
        """Whether the question on the screen is about an attribute or a link."""
        return bool(self.questions) and self.questions[self.index].options[0].decision.is_detail

    @property
    def majorities(self) -> list[Option]:
        return (self.work.details if self.at_detail else self.work.proposal).clear_majorities

    @property
    def alike(self) -> list[Option]:
        """The proposals for all questions about the attribute or kind of link on the screen."""
        if not self.at_detail:
            return []
        shown = self.questions[self.index]
        return [
            q.options[0] for q in self.questions if (q.kind, q.name) == (shown.kind, shown.name)
        ]

    @property
    def turn(self) -> str:
        """Names what is on the screen, so that a late or doubled key settles nothing else."""
        return f"{self.work.editor.revision}.{self.index}.{self.answers}"

    def act(self, pick: str) -> None:
        """Carry out a key or a click, unless it was meant for an earlier question."""
        turn, _, action = pick.partition(" ")
        if turn != self.turn:
            return
        work, questions, before = self.work, self.questions, self.work.decisions
        self.news = self.problem = ""
        self.answers += 1
        try:
            if action in ("next", "previous") and questions:
                step = 1 if action == "next" else -1
                self.place = _place(questions[(self.index + step) % len(questions)])
            elif action in ("undo", "redo"):
                done = work.editor.undo() if action == "undo" else work.editor.redo()
                self.news = f"{done.label[0].upper()}{done.label[1:]}."
                for decision in before[len(work.decisions) :][:1]:
                    self.place = decision.place
            elif action in ("majority", "alike"):
                noun = "question" if self.at_detail else "span"
                work.decide(*(self.majorities if action == "majority" else self.alike))
                self.news = f"Settled {counted(len(work.decisions) - len(before), noun)}."
            elif action.isdecimal() and questions:
                self.place = _place(question := questions[self.index])
                work.decide(*question.options[int(action) :][:1])
                closed = len(questions) - len(self.questions) - 1
                saved = f"Saved: {work.editor.history[-1].label}."
                self.news = saved + (f" That closed {closed:,} more." if closed > 0 else "")
        except ConflictError:
            work.editor.catch_up()
            self.problem = _STALE
        except CorefError as error:
            self.problem = f"That decision was not saved. {error}"
        else:
            new = work.decisions[len(before) :]
            self.crossings = drawing.crossings(work.text, work.proposal, new)


def _place(question: Question) -> Place:
    return question.place


@dataclass
class _State:
    """The adjudication that was last open."""

    open: _Progress | None = None


def show(workspace: Workspace) -> None:
    """The open adjudication: its status, the next question, and what the last answer did."""
    entries = {entry.id: entry for entry in reversed(workspace.entries()) if entry.adjudicates}
    if not entries:
        address.show(view="adjudicate")
        markup.message("Nothing is being adjudicated. Under Measure, press Adjudicate.")
        return
    with st.sidebar:
        entry = _choose(entries)
        exports.menu(workspace, [entry], "Export")
        if st.button("Open in Annotate", help="For changes that no annotator proposed."):
            documents.switch_to(entry.id)
            st.switch_page("pages/2_Annotate.py")
    address.show(adjudication=str(entry.id))
    progress = session.part(_State).open
    if progress is None or progress.work.editor.id != entry.id:
        progress = session.part(_State).open = _Progress(workspace, entry)
    else:
        progress.work.editor.catch_up()
    with st.container(key="offline"):
        markup.message("No connection. Keys and clicks are not taken until it is back.", "warning")
    markup.cards("adjudication", _status(progress), _question(progress), on_pick=progress.act)
    if progress.problem:
        markup.message(progress.problem, "error")
    if progress.crossings:
        advice = "Undo, or move an edge in Annotate, unless that is meant."
        markup.message(f"{shortened(' '.join(progress.crossings), 400)} {advice}", "warning")
    if not progress.work.proposal.optimal:
        markup.message(
            "The solver did not finish, so this proposal may not be the best.", "warning"
        )


def _choose(entries: dict[int, Entry]) -> Entry:
    state, layers = session.part(views.State), by_document(entries.values())
    entry = entries.get(state.layer or 0) or next(iter(entries.values()))
    document = inputs.select(
        "adjudicated_document",
        "Document",
        layers,
        entry.document,
        format_func=lambda id: f"{layers[id][0].document_name} ({id})",
    )
    if document != entry.document:
        entry = main_layer(layers[document])
    state.layer = entry.id
    options = {str(layer.id): layer.name for layer in reversed(layers[document])}
    markup.chips(
        "layer_chips", "Layer", options, str(entry.id), lambda id: views.adjudicate(int(id))
    )
    return entry


def _status(progress: _Progress) -> Node:
    """The counts, the buttons with their keys, and what the last answer did."""
    work, count = progress.work, len(progress.questions)
    majorities, alike = len(progress.majorities), progress.alike
    noun = "questions" if progress.at_detail else "spans"
    subject = shortened(subject_of(alike[0].decision), 24) if alike else ""
    actions = (
        ("previous", "← Previous", ["ArrowLeft"], count > 1),
        ("next", "Next →", ["ArrowRight"], count > 1),
        ("majority", f"Follow the majority on {majorities:,} {noun} (M)", ["m"], majorities > 1),
        ("alike", f"Take all {len(alike):,} proposals for {subject} (A)", ["a"], len(alike) > 1),
        ("undo", "Undo (Z)", ["z"], work.editor.undoable),
        ("redo", "Redo (Y)", ["y"], work.editor.redoable),
    )
    buttons = [
        node("button", label, picks=f"{progress.turn} {action}", keys=keys)
        for action, label, keys, possible in actions
        if possible
    ]
    return node(
        "div",
        node(
            "div",
            figure(f"{count:,}", "open", "Disagreements that no decision has settled yet."),
            figure(f"{len(work.decisions):,}", "decided"),
            node("span", *buttons, style="actions"),
            style="figures",
        ),
        node(
            "div",
            progress.news or "A digit settles it, and Enter takes the proposal.",
            style="news",
        ),
    )


def _question(progress: _Progress) -> Node:
    if not progress.questions:
        done = "Every disagreement is settled. Export the layer in the sidebar."
        return node("p", node("b", done), style="card")
    work, question = progress.work, progress.questions[progress.index]
    if progress.at_detail:
        return detail_question.drawn(work, question, progress.turn)
    arguments = work.text, work.proposal, question
    options = node("div", *drawing.heading(*arguments), *drawing.choices(*arguments, progress.turn))
    return node("div", drawing.text_around(*arguments), options, style="question")
