"""The panel beside the text: what became of the selection, and what can be done about it."""

from coref_ui.views.inspect import why_tab
from coref_ui.views.inspect.view import RunView


def show(view: RunView) -> None:
    why_tab.show(view)
