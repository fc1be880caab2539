"""Which models the sidebar offers. Only the local user can name a file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.scorers.model import AUTO, LIGHTER, SHIPPED, load_model
from coref_core.scorers.plugged import SCORERS
from coref_core.support.plugin_code import NAME, load_installed
from coref_ui.paths import local_workspace
from coref_ui.server.modes import DEMO, LOCAL, mode
from coref_ui.server.own_models import listed, was_removed
from coref_ui.shell import inputs, session

_OTHER = "a model file"


@dataclass
class _State:
    """What the field for a model's path holds, as long as that names no model.

    It holds for one `page`, so that a mistyped path does not stop the others.
    """

    path: str | None = None
    page: str | None = None


def _offered() -> dict[str, str]:
    """The shipped models, plug-in scorers and the workspace's, each with what `Settings` takes."""
    load_installed()
    built_in = {name: name for name in (*SHIPPED, *SCORERS)}
    if mode() == DEMO:
        return {name: name for name in built_in if name not in (AUTO, *LIGHTER)}
    own = {name: path for path, name in listed(local_workspace()).items()}
    return built_in | {name: path for name, path in own.items() if name not in built_in}


def is_offered(model: str) -> bool:
    return model in _offered().values()


def is_absent_plugin(model: str) -> bool:
    """Whether it is a bare name for which there is no model, scorer or file."""
    return (
        bool(NAME.fullmatch(model))
        and model not in (*SHIPPED, *SCORERS)
        and not Path(model).is_file()
    )


def for_this_server(model: str) -> str:
    """A demo does without the encoder, which would take both cores from the other visitors."""
    return LIGHTER.get("general" if model == AUTO else model, model) if mode() == DEMO else model


def checked(model: str) -> str:
    model = for_this_server(model)
    if mode() != LOCAL and model not in _offered().values():
        raise CorefError(f"The models on this server are {', '.join(_offered())}.")
    if is_absent_plugin(model):
        load_model(model)  # For its error, which says how to load a plug-in.
    return model


def first_usable(*models: str | None) -> str:
    """The first of these that this server offers and that was not deleted, else the default."""
    offered = _offered().values()
    for model in map(for_this_server, filter(None, models)):
        if is_absent_plugin(model):
            continue
        if model in offered or (mode() == LOCAL and not was_removed(local_workspace(), model)):
            return model
    return for_this_server(AUTO)


def select_box(model: str, choose: Callable[[str], None], *, unused: bool, help: str) -> None:
    state, offered = session.part(_State), _offered()
    if state.page != (page := session.current().page):
        state.path, state.page = None, page
    names = {path: name for name, path in offered.items()}
    shown = names.get(model, _OTHER) if state.path is None else _OTHER
    name = inputs.entered(inputs.stored("model"), shown)
    if name != shown:
        state.path = "" if name == _OTHER else None
        if name in offered:
            choose(offered[name])
    inputs.select(
        inputs.stored("model"),
        "Model",
        [*offered, *([_OTHER] if mode() == LOCAL else [])],
        name,
        disabled=unused,
        help="The file brings its own pair scores." if unused else help,
        width=width_for(name),
    )


def width_for(name: str) -> int:
    """The boxes for model and solver share a row unless that would cut a name short."""
    return max(85, 50 + 7 * len(name))


def path_field(model: str, choose: Callable[[str], None]) -> None:
    """Asks for the path if the select box leaves it open. Only a model that loads is chosen."""
    state = session.part(_State)
    if mode() != LOCAL or (state.path is None and model in _offered().values()):
        return
    shown = model if state.path is None else state.path
    label = "Path of a file from corefscope train"
    typed = inputs.text(inputs.stored("model_path"), label, shown).strip()
    state.path = None if typed == model else typed
    if state.path:
        load_model(typed)
        state.path = None
        choose(typed)


def forget_path() -> None:
    session.part(_State).path = None
