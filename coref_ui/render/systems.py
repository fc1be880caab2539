"""The tables that compare any number of systems."""

from coref_core.diagnosis.datasets import by_dataset, macro_average
from coref_core.diagnosis.kinds import KINDS, label
from coref_core.diagnosis.systems import Systems
from coref_core.evaluation import METRIC_LABELS, uncertainty
from coref_ui.render.scores import span_of
from coref_ui.render.table import Cell, Table

_METRICS = ("mentions", "muc", "b3", "ceaf_e", "lea")


def _name(systems: Systems, name: str) -> Cell:
    return Cell(name, systems.studies[name].examples, f"All errors of {name}.")


def by_metric(systems: Systems) -> Table:
    rows = [
        [
            _name(systems, name),
            100 * study.scores.conll,
            span_of(study.intervals.get("conll")),
            *(100 * study.scores.metrics[metric].f1 for metric in _METRICS),
        ]
        for name, study in systems.studies.items()
    ]
    header = "System", "CoNLL", "95% interval", *(METRIC_LABELS[metric] for metric in _METRICS)
    return Table("systems", "F1 by system", header, rows, bars=[1], unit="CoNLL F1")


def tests(systems: Systems) -> Table:
    def shown(p: float | None) -> str | None:
        return None if p is None else f"{p:.2g}"

    rows = [
        [
            _name(systems, name),
            100 * found.conll,
            span_of(found.interval),
            *map(shown, (found.p, corrected)),
            None if corrected is None else "yes" if corrected < uncertainty.LEVEL else "no",
        ]
        for name, (found, corrected) in systems.tests.items()
    ]
    return Table(
        "tests",
        f"CoNLL F1 against {next(iter(systems.studies))}",
        ("System", "Difference", "95% interval", "p", "Corrected", "Significant"),
        rows,
        f"Paired permutation tests over {len(systems.datasets):,} documents, corrected for their "
        "number by Holm's method, at 5%. The intervals are not corrected. Two systems must differ "
        f"on {uncertainty.FEWEST_DOCUMENTS} documents or more before p can be that low.",
    )


def by_kind(systems: Systems) -> Table:
    """A row for each system, as there may be many more of those than of kinds."""
    rows = []
    for name, study in systems.studies.items():
        found = {cost.kind: cost.examples for cost in study.costs}
        about = (f"Errors of {name} of the kind “{label(kind)}”." for kind in KINDS)
        cells = (
            Cell(len(found[kind]), found[kind], description)
            for kind, description in zip(KINDS, about, strict=True)
        )
        rows.append([_name(systems, name), *cells])
    header = "System", *(label(kind).capitalize() for kind in KINDS)
    return Table("systems-by-kind", "Errors by system and kind", header, rows)


def shared(systems: Systems) -> Table:
    rows: list[list[Cell | int]] = []
    for name, study in systems.studies.items():
        alone, common = (systems.made_by(name, count) for count in (1, len(systems.studies)))
        rows.append(
            [
                _name(systems, name),
                Cell(len(alone), alone, f"Errors that only {name} makes."),
                Cell(len(common), common, f"Errors that every system makes, as {name} does."),
                len(study.examples),
            ]
        )
    return Table(
        "shared-errors",
        "Errors that only one makes, and that all make",
        ("System", "Only this one", "All make", "Of"),
        rows,
        "Two systems make one error if it is of one kind and at the same mention.",
        bars=[1],
        unit="Errors",
    )


def datasets(systems: Systems) -> Table:
    columns = [by_dataset(study, systems.datasets) for study in systems.studies.values()]
    rows: list[list[str | int | float]] = [
        [name, systems.datasets.count(name), *(100 * column[name] for column in columns)]
        for name in columns[0]
    ]
    averages = (100 * macro_average(study, systems.datasets) for study in systems.studies.values())
    return Table(
        "datasets",
        "CoNLL F1 by data set",
        ("Data set", "Documents", *systems.studies),
        [*rows, ["Macro-average", len(systems.datasets), *averages]],
        "In the macro-average each data set counts alike, whatever its size.",
    )
