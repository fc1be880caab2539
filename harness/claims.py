"""The sentences of Why and What if, each with a check against the case that was solved."""

import re
from itertools import pairwise

import numpy as np

from coref_core.data.graph import as_pairs, components
from coref_core.solvers.positive_edges import groups
from coref_core.solvers.relax import relax
from coref_core.support.job import Job

CLAIMS = {}
WITH_TIES = 1000
N, M = r"([+-]?\d+\.\d+)", r"<(\d+)>"


def claim(pattern):
    def register(check):
        CLAIMS[re.compile(pattern)] = check
        return check

    return register


def shows(text, value):
    """Whether the figure is the value, rounded to its number of decimals."""
    return abs(float(text) - value) <= 0.5001 * 10 ** -len(text.partition(".")[2])


def pair_of(*places):
    return tuple(sorted(map(int, places)))


# The score and the weight


@claim(r"The pair has no score\.")
def unscored(c):
    return c.pair not in c.score


@claim(rf"The file gives the pair {N} \(weight {N}\)\.?")
def given(c, score, weight):
    own = c.given[c.pair]
    return shows(score, own) and shows(weight, own - c.options["threshold"])


@claim(rf"The annotation has both in one entity, so the pair is a link, with a weight of {N}\.")
def annotated(c, weight):
    before = c.weight[c.pair] - sum(c.soft(c.pair).values())
    return c.repairs and c.pair in c.links and shows(weight, before)


@claim(rf"The soft rule “(\w+)” adds {N}\.")
def soft_rule(c, name, amount):
    return shows(amount, c.soft(c.pair)[name])


@claim(rf"That makes its score {N} \(weight {N}\)")
def softened(c, score, weight):
    total = c.given[c.pair] + sum(c.soft(c.pair).values())
    return (
        shows(score, c.score[c.pair])
        and shows(weight, c.weight[c.pair])
        and shows(weight, total - c.options["threshold"])
    )


@claim(rf"That makes its weight {N}\.")
def reweighted(c, weight):
    return shows(weight, c.weight.get(c.pair, 0))


@claim(rf", (not )?above the threshold of {N}")
def passes(c, no, threshold):
    above = c.score[c.pair] > c.options["threshold"]
    return shows(threshold, c.options["threshold"]) and above == (c.weight[c.pair] > 0) == (not no)


@claim(r", so it is (a|no) link\.")
def link(c, article):
    return (c.pair in c.links) == (article == "a") == (c.weight[c.pair] > 0)


@claim(
    r", but it is no link: only a mention's best (\d )?antecedents?(?: in its group)? can be, "
    r"and this is number (\d)\."
)
def outranked(c, most, rank):
    own = [(score, i) for (i, j), score in c.score.items() if j == c.pair[1]]
    if c.options["cohesion"]:
        group = groups(c.problem.graph, c.problem.weights > 0, c.options["cohesion"])
        own = [(score, i) for score, i in own if group[i] == group[c.pair[1]]]
    ahead = sum(rival > (c.score[c.pair], c.pair[0]) for rival in own)
    return (
        c.pair not in c.links
        and ahead + 1 == int(rank) > int(most or 1) == c.options["antecedents"]
    )


@claim(
    rf", but it is no link: over (\d+) pairs?, the two mentions' groups score {N} on average, "
    rf"which is not above the cohesion of {N}\."
)
def incohesive(c, count, mean, cohesion):
    group = groups(c.problem.graph, c.problem.weights > 0, c.options["cohesion"])
    scores = [s for pair, s in c.score.items() if {*group[[*pair]]} == {*group[[*c.pair]]}]
    return (
        c.pair not in c.links
        and len(scores) == int(count)
        and shows(mean, np.mean(scores))
        and float(mean) <= float(cohesion) == c.options["cohesion"]
    )


@claim(rf"The solver \S+ counts {N} for having the two in one entity\.")
def counts(c, gain):
    # A repair by log loss still weighs scores against the threshold.
    agrees = c.gain[c.pair] * c.weight[c.pair] > 0 or (c.repairs and "all" in c.solver.name)
    return shows(gain, c.gain[c.pair]) and agrees


@claim(r"The solver \S+ counts nothing for it, either way\.")
def uncounted(c):
    return c.solver.objective and not c.gain[c.pair]


@claim(r"The solver relax prunes this edge, so it counts nothing\.")
def pruned(c):
    return c.options["pruning"] and c.weight[c.pair] and not c.gain[c.pair]


@claim(r"The solver \S+ looks only at links\.")
def links_only(c):
    return not c.solver.objective and c.pair not in c.links


# Together


@claim(rf"{M} and {M} are (one entity|different entities\.)")
def verdict(c, i, j, outcome):
    together = c.labels[int(i)] == c.labels[int(j)]
    return pair_of(i, j) == c.pair and together == (outcome == "one entity")


@claim(r", held by their own link\.")
def own_link(c):
    return c.pair in c.links and c.pulls(c.pair)


@claim(r", held by their own pair: \S+ weighs other pairs than links too\.")
def own_pair(c):
    return c.pair not in c.links and c.gain[c.pair] > 0 and c.pulls(c.pair)


