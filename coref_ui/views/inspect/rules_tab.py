"""The Rules tab: a model's learned rules, and the user's own."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import pandas as pd
import streamlit as st

from coref_core.data.display import counted, signed
from coref_core.errors import CorefError
from coref_core.rules import RULES
from coref_core.rules.custom import NEVER, CustomRule
from coref_core.scorers.classic import LearnedRule, RuleClassifier
from coref_core.scorers.conditions import OPERATORS
from coref_core.scorers.features import FEATURES
from coref_core.scorers.model import load_model
from coref_ui.shell import inputs, markup, session
from coref_ui.shell.preferences import Preferences, with_entry
from coref_ui.views.inspect.view import RunView

_LEARNED, _OWN = "Learned rules", "Your own rules"
_FORBID, _WEIGH = "never corefer", "get a weight"


@dataclass(frozen=True)
class _Weights:
    """The user's changes to one model's learned rules, by each rule's text.

    A rule that is off has 0 in `in_force`, and its edited weight, if any, in `idle`.
    """

    in_force: Mapping[str, float] = field(default_factory=dict)
    idle: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, preferences: Preferences, model: str) -> Self:
        return cls(
            preferences.learned_weights.get(model, {}), preferences.idle_weights.get(model, {})
        )

    def row(self, rule: LearnedRule) -> tuple[bool, float]:
        """Whether the rule is on, and the weight to show."""
        if (weight := self.in_force.get(rule.text)) == 0:
            return False, self.idle.get(rule.text, rule.weight)
        return True, rule.weight if weight is None else weight

    def with_row(self, rule: LearnedRule, is_on: bool, weight: float) -> "_Weights":
        in_force, idle = (weight, rule.weight) if is_on else (0.0, weight or rule.weight)
        return _Weights(
            with_entry(self.in_force, rule.text, in_force, rule.weight),
            with_entry(self.idle, rule.text, idle, rule.weight),
        )


@dataclass
class _Table:
    """The editor of learned rules: what it lists, and the changed weights at its start and now.

    It keeps edits by row, so its data must stay as it was when its key was first used.
    """

    number: int = 0
    listed: tuple[str, str] = ("", "")
    start: _Weights = _Weights()
    weights: _Weights = _Weights()

    @property
    def key(self) -> str:
        return f"learned_{self.number}"


@dataclass
class _Form:
    """A new rule as far as it is filled in. `tests` and `values` are by feature."""

    features: list[str] = field(default_factory=list)
    tests: dict[str, str] = field(default_factory=dict)
    values: dict[str, str | float] = field(default_factory=dict)
    effect: str = _FORBID
    weight: float = -0.5
    name: str = ""

    def take_entered(self) -> None:
        """Take up what was typed or chosen since the form was drawn."""
        self.features = inputs.entered("rule_features", self.features)
        for feature in self.tests:
            self.tests[feature] = inputs.entered(f"rule_test_{feature}", self.tests[feature])
            self.values[feature] = inputs.entered(f"rule_value_{feature}", self.values[feature])
        self.effect = inputs.entered("rule_effect", self.effect)
        self.weight = inputs.entered("rule_weight", self.weight)
        self.name = inputs.entered("rule_name", self.name)


@dataclass
class State:
    """Which rules are shown, the search among the learned ones, and the form for a new one."""

    kind: str = ""
    search: str = ""
    table: _Table = field(default_factory=_Table)
    form: _Form = field(default_factory=_Form)
    problem: str = ""


def show(view: RunView) -> None:
    state = session.part(State)
    # Until the user chooses, the tab opens on what this model has.
    shown = state.kind or (_LEARNED if _rule_classifier(view) else _OWN)
    kind = inputs.segments(
        "rules_kind", "Rules", [_LEARNED, _OWN], shown, label_visibility="collapsed"
    )
    if kind != shown:
        state.kind = kind
    if kind == _LEARNED:
        _learned(view)
    else:
        _own(view)
        _form()


def _rule_classifier(view: RunView) -> RuleClassifier | None:
    scored = view.run.scored
    classifier = load_model(scored.model).classifier if scored.model and scored.explain else None
    return classifier if isinstance(classifier, RuleClassifier) else None


def _learned(view: RunView) -> None:
    """The model's rules as a table, in which they are searched, switched and reweighted."""
    model, classifier = view.run.settings.model, _rule_classifier(view)
    if classifier is None:
        markup.message(
            "These scores do not come from rules. Choose the model general-rules or "
            "fiction-rules to read, switch and reweight the rules that it learned."
        )
        return
    state = session.part(State)
    weights = _Weights.of(session.current().inspected_with.current, model)
    with st.container(horizontal=True, wrap=False):
        st.button(
            f"Reset {len(weights.in_force)} changed",
            on_click=_set_weights,
            args=(model, _Weights()),
            disabled=not weights.in_force,
        )
        query = state.search = inputs.text(
            "rule_search",
            "Search",
            state.search,
            placeholder="Search, as in: pronoun GENDER",
            label_visibility="collapsed",
        )
    rules = [
        rule
        for rule in classifier.rules
        if all(word in rule.text.lower() for word in query.lower().split())
    ]
    if not rules:
        markup.message("No rule has all of those words in its conditions.")
        return
    rules.sort(key=lambda rule: -rule.coverage)
    shown = state.table
    is_gone = session.widget_value(shown.key) is None
    if is_gone or (shown.listed, shown.weights) != ((model, query), weights):
        shown = state.table = _Table(shown.number + 1, (model, query), weights, weights)
    rows = [shown.start.row(rule) for rule in rules]
    table = pd.DataFrame(
        {
            "On": [is_on for is_on, _ in rows],
            "Weight": [weight for _, weight in rows],
            "Conditions": [rule.text for rule in rules],
            "Precision": [100 * rule.precision for rule in rules],
            "Coverage": [rule.coverage for rule in rules],
        }
    )
    st.data_editor(
        table,
        key=shown.key,
        hide_index=True,
        width="content",
        height=430,
        row_height=72,
        disabled=["Precision", "Coverage", "Conditions"],
        on_change=_apply_edits,
        args=(shown, rules, table),
        column_config={
            "On": st.column_config.CheckboxColumn(width=56),
            "Weight": st.column_config.NumberColumn(
                min_value=-10, max_value=10, step=0.0001, format="%+.2f", required=True, width=80
            ),
            "Precision": st.column_config.NumberColumn(
                format="%.1f%%",
                width=68,
                help="The share of the covered training pairs that corefer.",
            ),
            "Coverage": st.column_config.NumberColumn(
                format="localized", width=70, help="Training pairs that the rule fires on."
            ),
            "Conditions": st.column_config.TextColumn(
                width=620, help="Double-click to read all of a long rule."
            ),
        },
    )
    st.caption(
        f"{len(rules)} of {len(classifier.rules)} rules. Double-click a weight to change it. "
        "I is the earlier mention and J the later."
    )


