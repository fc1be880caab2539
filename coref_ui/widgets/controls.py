"""The sidebar's settings, built from the declarations of rules, solvers and options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import streamlit as st

from coref_core.data.document import Document
from coref_core.editing.assistant import ANNOTATING_DEFAULTS
from coref_core.errors import CorefError
from coref_core.pipeline.settings import ENCODER_LIMIT, THRESHOLD, Settings
from coref_core.rules import RULES
from coref_core.rules.base import HARD, OFF, SOFT, Rule
from coref_core.scorers.model import SHIPPED
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import TRANSITIVITY
from coref_core.support.options import Option, Value
from coref_core.workspace import Entry, Workspace
from coref_ui.shell import inputs, markup, session
from coref_ui.shell.preferences import Preferences, PreferenceStore, with_entry
from coref_ui.shell.session import Handover
from coref_ui.widgets import model_choice, option_widgets, reset, run_settings, uploads
from coref_ui.widgets.documents import OpenLayer
from coref_ui.widgets.run_settings import DETECT, GIVEN, REPAIR, Subject

_STARTS = {GIVEN: "The file's mentions", DETECT: "Detected mentions", REPAIR: "The file's entities"}
_CORPUS, _FILE = "corpus", "settings_file"


def for_annotating(
    workspace: Workspace,
    opened: OpenLayer,
    layer: Entry | None,
    defaults: Mapping[str, Value] = ANNOTATING_DEFAULTS,
) -> Settings:
    """The `layer` that is being edited keeps its model until another is chosen here."""
    store = session.current().preferences.follow(workspace)
    sidebar = _Sidebar(store, opened, page_defaults=defaults)
    if layer:
        sidebar.remember = lambda model: workspace.layers.remember(
            layer.id, mode=layer.mode, model=model
        )
    return sidebar.show()[0]


def for_corpus(workspace: Workspace, first: Document) -> Settings:
    return _Sidebar(
        session.current().preferences.follow(workspace),
        OpenLayer(_CORPUS, first, None),
        [GIVEN, DETECT],
        "The key's mentions without its entities, or those that the model detects.",
    ).show()[0]


def for_inspecting(workspace: Workspace, opened: OpenLayer) -> tuple[Settings, bool]:
    """The settings, and whether to repair the file's own entities instead of resolving."""
    state, document = session.current(), opened.document
    state.preferences.follow(workspace)
    if state.handover and state.handover.document != opened.key:
        state.handover = None
    settings, start = _Sidebar(
        state.inspected_with,
        opened,
        ([GIVEN] if document.mentions or document.candidates else [])
        + [DETECT]
        + ([REPAIR] if document.partition else []),
        "Mentions that the model detects, or the file's, whose entities the resolver then never "
        "sees. Or the file's entities as they are, to list and repair their violations; the model "
        "then only decides which links are cheapest to cut.",
        handover=state.handover,
    ).show()
    return settings, start == REPAIR


def hand_over(workspace: Workspace, opened: OpenLayer, settings: Settings | None) -> None:
    """Have Inspect repeat a run on this document or, without one, show the file's entities."""
    state = session.current()
    if settings is None:
        state.handover = Handover(opened.key, REPAIR, shown="before")
        return
    own, start = state.preferences.follow(workspace).current, settings.mentions or DETECT
    subject, borrowed = Subject(opened.document, start, _model(own, opened)), None
    if run_settings.settings_of(own, subject) != settings:
        subject = replace(subject, model=settings.model)
        borrowed = PreferenceStore(run_settings.adopting(Preferences(), settings, subject))
    state.handover = Handover(opened.key, start, borrowed, shown="after")


def _model(preferences: Preferences, opened: OpenLayer, *, edited: bool = False) -> str:
    """The user's choice, else the document's own."""
    chosen = preferences.model if preferences.model_for_layers or not edited else None
    return model_choice.first_usable(chosen, opened.model)


