"""Making and undoing corrections. Each is stored at once, and the page then solves again."""

from collections.abc import Callable
from dataclasses import dataclass, field

from coref_core.data.corrections import Correction, Corrections, NewScore
from coref_core.editing.correction_list import (
    DIFFERENT,
    SAME,
    SCORE,
    CorrectionList,
    ListedCorrection,
    contradicted,
)
from coref_core.errors import CorefError
from coref_core.pipeline.run import Run
from coref_core.workspace import Workspace
from coref_ui.samples import samples
from coref_ui.shell import session
from coref_ui.views.inspect.view import RunView


@dataclass
class Refusal:
    """A correction that was not made, and the earlier ones that it contradicts.

    It is shown for as long as the `selected` ids stay selected.
    """

    document: str
    selected: set[str]
    wanted: ListedCorrection
    against: list[ListedCorrection]


@dataclass
class State:
    """Why the user's last step was not carried out."""

    refusal: Refusal | None = None
    problems: list[str] = field(default_factory=list)


def stored(workspace: Workspace, key: str) -> CorrectionList:
    return CorrectionList.from_json(workspace.corrections.text(_document(key)))


def change(
    workspace: Workspace, key: str, changed: Callable[[CorrectionList], CorrectionList]
) -> None:
    """For callbacks, so a failure is kept for the page to show."""
    state = session.part(State)
    state.refusal = None
    try:
        workspace.corrections.change(
            _document(key), lambda text: changed(CorrectionList.from_json(text)).as_json()
        )
    except CorefError as error:
        state.problems.append(f"Your corrections are as they were. {error}")


def _document(key: str) -> int | str:
    return key if key in samples() else int(key)


def of_pair(run: Run, first: str, second: str, kind: str, score: float = 0) -> ListedCorrection:
    """Same, Different or a new score for two of the run's mentions."""
    first, second = sorted((first, second), key=run.places.__getitem__)
    both = f"{run.quoted(run.places[first])} and {run.quoted(run.places[second])}"
    if kind == SCORE:
        words = f"{both} score {score:.2f}"
        made = Corrections(scores=(NewScore(first, second, score),))
    else:
        words = f"{both} are {'the same' if kind == SAME else DIFFERENT}"
        made = Corrections(pairs=(Correction(first, second, kind == SAME),))
    return ListedCorrection(kind, (first, second), words, made)


def make(workspace: Workspace, view: RunView, new: ListedCorrection, *overruled: str) -> None:
    """Add a correction, unless it contradicts others. Those with the `overruled` keys go."""
    refusals, selected = [], set(session.current().selection.ids)

    def with_new(corrections: CorrectionList) -> CorrectionList:
        rest = corrections.without(new.key, *overruled)
        against = contradicted(view.run.prepared, view.given, rest.made, new)
        if against is None:
            return rest.adding(new)
        refusals.append(Refusal(view.opened.key, selected, new, against))
        return corrections

    change(workspace, view.opened.key, with_new)
    session.part(State).refusal = next(iter(refusals), None)


def undo(workspace: Workspace, document: str, *keys: str) -> None:
    change(workspace, document, lambda corrections: corrections.without(*keys))
