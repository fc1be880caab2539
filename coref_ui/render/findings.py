"""The tables of errors, links, blame and differences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from coref_core.data.display import counted
from coref_core.diagnosis.kinds import KINDS, label
from coref_core.diagnosis.link_errors import MISSED, WRONG
from coref_core.diagnosis.study import CorpusErrors, Example, contrast, only_in
from coref_core.evaluation import METRIC_LABELS, Scores, uncertainty
from coref_ui.render import scores
from coref_ui.render.table import Cell, Table

if TYPE_CHECKING:
    from coref_core.diagnosis.experiments import RuleAccount
    from coref_core.diagnosis.trial import Trial


def _count(examples: Sequence[Example], about: str) -> Cell:
    return Cell(len(examples), examples, about)


def _in_mentions(examples: Sequence[Example]) -> list[Example]:
    return [e for e in examples if e.error.kind not in ("conflated", "divided")]


def kinds(study: CorpusErrors) -> Table:
    rows = []
    for kind, examples, gain in study.costs:
        about = f"{label(kind).capitalize()}. {KINDS[kind]}"
        rows.append(
            [Cell(value, examples, about) for value in (label(kind), len(examples), 100 * gain)]
        )
    return Table(
        "kinds",
        "What each kind of error costs",
        ("Kind", "Errors", "CoNLL points to gain"),
        rows,
        "Each gain is for undoing that kind alone. Errors interact, so the gains do not add up. "
        f"Undoing all gives {100 * study.conll_after_all_fixes:.2f}.",
        bars=[2],
        unit="CoNLL points to gain",
    )


def links(study: CorpusErrors, facet: str) -> Table:
    """The table of missed and wrong links for each value of a facet."""
    rows = []
    for value, tallies in study.links[facet].items():
        row = [Cell(value)]
        for kind in (MISSED, WRONG):
            tally = tallies[kind]
            row.append(
                _count(tally.failed, f"{kind.capitalize()} links. {facet.capitalize()}: {value}.")
            )
            row.append(Cell(tally.links))
        rows.append(row)
    return Table(
        f"links-by-{facet.replace(' ', '-')}",
        f"Missed and wrong links by {facet}",
        (facet.capitalize(), "Missed", "of", "Wrong", "of"),
        rows,
        "A link goes from a mention back to the one before it in its entity. These are the "
        "errors that MUC counts: of the key's links, and of the response's.",
        bars=[1, 3],
        unit="Links",
    )


def corpus_scores(study: CorpusErrors) -> Table:
    """Mention detection opens the errors in mentions; every other metric opens all."""
    table = scores.of_corpus(study.scores, study.intervals)
    opened = [Cell("", _in_mentions(study.examples), "Errors in mentions.")]
    opened += [Cell("", study.examples, "All errors.")] * (len(table.rows) - 1)
    rows = [
        [
            origin._replace(value=cell.value) if at in table.bars else cell
            for at, cell in enumerate(row)
        ]
        for row, origin in zip(table.cells, opened, strict=True)
    ]
    return replace(table, rows=rows)


def documents(study: CorpusErrors) -> Table:
    names = [
        Cell(case.key.id, [Example(case, e) for e in errors], f"All errors in {case.key.id}.")
        for case, errors in zip(study.cases, study.errors, strict=True)
    ]
    return scores.of_documents([case.pairing for case in study.cases], names)


def difference(first: CorpusErrors, second: CorpusErrors) -> Table:
    """The table of two responses' scores, and their difference.

    A score opens that response's errors; a difference, those that only the worse one makes.
    """
    alone = only_in(first.examples, second.examples), only_in(second.examples, first.examples)
    whose = "the response", "the second response"
    rows = []
    for name, title in (METRIC_LABELS | {"conll": "CoNLL"}).items():
        a, b = (
            100 * (s.conll if name == "conll" else s.metrics[name].f1)
            for s in (first.scores, second.scores)
        )
        what, among = (
            ("Errors in mentions", _in_mentions) if name == "mentions" else ("Errors", list)
        )
        worse = int(b < a)
        rows.append(
            [
                Cell(title),
                Cell(a, among(first.examples), f"{what} that {whose[0]} makes."),
                Cell(b, among(second.examples), f"{what} that {whose[1]} makes."),
                Cell(b - a, among(alone[worse]), f"{what} that only {whose[worse]} makes."),
            ]
        )
    return Table(
        "difference",
        "The two responses' scores",
        ("F1", "Response", "Second response", "Second minus first"),
        rows,
        lead=_verdict(first, second),
    )


def verdict(found: uncertainty.Difference, documents: int) -> str:
    """Whether a difference in CoNLL F1 is significant, in a sentence or two."""
    if found.p is None or found.interval is None:
        return "One document is too few for a significance test."
    if not found.differing:
        return "The two have the same CoNLL F1 on every document."
    differs = f"The second's CoNLL F1 differs by {100 * found.conll:+.2f}"
    test = f"p = {found.p:.2g} in a paired permutation test over {documents} documents"
    interval = f"95% interval is {scores.span_of(found.interval)}"
    if found.differing < uncertainty.FEWEST_DOCUMENTS:
        few = counted(found.differing, "document")
        few = few if found.differing == documents else f"a difference in only {few}"
        return (
            f"{differs}, which is not significant at 5%: {test}. But {few} cannot give less than "
            f"{found.least_p:.2g}, however large the difference; significance takes "
            f"{uncertainty.FEWEST_DOCUMENTS} or more. The {interval}, and from so few it is likely "
            "to be too narrow."
        )
    significant, (low, high) = found.p < uncertainty.LEVEL, found.interval
    said = f"{differs}, which is {'' if significant else 'not '}significant at 5%: {test}. "
    if significant == (low <= 0 <= high):
        return f"{said}Its {interval}; that is an approximation, so go by the test."
    return f"{said}Its {interval}."


def _verdict(first: CorpusErrors, second: CorpusErrors) -> str:
    return verdict(uncertainty.difference(first.counts, second.counts), len(first.cases))


def contrasts(first: CorpusErrors, second: CorpusErrors) -> Table:
    """The table of errors by kind: those of one response alone, and those of both."""
    whose = ("that only the response makes", "that only the second response makes", "in both")
    rows = [
        [
            Cell(label(kind)),
            *(
                _count(examples, f"Errors of the kind “{label(kind)}” {text}.")
                for examples, text in zip(groups, whose, strict=True)
            ),
        ]
        for kind, *groups in contrast(first, second)
    ]
    return Table(
        "contrast",
        "What one gets right and the other wrong",
        ("Kind", "Wrong only in the first", "Only in the second", "In both"),
        rows,
        "An error is in both if they make it at the same mention.",
        lead=_verdict(first, second),
        bars=[1, 2],
        unit="Errors",
    )


def blame(blamed: Mapping[str, Sequence[Example]], stages: Mapping[str, str]) -> Table:
    rows = []
    for stage, text in stages.items():
        examples, about = blamed.get(stage, ()), f"Errors put down to: {text}."
        rows.append([Cell(text, examples, about), _count(examples, about)])
    return Table(
        "blame",
        "The first stage that made each error unavoidable",
        ("Stage", "Errors"),
        rows,
        bars=[1],
        unit="Errors",
    )


def gold_stages(study: CorpusErrors, replaced: Mapping[str, Scores], blamed: Table) -> Table:
    opened = blamed.cells[-len(replaced) :]  # A file's mentions cannot be replaced.
    return Table(
        "gold-stages",
        "The score with one stage replaced by gold",
        ("Stage", "CoNLL F1", "Points gained"),
        [
            [
                errors._replace(value=value)
                for value in (stage, 100 * found.conll, 100 * (found.conll - study.scores.conll))
            ]
            for (stage, found), (errors, _) in zip(replaced.items(), opened, strict=True)
        ],
        "Gold rules never forbid a true pair. A gold solver keeps exactly the true links that the "
        "earlier stages left it.",
        bars=[2],
        unit="CoNLL points gained",
    )


def ledger(accounts: Sequence["RuleAccount"]) -> Table:
    """The table of what each rule forbids, repairs and breaks, and the score without it."""

    def row(a: "RuleAccount") -> list[Cell | str | float | None]:
        share = 100 * len(a.true) / max(len(a.forbidden), 1)
        wrong = 100 * len(a.false) / max(len(a.tied), 1)
        trials = ("With the rule", a.on), ("Without", a.off)
        return [
            a.name if a.mode == "hard" else f"{a.name} ({a.mode})",
            _count(a.forbidden, f"Pairs that {a.name} forbids."),
            Cell(share, a.true, f"True pairs that {a.name} forbids.") if a.forbidden else None,
            _count(a.tied, f"Pairs that {a.name} ties.") if a.tied else None,
            Cell(wrong, a.false, f"False pairs that {a.name} ties.") if a.tied else None,
            _count(a.repaired, f"Links that {a.name} gets right."),
            _count(a.broken, f"Links that {a.name} gets wrong."),
            *(
                Cell(
                    100 * side.scores.conll,
                    only_in(side.examples, other.examples),
                    f"Errors made only {word} {a.name}.",
                    trials,
                )
                for word, side, other in (("with", a.on, a.off), ("without", a.off, a.on))
            ),
        ]

    return Table(
        "rules",
        "What each rule does",
        (
            *("Rule", "Forbids", "% corefer", "Ties", "% do not"),
            *("Repaired", "Broken", "CoNLL with", "Without"),
        ),
        list(map(row, accounts)),
        "Forbids counts the pairs that the rule lists or that were scored, and Ties those that it "
        "holds to be one entity. A link that is cut or added with the rule is repaired if gold "
        "agrees, and else broken. A rule that is right "
        "can still make the solver cut the wrong link; Blame puts that down to the solver.",
    )


def sweep(found: Mapping[float, "Trial"], current: "Trial") -> Table:
    """The table of F1 at each threshold, with the errors that it fixes and adds."""
    shown = ("muc", "b3", "ceaf_e")

    def row(threshold: float, trial: "Trial") -> list[Cell]:
        f1s = trial.scores.conll, *(trial.scores.metrics[name].f1 for name in shown)
        trials = (f"At {threshold}", trial), ("Now", current)
        every = Cell(
            threshold, trial.examples, f"All errors with {threshold} as the threshold.", trials
        )
        fixed = only_in(current.examples, trial.examples)
        new = only_in(trial.examples, current.examples)
        return [
            every,
            *(every._replace(value=100 * f1) for f1 in f1s),
            Cell(len(fixed), fixed, f"Errors that a threshold of {threshold} fixes.", trials),
            Cell(len(new), new, f"Errors that a threshold of {threshold} adds.", trials),
        ]

    return Table(
        "threshold",
        "F1 by threshold",
        ("Threshold", "CoNLL", *(METRIC_LABELS[name] for name in shown), "Fixed", "New"),
        [row(*both) for both in found.items()],
        "Fixed and New count errors against the current settings. A threshold that is chosen on "
        "these documents flatters their score.",
        unit="F1",
        lines=range(1, 2 + len(shown)),
    )