def _apply_edits(shown: _Table, rules: list[LearnedRule], table: pd.DataFrame) -> None:
    """Store the rows that changed here, and spare what another tab has done to the others."""
    edits, model = session.widget_value(shown.key)["edited_rows"], shown.listed[0]
    weights = _Weights.of(session.current().inspected_with.latest(), model)
    for place, (rule, row) in enumerate(zip(rules, table.to_dict("records"), strict=True)):
        row |= edits.get(place, {})
        edited = bool(row["On"]), float(row["Weight"] or 0)
        if edited != shown.weights.row(rule):
            weights = weights.with_row(rule, *edited)
            shown.weights = shown.weights.with_row(rule, *edited)
    _set_weights(model, weights)


def _set_weights(model: str, weights: _Weights) -> None:
    store = session.current().inspected_with
    latest = store.latest()
    store.change(
        learned_weights=with_entry(latest.learned_weights, model, weights.in_force, {}),
        idle_weights=with_entry(latest.idle_weights, model, weights.idle, {}),
    )


def _own(view: RunView) -> None:
    """The user's own rules, each with a button that deletes it."""
    covered = {rule.name: len(rule.finding.pairs) for rule in view.run.rules}
    for rule in view.run.settings.custom_rules:
        effect = _FORBID if rule.weight is None else f"get {signed(rule.weight)} on their weight"
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            markup.message(
                f"{rule.name}: pairs with {rule.text} {effect}. "
                f"Here that is {counted(covered.get(rule.name, 0), 'pair')}."
            )
            # By name, so that a late click cannot reach the rule that has moved up.
            key = f"delete_rule_{zlib.crc32(rule.name.encode(errors='replace'))}"
            st.button("Delete", key=key, on_click=_delete, args=(rule.name,))


