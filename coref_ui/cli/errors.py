"""`corefscope errors`: a response's errors, by kind."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer

from coref_core.diagnosis.datasets import AUTO, DIVISIONS, datasets_of
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.rows import RowMaker
from coref_core.diagnosis.study import contrast, examine
from coref_core.diagnosis.systems import Systems
from coref_core.errors import CorefError
from coref_core.evaluation import uncertainty
from coref_core.support.files import write_atomically
from coref_ui.cli import arguments as shared
from coref_ui.cli.guard import Guard
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.score import Key, Match, Response, Singletons, say_sides
from coref_ui.cli.sides import numbered_paths, read_response, read_side
from coref_ui.cli.terminal import progress, say, warn
from coref_ui.render.analysis import ErrorReport
from coref_ui.render.html_report import report
from coref_ui.render.table import as_text

_ROWS = ("errors", "links", "mentions", "documents")


def errors(
    key: Key,
    response: Response,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="RESPONSE", help="Another response to compare with. Repeatable."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="Once for each response, in their order."),
    ] = None,
    match: Match = "exact",
    singletons: Singletons = "keep",
    syntax: Annotated[
        str,
        typer.Option(
            metavar="auto|file|parser",
            help="Where heads and mention types come from if the key has no trees. auto parses "
            "a small English corpus if spaCy's model is there; file never parses.",
        ),
    ] = "auto",
    as_json: shared.AsJson = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with examples.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Also write a row for each error.")
    ] = None,
    rows: Annotated[
        str,
        typer.Option(metavar="|".join(_ROWS), help="What --table has rows for."),
    ] = "errors",
    datasets: Annotated[
        str,
        typer.Option(
            metavar="|".join(DIVISIONS), help="What divides the key, for the macro-average."
        ),
    ] = AUTO,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
) -> None:
    """Sort a response's errors into kinds, and say what each kind costs."""
    paths = [response, *(against or ())]
    named = _named(paths, names)
    load_plugins(plugins, guard := Guard())
    from_ = shared.in_language(from_, language)
    if html or table:
        guard.add_inputs(shared.input_files([key, *paths]), from_)
        guard.protect_standard_output()
        guard.claim(html, "the report")
        guard.claim(table, "the table")
    _check_table(table, rows)
    keys = read_side(key, from_)
    divided = datasets_of(keys, datasets)
    responses = [read_response(path, from_) for path in paths]
    with progress() as job:
        described, notes = describers(keys, syntax, job)
        studies = [
            examine(keys, documents, described, match=match, singletons=singletons, job=job)
            for documents in responses
        ]
    roles = ("response", "second response", *(f"response {n}" for n in range(3, len(paths) + 1)))
    sides = {"key": str(key), **dict(zip(roles, named, strict=False))}
    sides |= {"match": match, "singletons": singletons}
    systems = Systems(dict(zip(named, studies, strict=True)), divided)
    analysis = ErrorReport(sides, studies[0], studies[1] if against else None, notes, systems)
    warn(analysis.warnings)
    if html:
        write_atomically(html, report(analysis))
    if table:
        _write_table(table, systems, rows)
    if as_json:
        print(json.dumps(_as_data(analysis)))
        return
    say_sides(sides | {"CoNLL F1": f"{100 * analysis.study.scores.conll:.2f}"})
    links = analysis.links["mention type"], analysis.links["distance"]
    by_dataset = (
        [table for table in analysis.scores if table.name == "datasets"]
        if len({*divided}) > 1
        else []
    )
    for section in (
        analysis.kinds,
        *analysis.faults[:1],
        *analysis.comparison,
        *by_dataset,
        *links,
    ):
        say(f"\n{section.title}\n{as_text(section)}")
        if section.remark and section is not links[0]:
            say(fill(f"{section.lead} {section.remark}".strip(), 100))


def _named(paths: list[Path], names: list[str] | None) -> list[str]:
    """The responses' names: by default their paths, numbered if one is given twice."""
    if names and (len(names) != len(paths) or len(set(names)) < len(names)):
        raise CorefError(f"--name takes a name of its own for each of the {len(paths)} responses.")
    return names or numbered_paths(paths)


def _check_table(path: Path | None, rows: str) -> None:
    if rows not in _ROWS:
        raise CorefError(f"--rows takes {', '.join(_ROWS)}, not {rows!r}.")
    if path is None and rows != _ROWS[0]:
        raise CorefError("--rows says what --table writes. Add --table FILE.csv.")


def _write_table(path: Path, systems: Systems, rows: str) -> None:
    from coref_core.diagnosis import tables  # pandas loads slowly.

    blamed = replace(systems, blamed=tables.blamed_in(systems.studies.values()))
    write_atomically(path, tables.frame_as_csv(tables.table_of(RowMaker(blamed), rows).frame))


def _as_data(analysis: ErrorReport) -> dict[str, Any]:
    """The analysis as `--json` prints it."""
    study, second, sides = analysis.study, analysis.second, analysis.sides
    sides = {role: sides[role] for role in ("key", "response", "match", "singletons")}
    data: dict[str, Any] = {
        "kinds": {c.kind: {"count": len(c.examples), "conll_gain": c.gain} for c in study.costs},
        "conll": study.scores.conll,
        "conll_after_all_fixes": study.conll_after_all_fixes,
    }
    if faults := Counter(fault.kind for case in study.cases for fault in case.faults):
        data["faults"] = faults
    if second:
        *_, (name, second) = analysis.systems.studies.items()
        difference = uncertainty.difference(study.counts, second.counts)
        counts = {
            kind: dict(zip(("only_first", "only_second", "shared"), map(len, groups), strict=True))
            for kind, *groups in contrast(study, second)
        }
        data["against"] = {
            "response": name,
            "conll": second.scores.conll,
            "difference": difference.conll,
            "interval": difference.interval,
            "p": difference.p,
            "kinds": counts,
        }
    if len(analysis.systems.studies) > 2 or len({*analysis.systems.datasets}) > 1:
        data["systems"] = analysis.systems.summaries()
    return data | sides