@claim(r", held by a constraint in the file\.")
def must_link(c):
    return c.pair in c.must and c.solver.objective


@claim(r", held by the rule ties\. \((\d), (\d)\)\.")
def own_tie(c, anchor, other):
    return tie(c, *c.pair, anchor, other)


@claim(rf"The rule ties ties {M} to {M}\. \((\d), (\d)\)\.")
def tie(c, first, second, anchor, other):
    pair = pair_of(first, second)
    is_found = [int(anchor), int(other)] in c.named("ties").finding.ties.tolist()
    is_used = pair in c.tied and c.solver.objective and len(set(c.labels[[*pair]])) == 1
    is_on_path = not c.path or pair in {pair_of(step.start, step.end) for step in c.path}
    return is_found and is_used and is_on_path and pair == pair_of(anchor, other)


@claim(rf"The rule ties would join {M} to {M}, but (.*?)\. \((\d), (\d)\)\.")
def broken_tie(c, other, anchor, excuse, *explained):
    pair, rule = pair_of(anchor, other), c.named("ties")
    true = {
        "that would break a constraint or a surer tie": pair not in c.tied and c.solver.objective,
        "a repair only cuts": c.repairs and not c.run.scored.joins,
        f"{c.solver.name} ignores hard rules": not c.solver.objective,
    }
    is_found = [int(anchor), int(other)] in rule.finding.ties.tolist() and rule.weight is None
    return is_found and explained == (anchor, other) and c.between([pair]) and true[excuse]


@claim(r", held by a second choice\.")
def second_choice(c):
    return c.pair in c.seconds


@claim(rf", held by a chain of (\d) (links|pairs)\.(?: The weakest scores {N}\.)?")
def chain(c, length, kind, weakest):
    places = [c.path[0].start, *(step.end for step in c.path)]
    steps = [pair_of(*step) for step in pairwise(places)]
    scores = [c.score[step] for step in steps if step not in c.fixed or not c.solver.objective]
    return (
        (places[0], places[-1], len(steps)) == (*c.pair, int(length))
        and len(set(c.labels[places])) == 1
        and all(map(c.pulls, steps))
        and (kind == "pairs" or c.links >= set(steps))
        and scores == [step.score for step in c.path if step.score is not None]
        and (shows(weakest, min(scores)) if scores else weakest is None)
    )


@claim(r", although no chain of links holds them\.")
def no_chain(c):
    held = [pair for pair in c.pairs if c.pulls(pair) and len(set(c.labels[[*pair]])) == 1]
    return len(set(components(c.size, as_pairs(held))[[*c.pair]])) == 2


@claim(r"A repair leaves an annotated entity whole wherever no constraint parts it\.")
def rejoined(c):
    return c.repairs and len(set(c.solution.labels[[*c.pair]])) + (c.solver.name == "relax") >= 2


@claim(r"Relaxation (?:ended on the same label for both|gave both the same label)\.?")
def same_label(c):
    ended = relax(c.problem, c.options, Job().within(c.options["time_limit"])).labels
    return len(set(ended[[*c.pair]])) == 1


@claim(r", but that entity broke a constraint and was rebuilt from its own edges\.")
def rebuilt(c):
    return c.options["transitivity"] and (c.forbidden or c.problem.exclusions)


@claim(r"(?:Must-links or ties join the labels on .*?|A repair joined the pieces .*?)\.")
def tied(c):
    return any(c.labels[i] == c.labels[c.pair[0]] for i, _ in c.fixed)


@claim(r"The rule ([\w ]+) demands a partner for a mention here\.")
def demanded(c, names):
    rules = list(map(c.named, names.split(" or ")))
    needy = [need.mention for rule in rules for need in rule.finding.needs]
    return all(r.weight is None for r in rules) and {*c.labels[needy]} == {c.labels[c.pair[0]]}


@claim(
    rf"Every link from {M} to an antecedent was cut, so it took {M}: the best that it could join "
    r"without breaking a constraint or lowering the objective, with a score of over half the "
    r"threshold\."
)
def stranded(c, anaphor, antecedent):
    first = c.solver.solve(
        c.problem, c.options | {"second_choice": False}, Job().within(c.options["time_limit"])
    ).labels
    own = [(i, j) for i, j in c.links if j == int(anaphor)]
    return (
        own
        and all(first[i] != first[j] for i, j in own)
        and c.score[pair_of(anaphor, antecedent)] > c.options["threshold"] / 2
    )


@claim(r"The rule (\w+) forbids this, but (it gave way to a must-link|transitivity is off|.*?)\.")
def excused(c, name, excuse):
    true = {
        "it gave way to a must-link": c.must and (c.pair not in c.forbidden or len(c.rules) > 1),
        "transitivity is off": c.pair in c.forbidden and not c.options["transitivity"],
        f"{c.solver.name} ignores hard rules": not c.solver.objective,
    }
    return c.named(name).weight is None and c.covers(c.named(name), c.pair) and true[excuse]


# Apart


