"""What holds two mentions together, or keeps them apart."""

import numpy as np

from coref_core.data.display import counted
from coref_core.data.graph import Ints, as_pairs, components
from coref_core.explain.counting import between, counting_of
from coref_core.explain.paths import Paths, Step
from coref_core.explain.sentences import Sentence, capitalised
from coref_core.explain.violations import nearest_forbidden
from coref_core.pipeline.run import Run
from coref_core.rules import cited
from coref_core.rules.constraints import AppliedCorrection, AppliedRule, tie_probabilities

_TIES_EXPLAINED = 4


def holding_path(run: Run, i: int, j: int) -> list[Step]:
    """The strongest chain of pairs by which the solver joined the two, if there is one."""
    if run.solver.is_plugin:
        return []
    path = Paths(run.problem, counting_of(run).holding(), _must_links(run)).strongest(i, j)
    return [
        step._replace(tie=run.tying(step.start, step.end)) if step.score is None else step
        for step in path
    ]


def _must_links(run: Run) -> Ints:
    return run.problem.must_link if run.solver.obeys_rules else as_pairs()


def why_together(run: Run, i: int, j: int, path: list[Step]) -> list[Sentence]:
    """Sentences on what holds two mentions in one entity, given their strongest path."""
    if run.solver.is_plugin:
        return _by_a_plugin(run, i, j)
    edges = run.graph.find(as_pairs([step[:2] for step in path if step.score is not None]))
    seconds = edges[np.isin(edges, run.solution.second_choices)].tolist()
    all_links = len(edges) == len(path) and run.problem.positive[edges].all()
    if not path:
        held = f", although no chain of links holds them. {_other_cause(run, i, j)}"
    elif len(path) > 1:
        held = f", held by a chain of {len(path)} {'links' if all_links else 'pairs'}."
        held += f" The weakest scores {run.graph.scores[edges].min():.2f}." if len(edges) else ""
    elif path[0].tie:
        held = f", held by {path[0].tie.title}."
    elif seconds:
        held = ", held by a second choice."
    elif all_links:
        held = ", held by their own link."
    else:
        held = f", held by their own pair: {run.solver.name} weighs other pairs than links too."
    sentences: list[Sentence] = [[i, " and ", j, f" are one entity{held}"], *_ties_on(path)]
    for edge in seconds:
        sentences.append(counting_of(run).second_choice(*_ends(run, edge), edge))
    binding = {rule.name for rule in run.forbidding(i, j)}
    for rule in (rule for rule in run.rules if rule.is_hard and rule.forbids(i, j)):
        if rule.name not in binding:
            excuse = "it gave way to a must-link"
        elif run.solver.obeys_rules:
            excuse = "transitivity is off"
        else:
            excuse = f"{run.solver.name} ignores hard rules"
        sentences.append([f"{capitalised(rule.title)} forbids this, but {excuse}."])
    return sentences


def _ends(run: Run, edge: int) -> tuple[int, int]:
    """An edge's anaphor, and then its antecedent."""
    anaphor = int(run.graph.anaphors[edge])
    return anaphor, run.graph.other_end(anaphor, edge)


def _by_a_plugin(run: Run, i: int, j: int) -> list[Sentence]:
    """A plug-in gives only its entities, so all that can be told is what it was given."""
    joined = run.after[i] == run.after[j]
    verdict = "one entity" if joined else "different entities"
    sentences: list[Sentence] = [
        [i, " and ", j, f" are {verdict}."],
        [f"The solver {run.solver.name} is a plug-in, which gives no reasons."],
    ]
    rules, verb = run.forbidding(i, j), "is broken" if joined else "forbids the pair"
    sentences += [[f"{capitalised(rule.title)} {verb}: {rule.reason(i, j)}"] for rule in rules]
    if not joined and not rules and (obstacle := _obstacle(run, i, j)):
        sentences.append(obstacle)
    return sentences


