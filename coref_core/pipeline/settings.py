"""Everything that a user can set, validated, and its TOML file."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import tomli_w

from coref_core.errors import CorefError, FormatError
from coref_core.formats.io.decoding import decode
from coref_core.rules import RULES
from coref_core.rules.base import HARD, MODES, OFF
from coref_core.rules.custom import CustomRule
from coref_core.scorers.model import AUTO, load_model
from coref_core.solvers import SOLVERS
from coref_core.support.files import read_bytes
from coref_core.support.options import Option, Value
from coref_core.support.plugin_code import HOW_TO_LOAD, load_installed

FORMAT_VERSION = 2

# The rules of the first releases, with their defaults. Every file that was saved lists them all.
_FIRST_RULES = {
    **dict.fromkeys(("clause", "noun-phrase", "gender", "number", "person"), HARD),
    **dict.fromkeys(("animacy", "reflexive-bound", "demonstrative-anaphoric"), OFF),
    **dict.fromkeys(("needs-anchor", "max-descriptions", "bridging"), OFF),
}

THRESHOLD = Option(
    name="threshold",
    label="Threshold",
    help="A pair is a link if its score is above this. Each model brings its own default.",
    default=0.5,
    minimum=0.0,
    maximum=1.0,
    step=0.01,
)
ANTECEDENTS = Option(
    name="antecedents",
    label="Links a mention",
    help="Only this many of each mention's best antecedents can be links. 0 allows all. "
    "Each model brings its own default.",
    default=0,
    minimum=0,
    maximum=100,
)
COHESION = Option(
    name="cohesion",
    label="Cohesion",
    help="Links join two groups of mentions only if the pairs between them score above this on "
    "average. 0 lets one pair decide. Each model brings its own default.",
    default=0.0,
    minimum=0.0,
    maximum=1.0,
    step=0.01,
)
TIE_CERTAINTY = Option(
    name="tie_certainty",
    label="Least certainty of a tie",
    help="A rule's tie holds only if its probability, combined with the pair's score, is at least "
    "this. Otherwise the scores decide. Each model brings its own default.",
    default=0.0,
    minimum=0.0,
    maximum=1.0,
    step=0.01,
)
SOFT_WEIGHT = Option(
    name="soft_weight",
    label="Weight of soft rules",
    help="What a soft rule takes off the weight of a pair that it speaks against.",
    default=0.5,
    minimum=0.0,
    maximum=10.0,
    step=0.05,
)
SYNTAX = Option(
    name="syntax",
    label="Syntax for rules",
    help="With “file”, rules read the file's own UD trees where it has some. "
    "With “parser”, always spaCy's.",
    default="file",
    choices=("file", "parser"),
)
TIME_LIMIT = Option(
    name="time_limit",
    label="Time limit (s)",
    help="Seconds that the solver may take on a document before it returns its best so far.",
    default=10.0,
    minimum=0.0,
    maximum=86400.0,
    step=1.0,
)
ENCODER_LIMIT = Option(
    name="encoder_limit",
    label="Most tokens for the encoder",
    help="For a longer text, general and fiction give way to their light versions, which are "
    "several times faster and need far less memory.",
    default=1_000_000,
    minimum=0,
    maximum=1_000_000,
    step=1000,
)
GENERAL_OPTIONS = (
    THRESHOLD,
    ANTECEDENTS,
    COHESION,
    TIE_CERTAINTY,
    SOFT_WEIGHT,
    SYNTAX,
    TIME_LIMIT,
    ENCODER_LIMIT,
)


def all_options() -> dict[str, Option]:
    """The general options, and those of every rule and solver that is registered."""
    load_installed()
    found: dict[str, Option] = {}
    of_rules = (option for rule in RULES.values() for option in rule.options)
    of_solvers = (option for solver in SOLVERS.values() for option in solver.options)
    for option in (*GENERAL_OPTIONS, *of_rules, *of_solvers):
        if found.setdefault(option.name, option) != option:
            raise CorefError(f"Two different options are named “{option.name}”.")
    return found


def _default_modes() -> tuple[tuple[str, str], ...]:
    load_installed()
    return tuple((name, rule.default) for name, rule in RULES.items())


def _one_of(what: str, given: Any, known: Iterable[str]) -> str:
    if not isinstance(given, str) or given not in known:
        hint = f" {HOW_TO_LOAD}" if what in ("rule", "solver") else ""
        raise CorefError(f"There is no {what} {given!r}. Choose from {', '.join(known)}.{hint}")
    return given


@dataclass(frozen=True)
class Settings:
    """The choices for a run. Hashable, to key the cache; `options` has only those that were set."""

    model: str = AUTO
    mentions: str | None = None
    solver: str = "ilp"
    rules: tuple[tuple[str, str], ...] = field(default_factory=_default_modes)
    options: tuple[tuple[str, Value], ...] = ()
    custom_rules: tuple[CustomRule, ...] = ()
    learned_weights: tuple[tuple[str, float], ...] = ()

    @property
    def active_rules(self) -> list[tuple[str, str]]:
        """The name and mode of each rule that is not off."""
        return [(name, mode) for name, mode in self.rules if mode != OFF]

    def updated(
        self,
        *,
        model: str | None = None,
        mentions: str | None = None,
        solver: str | None = None,
        rules: str | Iterable[str] | Mapping[str, str] | None = None,
        options: Mapping[str, object] | None = None,
    ) -> Self:
        """A copy with whatever is not None checked and put in."""
        known = all_options()
        parsed = {
            name: known[_one_of("option", name, known)].parse(value)
            for name, value in (options or {}).items()
        }
        return replace(
            self,
            model=self.model if model is None else str(model),
            mentions=self.mentions
            if mentions is None
            else _one_of("source of mentions", mentions, ("detect", "given")),
            solver=self.solver if solver is None else _one_of("solver", solver, SOLVERS),
            rules=self.rules
            if rules is None
            else tuple((dict(self.rules) | _modes(rules)).items()),
            options=tuple(sorted((dict(self.options) | parsed).items())),
        )

    def values(self, model_defaults: Mapping[str, Any]) -> dict[str, Any]:
        """Every option's value: the user's, else the model's, else the declared one."""
        known = all_options()
        declared = {name: option.default for name, option in known.items()}
        tuned = {name: known[name].parse(v) for name, v in model_defaults.items() if name in known}
        return declared | tuned | dict(self.options)

    def with_known_weights(self) -> Self:
        """A copy without the learned weights of rules that the model does not have."""
        if self.learned_weights:
            with suppress(CorefError):  # The run reports a model that is missing.
                known = load_model(self.model).classifier.rule_texts
                kept = tuple(entry for entry in self.learned_weights if entry[0] in known)
                return replace(self, learned_weights=kept)
        return self

    def as_toml(self) -> str:
        """The settings file. Rules that are registered later stay off in it."""
        data = {
            "version": FORMAT_VERSION,
            "model": self.model,
            "mentions": self.mentions,
            "solver": self.solver,
            "other_rules": OFF,
            "rules": dict(self.rules),
            "options": dict(self.options),
            "learned_weights": dict(self.learned_weights),
            "custom_rules": [rule.as_data() for rule in self.custom_rules],
        }
        return tomli_w.dumps({key: value for key, value in data.items() if value})

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.from_bytes(read_bytes(path), str(path), strict=True)

    @classmethod
    def from_bytes(cls, data: bytes, name: str, *, strict: bool = False) -> Self:
        """Read a settings file. It only names plug-ins, and never loads one.

        Without `strict`, whatever it names that is absent is left out, and the default solver
        stands in for its own, so that the settings that a workspace has stored always open.
        """
        text, _ = decode(data, name)
        try:
            contents = _upgraded(tomllib.loads(text), strict)
            settings = cls._from_data(_without_absent(contents, strict))
        except (tomllib.TOMLDecodeError, CorefError) as error:
            raise FormatError(name, None, str(error)) from None
        return settings if strict else settings.with_known_weights()

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> Self:
        kinds: dict[str, Any] = {
            **dict.fromkeys(("model", "mentions", "solver", "other_rules"), str),
            **dict.fromkeys(("options", "learned_weights"), dict),
            "rules": (str, list, dict),
            "custom_rules": list,
        }
        for key, value in data.items():
            if not isinstance(value, kinds[_one_of("setting", key, kinds)]):
                raise CorefError(f"{key} cannot be {value!r}.")
        custom = tuple(map(CustomRule.from_data, data.pop("custom_rules", [])))
        weights = data.pop("learned_weights", {})
        for text, weight in weights.items():
            if type(weight) not in (int, float) or not -10 <= weight <= 10:
                raise CorefError(f"The weight of “{text}” must be from -10 to 10, not {weight!r}.")
        others = _one_of(
            "value of other_rules", data.pop("other_rules", "default"), ("default", OFF)
        )
        start = cls(custom_rules=custom, learned_weights=tuple(sorted(weights.items())))
        return start.updated(rules="none" if others == OFF else None).updated(**data)


