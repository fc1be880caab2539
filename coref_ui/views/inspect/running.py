"""Running the pipeline for the page, and saying what a correction or a change of settings did."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

from cachetools import LRUCache

from coref_core.data.corrections import Corrections
from coref_core.data.display import counted
from coref_core.editing.correction_list import REPAIR, ListedCorrection, summed
from coref_core.editing.editor import Editor
from coref_core.entities.corrections import corrections_of
from coref_core.explain.changes import changes
from coref_core.explain.moves import moved_places, moves_in_words
from coref_core.explain.sentences import plain
from coref_core.explain.what_if import overruled_in
from coref_core.pipeline.choice import annotation_scorer
from coref_core.pipeline.prepared import Prepared, prepare
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings, all_options
from coref_core.pipeline.stages import solve
from coref_core.rules import cited
from coref_core.scorers.annotation import ScoredAnnotation
from coref_core.scorers.classic import RuleClassifier
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.server.cache import CACHE
from coref_ui.shell import jobs, session
from coref_ui.views.inspect import correcting, text_panel
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets.documents import OpenLayer

JUST_CORRECTED = "just corrected"
"""In the memo of a view that differs from the last by a correction, until it has been drawn."""

_STAGE_NAMES = {
    "parse": "parser",
    "encode": "encoder",
    "mentions": "mention detector",
    "score": "pair scores",
    "rules": "rules",
    "solve": "solver",
}

# Numbers depend on the order of the corrections, so a reload takes them over from the last view.
_LAST_NUMBERS = LRUCache[Hashable, tuple[Hashable, EntityNumbers]](32)
_NUMBERS_LOCK = threading.Lock()


@dataclass
class State:
    """The run that Inspect last showed, and what it was prepared from."""

    view: RunView | None = None
    inputs: Hashable = None


def current_view(
    workspace: Workspace, opened: OpenLayer, settings: Settings, repairs: bool
) -> RunView:
    """The document solved under the settings and the user's corrections."""
    previous = session.part(State).view
    corrections = correcting.stored(workspace, opened.key)
    inputs = opened.key, opened.entry and opened.entry.state, settings, repairs

    is_new = previous is None or previous.opened.key != opened.key
    show_text = partial(text_panel.show_unresolved, opened.document, "waiting_text")
    known = (previous.run.prepared, previous.given) if previous else None
    if session.part(State).inputs != inputs:
        known = None

    def run_it(job: Job) -> tuple[Run, Corrections]:
        prepared, given = known or _prepared(workspace, opened, settings, repairs, job)
        return solve(prepared, given + summed(corrections.made), job), given

    run, given = jobs.result_of(
        "run", (inputs, corrections.made), run_it, meanwhile=show_text if is_new else None
    )
    if previous and previous.run is run:
        return previous
    whose, shown = (workspace.folder, workspace.session, opened.key), (inputs, corrections.made)
    if previous and previous.opened.document is opened.document:
        view = RunView(opened, run, previous.numbers, given, corrections)
        if known:
            view.what_changed, view.latest = _what_corrections_did(previous, view)
            view.memo[JUST_CORRECTED] = True
        else:
            view.what_changed = _what_changed(previous, view)
    else:
        view = RunView(opened, run, _last_numbers(whose, shown), given, corrections)
    if corrections.made:
        with _NUMBERS_LOCK:
            _LAST_NUMBERS[whose] = shown, view.numbers
    state = session.part(State)
    state.view, state.inputs = view, inputs
    return view


def _last_numbers(whose: Hashable, shown: Hashable) -> EntityNumbers:
    """Those with which the user last saw this very run, if it has corrections. Else new ones."""
    with _NUMBERS_LOCK:
        last_shown, numbers = _LAST_NUMBERS.get(whose, (None, EntityNumbers()))
    return numbers.branch() if last_shown == shown else EntityNumbers()


def _prepared(
    workspace: Workspace, opened: OpenLayer, settings: Settings, repairs: bool, job: Job
) -> tuple[Prepared, Corrections]:
    """The prepared document, and the corrections that its file or its layer brings."""
    scorer = annotation_scorer(settings) if repairs else None
    prepared = prepare(opened.document, settings, CACHE, job, scorer=scorer)
    if opened.entry and opened.entry.source:
        return prepared, corrections_of(Editor(workspace, opened.entry.id).layer, prepared)
    return prepared, Corrections.of(opened.document)


