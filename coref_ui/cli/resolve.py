"""`corefscope resolve`: from documents to entities."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from joblib import Parallel, delayed

from coref_core.data.document import Document
from coref_core.editing.casting import solved_with_cast
from coref_core.entities.cast_file import Names
from coref_core.errors import CorefError
from coref_core.explain.result import Result, report_entry, result_of
from coref_core.language.encoder.pretrained import MissingEncoderError
from coref_core.language.spacy_model import MissingParserError
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import load_model
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.support.files import write_atomically
from coref_core.support.job import Job
from coref_ui.cli import arguments as shared
from coref_ui.cli.casts import CastFile, names_from, warn_of_missing, without_cast
from coref_ui.cli.output import Output
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.settings import Assignments, Config, ModelName, Rules, TimeLimit, settings_from
from coref_ui.cli.terminal import note, progress, warn

SolverName = Annotated[
    str | None,
    typer.Option("--solver", metavar="NAME", help=f"{', '.join(SOLVERS)}. Default: ilp."),
]
Report = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.json", help="Write violations, status and times here."),
]
_Resolved = tuple[Result, set[str]] | CorefError
"""A document's result with the cast's names that it lacks, or why it failed."""


def resolve(
    inputs: shared.Inputs,
    out: shared.Out = None,
    mentions: Annotated[
        str | None,
        typer.Option(
            metavar="detect|given",
            help="Default: detect, or given for a document with its own scores.",
        ),
    ] = None,
    model: ModelName = None,
    solver: SolverName = None,
    rules: Rules = None,
    assignments: Assignments = None,
    config: Config = None,
    time_limit: TimeLimit = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, help="Documents to resolve at once.")
    ] = 1,
    report: Report = None,
    cast: CastFile = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
    to: shared.To = None,
) -> None:
    """Find the entities of each document."""
    output = Output(out, to)
    load_plugins(plugins, output.guard)
    from_ = shared.in_language(from_, language)
    settings = settings_from(
        config,
        assignments,
        time_limit,
        output.guard,
        model=model,
        mentions=mentions,
        solver=solver,
        rules=rules,
    )
    names = names_from(cast, output.guard)
    files = without_cast(output.input_files(inputs, from_), cast)
    output.guard.claim(report, "the report")

    failures: list[str] = []
    documents: list[tuple[Path, Document]] = []
    for file in files:
        try:
            documents += [(file, document) for document in shared.read_all([file], from_)]
        except CorefError as error:
            failures.append(str(error))
            output.guard.protect(file, f"an input that was not read ({str(error).rstrip('.')})")
    if documents:
        output.check_fits([document for _, document in documents])
    needs_model = model or any(document.scores is None for _, document in documents)
    if needs_model and settings.model not in SCORERS:
        load_model(settings.model)

    results, missing = [], []
    with progress(log=len(documents) > 1) as job:
        work = partial(_resolve_one, settings, names, [file.resolve() for file in plugins or ()])
        outcomes = _resolve_all([document for _, document in documents], work, jobs, job)
        for (file, _), outcome in zip(documents, outcomes, strict=True):
            if not isinstance(outcome, CorefError):
                warn(outcome[0].warnings)
                results.append(outcome[0])
                missing.append(outcome[1])
            else:
                failures.append(f"{file}: {outcome}")
                output.guard.protect(file, f"an input that failed ({str(outcome).rstrip('.')})")
    warn_of_missing(cast, names, missing)
    if results:
        output.write(result.document for result in results)
        write_report(report, results)
    for failure in failures:
        note(f"error: {failure}")
    if failures:
        if results:
            note(f"The other {len(results)} of the documents were resolved and written.")
        raise typer.Exit(2)


def write_report(path: Path | None, results: list[Result]) -> None:
    if path:
        entries = {"documents": list(map(report_entry, results))}
        write_atomically(path, f"{json.dumps(entries, indent=1)}\n".encode())


def _resolve_all(
    documents: list[Document],
    work: Callable[[Document, Job | None], _Resolved],
    jobs: int,
    job: Job,
) -> Iterator[_Resolved]:
    if len(documents) == 1:
        yield work(documents[0], job)
        return
    tasks = (delayed(work)(document, None) for document in documents)
    for done, outcome in enumerate(
        Parallel(max(1, min(jobs, len(documents))), return_as="generator")(tasks), 1
    ):
        job.report(f"[{done}/{len(documents)}] {documents[done - 1].id}", done / len(documents))
        yield outcome


def _resolve_one(
    settings: Settings, names: Names, plugins: list[Path], document: Document, job: Job | None
) -> _Resolved:
    load_plugins(plugins)  # Under --jobs, this is another process.
    try:
        run = run_pipeline(document, settings, job=job)
        run, missing = solved_with_cast(run, names, job or Job()) if names else (run, set())
        return result_of(run), missing
    except (MissingParserError, MissingEncoderError):
        raise  # It would fail every document alike.
    except CorefError as error:
        return error