def _upgraded(data: dict[str, Any], strict: bool) -> dict[str, Any]:
    """The contents of a file of any version, in today's terms and without the version."""
    version = data.pop("version", None)
    if version == FORMAT_VERSION:
        return data
    if version not in (None, 1):
        raise CorefError(f"settings of version {version!r} need a newer Corefscope.")
    if version is None and not strict:  # A layer of the first releases stored only its model.
        data.setdefault("rules", dict(_FIRST_RULES))
    # Version 1 did not tell a saved file from a partial one, which leaves rules at their defaults.
    if isinstance(rules := data.get("rules"), dict) and rules.keys() >= _FIRST_RULES.keys():
        data.setdefault("other_rules", OFF)
        options = data.setdefault("options", {})
        if (
            rules.keys() == _FIRST_RULES.keys()
            and data.get("solver") == "relax"
            and isinstance(options, dict)
        ):
            options.setdefault("start", "informed")  # The default of those releases.
    return data


def _without_absent(data: dict[str, Any], strict: bool) -> dict[str, Any]:
    """A saved file lists every rule, so an absent one that is off is never an error."""
    load_installed()
    if isinstance(rules := data.get("rules"), dict):
        data["rules"] = {
            name: mode for name, mode in rules.items() if name in RULES or (strict and mode != OFF)
        }
    if not strict and isinstance(solver := data.get("solver"), str) and solver not in SOLVERS:
        del data["solver"]
    return data


def _modes(rules: str | Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """A mapping changes the rules that it names. A list of `name` or `name=mode` replaces all."""
    if isinstance(rules, Mapping):
        return {
            _one_of("rule", n, RULES): _one_of("mode", mode, MODES) for n, mode in rules.items()
        }
    modes = dict.fromkeys(RULES, OFF)
    for item in rules.split(",") if isinstance(rules, str) else rules:
        name, _, mode = str(item).strip().partition("=")
        if name == "default":
            modes |= {name: rule.default for name, rule in RULES.items() if rule.default != OFF}
        elif name != "none":
            modes |= _modes({name: mode or HARD})
    return modes
