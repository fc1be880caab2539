"""The Library's section for learning from its documents, and for switching to the result."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

import streamlit as st

from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.scorers.model import AUTO, LIGHTER, MULTILINGUAL, load_model
from coref_core.support.job import Job, StoppedError
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import main_layers
from coref_ui.server import own_models
from coref_ui.shell import jobs, markup, session
from coref_ui.views.library import model_report

_REVIEWED, _IMPORTED, _PARTLY = "Reviewed", "Imported with entities", "Partly reviewed"
_FROM_NOTHING = ""


@dataclass(frozen=True)
class _Request:
    """A model to train. Its `id` tells it from an earlier request for the same."""

    name: str
    base: str
    base_label: str
    layers: tuple[int, ...]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class _State:
    """The training that is under way, and a message with its kind that waits to be shown."""

    request: _Request | None = None
    message: tuple[str, str] | None = None
    has_trained: bool = False  # The section then stays unfolded.


def show(workspace: Workspace) -> None:
    entries = workspace.entries()
    groups = _groups(entries)
    if not entries and not own_models.listed(workspace):
        return
    state = session.part(_State)
    state.has_trained |= state.request is not None
    with st.expander("Train a model on these documents", expanded=state.has_trained):
        _training(workspace, groups)
        _models(workspace)


def _training(workspace: Workspace, groups: dict[str, list[Entry]]) -> None:
    """The form for a new model, and the progress or outcome of the last request."""
    # Always there, so that the models below keep their place while the work comes and goes.
    with st.container(key="training"):
        state = session.part(_State)
        if state.request:
            _await(workspace, state.request)
        if state.message:
            markup.message(*state.message)
        state.message = None
        if groups:
            _form(workspace, groups)
        else:
            markup.message(
                "Review a document in Annotate, or import annotated files. A model can then learn "
                "your conventions from them.",
                "quiet",
            )


def _groups(layers: list[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {_REVIEWED: [], _IMPORTED: [], _PARTLY: []}
    for entry in main_layers(layers):
        if entry.mentions:
            edited = _REVIEWED if entry.finished else _PARTLY
            groups[edited if entry.source else _IMPORTED].append(entry)
    return {name: entries for name, entries in groups.items() if entries}


def _form(workspace: Workspace, groups: dict[str, list[Entry]]) -> None:
    """The form for a new model: its documents, what it starts from, and its name."""
    bases = {
        AUTO: "the model that suits them",
        **{name: name for name in (*LIGHTER, MULTILINGUAL)},
        **own_models.listed(workspace),
        _FROM_NOTHING: "nothing: a new model",
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.pills(
            "Documents",
            list(groups),
            selection_mode="multi",
            default=[group for group in groups if group != _PARTLY],
            format_func=lambda group: f"{group} ({len(groups[group]):,})",
            help="What you have not reviewed is the old model's guess, and would teach its errors.",
        )
        base = st.selectbox(
            "Start from",
            list(bases),
            format_func=bases.__getitem__,
            width=220,
            help="Adapting a model needs only a few documents, in any language. A new one needs "
            "dozens, in English or as CoNLL-U with syntax.",
        )
        free = own_models.free_name(workspace)
        name = st.text_input("Name", free, key=f"training_name_{free}", max_chars=40, width=160)
        layers = tuple(entry.id for group in chosen for entry in groups[group])
        if st.button("Train", disabled=not layers):
            try:
                own_models.new_path(workspace, name.strip())
                session.part(_State).request = _Request(name.strip(), base, bases[base], layers)
            except CorefError as error:
                session.part(_State).message = str(error), "error"
            st.rerun()
    st.caption(
        "A fifth of the text is held back, to compare the new model with the old. "
        "Nothing changes until you switch."
    )


def _await(workspace: Workspace, request: _Request) -> None:
    state = session.part(_State)
    markup.message(
        f"Training “{request.name}” on {counted(len(request.layers), 'document')}. "
        "It goes on if you leave this page.",
        "quiet",
    )
    try:
        notes = jobs.result_of("training", request, lambda job: _train(workspace, request, job))
        state.message = (" ".join(notes), "note") if notes else None
    except StoppedError:
        state.message = "Training was stopped, and nothing was stored.", "note"
    except CorefError as error:
        state.message = str(error), "error"
    state.request = None
    st.rerun()


def _train(workspace: Workspace, request: _Request, job: Job) -> tuple[str, ...]:
    # Imported here, so that the Library opens without the libraries for training.
    from coref_core.training import learning
    from coref_core.training.held_back import hold_back

    documents = []
    for done, layer in enumerate(request.layers):
        job.checkpoint("Reading the documents", done / len(request.layers))
        documents.append(workspace.document(layer))
    learned, held_back = hold_back(documents)
    outcome = learning.learn(learned, held_back, job, base=request.base or None)
    record = {
        "documents": len(held_back),
        "of_one": len(documents) == 1,
        "compared_with": request.base_label
        if outcome.compared_with == request.base
        else outcome.compared_with,
        "before": outcome.before,
        "after": outcome.after,
    }
    about = {**outcome.model.about, "held_back": record}
    own_models.store(workspace, request.name, replace(outcome.model, about=about))
    return outcome.notes


def _models(workspace: Workspace) -> None:
    """The workspace's models, each to switch to, download or delete."""
    models = own_models.listed(workspace)
    if not models:
        return
    with st.container(border=True, key="own_models"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            path = st.selectbox(
                "Your models",
                list(models),
                format_func=models.__getitem__,
                key=f"own_model_{hash(tuple(models))}",
                width=220,
            )
            try:
                model, problem = load_model(path), ""
            except CorefError as error:
                model, problem = None, str(error).replace(path, models[path])
            store = session.current().preferences.follow(workspace)
            in_use = store.current.model_for_layers and store.current.model == path
            if st.button(
                "In use" if in_use else "Switch to it",
                type="primary",
                disabled=in_use or model is None,
                help="Every page and layer then uses it, until you choose another in a sidebar.",
            ):
                store.change(model=path, model_for_layers=True)
                st.rerun()
            st.download_button(
                "Download",
                Path(path).read_bytes,
                f"{models[path]}.model",
                on_click="ignore",
                help="For corefscope resolve --model, and as a backup.",
            )
            if st.button("Delete model", icon=":material/delete:"):
                _confirm_deletion(workspace, models[path], path)
        if model:
            model_report.show(models[path], model)
        else:
            markup.message(problem, "error")


@st.dialog("Delete for good?")
def _confirm_deletion(workspace: Workspace, name: str, path: str) -> None:
    markup.message(
        f"The model “{name}” will go. Layers that used it keep their edits, and get their "
        "suggestions from the default model.",
        "quiet",
    )
    if st.button("Delete it", type="primary"):
        try:
            own_models.remove(workspace, name)
            if (store := session.current().preferences).current.model == path:
                store.change(model=None, model_for_layers=False)
        except CorefError as error:
            session.part(_State).message = str(error), "error"
        st.rerun()
