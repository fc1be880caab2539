"""Where on Inspect the user is, which the address shows beside the document and the selection."""

from dataclasses import dataclass, field

from coref_core.explain.figures import Stage
from coref_ui.shell import address, selection, session
from coref_ui.shell.session import Parameters

FILE = "file"
"""Shown in place of a stage: the file's own entities, which only the text can have."""

_VIEW = "tab", "shown", "graph"


@dataclass
class Place:
    """The open tab, the partition that is `shown` (a `Stage`, or `FILE`) and the kind of graph.

    `exercise` is the key of the document whose solution is hidden, and `answer` has the student's
    steps. `settings` is the code of a link's settings, for as long as they are in use.
    """

    tab: str = "Graph"
    shown: str = "after"
    graph: str = "Selection"
    exercise: str | None = None
    answer: list[str] = field(default_factory=list)
    settings: str = ""

    @property
    def stage(self) -> Stage:
        return "before" if self.shown == "before" else "both" if self.shown == "both" else "after"

    def view(self) -> dict[str, str]:
        """The parameters in which the view differs from the first one."""
        return {n: getattr(self, n) for n in _VIEW if getattr(self, n) != getattr(Place, n)}


def current() -> Place:
    return session.part(Place)


def is_exercise() -> bool:
    exercise = current().exercise
    return exercise is not None and exercise == session.current().document


def follow(link: Parameters) -> None:
    here = current()
    for name in _VIEW:
        setattr(here, name, address.last(link, name) or getattr(Place, name))
    here.exercise = address.last(link, "document") if "exercise" in link else None
    here.answer = list(link.get("answer", ()))
    here.settings = address.last(link, "settings")


def show_in_address() -> None:
    here = current()
    view = {"exercise": "1", "answer": here.answer} if is_exercise() else here.view()
    selection.show_in_address(**view, settings=here.settings)
