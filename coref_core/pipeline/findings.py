"""The stage of the rules: what each one that is on finds among a run's mentions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from coref_core.data.graph import Ints
from coref_core.language.analysis import Analysis
from coref_core.language.text import Text
from coref_core.pipeline.choice import model_scorer
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.rules.base import SOFT, Finding, Rule
from coref_core.rules.constraints import AppliedRule
from coref_core.rules.plugged import Forbidden, forbidden_by
from coref_core.scorers.protocol import Scored
from coref_core.solvers.problem import NOMINAL
from coref_core.support.options import Values


def applied_rules(
    text: Text, scored: Scored, analysis: Analysis | None, settings: Settings, options: Values
) -> tuple[AppliedRule, ...]:
    """The built-in rules that are on, then the plug-ins, then the user's own."""
    if not scored.mentions:
        return ()
    return (
        *_named_rules(text, analysis, settings, options),
        *_plugin_rules(text, scored, settings, options),
        *_custom_rules(text, scored, settings),
    )


def kinds_of(scored: Scored, analysis: Analysis | None) -> Ints:
    """Whether each mention is a pronoun, name or nominal. Never worth a parse of its own."""
    if scored.table is not None:
        analysis = scored.table.analysis
    if analysis is None:
        return np.full(len(scored.mentions), NOMINAL)
    return np.array([traits.kind for traits in analysis.traits], dtype=np.int64)


def analysis_for_rules(
    text: Text, scored: Scored, settings: Settings, options: Values
) -> Analysis | None:
    """The syntax that the built-in rules read. None if all are off."""
    return analysis_of(text, scored, options) if _built_in(settings) and scored.mentions else None


def analysis_of(text: Text, scored: Scored, options: Values) -> Analysis:
    """The mentions' syntax, from the file's trees, else from spaCy in English, else word lists."""
    unsure = scored.table.analysis.unsure if scored.table is not None else frozenset()
    trees = options["syntax"] == "file" and text.language.has_parser and text.own_parse
    return text.analysis(trees or text.usual_parse, scored.mentions, unsure)


def unavailable_rules(text: Text) -> dict[str, str]:
    """Why each built-in rule cannot apply to a text in a language without a parser."""
    if text.language.has_parser:
        return {}
    built_in = (rule for rule in RULES.values() if not rule.plugin)
    return {rule.name: why for rule in built_in if (why := rule.obstacle(text.plain_parse))}


def _built_in(settings: Settings) -> list[tuple[str, str]]:
    return [(name, mode) for name, mode in settings.active_rules if not RULES[name].plugin]


def _named_rules(
    text: Text, analysis: Analysis | None, settings: Settings, options: Values
) -> Iterator[AppliedRule]:
    if analysis is None:
        return
    obstacles = {name: RULES[name].obstacle(analysis.parse) for name, _ in _built_in(settings)}
    text.warnings += _warnings(obstacles, are_chosen=settings.rules != Settings().rules)
    for name, mode in _built_in(settings):
        if not obstacles[name]:
            weight = -options["soft_weight"] if mode == SOFT else None
            yield applied(RULES[name], weight, text, analysis, options)


def _warnings(obstacles: Mapping[str, str | None], *, are_chosen: bool) -> Iterator[str]:
    """One for each reason. The default rules give none, unless not one of them can apply."""
    reasons = [reason for reason in dict.fromkeys(obstacles.values()) if reason]
    if not are_chosen:
        if all(obstacles.values()):
            yield f"no built-in rule can apply: {'; '.join(reasons)}."
        return
    for reason in reasons:
        names = [name for name in obstacles if obstacles[name] == reason]
        yield f"the rule{'s' if names[1:] else ''} {', '.join(names)} cannot apply: {reason}."


def applied(
    rule: Rule, weight: float | None, text: Text, analysis: Analysis, options: Values
) -> AppliedRule:
    """A built-in rule at work on a text. A hard one has no `weight`."""
    key = analysis, rule.name, tuple(options[option.name] for option in rule.options)
    finding = text.stage("rules", key, partial(rule.find, analysis, options), Finding.size)
    reason, tie_reason = partial(rule.reason, analysis), partial(rule.tie_reason, analysis)
    return AppliedRule(rule.name, finding, reason, weight, tie_reason)


def _plugin_rules(
    text: Text, scored: Scored, settings: Settings, options: Values
) -> Iterator[AppliedRule]:
    document = text.document
    for name, mode in settings.active_rules:
        if plugin := RULES[name].plugin:
            key = plugin, document.id, document.links, scored.mentions
            find = partial(forbidden_by, plugin, document, scored.mentions)
            found = text.stage("rules", key, find, Forbidden.size)
            weight = -options["soft_weight"] if mode == SOFT else None
            yield AppliedRule(name, found.finding, found.reason, weight)


def _custom_rules(text: Text, scored: Scored, settings: Settings) -> Iterator[AppliedRule]:
    """Their conditions are on a model's features, also where the scores come from elsewhere."""
    if not settings.custom_rules:
        return
    table = scored.table
    if table is None:
        table = replace(model_scorer(text, settings, detects=False), given=scored.mentions).table(
            text
        )
    for rule in settings.custom_rules:
        find = partial(rule.find, table, scored.graph)
        pairs = text.stage("rules", (scored.key, table, rule), find, lambda found: found.nbytes)
        reason = partial(kept_apart, text, scored, f"Your rule “{rule.text}”")
        yield AppliedRule(rule.name, Finding(pairs), reason, rule.weight)


def kept_apart(text: Text, scored: Scored, by: str, i: int, j: int) -> str:
    """The reason for a pair that is forbidden `by` something that gives no grounds."""
    first, second = (text.document.text_of(scored.mentions[place]) for place in (i, j))
    return f"{by} keeps “{first}” and “{second}” apart."
