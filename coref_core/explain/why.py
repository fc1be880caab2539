"""Why two mentions are together or apart, in sentences.

A sentence is a list of text and of mentions, by place, so that a page can make them clickable.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_core.display import counted
from coref_core.explain.paths import Paths, Step
from coref_core.explain.violations import Violations
from coref_core.explain.what_if import Outcome
from coref_core.graph import Flags, as_pairs, together
from coref_core.run import Run
from coref_core.scoring.edges import Account, explain_score
from coref_core.scoring.scorers import Evidence
from coref_core.solvers import SOLVERS
from coref_core.solvers.links import groups, ranks_in_groups

Sentence = list[str | int]

STATES = (
    "A link is kept or cut, and a second choice in place of cut links counts as kept. A spare "
    "pair passes the threshold but is not among its mention's best few, or its two groups lack "
    "cohesion. A rejected one does not pass."
)
_STALE = 0.005


class Antecedent(NamedTuple):
    place: int
    score: float
    state: str


@dataclass(frozen=True)
class Explanation:
    together: bool
    score: list[Sentence]
    evidence: list[Evidence]
    outcome: list[Sentence]
    path: list[Step]
    first_pass: list[Evidence]


def edge_states(run: Run, edges: Sequence[int] | np.ndarray) -> list[str]:
    """Each is forbidden, kept, cut, spare (above the threshold but not a link) or rejected."""
    problem, pairs = run.problem, run.graph.pairs[edges]
    links = problem.links[edges] | np.isin(edges, run.solution.second_choices)
    kept = together(run.after, pairs)
    cases = [problem.forbids(pairs), links & kept, links, problem.weights[edges] > 0]
    return list(np.select(cases, ["forbidden", "kept", "cut", "spare"], "rejected").tolist())


def antecedents(run: Run, place: int) -> list[Antecedent]:
    """Best first."""
    graph = run.graph
    edges = graph.edges_at(place)
    edges = edges[graph.pairs[edges, 1] == place]
    edges = edges[np.argsort(graph.ranks[edges])]
    return list(
        map(
            Antecedent,
            graph.pairs[edges, 0].tolist(),
            graph.scores[edges].tolist(),
            edge_states(run, edges),
        )
    )


def explain(run: Run, i: int, j: int) -> Explanation:
    i, j = sorted((i, j))
    account = None
    if run.table is not None and run.scorer is not None:
        account = explain_score(run.table, run.scorer, run.graph, i, j)
    score = _score(run, i, j, account)
    evidence, first_pass = (account.evidence, account.first_pass) if account else ([], [])
    if run.after[i] != run.after[j]:
        return Explanation(False, score, evidence, _apart(run, i, j), [], first_pass)
    obeys = SOLVERS[run.settings.solver].obeys_rules
    path = Paths(run.problem, _holding(run), run.problem.must_link if obeys else None).strongest(
        i, j
    )
    return Explanation(True, score, evidence, _together(run, i, j, path), path, first_pass)


def _score(run: Run, i: int, j: int, account: Account | None) -> list[Sentence]:
    edge, threshold = int(run.graph.find(as_pairs([i, j]))[0]), run.options["threshold"]
    would_be = account.score if account else None
    if edge < 0:
        said = "The pair has no score, and so no edge."
        if would_be is not None:
            said = (
                "The pair has no edge: the earlier mention is not among the later one's "
                f"candidates. The model would give it {would_be:.2f}."
            )
    elif run.repairs:
        said = (
            "The annotation has both in one entity. In a repair, cutting the link between them "
            f"costs {run.graph.scores[edge]:.2f}."
        )
    else:
        source = "The file gives" if would_be is None else "The model gives"
        said = (
            f"{source} the pair {run.graph.scores[edge]:.2f} "
            f"(weight {run.problem.weights[edge]:+.2f}), "
        )
        if run.problem.links[edge]:
            said += f"above the threshold of {threshold:.2f}, so it is a link."
        elif run.problem.weights[edge] > 0:
            said += f"above the threshold, but {_why_spare(run, edge)}."
        else:
            said += f"not above the threshold of {threshold:.2f}, so it is no link."
    sentences: list[Sentence] = [[said]]
    for rule in (rule for rule in run.rules if rule.weight is not None):
        pairs, amounts = rule.nudges(run.graph)
        if amount := amounts[(pairs == (i, j)).all(axis=1)].sum():
            sentences.append([f"The soft rule {rule.name} adds {amount:+.2f} to its weight."])
    if (
        account
        and edge >= 0
        and not run.repairs
        and abs(account.score - run.graph.scores[edge]) > _STALE
    ):
        sentences.append(
            [
                "That score is from before the mentions around it were edited. "
                f"The terms below are for the present ones, and come to {account.score:.2f}."
            ]
        )
    return sentences


def _why_spare(run: Run, edge: int) -> str:
    graph, cohesion = run.graph, run.options["cohesion"]
    passing = run.problem.weights > 0
    rank = ranks_in_groups(graph, passing, cohesion)[edge]
    if rank >= 0:
        return (
            f"only a mention's best {run.options['antecedents']} antecedents"
            f"{' in its group' if cohesion else ''} are links, and this is number {rank + 1}"
        )
    sides = np.sort(groups(graph, passing, cohesion)[graph.pairs])
    between = graph.scores[(sides == sides[edge]).all(axis=1)]
    return (
        f"it is no link: over {counted(len(between), 'pair')}, the two mentions' groups score "
        f"{between.mean():.2f} on average, which is not above the cohesion of {cohesion:.2f}"
    )


def _holding(run: Run) -> Flags:
    """The edges that pull, in the eyes of the solver that ran."""
    objective, edges = SOLVERS[run.settings.solver].objective, run.problem.links
    if objective:
        pairs, gains = objective(run.problem, run.options)
        pulling = [*run.graph.find(pairs[gains > 0]), *run.solution.second_choices]
        edges = np.isin(np.arange(len(edges)), pulling)
    return edges & together(run.after, run.graph.pairs)


def _together(run: Run, i: int, j: int, path: list[Step]) -> list[Sentence]:
    sentences: list[Sentence]
    edges = run.graph.find(as_pairs([step[:2] for step in path]))
    seconds = run.graph.pairs[edges[np.isin(edges, run.solution.second_choices)]].tolist()
    if len(path) == 1:
        own = "a second choice" if seconds else "their own link"
        by = "a must-link" if path[0].score is None else own
        sentences = [[i, " and ", j, f" are one entity, held by {by}."]]
    elif path:
        scores = [step.score for step in path if step.score is not None]
        weakest = f" The weakest scores {min(scores):.2f}." if scores else ""
        chain = f"a chain of {len(path)} {'pairs' if seconds else 'links'}"
        sentences = [[i, " and ", j, f" are one entity, held by {chain}.{weakest}"]]
    else:
        needy = [
            r.name
            for r in run.rules
            if any(run.after[n.mention] == run.after[i] for n in r.finding.needs)
        ]
        cause = "a soft rule, or the pieces of one annotated entity being put together again"
        if needy:
            cause = f"the rule {' or '.join(needy)}"
        elif run.settings.solver == "relax":
            cause = "relaxation ending on the same label for both"
        sentences = [
            [
                i,
                " and ",
                j,
                f" are one entity although no chain of links joins them. The cause is {cause}.",
            ]
        ]
    sentences += [
        [
            "Every link from ",
            anaphor,
            " to an antecedent was cut, so it took ",
            antecedent,
            ": the best that the constraints allow, with a score of over half the threshold.",
        ]
        for antecedent, anaphor in seconds
    ]
    for rule in (rule for rule in run.rules if rule.weight is None and rule.forbids(i, j)):
        if not run.problem.forbids(as_pairs([i, j]))[0]:
            excuse = "it gave way to a must-link"
        elif SOLVERS[run.settings.solver].obeys_rules:
            excuse = "transitivity is off"
        else:
            excuse = f"{run.settings.solver} ignores the rules"
        sentences.append([f"The rule {rule.name} forbids this, but {excuse}."])
    return sentences


def _apart(run: Run, i: int, j: int) -> list[Sentence]:
    problem, pairs = run.problem, run.graph.pairs
    obeys = SOLVERS[run.settings.solver].obeys_rules
    sentences: list[Sentence] = [[i, " and ", j, " are different entities."]]
    if obeys:
        forbidding = [rule for rule in run.rules if rule.weight is None and rule.forbids(i, j)]
        if forbidding and problem.forbids(as_pairs([i, j]))[0]:
            return sentences + [[f"Rule {rule.name}: {rule.reason(i, j)}"] for rule in forbidding]

    sides = run.after[pairs]
    between = (np.sort(sides) == sorted((run.after[i], run.after[j]))).all(axis=1)
    crossing = np.flatnonzero(between & problem.links)
    if len(crossing):
        best = crossing[run.graph.scores[crossing].argmax()]
        first, second = pairs[best].tolist()
        verb = "was" if len(crossing) == 1 else "were"
        sentences.append(
            [
                f"{counted(len(crossing), 'link')} between their entities {verb} cut. ",
                "It joined " if len(crossing) == 1 else "The strongest joined ",
                first,
                " and ",
                second,
                f" ({run.graph.scores[best]:.2f}).",
            ]
        )
    elif between.any():
        sentences.append(
            [
                "No link joins their entities: the best pair between them scores "
                f"{run.graph.scores[between].max():.2f}."
            ]
        )
    else:
        sentences.append(["No pair between their entities has a score."])
    if obeys:
        sentences += _obstacle(run, i, j)
    return sentences + _winner(run, int(pairs[best, 1]) if len(crossing) else j)


def _obstacle(run: Run, i: int, j: int) -> list[Sentence]:
    """A constraint that joining the two entities would break."""
    merged = np.where(run.after == run.after[j], run.after[i], run.after)
    hypothetical = Violations(run, merged)
    pairs = hypothetical.pairs[~together(run.after, hypothetical.pairs)]
    if len(pairs):
        first, second = pairs[np.abs(pairs - (i, j)).sum(axis=1).argmin()].tolist()
        rule = next(r for r in run.rules if r.weight is None and r.forbids(first, second))
        return [
            [
                "Joining them would put ",
                first,
                " with ",
                second,
                f", against the rule {rule.name}: {rule.reason(first, second)}",
            ]
        ]
    if run.after[i] in run.problem.broken_in(merged) and run.options["transitivity"]:
        return [
            ["Joining them would give one entity more descriptions than max-descriptions allows."]
        ]
    objective = SOLVERS[run.settings.solver].objective
    assert objective is not None
    pairs, gains = objective(run.problem, run.options)
    between = gains[together(merged, pairs) & ~together(run.after, pairs)]
    if (between > 0).any() and (between < 0).any():
        return [
            [
                f"The pairs between the entities weigh {between[between > 0].sum():+.2f} "
                f"for joining and {between[between < 0].sum():+.2f} against."
            ]
        ]
    return []


def _winner(run: Run, place: int) -> list[Sentence]:
    edges = run.graph.edges_at(place)
    held = edges[_holding(run)[edges]]
    if not len(held):
        return []
    best = held[run.graph.scores[held].argmax()]
    rival = int(run.graph.pairs[best].sum()) - place
    return [[place, " went with ", rival, f" instead ({run.graph.scores[best]:.2f})."]]


def describe_outcome(outcome: Outcome, *, joined: bool) -> list[Sentence]:
    moved = outcome.moved
    verb = "loses" if outcome.loss >= 0 else "gains"
    sentences: list[Sentence] = [
        [
            f"Forced {'together' if joined else 'apart'}, ",
            f"{counted(len(moved), 'mention')} would move: ",
            *_listed(moved[:12]),
            " and more." if len(moved) > 12 else ".",
        ],
        [f"The objective {verb} {abs(outcome.loss):.2f}."],
    ]
    if outcome.gave_way:
        sentences.append([f"This overrules the rule {' and '.join(outcome.gave_way)}."])
    if outcome.status == "time_limit":
        sentences.append(["The solver ran out of time, so a cheaper way may exist."])
    return sentences


def _listed(places: Iterable[int]) -> Sentence:
    parts: Sentence = []
    for place in places:
        parts += [", ", place]
    return parts[1:]
