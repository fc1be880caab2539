"""Each number and claim in Why and Weights follows from the problem that the solver received.

The sentences are read back as a user would read them. One that no check knows fails the test.
"""

from dataclasses import astuple, replace
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest

from coref_core import CorefError
from coref_core.data.graph import as_pairs, components
from coref_core.explain import why
from coref_core.explain.what_if import describe_outcome, what_if
from coref_core.pipeline import prepared
from coref_core.pipeline.choice import annotation_scorer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedRule
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Exclusion, Need
from coref_core.support.job import Job
from coref_ui.views.inspect import weights_tab
from harness.claims import (
    CLAIMS,
    WITH_TIES,
    annotated_apart,
    crowded,
    dropped,
    forbidden,
    late,
    no_optimum,
    rebuilt,
    soft_rule,
    windowed,
)
from harness.helpers import from_json


class Case:
    """A random document, rules and settings, with every problem that reached the solver."""

    def __init__(self, seed, solver):
        random = self.random = np.random.default_rng(seed)
        size = self.size = int(random.integers(3, 8))
        self.pairs = list(combinations(range(size), 2))
        self.given = {pair: round(random.random() ** 0.7, 2) for pair in self.some(0.75)}
        self.repairs, self.must = random.random() < 0.15, self.some(0.04)
        self.rules = [self.rule(f"r{n}") for n in range(random.integers(4))]
        self.rules += [self.tying_rule()] if seed >= WITH_TIES else []
        clusters = [np.flatnonzero(random.integers(2, size=size))]
        clusters.append(np.setdiff1d(np.arange(size), clusters[0]))
        document = from_json(
            {"sentences": [list("abcdefg")[:size]], "mentions": [[n, n] for n in range(size)]},
            scores=[[*pair, score] for pair, score in self.given.items()],
            must_link=self.must,
            clusters=[[[n, n] for n in c.tolist()] for c in clusters if len(c)],
        )
        choices = {
            "threshold": [0.5, 0.5, 0.3, 0.7],
            "cohesion": [0, 0, 0.5],
            "antecedents": [0, 1, 2],
            "transitivity": [True, True, True, False],
            "negative_weights": [False, False, True],
            "second_choice": [False, True],
            "window": [0, 0, 0, 2],
            "pruning": [0, 2, 6],
            "form": ["exact", "sparse"],
            "time_limit": [60, 60, 60, 0],
        }
        options = {name: own[random.integers(len(own))] for name, own in choices.items()}
        settings = Settings().updated(solver=solver, rules="none", options=options)
        scorer = annotation_scorer(settings, joins=seed % 2 == 0) if self.repairs else None
        self.solver, self.received = SOLVERS[solver], []
        with self.watched(), patch.object(prepared, "applied_rules", lambda *_: tuple(self.rules)):
            self.run = run_pipeline(document, settings, scorer=scorer)
        ((self.problem, self.options, self.solution),) = self.received
        self.labels, problem = self.run.after, self.problem
        edges = list(map(tuple, problem.graph.pairs.tolist()))
        self.score = dict(zip(edges, problem.graph.scores, strict=True))
        self.weight = dict(
            zip(map(tuple, problem.soft_pairs.tolist()), problem.soft_weights, strict=True)
        )
        self.weight |= dict(zip(edges, problem.weights, strict=True))
        self.links = {pair for pair, link in zip(edges, problem.positive, strict=True) if link}
        self.forbidden = {pair for pair in self.pairs if problem.forbids(as_pairs(pair))[0]}
        self.seconds = {edges[edge] for edge in self.solution.second_choices}
        self.tied = set(map(tuple, problem.must_link[len(self.must) :].tolist()))
        self.fixed = self.tied | set(self.must)
        self.gain = dict.fromkeys(self.pairs, 0.0)
        if self.solver.objective:
            pairs, gains = astuple(self.solver.objective(problem, self.options))
            self.gain |= dict(zip(map(tuple, pairs.tolist()), gains, strict=True))

    def some(self, share):
        return [pair for pair in self.pairs if self.random.random() < share]

    def rule(self, name):
        random, kind = self.random, self.random.integers(4)
        members = np.flatnonzero(random.random(self.size) < 0.7)
        finding = Finding(as_pairs(self.some(0.25)))
        if kind == 1 and len(members):
            classes, limit = random.integers(4, size=len(members)), int(random.integers(1, 3))
            finding = Finding(exclusions=(Exclusion(members, classes, limit),))
        elif kind == 2:
            needy = int(random.integers(1, self.size))
            finding = Finding(needs=(Need(needy, np.arange(needy)),))
        weights = [None] * 4 + [-0.5, -0.1, -2.0] + [0.1, 0.4, 3.0] * (not finding.needs)
        return AppliedRule(
            name, finding, lambda i, j: "Reason.", weights[random.integers(len(weights))]
        )

    def tying_rule(self):
        ties = np.array([self.random.permutation(pair) for pair in self.some(0.2)], dtype=np.int64)
        finding = Finding(ties=ties.reshape(-1, 2), certainties=self.random.random(len(ties)))
        weight = None if self.random.random() < 0.8 else -0.3
        return AppliedRule("ties", finding, lambda i, j: "Reason.", weight, lambda *tie: f"{tie}.")

    def watched(self):
        def solve(problem, options, job):
            solution = self.solver.solve(problem, options, job)
            self.received.append((problem, options, solution))
            return solution

        return patch.dict(
            SOLVERS._declarations, {self.solver.name: replace(self.solver, solve=solve)}
        )

    def named(self, name):
        return next(rule for rule in self.rules if rule.name == name)

    def covers(self, rule, pair):
        """Whether the rule speaks against the pair, were no must-link in its way."""
        for exclusion in rule.finding.exclusions:
            classes = dict(zip(exclusion.members.tolist(), exclusion.classes.tolist(), strict=True))
            applies = pair in self.score if rule.weight else exclusion.limit == 1
            if applies and len({classes.get(place) for place in pair} - {None}) == 2:
                return True
        return list(pair) in rule.finding.pairs.tolist()

    def soft(self, pair):
        plain = self.run.plain.graph
        scores = dict(zip(map(tuple, plain.pairs.tolist()), plain.scores, strict=True))
        terms = {r.name: r.weight for r in self.rules if r.weight and self.covers(r, pair)}
        for rule in (rule for rule in self.rules if rule.weight):
            if len(set(components(self.size, rule.finding.ties)[[*pair]])) == 1:
                terms[rule.name] = -rule.weight
            for need in rule.finding.needs:
                offers = [own for own in scores if own[1] == need.mention]
                if offers and max(offers, key=scores.get) == pair:
                    terms[rule.name] = -rule.weight
        return {name: amount for name, amount in terms.items() if amount < 0 or pair in scores}

    def pulls(self, pair):
        """Whether the solver had a reason in this very pair to join it."""
        if self.solver.objective:
            allowed = self.gain[pair] > 0 and pair not in self.forbidden
            return allowed or pair in self.fixed or pair in self.seconds
        rivals = [own for own in self.links if own[1] == pair[1]]
        order = {"closest-first": lambda own: own[0], "best-first": lambda o: (self.score[o], o[0])}
        name = self.solver.name
        return pair in self.links and (name == "closure" or pair == max(rivals, key=order[name]))

    def between(self, pairs):
        sides = {self.labels[place] for place in self.pair}
        return [(i, j) for i, j in pairs if {self.labels[i], self.labels[j]} == sides]

    def merged(self):
        i, j = self.pair
        return np.where(self.labels == self.labels[j], self.labels[i], self.labels)

    def read(self, sentences):
        text = " ".join(
            "".join(p if isinstance(p, str) else f"<{p}>" for p in s) for s in sentences
        )
        self.said = []
        while text := text.lstrip():
            found = [(m, check) for p, check in CLAIMS.items() if (m := p.match(text))]
            assert found, f"Nothing checks: {text}"
            match, check = max(found, key=lambda item: item[0].end())
            assert check(self, *match.groups()), f"False for {self.pair}: {match[0]}"
            self.said.append(check)
            text = text[match.end() :]
        return set(self.said)


