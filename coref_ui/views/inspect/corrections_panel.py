"""The sidebar's list of the user's corrections, and the way on to Annotate."""

import streamlit as st

from coref_core.data.corrections import Corrections
from coref_core.data.display import counted
from coref_core.editing.adopting import adopt
from coref_core.editing.assistant import ASSISTED, MANUAL
from coref_core.editing.correction_list import (
    CorrectionList,
    ListedCorrection,
    contradicted,
    summed,
)
from coref_core.editing.editor import Editor
from coref_core.explain.what_if import overridden
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.rules import label_of
from coref_core.scorers.annotation import ScoredAnnotation
from coref_core.workspace import Workspace
from coref_ui.render.nodes import Node, node
from coref_ui.samples import stored_layer
from coref_ui.shell import jobs, markup, selection, session
from coref_ui.views.inspect import correcting
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import documents
from coref_ui.widgets.documents import OpenLayer

_LISTED_OF_A_LAYER = 8
_ALL, _RESTORE = "all", "restore"


def show(workspace: Workspace, opened: OpenLayer, view: RunView | None) -> None:
    """Without a `view` too, for a correction may be what keeps the page from solving."""
    corrections = correcting.stored(workspace, opened.key)

    def on_pick(picked: str) -> None:
        if picked == _RESTORE:
            correcting.change(workspace, opened.key, lambda now: restored(now, view))
        else:
            keys = [made.key for made in corrections.made] if picked == _ALL else [picked]
            correcting.undo(workspace, opened.key, *keys)

    undo_all = _button("Undo all", _ALL) if len(corrections.made) > 1 else None
    nodes = [node("div", node("span", "Your corrections", style="quiet"), undo_all, style="line")]
    nodes += [_line(made, view.run if view else None) for made in corrections.made]
    if view:
        nodes += _overridden(view.run) + _of_the_layer(view)
    if len(nodes) == 1:
        nodes.append(node("p", "None yet. Select two mentions, or an arc.", style="quiet"))
    if aside := len(corrections.set_aside):
        said = node("span", f"A link took the place of {counted(aside, 'correction')} of yours.")
        nodes.append(node("div", said, _button("Restore", _RESTORE), style="line"))
    markup.cards("corrections", node("div", *nodes, style="corrections"), on_pick=on_pick)
    if view and corrections.made:
        _offer_annotate(workspace, view)


def restored(corrections: CorrectionList, view: RunView | None) -> CorrectionList:
    """With those that were set aside in force again. What contradicts them gives way."""
    merged = CorrectionList(corrections.made)
    for made in corrections.set_aside:
        merged = merged.without(made.key)
        while view and (against := contradicted(view.run.prepared, view.given, merged.made, made)):
            merged = merged.without(against[0].key)
        merged = merged.adding(made)
    return merged


def _button(label: str, picks: str, name: str = "") -> Node:
    return node(
        "button", label, style="plain", picks=picks, attributes={"aria-label": name or label}
    )


def _line(made: ListedCorrection, run: Run | None) -> Node:
    named = [id for pair in (*made.corrections.pairs, *made.corrections.scores) for id in pair[:2]]
    if run and not all(id in run.places for id in named):
        words = node("span", made.words, node("small", " Not in force: a mention is missing."))
    else:
        words = node("span", made.words, _sentence(run, made.pair), selects=made.pair)
    return node("div", words, _button("Undo", made.key, f"Undo: {made.words}"), style="line")


def _sentence(run: Run | None, pair: tuple[str, ...]) -> Node | None:
    """Tells one “she” from another."""
    if not (run and pair and pair[-1] in run.places):
        return None
    start = run.mentions[run.places[pair[-1]]].start
    return node("small", f" sentence\N{NO-BREAK SPACE}{run.source.sentence_of(start) + 1}")


def _overridden(run: Run) -> list[Node]:
    names = overridden(run)
    return [node("p", f"Overridden: {label_of(name)}.", style="overridden") for name in names]


def _of_the_layer(view: RunView) -> list[Node]:
    """What an edited layer holds already. Only Annotate can change that."""
    run, given = view.run, view.given
    if not (view.opened.entry and view.opened.entry.source and given):
        return []
    pairs = [pair for pair in given.pairs if pair.first in run.places and pair.second in run.places]
    nodes = [node("p", "In this layer, and undone in Annotate:", style="quiet")]
    for first, second, together in pairs[-_LISTED_OF_A_LAYER:]:
        made = correcting.of_pair(run, first, second, "same" if together else "different")
        words = node("span", made.words, _sentence(run, made.pair), selects=made.pair)
        nodes.append(node("div", words, style="line"))
    if rest := _counts(given, len(pairs) - _LISTED_OF_A_LAYER):
        nodes.append(node("p", f"{', '.join(rest)}."))
    return nodes


def _counts(given: Corrections, unlisted: int) -> list[str]:
    counts = {
        "earlier pair": unlisted,
        "reviewed mention": sum(len(entity.mentions) for entity in given.entities),
        "named speaker": len(given.attributions),
        "bridging or other link": len(given.links),
        "non-referring mention": len(given.nonreferring),
    }
    return [counted(count, noun) for noun, count in counts.items() if count > 0]


def _offer_annotate(workspace: Workspace, view: RunView) -> None:
    entry = view.opened.entry
    editable = entry if entry and workspace.can_edit(entry) else None
    if not (editable or workspace.leads()):
        return
    home = "this layer" if editable else "a new layer"
    about = (
        f"They go into {home}, as one edit. A new score goes as the Same or Different it led to."
    )
    if not st.button("Continue in Annotate", width="stretch", help=about):
        return
    run, key = view.run, view.opened.key
    uncorrected = jobs.result_of(
        "uncorrected", run, lambda job: solve(run.prepared, view.given, job)
    )
    made = view.corrections.made
    layer = editable.id if editable else _new_layer(workspace, key, uncorrected)
    Editor(workspace, layer).edit(lambda into: adopt(into, summed(made), uncorrected, run))
    if editable:
        correcting.undo(workspace, key, *(correction.key for correction in made))
    selection.carry(str(layer), session.current().selection.ids)
    documents.switch_to(layer)
    st.switch_page("pages/2_Annotate.py")


def _new_layer(workspace: Workspace, key: str, run: Run) -> int:
    return workspace.start_layer(
        stored_layer(workspace, key),
        run.document(),
        mode=MANUAL if isinstance(run.scored, ScoredAnnotation) else ASSISTED,
        model=run.settings.model,
        settings=run.settings.as_toml(),
    )
