"""From a user's preferences to the settings of a run, and back."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.lang.telling import language_of
from coref_core.pipeline.settings import ENCODER_LIMIT, GENERAL_OPTIONS, THRESHOLD, Settings
from coref_core.rules import RULES
from coref_core.rules.base import OFF
from coref_core.scorers import votes
from coref_core.scorers.given import defaults_for
from coref_core.scorers.model import load_model, model_for
from coref_core.scorers.plugged import SCORERS
from coref_core.scorers.trained import check_weights
from coref_core.solvers import SOLVERS
from coref_core.support.options import Option, Value
from coref_ui.server.demo import fixed_options
from coref_ui.shell.preferences import Preferences, with_entry

DETECT, GIVEN, REPAIR = "detect", "given", "repair"


@dataclass(frozen=True)
class Subject:
    """What a run is on, which decides the defaults: a document, what to start from, and a model.

    `page_defaults` are options that the page sets otherwise than the model does.
    """

    document: Document
    start: str
    model: str
    page_defaults: Mapping[str, Value] = field(default_factory=dict)

    @property
    def has_own_scores(self) -> bool:
        return self.start != DETECT and self.document.scores is not None

    def defaults(self, preferences: Preferences) -> dict[str, Value]:
        """The options' defaults for the model that will serve, which may be a lighter one."""
        if self.has_own_scores:
            tuned = (
                votes.DEFAULTS if self.document.votes else defaults_for(self.document.score_kind)
            )
        elif self.model in SCORERS:
            tuned = defaults_for(SCORERS[self.model].kind)
        else:
            limit = int(value_of(preferences, ENCODER_LIMIT, ENCODER_LIMIT.default))
            serving, _ = model_for(self.model, self.document, limit, None)
            tuned = load_model(serving).defaults_for(language_of(self.document))
        return Settings().values(tuned) | fixed_options() | dict(self.page_defaults)


def solver_of(preferences: Preferences) -> str:
    """The chosen solver, or the default if its plug-in is gone."""
    return name if (name := preferences.solver) and name in SOLVERS else Settings().solver


def modes_of(preferences: Preferences) -> dict[str, str]:
    return {name: preferences.rules.get(name, rule.default) for name, rule in RULES.items()}


def value_of(preferences: Preferences, option: Option, default: Value) -> Value:
    with suppress(KeyError, CorefError):
        return option.parse(preferences.options[option.name, default])
    return default


def open_options(preferences: Preferences, start: str) -> list[Option]:
    """The options that bear on the run and that the user may set."""
    modes = modes_of(preferences)
    of_rules = (o for name, rule in RULES.items() if modes[name] != OFF for o in rule.options)
    closed = {*fixed_options(), *([THRESHOLD.name] if start == REPAIR else [])}
    options = (*SOLVERS[solver_of(preferences)].options, *GENERAL_OPTIONS, *of_rules)
    return list({option.name: option for option in options if option.name not in closed}.values())


def settings_of(preferences: Preferences, subject: Subject) -> Settings:
    defaults = subject.defaults(preferences)
    changed = {
        option.name: value
        for option in open_options(preferences, subject.start)
        if (value := value_of(preferences, option, defaults[option.name])) != defaults[option.name]
    }
    settings = Settings(
        custom_rules=preferences.custom_rules,
        learned_weights=tuple(sorted(preferences.learned_weights.get(subject.model, {}).items())),
    ).updated(
        model=subject.model,
        mentions=DETECT if subject.start == DETECT else GIVEN,
        solver=solver_of(preferences),
        rules=modes_of(preferences),
        options=fixed_options() | dict(subject.page_defaults) | changed,
    )
    return settings.with_known_weights()  # A model's file may have been trained anew.


def adopting(preferences: Preferences, settings: Settings, subject: Subject) -> Preferences:
    """The preferences, changed so that they give `settings`. The subject has their model."""
    if settings.learned_weights and subject.model not in SCORERS:
        check_weights(load_model(subject.model), settings.learned_weights)
    settings, given = settings.with_known_weights(), dict(settings.options)
    limit = given.get(ENCODER_LIMIT.name, ENCODER_LIMIT.default)
    limited = Preferences(options={(ENCODER_LIMIT.name, ENCODER_LIMIT.default): limit})
    options = preferences.options
    for name, default in subject.defaults(limited).items():
        if name not in fixed_options():
            options = with_entry(options, (name, default), given.get(name, default), default)
    return replace(
        preferences,
        model=subject.model,
        model_for_layers=False,
        solver=None if settings.solver == Settings().solver else settings.solver,
        rules={name: mode for name, mode in preferences.rules.items() if name not in RULES}
        | {name: mode for name, mode in settings.rules if mode != RULES[name].default},
        options=options,
        custom_rules=settings.custom_rules,
        learned_weights=with_entry(
            preferences.learned_weights, subject.model, dict(settings.learned_weights), {}
        ),
    )
