"""The tables of scores."""

from collections.abc import Mapping, Sequence

from coref_core.data.display import counted
from coref_core.evaluation import ALL_LABELS, METRIC_LABELS, Scores, scores_from
from coref_core.evaluation.metrics import Counts
from coref_core.evaluation.pairing import Pairing
from coref_core.evaluation.uncertainty import LEVEL, RESAMPLES, Interval, PairedTest
from coref_ui.render.table import Cell, Table


def span_of(interval: Interval | None) -> str | None:
    return interval and f"{100 * interval[0]:z.1f} to {100 * interval[1]:z.1f}"


def of_corpus(scores: Scores, intervals: Mapping[str, Interval]) -> Table:
    rows: list[list[str | float | None]] = [
        [ALL_LABELS[n], 100 * m.recall, 100 * m.precision, 100 * m.f1, span_of(intervals.get(n))]
        for n, m in scores.metrics.items()
    ]
    rows.append(["CoNLL", None, None, 100 * scores.conll, span_of(intervals.get("conll"))])
    width = 5 if intervals else 4
    return Table(
        "scores",
        "Scores",
        ("Metric", "Recall", "Precision", "F1", "95% interval")[:width],
        [row[:width] for row in rows],
        f"Intervals are for F1, from {RESAMPLES:,} bootstrap samples of the documents."
        if intervals
        else "One document gives no interval.",
        bars=[3],
        unit="F1",
    )


def of_documents(
    pairings: Sequence[Pairing], names: Sequence[Cell] = (), counts: Sequence[Counts] = ()
) -> Table:
    """The table of scores by document.

    `names` stand in for the documents' ids, to open their errors. `counts` are a preset's.
    """
    rows, labels = [], list(METRIC_LABELS.values())
    for place, pairing in enumerate(pairings):
        scores = scores_from([counts[place] if counts else pairing.counts])
        labels = [ALL_LABELS[metric] for metric in scores.metrics]
        name = names[place] if names else Cell(pairing.key.document.id)
        rows.append([name, *(Cell(100 * f1) for f1 in _f1s(scores).values())])
    return Table("documents", "F1 by document", ("Document", *labels, "CoNLL"), rows)


def _f1s(scores: Scores) -> dict[str, float]:
    return {name: metric.f1 for name, metric in scores.metrics.items()} | {"conll": scores.conll}


def of_systems(names: Sequence[str], systems: Sequence[Scores]) -> Table:
    """Each system's F1 in each metric, with the intervals in a row below to keep it narrow."""
    metrics = [*systems[0].metrics, "conll"]
    rows: list[list[str | float | None]] = []
    for name, system in zip(names, systems, strict=True):
        rows.append([name, *(100 * f1 for f1 in _f1s(system).values())])
        if system.intervals:
            ends = map(system.intervals.__getitem__, metrics)
            rows.append([None, *(f"{100 * low:.1f}–{100 * high:.1f}" for low, high in ends)])
    return Table(
        "systems",
        "F1 by system",
        ("System", *(ALL_LABELS.get(metric, "CoNLL") for metric in metrics)),
        rows,
        f"Below each F1 is its 95% interval, from {RESAMPLES:,} bootstrap samples of the documents."
        if systems[0].intervals
        else "One document gives no interval.",
    )


def of_tests(names: Sequence[str], tests: Sequence[PairedTest]) -> Table:
    """A row for every two systems, with their difference in CoNLL F1 and its test."""
    header = ("First", "Second", "Difference", "95% interval", "p", "Holm's p", "Significant")
    remark = "A difference is the second's CoNLL F1 less the first's. "
    rows: list[list[str | float | None]] = []
    for first, second, found, corrected in tests:
        rows.append([names[first], names[second], 100 * found.conll])
        if corrected is not None:
            verdict = "yes" if corrected < LEVEL else "no"
            rows[-1] += [span_of(found.interval), f"{found.p:.2g}", f"{corrected:.2g}", verdict]
    if tests[0].corrected_p is None:
        remark += "One document gives no test."
    else:
        remark += (
            "p is from a paired permutation test over the documents. Holm's p is corrected for "
            f"{counted(len(tests), 'test')}, and is significant below {LEVEL}."
        )
        if (least := len(tests) * min(test.difference.least_p for test in tests)) >= LEVEL:
            remark += (
                " The systems differ on so few documents that no difference, however large, "
                f"could give less than {min(1.0, least):.2g}."
            )
    return Table("tests", "Paired tests", header[: len(rows[0])], rows, remark)