def _ties_on(path: list[Step]) -> list[Sentence]:
    """The grounds of a path's ties. In a chain each names its ends, as one "I" is like another."""
    ties = [(tie, i, j) for i, j, _, tie in path if tie and tie.why_tied(i, j)]
    if len(path) == 1:
        return [[rule.why_tied(i, j)] for rule, i, j in ties]
    return [_tie(*tie) for tie in ties[:_TIES_EXPLAINED]]


def _tie(rule: AppliedRule, i: int, j: int) -> Sentence:
    return [f"{capitalised(rule.title)} ties ", i, " to ", j, f". {rule.why_tied(i, j)}"]


def why_tied(run: Run, place: int) -> list[Sentence]:
    """The ties by which the solver hung a mention on an anchor, such as an "I" on its speaker."""
    must_link = _must_links(run)
    partners = set(must_link[(must_link == place).any(axis=1)].ravel().tolist())
    tying: dict[int, AppliedRule] = {}
    for rule in run.binding:
        for anchor in rule.finding.ties[rule.finding.ties[:, 1] == place, 0].tolist():
            if anchor in partners and rule.why_tied(anchor, place):
                tying.setdefault(anchor, rule)
    return [_tie(rule, place, anchor) for anchor, rule in tying.items()]


def _other_cause(run: Run, i: int, j: int) -> str:
    """What joined two mentions between which there is no path of links."""
    size, relaxed, wholes = run.graph.size, run.solution.relaxed, run.scored.wholes()
    if wholes[i] == wholes[j]:
        return "A repair leaves an annotated entity whole wherever no constraint parts it."
    if relaxed is not None:
        if relaxed[i] == relaxed[j]:
            return "Relaxation ended on the same label for both."
        if _are_joined(relaxed, run.problem.must_link, i, j):
            return "Must-links or ties join the labels on which relaxation ended."
    pulling = counting_of(run).holding()
    pulling[list(run.solution.second_choices)] = False
    pieces = components(size, np.vstack([run.graph.pairs[pulling], _must_links(run)]))
    needy = [
        rule.name
        for rule in run.binding
        for need in rule.finding.needs
        if run.after[need.mention] == run.after[i] and not need.is_met(pieces)
    ]
    if needy:
        named = " or ".join(map(cited, dict.fromkeys(needy)))
        return f"The rule {named} demands a partner for a mention here."
    if len(set(wholes.tolist())) < size and _are_joined(wholes, run.problem.must_link, i, j):
        return "A repair joined the pieces of entities that a must-link or a tie holds together."
    return counting_of(run).why_not_optimal()


def _are_joined(labels: Ints, pairs: Ints, i: int, j: int) -> bool:
    """Whether `pairs` of mentions connect the group of `i` with that of `j`."""
    groups = components(len(labels), labels[pairs])
    return bool(groups[labels[i]] == groups[labels[j]])


def why_apart(run: Run, i: int, j: int) -> list[Sentence]:
    """Sentences on what keeps two mentions in different entities."""
    solver, across = run.solver, between(run, i, j, run.graph.pairs)
    if solver.is_plugin:
        return _by_a_plugin(run, i, j)
    sentences: list[Sentence] = [[i, " and ", j, " are different entities."]]
    if solver.obeys_rules and (rules := run.forbidding(i, j)):
        return sentences + [[rule.against(i, j)] for rule in rules]
    if run.before[i] != run.before[j] and run.scored.APART:
        return [*sentences, [run.scored.APART], *_broken_tie(run, i, j)]

    crossing, anaphor = np.flatnonzero(across & run.problem.positive), j
    if len(crossing):
        best = crossing[run.graph.strengths[crossing].argmax()]
        anaphor, antecedent = _ends(run, best)
        verb = "was" if len(crossing) == 1 else "were"
        sentences.append(
            [
                f"{counted(len(crossing), 'link')} between their entities {verb} cut. ",
                "It joined " if len(crossing) == 1 else "The strongest joined ",
                antecedent,
                " and ",
                anaphor,
                f" ({run.graph.scores[best]:.2f}).",
            ]
        )
        if not solver.obeys_rules:
            sentences.append([f"The solver {solver.name} follows only one link of each mention."])
    elif across.any():
        best_score = run.graph.scores[across].max()
        sentences.append(
            [f"No link joins their entities: the best pair between them scores {best_score:.2f}."]
        )
    else:
        sentences.append(["No pair between their entities has a score."])

    if not solver.obeys_rules and between(run, i, j, run.constrained.required).any():
        sentences.append([f"A must-link would join them, but {solver.name} ignores it."])
    sentences += _broken_tie(run, i, j)
    wholes = run.scored.wholes()
    is_transitive = (solver.obeys_rules and run.options["transitivity"]) or wholes[i] == wholes[j]
    if is_transitive and (obstacle := _obstacle(run, i, j)):
        sentences.append(obstacle)
    elif solver.obeys_rules:
        sentences += _dropped_link(run, crossing)
        sentences += counting_of(run).balance(i, j, linked=bool(len(crossing)))
    return sentences + (why_tied(run, anaphor) or _winner(run, anaphor))


