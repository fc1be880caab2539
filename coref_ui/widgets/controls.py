"""The sidebar's settings, built from the declarations of rules, solvers and options."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import streamlit as st

from coref_core.data.display import counted
from coref_core.data.document import Document
from coref_core.editing.assistant import ANNOTATING_DEFAULTS
from coref_core.errors import CorefError
from coref_core.language.text import Text
from coref_core.pipeline.findings import unavailable_rules
from coref_core.pipeline.settings import ENCODER_LIMIT, THRESHOLD, Settings
from coref_core.rules import RULES
from coref_core.rules.base import HARD, OFF, SOFT, Rule
from coref_core.scorers.model import SHIPPED
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import TRANSITIVITY
from coref_core.support.options import Option, Value
from coref_core.workspace import Entry, Workspace
from coref_ui.server.cache import CACHE
from coref_ui.server.streamlit_internals import Container
from coref_ui.shell import inputs, markup, session
from coref_ui.shell.preferences import Preferences, PreferenceStore, with_entry
from coref_ui.shell.session import Handover
from coref_ui.widgets import model_choice, option_widgets, reset, run_settings, uploads
from coref_ui.widgets.documents import OpenLayer
from coref_ui.widgets.run_settings import DETECT, GIVEN, REPAIR, Subject

_STARTS = {GIVEN: "The file's mentions", DETECT: "Detected mentions", REPAIR: "The file's entities"}
_MAIN_SOLVERS = {"ilp": "ILP", "relax": "Relaxation"}
_CORPUS, _SAMPLES, _FILE = "corpus", "samples", "settings_file"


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
    return sidebar.show()


def for_corpus(workspace: Workspace, first: Document, *, are_samples: bool) -> Settings:
    """The samples start from detected mentions, as with their own they have no error to show."""
    return _Sidebar(
        session.current().preferences.follow(workspace),
        OpenLayer(_SAMPLES if are_samples else _CORPUS, first, None),
        [DETECT, GIVEN] if are_samples else [GIVEN, DETECT],
        "The key's mentions without its entities, or those that the model detects.",
    ).show()


@dataclass(frozen=True)
class Inspecting:
    """What Inspect's sidebar says, and the places in it that are filled once there is a run.

    With `repairs`, the file's own entities are repaired instead of resolving anew.
    """

    settings: Settings
    repairs: bool
    rule_rows: Mapping[str, Container]
    below_rules: Container

    def show_counts(self, violations: Mapping[str, int]) -> None:
        """Beside each rule, the number of its violations."""
        for name, row in self.rule_rows.items():
            if count := violations.get(name):
                said = counted(count, "violation")
                figure = f'<b role="img" aria-label="{said}" title="{said}">{count:,}</b>'
                row.html(f'<div class="cs-count">{figure}</div>', width="content")


def for_inspecting(workspace: Workspace, opened: OpenLayer, *, is_fixed: bool) -> Inspecting:
    """The solver and the rules, with all else folded. If it `is_fixed`, they are only listed."""
    state = session.current()
    state.preferences.follow(workspace)
    if state.handover and state.handover.document != opened.key:
        state.handover = None
    sidebar = _Sidebar(
        state.inspected_with,
        opened,
        _starts_of(opened.document),
        "Mentions that the model detects, or the file's, whose entities the resolver then never "
        "sees. Or the file's entities as they are, to list and repair their violations; the model "
        "then only decides which links are cheapest to cut.",
        handover=state.handover,
    )
    below_rules = sidebar.show_fixed() if is_fixed else sidebar.show_folded()
    return Inspecting(sidebar.settings, sidebar.start == REPAIR, sidebar.rule_rows, below_rules)


def _starts_of(document: Document) -> list[str]:
    given = [GIVEN] if document.mentions or document.candidates else []
    return [*given, DETECT, *([REPAIR] if document.partition else [])]


def hand_over(workspace: Workspace, opened: OpenLayer, settings: Settings | None) -> None:
    """Have Inspect repeat a run on this document or, without one, show the file's entities."""
    state = session.current()
    if settings is None:
        state.handover = Handover(opened.key, REPAIR, shown="before")
        return
    start = settings.mentions or DETECT
    state.handover = Handover(
        opened.key, start, _borrowed(workspace, opened, settings, start), "after"
    )