def _what_corrections_did(old: RunView, new: RunView) -> tuple[str, ListedCorrection | None]:
    """The line that says what was corrected, moved and overridden, and the new correction."""
    added = [made for made in new.corrections.made if made not in old.corrections.made]
    undone = [made for made in old.corrections.made if made not in new.corrections.made]
    steps, verb = (added, "Done") if added else (undone, "Undone")
    what = steps[0].words if len(steps) == 1 else counted(len(steps), "correction")
    said = [f"{verb}: {what}."] if steps else []
    moved = moved_places(new.run, old.run.after, new.run.after)
    if moved and not (len(added) == 1 and added[0].kind == REPAIR):
        moves = plain(new.run, moves_in_words(new.run, old.run.after, new.run.after))
        said.append(f"{counted(len(moved), 'mention')} moved: {moves}.")
    else:
        said.append(f"{counted(len(moved), 'mention')} moved." if moved else "Nothing moved.")
    if added and (overruled := overruled_in(new.run, old.run)):
        rules = " and ".join(map(cited, overruled))
        said.append(f"That overrides the {'rules' if len(overruled) > 1 else 'rule'} {rules}.")
    return " ".join(said), added[0] if len(added) == 1 else None


def settings_of(run: Run) -> dict[str, Any]:
    """By the names that the sidebar uses."""
    settings = run.settings
    start = (
        run.scored.BEFORE
        if isinstance(run.scored, ScoredAnnotation)
        else f"{'given' if settings.mentions == 'given' else 'detected'} mentions"
    )
    return {
        "start from": start,
        "model": PurePath(settings.model).stem,
        "solver": settings.solver,
        **{cited(name): mode for name, mode in settings.rules},
        **{all_options()[name].label.lower(): value for name, value in run.options.items()},
        "your rules": ", ".join(rule.name for rule in settings.custom_rules) or "none",
        "learned rules changed": len(settings.learned_weights),
    }


def differences(old: Run, new: Run) -> str:
    """Everything that went into the two runs differently, or "" if nothing did."""

    def shown(value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"{value:.5g}" if isinstance(value, float) else str(value)

    was, now = settings_of(old), settings_of(new)
    # Another model brings other defaults, which the user did not change.
    for name in (
        all_options().keys() - dict(old.settings.options).keys() - dict(new.settings.options).keys()
    ):
        del now[all_options()[name].label.lower()]
    found = [
        f"{name}: {shown(was[name])} → {shown(now[name])}" for name in now if was[name] != now[name]
    ]
    if old.settings.model != new.settings.model:
        if was["model"] == now["model"]:
            found.append("model: another file of the same name")
    elif len(old.settings.learned_weights) == len(new.settings.learned_weights):
        found += _reweighted(old, new)
    earlier = {rule.name: rule for rule in old.settings.custom_rules}
    found += [
        f"your rule {rule.name} rewritten"
        for rule in new.settings.custom_rules
        if earlier.get(rule.name, rule) != rule
    ]
    if (old.source.mentions, old.source.partition) != (new.source.mentions, new.source.partition):
        found.append("the annotation was edited")
    return "; ".join(found)


def _reweighted(old: Run, new: Run) -> list[str]:
    texts = {text for text, _ in {*old.settings.learned_weights} ^ {*new.settings.learned_weights}}
    before, after = old.scored.weighing, new.scored.weighing
    if len(texts) == 1 and isinstance(before, RuleClassifier) and isinstance(after, RuleClassifier):
        for was, now in zip(before.rules, after.rules, strict=True):
            if was.weight != now.weight:
                return [f"weight of a learned rule: {was.weight:+.4g} → {now.weight:+.4g}"]
    return [f"{counted(len(texts), 'learned rule')} reweighted"] if texts else []


def _what_changed(old: RunView, new: RunView) -> str:
    """The line that says which settings changed, what moved and which stages ran."""
    found = changes(old.after, new.after)
    kinds = [change.kind for change in found]
    effects = [
        f"{counted(count, *nouns)} {verb}"
        for count, nouns, verb in (
            (len(new.after.entity_of.keys() - old.after.entity_of.keys()), ("mention",), "added"),
            (len(old.after.entity_of.keys() - new.after.entity_of.keys()), ("mention",), "dropped"),
            (
                sum(id in old.run.places and id in new.run.places for c in found for id in c.moved),
                ("mention",),
                "moved",
            ),
            (kinds.count("split"), ("entity", "entities"), "split"),
            (
                sum(len(c.before) for c in found if c.kind == "merged"),
                ("entity", "entities"),
                "merged",
            ),
        )
        if count
    ]
    stages = [label for stage, label in _STAGE_NAMES.items() if stage in new.run.seconds]
    work = (
        f"Reran the {', '.join(stages)} in {sum(new.run.seconds.values()):.2f} s."
        if stages
        else "Nothing had to be rerun."
    )
    cause = differences(old.run, new.run) or "Run again"
    return f"{cause}. {', '.join(effects) or 'The partition is the same'}. {work}"
