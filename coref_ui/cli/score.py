"""`corefscope score`: the metrics of responses against a key."""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any, NamedTuple

import typer

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.evaluation import Scores, scores_from
from coref_core.evaluation.metrics import Counts
from coref_core.evaluation.pairing import pair_corpora
from coref_core.evaluation.presets import Preset, preset_of
from coref_core.evaluation.uncertainty import paired_tests
from coref_ui.cli import arguments as shared
from coref_ui.cli.sides import distinct_names, read_response, read_side
from coref_ui.cli.terminal import say, warn
from coref_ui.render import scores as tables
from coref_ui.render.table import Table, as_text

Key = Annotated[Path, typer.Argument(metavar="KEY", help="The gold file or folder.")]
Response = Annotated[Path, typer.Argument(metavar="RESPONSE", help="The system's file or folder.")]
Match = Annotated[
    str, typer.Option(metavar="exact|head|partial", help="When two mentions count as the same.")
]
Singletons = Annotated[
    str, typer.Option(metavar="keep|drop", help="Whether entities of one mention count.")
]


class _System(NamedTuple):
    """One response, scored. `documents` is its table of documents, if that was asked for."""

    counts: list[Counts]
    scores: Scores
    documents: Table | None


def score(
    key: Key,
    responses: Annotated[
        list[Path],
        typer.Argument(metavar="RESPONSE...", help="A file or folder for each system."),
    ],
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="conll|crac",
            help="Score as the CoNLL scorer does (the default), or as the CorefUD scorer does: "
            "by heads, without singletons, and with MOR and the score for zeros.",
        ),
    ] = None,
    match: Annotated[
        str | None,
        typer.Option(
            metavar="exact|head|partial",
            help="When two mentions count as the same. Default: exact, or head under crac.",
        ),
    ] = None,
    singletons: Annotated[
        str | None,
        typer.Option(
            metavar="keep|drop",
            help="Whether entities of one mention count. Default: keep, or drop under crac.",
        ),
    ] = None,
    only_key_mentions: Annotated[
        bool,
        typer.Option(
            "--only-key-mentions",
            help="For a partial key: drop the response's mentions that match none of the key's.",
        ),
    ] = False,
    per_document: Annotated[
        bool, typer.Option("--per-document", help="Also score each document.")
    ] = False,
    as_json: shared.AsJson = False,
    from_: shared.From = None,
) -> None:
    """Score one or more responses against a key."""
    chosen = preset_of("conll" if preset is None else preset, match, singletons)
    keys, is_alone = read_side(key, from_), len(responses) == 1
    names = list(map(str, responses)) if as_json else distinct_names(responses)
    systems = []
    for name, path in zip(names, responses, strict=True):
        documents, whose = read_response(path, from_), "" if is_alone else f"{name}: "
        try:
            systems.append(_scored(keys, documents, chosen, only_key_mentions, per_document))
        except CorefError as error:
            raise CorefError(f"{whose}{error}") from None
        warn(whose + warning for warning in systems[-1].scores.warnings)

    used = {"key": str(key)} | ({"response": str(responses[0])} if is_alone else {})
    used |= {"preset": preset} if preset else {}
    used |= {"match": chosen.match, "singletons": chosen.singletons}
    if as_json:
        flag = {"only_key_mentions": True} if only_key_mentions else {}
        if is_alone:
            print(json.dumps(_entry(systems[0], keys, used, flag)))
        else:
            print(json.dumps(_compared(names, systems, keys) | used | flag))
        return
    say_sides(used | ({"mentions": "only the key's"} if only_key_mentions else {}))
    for name, system in zip(names, systems, strict=True):
        if system.documents:
            say(("\n" if is_alone else f"\n{name}\n") + as_text(system.documents))
    if is_alone:
        say(f"\n{as_text(tables.of_corpus(systems[0].scores, systems[0].scores.intervals))}")
        return
    for table in (
        tables.of_systems(names, [system.scores for system in systems]),
        tables.of_tests(names, paired_tests([system.counts for system in systems])),
    ):
        say(f"\n{table.title}\n{as_text(table)}\n{fill(table.remark, 100)}")


def _scored(
    keys: list[Document],
    responses: list[Document],
    preset: Preset,
    only_key_mentions: bool,
    per_document: bool,
) -> _System:
    match, singletons, counts_of = preset
    warnings: list[str] = []
    pairings = pair_corpora(
        keys, responses, match, singletons, warnings, only_key_mentions=only_key_mentions
    )
    counts = list(map(counts_of, pairings))
    documents = tables.of_documents(pairings, counts=counts) if per_document else None
    return _System(counts, scores_from(counts, warnings), documents)


def _entry(
    system: _System, keys: list[Document], used: dict[str, str], flag: dict[str, bool]
) -> dict[str, Any]:
    """One response as `--json` prints it."""
    entry: dict[str, Any] = {
        "metrics": metrics_of(system.scores),
        **used,
        "intervals": system.scores.intervals,
        **flag,
    }
    if system.documents:
        entry["documents"] = [
            {"id": document.id, "metrics": metrics_of(scores_from([counts]))}
            for document, counts in zip(keys, system.counts, strict=True)
        ]
    return entry


def _compared(names: list[str], systems: list[_System], keys: list[Document]) -> dict[str, Any]:
    """Several responses as `--json` prints them."""
    entries = (_entry(system, keys, {}, {}) for system in systems)
    return {
        "systems": [{"name": name, **entry} for name, entry in zip(names, entries, strict=True)],
        "tests": [
            {
                "first": names[first],
                "second": names[second],
                "difference": found.conll,
                "interval": found.interval,
                "p": found.p,
                "p_holm": corrected,
            }
            for first, second, found, corrected in paired_tests(
                [system.counts for system in systems]
            )
        ],
    }


def say_sides(sides: dict[str, str]) -> None:
    width = max(map(len, sides)) + 2
    for name, value in sides.items():
        say(f"{name + ':':<{width}}{value}")


def metrics_of(scores: Scores) -> dict[str, Any]:
    metrics = {name: asdict(metric) for name, metric in scores.metrics.items()}
    return metrics | {"conll": {"f1": scores.conll}}