@dataclass
class _Sidebar:
    """The controls for one document. Each change goes into `store` as soon as it is read.

    `starts` has the default first. `remember` gives a newly chosen model to the edited layer.
    """

    store: PreferenceStore
    opened: OpenLayer
    starts: Sequence[str] = (GIVEN,)
    starts_help: str = ""
    page_defaults: Mapping[str, Value] = field(default_factory=dict)
    handover: Handover | None = None
    remember: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self._new_model: str | None = None

    def show(self) -> tuple[Settings, str]:
        """Draws the controls, and gives the settings and what to start from."""
        top, problem = st.container(), self._take_file()
        try:
            subject = self._subject()
            self._rules_and_options(subject, problem)
        except CorefError:
            # A model that cannot be loaded must not hide the way back.
            with top:
                reset.show(self.store)
            raise
        with top:
            reset.show(self.store)
            self._note_absent_plugins()
        return run_settings.settings_of(self.store.current, subject), subject.start

    def _note_absent_plugins(self) -> None:
        own = self.store.current
        model = own.model or self.opened.model
        absent = [
            f"the rule {n}" for n, mode in own.rules.items() if n not in RULES and mode != OFF
        ]
        if own.solver and own.solver not in SOLVERS:
            absent.append(f"the solver {own.solver}")
        if model and model_choice.is_absent_plugin(model):
            absent.append(f"the model {model}")
        if absent:
            markup.message(
                f"Not loaded, so not used: {', '.join(absent)}. Your choice is kept for when the "
                "app is started with the plug-in.",
                "warning",
            )

    @property
    def _start(self) -> str:
        handed = self.handover and self.handover.start
        start = handed or self.store.current.starts.get(self.opened.key)
        return start if start and start in self.starts else self.starts[0]

    def _set_start(self, start: str) -> None:
        if start != self._start:
            if self.handover:
                self.handover.start = None
            starts = with_entry(self.store.current.starts, self.opened.key, start, self.starts[0])
            self.store.change(starts=starts)

    @property
    def _model(self) -> str:
        edited = self.remember is not None
        return self._new_model or _model(self.store.current, self.opened, edited=edited)

    def _set_model(self, model: str) -> None:
        is_default = model == model_choice.first_usable() == _model(Preferences(), self.opened)
        self.store.change(model=None if is_default else model, model_for_layers=False)
        self._new_model = model
        if self.remember:
            self.remember(model)

    def _subject(self) -> Subject:
        """Draws the boxes for the start, the model and the solver."""
        if self.starts_help:
            self._set_start(
                inputs.select(
                    inputs.stored(f"start_{self.opened.key}"),
                    "Start from",
                    self.starts,
                    self._start,
                    format_func=_STARTS.__getitem__,
                    help=self.starts_help,
                )
            )
        subject = Subject(self.opened.document, self._start, self._model, self.page_defaults)
        with st.container(horizontal=True, gap="xsmall", key="model_and_solver"):
            models = SHIPPED | {name: scorer.help for name, scorer in SCORERS.items()}
            model_choice.select_box(
                self._model, self._set_model, unused=subject.has_own_scores, help=_help(models)
            )
            self._set_solver(inputs.entered(name := inputs.stored("solver"), self._solver))
            inputs.select(
                name,
                "Solver",
                SOLVERS,
                self._solver,
                help=_help({s.name: s.help for s in SOLVERS.values()}),
                width=model_choice.width_for(self._solver),
            )
        model_choice.path_field(self._model, self._set_model)
        return replace(subject, model=self._model)

    @property
    def _solver(self) -> str:
        return run_settings.solver_of(self.store.current)

    def _set_solver(self, name: str) -> None:
        if name != self._solver:
            self.store.change(solver=None if name == Settings().solver else name)

    def _rules_and_options(self, subject: Subject, file_problem: str) -> None:
        """Draws the threshold, a row for each rule, and the other options."""
        # The limit decides which model serves, and so the defaults of the controls above it.
        limit = option_widgets.name_of(ENCODER_LIMIT, ENCODER_LIMIT.default)
        if (entered := inputs.entered(limit, None)) is not None:
            self._set_option(ENCODER_LIMIT, ENCODER_LIMIT.default, entered)
        defaults, solver = subject.defaults(self.store.current), SOLVERS[self._solver]
        if subject.start != REPAIR:
            self._option(THRESHOLD, defaults)
        st.caption(
            "Rules"
            if solver.obeys_rules or solver.is_plugin
            else f"Rules: {solver.name} ignores the hard ones, but violations are listed"
        )
        for rule in RULES.values():
            if rule.default != OFF:
                self._rule(rule)
        if TRANSITIVITY in solver.options:
            self._option(TRANSITIVITY, defaults)
        with st.expander("More rules"):
            for rule in RULES.values():
                if rule.default == OFF:
                    self._rule(rule)
        with st.expander("More options"):
            for option in run_settings.open_options(self.store.current, subject.start):
                if option not in (THRESHOLD, TRANSITIVITY):
                    self._option(option, defaults)
            st.file_uploader("Load a settings file", "toml", key=uploads.key(_FILE))
            if file_problem:
                markup.message(file_problem, "error")

    def _option(self, option: Option, defaults: Mapping[str, Value]) -> None:
        default = defaults[option.name]
        value = run_settings.value_of(self.store.current, option, default)
        self._set_option(option, default, option_widgets.control(option, default, value))

    def _set_option(self, option: Option, default: Value, value: Value) -> None:
        options = self.store.current.options
        self.store.change(options=with_entry(options, (option.name, default), value, default))

    def _rule(self, rule: Rule) -> None:
        def set_mode(mode: str) -> str:
            rules = self.store.current.rules
            self.store.change(rules=with_entry(rules, rule.name, mode, rule.default))
            return mode

        mode = self.store.current.rules.get(rule.name, rule.default)
        with st.container(
            horizontal=True,
            horizontal_alignment="distribute",
            wrap=False,
            gap="xxsmall",
            key=f"row_of_rule_{rule.name}",
        ):
            on, soft = (inputs.stored(f"{box}_{rule.name}") for box in ("rule", "soft"))
            if not inputs.checkbox(on, rule.name, mode != OFF, help=rule.help):
                set_mode(OFF)
                return
            if mode == OFF:
                mode = set_mode(SOFT if rule.default == SOFT else HARD)
            set_mode(SOFT if inputs.checkbox(soft, "soft", mode == SOFT) else HARD)

    def _take_file(self) -> str:
        """Set every control as a file from the Download menu says, or say what is wrong with it."""
        for name, content in uploads.waiting(_FILE):
            try:
                loaded = Settings.from_bytes(content, name, strict=True)
                keeps_start = loaded.mentions == GIVEN and self._start == REPAIR
                start = self._start
                if loaded.mentions and loaded.mentions in self.starts and not keeps_start:
                    start = loaded.mentions
                model = model_choice.checked(loaded.model)
                subject = Subject(self.opened.document, start, model, self.page_defaults)
                self.store.put(run_settings.adopting(self.store.current, loaded, subject))
            except CorefError as error:
                return str(error)
            self._set_start(start)
            self._set_model(model)
            model_choice.forget_path()
            uploads.empty(_FILE)
        return ""


def _help(descriptions: dict[str, str]) -> str:
    return "\n".join(f"- **{name}**: {text}" for name, text in descriptions.items())