def check_weights_table(c):
    pairs, _ = weights_tab.weighted_pairs(c.run, [])
    table = weights_tab.frame(c.run, pairs).fillna(-99).to_dict("records")
    rows = dict(zip(map(tuple, pairs.tolist()), table, strict=True))
    assert rows.keys() == c.weight.keys() >= {pair for pair, gain in c.gain.items() if gain}
    for pair, row in rows.items():
        assert (row["Score"], row["Weight"]) == (c.score.get(pair, -99), c.weight[pair])
        nudge = round(sum(c.soft(pair).values()), 9)
        assert row.get("Soft", -99) == pytest.approx(nudge or -99)
        counted = c.solver.objective and pair not in c.forbidden
        assert row.get("Counts", -99) == (c.gain[pair] if counted else -99)
        inside, linked = len(set(c.labels[[*pair]])) == 1, pair in c.links | c.seconds
        assert {
            "forbidden": pair in c.forbidden,
            "tied": pair in c.fixed and (inside or not c.solver.objective),
            "kept": linked and inside,
            "cut": linked and not inside,
            "spare": not linked and c.weight[pair] > 0,
            "rejected": not linked and c.weight[pair] <= 0,
        }[row["State"]]


def check_what_if(c):
    joined = len(set(c.labels[[*c.pair]])) == 2
    job = Job().within(c.options["time_limit"])
    try:
        with c.watched():
            c.outcome = what_if(c.run, *c.pair, joined=joined, job=job)
    except CorefError:
        assert not c.solver.objective or (c.must and not joined)
        return set()
    problem, options, _ = c.received[-1]
    assert options == c.options
    assert (problem.weights is c.problem.weights) and (problem.positive is c.problem.positive)
    return c.read(describe_outcome(c.run, c.outcome, joined=joined))


def check_case(c):
    check_weights_table(c)
    seen = set()
    for pair in c.pairs:
        c.pair = pair
        explanation = why.explain(c.run, *c.pair)
        c.path = explanation.path
        seen |= c.read(explanation.score)
        assert c.said.count(soft_rule) == len(c.soft(c.pair))
        seen |= (said := c.read(explanation.outcome))
        # Whenever the numbers speak for joining two entities, something must account for it.
        if not explanation.together and sum(map(c.gain.get, c.between(c.pairs))) > 1e-4:
            reasons = forbidden, dropped, crowded, rebuilt, no_optimum, late, windowed
            assert said & {*reasons, annotated_apart} or c.between(c.forbidden)
    c.pair = c.pairs[c.random.integers(len(c.pairs))]
    return seen | check_what_if(c)


# The single seeds are the first that lead to the rarest sentences.
SEEDS = {"ilp": [*range(70), 131], "relax": [*range(30), 71], "ilp-all-pairs": range(25)}


@pytest.mark.slow
def test_every_claim_is_true_and_is_put_to_the_test():
    seen = set()
    for solver in SOLVERS:
        for seed in (*SEEDS.get(solver, range(20)), *range(WITH_TIES, WITH_TIES + 25)):
            try:
                seen |= check_case(Case(seed, solver))
            except AssertionError as error:
                error.add_note(f"Case({seed}, {solver!r})")
                raise
    # Out of time, a graph this small is still left with nothing to gain by a join.
    assert {check.__name__ for check in set(CLAIMS.values()) - seen} <= {"late"}