def _delete(name: str) -> None:
    store = session.current().inspected_with
    store.change(custom_rules=tuple(r for r in store.latest().custom_rules if r.name != name))


def _form() -> None:
    """The form for a new rule: a condition on each chosen feature, an effect and a name."""
    state = session.part(State)
    form = state.form
    with st.container(border=True, gap="xsmall"):
        form.features = inputs.multiselect(
            "rule_features",
            "A new rule looks at",
            FEATURES,
            form.features,
            format_func=lambda name: f"{name}: {FEATURES[name].description}",
            placeholder="Choose one or more features",
        )
        for feature in form.features:
            _condition(form, feature)
        first, second, third = st.columns([3, 2, 3])
        with first:
            form.effect = inputs.select("rule_effect", "Such pairs", [_FORBID, _WEIGH], form.effect)
        with second:
            form.weight = inputs.number(
                "rule_weight",
                "Weight",
                -10.0,
                10.0,
                form.weight,
                step=0.1,
                disabled=form.effect == _FORBID,
                help="Added to each pair's weight.",
            )
        with third:
            form.name = inputs.text("rule_name", "Name", form.name, placeholder="Optional")
        st.button("Add the rule", type="primary", disabled=not form.features, on_click=_add)
        if state.problem:
            markup.message(state.problem, "error")
        state.problem = ""
    st.caption("Your rules are kept with your other settings, and apply to every document.")


def _condition(form: _Form, feature: str) -> None:
    """The form's row for one feature: its name, a test and a value."""
    labels = FEATURES[feature].labels
    form.tests.setdefault(feature, "=")
    form.values.setdefault(feature, labels[0] if labels else 0.0)
    first, second, third = st.columns([3, 2, 3], vertical_alignment="center")
    first.text(feature)
    with second:
        form.tests[feature] = inputs.select(
            f"rule_test_{feature}",
            f"Test of {feature}",
            ["=", "!="] if labels else OPERATORS,
            form.tests[feature],
            label_visibility="collapsed",
        )
    name, label, value = f"rule_value_{feature}", f"Value of {feature}", form.values[feature]
    with third:
        if labels:
            value = inputs.select(name, label, labels, value, label_visibility="collapsed")
        else:
            value = inputs.number(
                name,
                label,
                -1e9,
                1e9,
                float(value),
                step=1.0,
                format="%g",
                label_visibility="collapsed",
            )
        form.values[feature] = value


def _add() -> None:
    state, store = session.part(State), session.current().inspected_with
    form = state.form
    form.take_entered()
    if not form.features or not all(feature in form.values for feature in form.features):
        return  # The second of two quick taps, or a feature's row has yet to be shown.
    taken = [rule.name for rule in store.latest().custom_rules]
    name = form.name.strip() or next(
        f"my rule {n}" for n in range(1, len(taken) + 2) if f"my rule {n}" not in taken
    )
    conditions = [f"{f} {form.tests[f]} {form.values[f]}" for f in form.features]
    weight = NEVER if form.effect == _FORBID else form.weight
    try:
        if name in (*taken, *RULES, "cannot-link"):
            raise CorefError(f"There is a rule called “{name}” already. Choose another name.")
        rule = CustomRule.from_data({"name": name, "when": conditions, "weight": weight})
    except CorefError as error:
        state.problem = str(error)
        return
    store.change(custom_rules=(*store.current.custom_rules, rule))
    state.form = _Form()
