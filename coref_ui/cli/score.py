"""`corefscope score`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from coref_core import evaluation
from coref_ui.cli import arguments as shared
from coref_ui.cli.terminal import say, warn


def score(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The gold file or folder.")],
    response: Annotated[
        Path, typer.Argument(metavar="RESPONSE", help="The system's file or folder.")
    ],
    match: Annotated[
        str, typer.Option(metavar="exact|head|partial", help="When two mentions count as the same.")
    ] = "exact",
    singletons: Annotated[
        str, typer.Option(metavar="keep|drop", help="Whether entities of one mention count.")
    ] = "keep",
    as_json: shared.AsJson = False,
    from_: shared.From = None,
) -> None:
    """Score a response against a key."""
    scores = evaluation.score(
        shared.read_all(shared.input_files([key]), from_),
        shared.read_all(shared.input_files([response]), from_, predicted=True),
        match=match,
        singletons=singletons,
    )
    warn(scores.warnings)
    used = {"key": str(key), "response": str(response), "match": match, "singletons": singletons}
    if as_json:
        metrics = {name: asdict(metric) for name, metric in scores.metrics.items()}
        print(json.dumps({"metrics": metrics | {"conll": {"f1": scores.conll}}} | used))
        return
    for name, value in used.items():
        say(f"{name + ':':<12}{value}")
    say()
    say(table(scores))


def table(scores: evaluation.Scores) -> str:
    rows = [
        f"{label:<10}{100 * m.recall:8.2f}{100 * m.precision:11.2f}{100 * m.f1:8.2f}"
        for name, label in evaluation.METRIC_LABELS.items()
        for m in [scores.metrics[name]]
    ]
    return "\n".join(
        [f"{'Recall':>18}{'Precision':>11}{'F1':>8}", *rows, f"CoNLL{100 * scores.conll:32.2f}"]
    )