def take_from_link(
    workspace: Workspace, opened: OpenLayer, settings: Settings, *, repairs: bool
) -> None:
    """Have Inspect repeat a link's run, if the user's own settings would give another."""
    state, start = session.current(), REPAIR if repairs else settings.mentions or DETECT
    borrowed = _borrowed(workspace, opened, settings, start)
    own_start = state.preferences.current.starts.get(opened.key, _starts_of(opened.document)[0])
    differs = borrowed or start != own_start
    state.handover = Handover(opened.key, start, borrowed, is_link=True) if differs else None


def _borrowed(
    workspace: Workspace, opened: OpenLayer, settings: Settings, start: str
) -> PreferenceStore | None:
    """Preferences that give the settings, unless the user's own do."""
    own = session.current().preferences.follow(workspace).current
    subject = Subject(opened.document, start, _model(own, opened))
    if run_settings.settings_of(own, subject) == settings:
        return None
    subject = replace(subject, model=settings.model)
    return PreferenceStore(run_settings.adopting(Preferences(), settings, subject))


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
        self.rule_rows: dict[str, Container] = {}

    @property
    def subject(self) -> Subject:
        return Subject(self.opened.document, self.start, self._model, self.page_defaults)

    @property
    def settings(self) -> Settings:
        return run_settings.settings_of(self.store.current, self.subject)

    def show(self) -> Settings:
        """Draws all the controls, for a page that folds them away as a whole."""
        with self._under_reset_line() as file_problem:
            self._model_and_solver()
            self._rules("Rules")
            self._options(file_problem)
        return self.settings

    def show_folded(self) -> Container:
        """Draws the solver and the rules, and folds the rest. Gives the place between the two."""
        with self._under_reset_line() as file_problem:
            front, between = st.container(), st.container(key="below_rules")
            # Closed, it is not drawn, which keeps a click on the page quick.
            fold = st.expander("Model and options", key="model_and_options", on_change="rerun")
            self._set_solver(inputs.entered(inputs.stored("main_solver"), self._solver))
            if fold.open:
                with fold:
                    self._model_and_solver()
            with front:
                self._main_solvers()
                self._rules("Rules, and the violations of each")
            if fold.open:
                with fold:
                    self._options(file_problem)
        return between

    def show_fixed(self) -> Container:
        """Lists the hard rules. Gives the place below them."""
        st.caption("The rules")
        for name, mode in self.settings.active_rules:
            if mode == HARD:
                st.markdown(RULES[name].label, help=RULES[name].help)
        return st.container()

    @contextmanager
    def _under_reset_line(self) -> Iterator[str]:
        """Takes an uploaded settings file first, and gives what is wrong with that."""
        top = st.container()
        try:
            yield self._take_file()
        except CorefError:
            # A model that cannot be loaded must not hide the way back.
            with top:
                reset.show(self.store)
            raise
        with top:
            reset.show(self.store)
            self._note_absent_plugins()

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
    def start(self) -> str:
        handed = self.handover and self.handover.start
        start = handed or self.store.current.starts.get(self.opened.key)
        return start if start and start in self.starts else self.starts[0]

    def _set_start(self, start: str) -> None:
        if start != self.start:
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

    def _model_and_solver(self) -> None:
        """Draws the boxes for the start, the model and the solver."""
        if self.starts_help:
            self._set_start(
                inputs.select(
                    inputs.stored(f"start_{self.opened.key}"),
                    "Start from",
                    self.starts,
                    self.start,
                    format_func=_STARTS.__getitem__,
                    help=self.starts_help,
                )
            )
        with st.container(horizontal=True, gap="xsmall", key="model_and_solver"):
            models = SHIPPED | {name: scorer.help for name, scorer in SCORERS.items()}
            model_choice.select_box(
                self._model, self._set_model, unused=self.subject.has_own_scores, help=_help(models)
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

    def _main_solvers(self) -> None:
        """The two that the product is about, and any other that is chosen."""
        inputs.segments(
            inputs.stored("main_solver"),
            "Solver",
            dict.fromkeys([*_MAIN_SOLVERS, self._solver]),
            self._solver,
            format_func=lambda name: _MAIN_SOLVERS.get(name, name),
            help=_help({label: SOLVERS[name].help for name, label in _MAIN_SOLVERS.items()}),
            width="stretch",
        )

    @property
    def _solver(self) -> str:
        return run_settings.solver_of(self.store.current)

    def _set_solver(self, name: str) -> None:
        if name != self._solver:
            self.store.change(solver=None if name == Settings().solver else name)

    def _rules(self, title: str) -> None:
        """Draws a row for each rule. Those that are off by default are folded."""
        solver = SOLVERS[self._solver]
        obeys = solver.obeys_rules or solver.is_plugin
        st.caption(title if obeys else f"{title}. The solver {solver.name} ignores them")
        unavailable = unavailable_rules(Text(self.opened.document, CACHE))
        shown = [rule for rule in RULES.values() if rule.default != OFF]
        for rule in shown:
            self._rule(rule, unavailable.get(rule.name))
        for reason in dict.fromkeys(unavailable[r.name] for r in shown if r.name in unavailable):
            st.caption(f"Greyed out because {reason}.")
        # The browser redraws every row at each click on the page, even in a closed fold.
        with (fold := st.expander("More rules", key="more_rules", on_change="rerun")):
            for rule in RULES.values():
                if rule.default == OFF and fold.open:
                    self._rule(rule, unavailable.get(rule.name))

    def _options(self, file_problem: str) -> None:
        """Draws the threshold, the choice of soft rules, and the other options."""
        # The limit decides which model serves, and so the defaults of the controls above it.
        limit = option_widgets.name_of(ENCODER_LIMIT, ENCODER_LIMIT.default)
        if (entered := inputs.entered(limit, None)) is not None:
            self._set_option(ENCODER_LIMIT, ENCODER_LIMIT.default, entered)
        defaults = self.subject.defaults(self.store.current)
        options = run_settings.open_options(self.store.current, self.start)
        for option in (THRESHOLD, TRANSITIVITY):
            if option in options:
                self._option(option, defaults)
        self._soft_rules()
        with st.expander("More options"):
            for option in options:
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

    def _set_mode(self, rule: Rule, mode: str) -> None:
        self.store.change(rules=with_entry(self.store.current.rules, rule.name, mode, rule.default))

    def _rule(self, rule: Rule, obstacle: str | None) -> None:
        mode = self.store.current.rules.get(rule.name, rule.default)
        row = self.rule_rows[rule.name] = st.container(
            horizontal=True,
            horizontal_alignment="distribute",
            wrap=False,
            gap="xxsmall",
            key=f"row_of_rule_{rule.name}",
        )
        with row:
            name, about = inputs.stored(f"rule_{rule.name}"), f"`{rule.name}`: {rule.help}"
            if obstacle:
                st.checkbox(rule.label, disabled=True, help=f"{about} Unavailable: {obstacle}.")
            elif not inputs.checkbox(name, rule.label, mode != OFF, help=about):
                self._set_mode(rule, OFF)
            elif mode == OFF:
                self._set_mode(rule, SOFT if rule.default == SOFT else HARD)

    def _soft_rules(self) -> None:
        modes = run_settings.modes_of(self.store.current)
        active = [name for name, mode in modes.items() if mode != OFF]
        if not active:
            return
        soft = inputs.pills(
            # By the rules that are on, as the input drops a choice that is no longer offered.
            inputs.stored(f"soft_{'_'.join(active)}"),
            "Soft rules",
            active,
            [name for name in active if modes[name] == SOFT],
            format_func=lambda name: RULES[name].label,
            help="A soft rule forbids nothing. It lowers the score of each pair it objects to.",
        )
        for name in active:
            self._set_mode(RULES[name], SOFT if name in soft else HARD)

    def _take_file(self) -> str:
        """Set every control as a file from the Download menu says, or say what is wrong with it."""
        for name, content in uploads.waiting(_FILE):
            try:
                loaded = Settings.from_bytes(content, name, strict=True)
                keeps_start = loaded.mentions == GIVEN and self.start == REPAIR
                start = self.start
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
