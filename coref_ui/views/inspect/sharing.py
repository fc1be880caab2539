"""Sending a link, and arriving by one."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from urllib.parse import urlencode

import streamlit as st

from coref_core.errors import CorefError
from coref_core.lang import language_for
from coref_core.pipeline.settings import Settings
from coref_core.workspace import Workspace
from coref_ui.samples import samples
from coref_ui.shell import address, inputs, markup, session
from coref_ui.views.inspect import correcting, link, place
from coref_ui.views.inspect.link import Shared
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import controls, model_choice
from coref_ui.widgets.documents import OpenLayer


@dataclass
class _State:
    """Whether to share an exercise, and whether the address's settings are yet to apply."""

    as_exercise: bool = False
    has_new_settings: bool = False


def menu(view: RunView) -> None:
    popover = st.popover("Share", key="share", on_change="rerun")
    if popover.open:
        with popover, st.container(width=400):
            try:
                _contents(view)
            except CorefError as error:
                markup.message(str(error), "warning")


def _contents(view: RunView) -> None:
    state = session.part(_State)
    if "shared" not in view.memo:
        view.memo["shared"] = link.shared(view)
    shared, ids, left_out = view.memo["shared"]
    state.as_exercise = inputs.toggle(
        "as_exercise",
        "As an exercise",
        state.as_exercise,
        help="It hides the solution. The student cuts links or moves mentions, and is then told "
        "which rules that breaks and how far it is from the best answer.",
    )
    shown = {"exercise": "1"} if state.as_exercise else place.current().view()
    selected = [ids.get(id, id) for id in session.current().selection.ids]
    query = urlencode({"shared": shared.as_code(), "mention": selected, **shown}, doseq=True)
    st.code(f"{st.context.url}?{query}", language=None, wrap_lines=True, height=110)
    st.caption(
        "Copy it with the button in its corner. It holds the text, your settings, your "
        "corrections and this view, so whoever has it can read the text. For another "
        "Corefscope, change the part before /Inspect."
    )
    if left_out:
        markup.message(f"A link cannot carry {' or '.join(left_out)}.", "warning")


def arrive(workspace: Workspace) -> None:
    """Follow the address, if the user has opened one. The sidebar then takes its document."""
    state = session.current()
    if (parameters := state.link) is None:
        return
    if "shared" in parameters:
        try:
            shared = Shared.from_code(address.last(parameters, "shared"))
            key = _stored(workspace, shared)
        except CorefError as error:
            session.part(correcting.State).problems.append(str(error))
            parameters = {}
        else:
            correcting.change(workspace, key, lambda own: own.replaced_by(shared.corrections))
            settings = Shared(shared.settings, shared.repairs).as_code()
            parameters = parameters | {"document": [key], "settings": [settings]}
            del parameters["shared"]
        state.link = parameters
    place.follow(parameters)
    session.part(_State).has_new_settings = True


def _stored(workspace: Workspace, shared: Shared) -> str:
    """The key of the link's document, which is added to the workspace if it is not there."""
    if shared.sample in samples():
        return shared.sample
    if shared.format not in link.FORMATS:
        raise CorefError("The link names a sample or a format that this Corefscope lacks.")
    if not workspace.leads():
        raise CorefError("The link brings a text, and on this server only the lead can add one.")
    content = shared.content.encode(errors="replace")
    language = shared.language and f",language={language_for(shared.language).code}"
    return str(workspace.add(PurePath(shared.name).name, content, shared.format + language)[0])


def borrow_settings(workspace: Workspace, opened: OpenLayer) -> None:
    """Put the address's settings in force for this document. The user's own stay as they are."""
    code, problems = place.current().settings, session.part(correcting.State).problems
    if code and session.part(_State).has_new_settings:
        try:
            shared = Shared.from_code(code)
            settings = shared.settings
            model = model_choice.for_this_server(settings.model)
            if not model_choice.is_offered(model):
                model = model_choice.first_usable()
                problems.append(f"This server lacks the link's model, so {model} stands in.")
            if model != settings.model:
                settings = replace(settings, model=model, learned_weights=())
            controls.take_from_link(workspace, opened, settings, repairs=shared.repairs)
        except CorefError as error:
            problems.append(str(error))
    session.part(_State).has_new_settings = False


def note_settings(settings: Settings, repairs: bool) -> None:
    """Keep a link's settings in the address, so that they outlast a reload."""
    handover = session.current().handover
    is_borrowed = handover and handover.is_link
    place.current().settings = Shared(settings, repairs).as_code() if is_borrowed else ""
