"""`corefscope combine`: one partition from the votes of several responses."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from coref_core.agreement.combining import voted
from coref_core.explain.result import result_of
from coref_core.pipeline.stages import run_pipeline
from coref_ui.cli import arguments as shared
from coref_ui.cli import settings as flags
from coref_ui.cli.output import Output
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.resolve import Report, SolverName, write_report
from coref_ui.cli.sides import distinct_names, read_response, read_side
from coref_ui.cli.terminal import progress, warn


def combine(
    responses: Annotated[
        list[Path],
        typer.Argument(metavar="RESPONSE...", help="A file or folder for each system or sample."),
    ],
    out: shared.Out = None,
    text: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The texts that language models were given. Entities are not read."
        ),
    ] = None,
    solver: SolverName = None,
    rules: flags.Rules = None,
    assignments: flags.Assignments = None,
    config: flags.Config = None,
    time_limit: flags.TimeLimit = None,
    report: Report = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
    to: shared.To = None,
) -> None:
    """Let several responses vote on each pair, and make one consistent partition of the votes."""
    output = Output(out, to)
    load_plugins(plugins, output.guard)
    from_ = shared.in_language(from_, language)
    settings = flags.settings_from(
        config, assignments, time_limit, output.guard, mentions="given", solver=solver, rules=rules
    )
    inputs = shared.input_files([*responses, *filter(None, [text])])
    output.guard.add_inputs(inputs, from_)
    for file in inputs:
        output.guard.protect(file, "an input")
    output.guard.check(filter(None, [output.path]))
    output.guard.claim(report, "the report")

    named = zip(distinct_names(responses), responses, strict=True)
    warnings: list[str] = []
    documents = voted(
        {name: read_response(path, from_) for name, path in named},
        read_side(text, None) if text else [],
        warnings,
    )
    warn(warnings)
    output.check_fits(documents)
    results = []
    with progress() as job:
        for done, document in enumerate(documents):
            job.report(document.id, done / len(documents))
            results.append(result_of(run_pipeline(document, settings)))
            warn(results[-1].warnings)
    # Only JSON lines can hold the votes, and no other format need warn of their loss.
    lost = {} if output.format.name == "jsonl" else {"scores": None, "candidates": ()}
    output.write(replace(result.document, **lost) for result in results)  # type: ignore[arg-type]
    write_report(report, results)
