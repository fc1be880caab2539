"""Opening a layer for editing, and showing the editor."""

import streamlit as st

from coref_core.editing.assistant import Assistant, can_be_scored
from coref_core.editing.editor import Editor
from coref_core.errors import CorefError
from coref_core.job import Job, StoppedError
from coref_core.scoring.model import model_for
from coref_core.settings import Settings
from coref_core.workspace import Entry, Workspace
from coref_ui import access, components, frame, markup, runner, selection
from coref_ui.annotate.desk import Desk

MANUAL, ASSISTED = "manual", "assisted"
_READING, _DOUBTFUL = "reading order", "most doubtful"
_SCRIPTS = (
    "editor_store",
    "editor_link",
    "editor_text",
    "editor_side",
    "editor_commands",
    "editor_pointer",
)


def desk_for(workspace: Workspace, entry: Entry) -> Desk:
    """The sidebar's part. A desk lasts for the session, and catches up on each visit."""
    state = st.session_state
    desk: Desk | None = state.get("desk")
    layers = {str(e.id) for e in workspace.entries() if e.document == entry.document}
    if desk is None or desk.editor.id != entry.id:
        desk = state.desk = Desk(Editor(workspace, entry.id), selection.remembered(layers))
        state.mode = entry.mode
    elif state.get("last_page") != "Annotate":
        desk.cursor = selection.remembered(layers) or desk.cursor
        if desk.editor.revision != entry.revision:
            desk.editor.reload()
    if not can_be_scored(desk.editor.source, entry.model):
        st.caption("Manual mode, in reading order: this model knows only English.")
        return desk
    mode = st.segmented_control(
        "Mode",
        [MANUAL, ASSISTED],
        required=True,
        key="mode",
        persist_state="session",
        width="stretch",
        help="Manual: an edit changes only what you touch. Assisted: after each correction, the "
        "mentions that you have not reviewed are solved again.",
    )
    order = st.segmented_control(
        "Review queue",
        [_READING, _DOUBTFUL],
        default=_READING,
        required=True,
        key="queue_order",
        persist_state="session",
        width="stretch",
        help="Most doubtful puts violations, close calls and disagreements between solvers first.",
    )
    desk.assisted, desk.doubtful_first = mode == ASSISTED, order == _DOUBTFUL
    return desk


def show(desk: Desk, workspace: Workspace, entry: Entry, settings: Settings) -> None:
    mode = ASSISTED if desk.assisted else MANUAL
    if (mode, settings.model) != (entry.mode, entry.model):
        workspace.remember(entry.id, mode=mode, model=settings.model)
    with st.container(key="warnings"):
        desk.assistant, problem = _assistant(desk, settings)
        if not desk.assistant and (desk.assisted or desk.doubtful_first):
            desk.assisted = desk.doubtful_first = False
            problem += " So this is manual mode, in reading order."
        if problem:
            markup.message(problem, "warning")
    others = _progress_elsewhere(workspace, entry)
    _editor(desk, others)
    with st.container(key="unseen"):
        components.mount("wake", "wake", None)


def _assistant(desk: Desk, settings: Settings) -> tuple[Assistant | None, str]:
    cache = frame.stage_cache()

    def prepare(job: Job) -> Assistant:
        assistant = Assistant(desk.editor.source, settings, cache)
        assistant.prepare(job)
        return assistant

    try:
        assistant = runner.result_of("assistant", (desk.editor.id, settings), prepare)
    except StoppedError:
        return None, "The model was stopped, so there are no scores or rule warnings."
    except CorefError as error:
        return None, f"There are no scores or rule warnings. {error}"
    source, limit = desk.editor.source, settings.values({})["encoder_limit"]
    if not assistant.scored or source.scores is not None:
        return assistant, ""
    _, notice = model_for(settings.model, len(source.tokens), limit, None)
    return assistant, notice[:1].upper() + notice[1:]


def _progress_elsewhere(workspace: Workspace, entry: Entry) -> tuple[int, int]:
    """How many of the other documents are fully reviewed, and how many there are."""
    entries = [other for other in workspace.entries() if other.document != entry.document]
    finished = {other.document for other in entries if 0 < other.mentions == other.reviewed}
    return len(finished), len({other.document for other in entries})


@st.fragment
def _editor(desk: Desk, others: tuple[int, int]) -> None:
    if not access.goes_on(desk.editor.workspace):
        st.rerun()
    reply = desk.exchange(st.session_state.get("editor", {}).get("outbox"))
    components.mount_editor(_SCRIPTS, reply | {"others": others, "doubtful": desk.doubtful_first})
    if desk.cursor:
        selection.publish([desk.cursor])
