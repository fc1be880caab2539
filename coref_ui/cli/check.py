"""`corefscope check`"""

import json
from typing import Annotated, Any

import typer

from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.explain.changes import changes
from coref_core.explain.result import result_of
from coref_core.explain.violations import Violations
from coref_core.pipeline.choice import annotation_scorer
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import run_pipeline
from coref_ui.cli import arguments as shared
from coref_ui.cli import scheme_check
from coref_ui.cli.output import Output
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.settings import Assignments, Config, ModelName, Rules, TimeLimit, settings_from
from coref_ui.cli.terminal import note, progress, say, warn

_LISTED = 50


def check(
    inputs: shared.Inputs,
    rules: Rules = None,
    repair: Annotated[
        bool,
        typer.Option(
            "--repair", help="Write a copy to OUT in which the forbidden pairs are cut apart."
        ),
    ] = False,
    join: Annotated[
        bool, typer.Option("--join", help="Let --repair also join what the rules tie or demand.")
    ] = False,
    out: shared.Out = None,
    as_json: shared.AsJson = False,
    model: ModelName = None,
    assignments: Assignments = None,
    config: Config = None,
    time_limit: TimeLimit = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
    to: shared.To = None,
    scheme_name: scheme_check.SchemeName = None,
) -> None:
    """List the violations in existing annotations. Exits with 1 if there are any."""
    if repair != (out is not None) or str(out) == "-":
        raise CorefError("--repair and -o FILE go together: the list goes to standard output.")
    if join and not repair:
        raise CorefError("--join says how to repair, so it needs --repair.")
    output = Output(out, to)
    load_plugins(plugins, output.guard)
    from_ = shared.in_language(from_, language)
    settings = settings_from(
        config, assignments, time_limit, output.guard, model=model, rules=rules
    )
    scheme = None if scheme_name is None else scheme_check.load(scheme_name, output.guard)
    output.guard.protect_standard_output()
    documents = shared.read_all(output.input_files(inputs, from_), from_, predicted=True)
    if not any(document.partition for document in documents):
        raise CorefError("The input has no entities to check. `corefscope resolve` finds some.")
    output.check_fits(documents)

    entries, repaired, listing = [], [], settings.updated(solver="closure")
    with progress() as job:
        for done, document in enumerate(documents):
            job.report(document.id, done / len(documents))
            run = run_pipeline(document, listing, scorer=annotation_scorer(listing, joins=True))
            warn(run.warnings)
            entry = _entry(run)
            if scheme:
                entry["faults"] = scheme_check.found_in(document, scheme)
            if repair and (entry["violations"] or entry["unmet"]):
                scorer = annotation_scorer(settings, joins=join)
                fixed = run_pipeline(document, settings, scorer=scorer)
                result = result_of(fixed)
                warn(warning for warning in result.warnings if warning not in run.warnings)
                if result.violations_after:
                    warn([f"{document.id}: {result.violations_after} violations are left."])
                document = result.document
                entry["moved"] = _moved(fixed)
            entries.append(entry)
            repaired.append(document)
    if repair:
        output.write(repaired)
        moved = sum(len(entry.get("moved", ())) for entry in entries)
        note(f"Wrote {out} with {counted(moved, 'mention')} moved.")
    if as_json:
        print(json.dumps({"documents": entries}))
    else:
        _print(entries)
        if scheme:
            scheme_check.print_faults(entries, scheme)
    if any(entry["violations"] or entry["unmet"] or entry.get("faults") for entry in entries):
        raise typer.Exit(1)


def _mention(run: Run, place: int) -> dict[str, Any]:
    return scheme_check.mention_entry(run.source, run.mentions[place])


def _entry(run: Run) -> dict[str, Any]:
    found = Violations(run, run.before)
    rules = {rule.name: rule for rule in run.rules}
    broken: dict[tuple[int, int], list[str]] = {(i, j): [] for i, j in found.pairs.tolist()}
    for name, pairs in found.by_rule.items():
        for i, j in pairs.tolist():
            broken[i, j].append(name)
    return {
        "id": run.source.id,
        "count": len(found) + len(found.unmet),
        "violations": [
            {
                "rules": names,
                "mentions": [_mention(run, place) for place in pair],
                "reason": rules[names[0]].reason(*pair),
            }
            for pair, names in broken.items()
        ],
        "unmet": [
            {
                "rules": [unmet.rule],
                "mentions": [_mention(run, place) for place in unmet.places],
                "reason": unmet.reason,
            }
            for unmet in found.unmet
        ],
    }


def _moved(run: Run) -> list[dict[str, Any]]:
    before, after = (run.partition(labels) for labels in (run.before, run.after))
    return [
        _mention(run, run.places[id]) for change in changes(before, after) for id in change.moved
    ]


def _print(entries: list[dict[str, Any]]) -> None:
    total = 0
    for entry in entries:
        findings = entry["unmet"] + entry["violations"]
        total += entry["count"]
        for finding in findings[:_LISTED]:
            sentences = sorted({mention["sentence"] for mention in finding["mentions"]})
            noun = "sentences" if len(sentences) > 1 else "sentence"
            where = f"{noun} {' and '.join(map(str, sentences))}"
            say(f"{entry['id']}, {where}, {', '.join(finding['rules'])}: {finding['reason']}")
        if len(findings) > _LISTED:
            say(f"{entry['id']}: {entry['count'] - _LISTED:,} more. --json lists them.")
    say(f"{counted(total, 'violation')} in {counted(len(entries), 'document')}.")