def _broken_tie(run: Run, i: int, j: int) -> list[Sentence]:
    """A hard rule's tie between the two entities, the nearest to the pair, and why it broke."""
    for rule in (rule for rule in run.binding if not isinstance(rule, AppliedCorrection)):
        ties = rule.finding.ties
        if not len(across := np.flatnonzero(between(run, i, j, ties))):
            continue
        nearest = across[np.abs(np.sort(ties[across]) - (i, j)).sum(axis=1).argmin()]
        anchor, other = ties[nearest].tolist()
        probability = tie_probabilities(run.problem, rule.finding)[nearest]
        least = run.options["tie_certainty"]
        if not run.solver.obeys_rules:
            excuse = f"{run.solver.name} ignores hard rules"
        elif (run.constrained.ties == sorted((anchor, other))).all(axis=1).any():
            excuse = "a repair only cuts"
        elif probability < least:
            excuse = (
                f"the rule and the scores together make that only {probability:.2f} likely, "
                f"where a tie needs {least:.2f}"
            )
        else:
            excuse = "that would break a constraint or a surer tie"
        why = f", but {excuse}. {rule.tie_reason(anchor, other)}"
        return [[f"{capitalised(rule.title)} would join ", other, " to ", anchor, why]]
    return []


def _obstacle(run: Run, i: int, j: int) -> Sentence | None:
    """A constraint that joining the two entities would break, the nearest to the pair first."""
    labels = run.after
    if pair := nearest_forbidden(run.problem, labels, i, j):
        first, second = pair
        return [
            "Joining them would put ",
            first,
            " with ",
            second,
            f", {_against(run, first, second)}",
        ]
    merged = np.where(labels == labels[j], labels[i], labels)
    for rule in run.binding:
        if any(e.limit > 1 and labels[i] in e.broken_in(merged) for e in rule.finding.exclusions):
            return [f"Joining them would give one entity more than {rule.title} allows."]
    return None


def _against(run: Run, i: int, j: int) -> str:
    rule = run.forbidding(i, j)[0]
    return f"against {rule.title}: {rule.reason(i, j)}"


def _dropped_link(run: Run, crossing: Ints) -> list[Sentence]:
    """Without transitivity, a rule cuts only a link that it forbids itself."""
    forbidden = crossing[run.problem.forbids(run.graph.pairs[crossing])]
    if not len(forbidden):
        return []
    first, second = run.graph.pairs[forbidden[run.graph.scores[forbidden].argmax()]].tolist()
    return [["The link between ", first, " and ", second, f" is {_against(run, first, second)}"]]


def _winner(run: Run, place: int) -> list[Sentence]:
    counting = counting_of(run)
    edges = counting.open_to(place)
    held = edges[counting.holding()[edges]]
    if not len(held):
        return []
    best = held[run.graph.strengths[held].argmax()]
    rival = run.graph.other_end(place, best)
    return [[place, " went with ", rival, f" instead ({run.graph.scores[best]:.2f})."]]
