"""Everything that is registered keeps the contracts, and what is broken does not."""

import itertools
import json
import runpy
import sys
from dataclasses import replace

import pytest

from coref_core import CorefError, contracts, plugins, resolve
from coref_core.contracts import samples
from coref_core.formats import FORMATS
from coref_core.lang import LANGUAGES
from coref_core.rules import RULES
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.support import plugin_code
from harness.plugins import write_examples

CHECKS = [
    check
    for role, names in contracts.registered().items()
    for name in names
    for check in contracts.checks_of(role, name)
]
CALLS = itertools.count()


@pytest.fixture
def own_registries(monkeypatch):
    for registry in (RULES, SOLVERS, SCORERS, FORMATS, LANGUAGES):
        monkeypatch.setattr(registry, "_declarations", dict(registry))
    monkeypatch.setattr(plugin_code, "_loaded", set())
    monkeypatch.setattr(plugins, "_authors", {})
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("check", CHECKS, ids=str)
def test_what_is_built_in(check):
    check()


@pytest.mark.parametrize("rule", RULES)
def test_the_story_gives_every_rule_something_to_find(rule):
    documents = [samples.chained(samples.story(), score) for score in (0.9, 0.4)]
    assert any(
        resolve(d, rules=rule).entities != resolve(d, rules="none").entities for d in documents
    )


def test_the_manuals_examples(own_registries, tmp_path, monkeypatch):
    write_examples(tmp_path)
    monkeypatch.chdir(tmp_path)
    tests = runpy.run_path("test_mine.py")
    tests["test_my_plugins"]()
    assert {"easy-first", "numbers-differ"} <= {*SOLVERS, *RULES}


def neighbours(document):
    return itertools.pairwise(document.mentions)


def closure(groups, weights, allowed):
    for (first, second), weight in weights.items():
        if weight > 0:
            linked = [group for group in groups if group & {first, second}]
            groups = [group for group in groups if group not in linked] + [set().union(*linked)]
    return groups


@pytest.mark.parametrize(
    ("role", "function", "broken"),
    [
        ("solver", closure, ["obeys_constraints", "cuts_the_weaker_link"]),
        ("solver", lambda groups, *_: groups, ["follows_clear_scores"]),
        ("solver", lambda groups, *_: [set().union(*groups)], ["leaves_unscored_mentions_alone"]),
        ("solver", lambda *given: closure(*given) if next(CALLS) % 2 else given[0], ["repeats"]),
        ("rule", lambda d: [(d.mentions[0], d.mentions[1], "No.")], ["takes_awkward_documents"]),
        ("rule", lambda d: [(*p, "No.") for p in neighbours(d) if next(CALLS) % 7], ["repeats"]),
        ("rule", lambda d: [(*p, "") for p in neighbours(d)], ["holds_when_hard", "gives_way"]),
        ("scorer", lambda d: [(*p, 1 / next(CALLS) ** 0.1) for p in neighbours(d)], ["repeats"]),
        ("scorer", lambda d: [(*p, 0.5) for p in neighbours(d)], ["prefers_true_pairs"]),
        ("scorer", lambda d: [(*p, 7) for p in neighbours(d)], ["awkward", "takes_plain_text"]),
    ],
)
def test_a_broken_plugin_fails(own_registries, role, function, broken):
    next(CALLS)
    getattr(plugins, role)("mine")(function)
    with pytest.raises(contracts.ContractError) as failure:
        contracts.check(role, "mine")
    assert all(contract in str(failure.value) for contract in broken)


def test_a_contract_can_be_skipped(own_registries):
    plugins.solver("mine")(closure)
    contracts.check("solver", "mine", skip=["obeys_constraints", "cuts_the_weaker_link"])
    with pytest.raises(CorefError, match="no solver “other”"):
        contracts.check("solver", "other")


JSONL = FORMATS["jsonl"]


def without_the_last_mention(documents, warnings):
    return JSONL.write([d.with_mentions(d.mentions[:-1], None) for d in documents], warnings)


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"read": lambda file: json.loads(file.text) and JSONL.read(file)}, "refuses_rubbish"),
        ({"read": lambda file: json.loads(file.text) and JSONL.read(file)}, "survives_a_cut"),
        ({"write": without_the_last_mention}, "keeps_entities"),
        ({"write": lambda given, warnings: JSONL.write(given[:1], warnings)}, "holds_many"),
        ({"write": lambda *given: JSONL.write(*given) + " " * next(CALLS)}, "gives_its_own_file"),
        ({"write": FORMATS["conllu"].write}, "is_detected"),
    ],
)
def test_a_broken_format_fails(own_registries, change, broken):
    FORMATS.register(replace(JSONL, **change), again=True)
    with pytest.raises(contracts.ContractError, match=broken):
        contracts.check("format", "jsonl")