@claim(rf"(?:Rule|Joining them would put {M} with {M}, against the rule) (\w+): Reason\.")
def forbidden(c, first, second, name):
    pair, rule = pair_of(first, second) if first else c.pair, c.named(name)
    binds = c.options["transitivity"] or c.repairs or not first
    return (
        binds and rule.weight is None and c.covers(rule, pair) and c.between({pair} & c.forbidden)
    )


@claim(rf"The link between {M} and {M} is against the rule (\w+): Reason\.")
def dropped(c, first, second, name):
    pair = pair_of(first, second)
    return c.between({pair} & c.links & c.forbidden) and c.covers(c.named(name), pair)


@claim(r"Joining them would give one entity more than the rule (\w+) allows\.")
def crowded(c, name):
    (exclusion,) = c.named(name).finding.exclusions
    inside = c.merged()[exclusion.members] == c.labels[c.pair[0]]
    return len(set(exclusion.classes[inside])) > exclusion.limit > 1


@claim(r"They are in the annotation too\.")
def annotated_apart(c):
    first, second = (c.run.source.partition.entity_of[c.run.mentions[p].id] for p in c.pair)
    return c.repairs and first != second


@claim(rf"(\d+) links? between their entities \w+ cut\. [\w ]+ joined {M} and {M} \({N}\)\.")
def cut(c, count, first, second, score):
    links = c.between(c.links)
    strongest = max(map(c.score.get, links))
    return (
        len(links) == int(count)
        and pair_of(first, second) in links
        and c.score[pair_of(first, second)] == strongest
        and shows(score, strongest)
    )


@claim(r"The solver \S+ follows only one link of each mention\.")
def one_link(c):
    return c.solver.name.endswith("first") and not any(map(c.pulls, c.between(c.links)))


@claim(rf"No link joins their entities: the best pair between them scores {N}\.")
def unlinked(c, score):
    return not c.between(c.links) and shows(score, max(map(c.score.get, c.between(c.score))))


@claim(r"No pair between their entities has a score\.")
def strangers(c):
    return not c.between(c.score)


@claim(r"A must-link would join them, but \S+ ignores it\.")
def ignored(c):
    return c.between(c.must) and not c.solver.objective


@claim(rf"The (?:allowed )?pairs between the entities count {N} for joining and {N} against.*?\.")
def balance(c, pull, push):
    gains = np.array([c.gain[pair] for pair in c.between(set(c.pairs) - c.forbidden)])
    return shows(pull, gains[gains > 0].sum()) and shows(push, gains[gains < 0].sum())


@claim(r"Relaxation seeks no optimum: each mention hears only those before it\.")
def no_optimum(c):
    return c.solver.name == "relax"


@claim(r"The solver was stopped or ran out of time before it found the optimum\.")
def late(c):
    return c.solution.status == "time_limit"


@claim(r"The moving window fixes decisions before it has seen every pair\.")
def windowed(c):
    return c.options["window"] and "ilp" in c.solver.name


@claim(rf"{M} went with {M} instead \({N}\)\.")
def winner(c, place, rival, score):
    pair = pair_of(place, rival)
    return len(set(c.labels[[*pair]])) == 1 and c.pulls(pair) and shows(score, c.score[pair])


# What if


@claim(r"With transitivity off they cannot be forced apart: .*?\.")
def unforceable(c):
    return not c.options["transitivity"] and len(set(c.outcome.run.after[[*c.pair]])) == 1


@claim(r"(?:Nothing would move|(Forced \w+|Even so), (\d) mentions? would move: ([<>\d, ]+))\.")
def moves(c, how, count, listed):
    moved = set(map(int, re.findall(r"\d", listed or "")))
    new, old = c.outcome.run.after, c.labels
    stayed = [(i, j) for i, j in c.pairs if not moved & {i, j}]
    together = new[c.pair[0]] == new[c.pair[1]]
    return (
        len(moved) == int(count or 0)
        and together == (how != "Forced apart")
        and all((new[i] == new[j]) == (old[i] == old[j]) for i, j in stayed)
    )


@claim(r"The (?:objective|pairs inside entities would count) (\D*)(\d+\.\d+)?([a-z ]*)\.")
def cost(c, before, amount, after):
    old, new = (
        sum(gain for (i, j), gain in c.gain.items() if labels[i] == labels[j])
        for labels in (c.labels, c.outcome.run.after)
    )
    sign = 1 if "loses" in before or "less" in after else -1
    return shows(amount or "0.00", sign * (old - new))


@claim(r"This overrules the rules? ([\w ]+)\.")
def overruled(c, names):
    forced = c.received[-1][0]
    reach = [
        len(p.cannot_link) + sum(len(e.members) for e in p.exclusions) for p in (forced, c.problem)
    ]
    untied = any(c.outcome.run.after[i] != c.outcome.run.after[j] for i, j in c.tied)
    return all(
        c.named(name).weight is None and (untied if name == "ties" else reach[0] < reach[1])
        for name in names.split(" and ")
    )


@claim(r"The solver did not finish, so some of this may not be due to the pair\.")
def unfinished(c):
    return "time_limit" in (c.solution.status, c.received[-1][2].status)
