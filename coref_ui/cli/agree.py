"""`corefscope agree`: agreement between annotators."""

import json
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer

from coref_core.agreement.measures import Agreement, Pairwise, measure
from coref_core.errors import CorefError
from coref_ui.cli import arguments as shared
from coref_ui.cli.score import metrics_of
from coref_ui.cli.sides import distinct_names, numbered_paths, read_side
from coref_ui.cli.terminal import say, warn
from coref_ui.render import agreement as tables
from coref_ui.render.table import as_text

_WORST = 10


def agree(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE FILE...", help="A file, folder or zip for each annotator."),
    ],
    as_json: shared.AsJson = False,
    from_: shared.From = None,
) -> None:
    """Measure how far two or more annotations of the same texts agree."""
    if len(files) < 2:
        raise CorefError("agree needs two or more files, one for each annotator.")
    names = numbered_paths(files) if as_json else distinct_names(files)
    found = measure({name: read_side(file, from_) for name, file in zip(names, files, strict=True)})
    warn(found.warnings)
    if as_json:
        pairs = [_as_json(found, pair) for pair in found.pairs]
        attributes = {attribute.name: {"alpha": attribute.alpha} for attribute in found.attributes}
        print(json.dumps({"pairs": pairs, "alpha": found.alpha, "attributes": attributes}))
        return
    say(f"Krippendorff's alpha with the MASI distance: {tables.alpha_of(found)}")
    confusions = (
        (attribute.name, pair) for attribute in found.attributes for pair in attribute.pairs
    )
    for table in (
        tables.pairs(found),
        *([tables.attributes(found)] if found.attributes else []),
        *(tables.confusion(name, pair) for name, pair in confusions if pair.observed < 1),
        *([tables.links(found)] if found.links else []),
        tables.documents(found, _WORST),
        tables.entities(found, _WORST),
    ):
        say(f"\n{table.title}\n{as_text(table)}\n{fill(table.remark, 100)}")


def _as_json(found: Agreement, pair: Pairwise) -> dict[str, Any]:
    names = pair.first, pair.second
    attributes = {
        attribute.name: {
            "mentions": pair.counts.total(),
            "observed": pair.observed,
            "kappa": pair.kappa,
            "confusion": [
                {"a": a, "b": b, "count": n} for (a, b), n in sorted(pair.counts.items())
            ],
        }
        for attribute in found.attributes
        for pair in attribute.pairs
        if (pair.first, pair.second) == names
    }
    links = {
        row.kind: {"a": row.of_first, "b": row.of_second, "same": row.shared}
        | {"recall": row.recall, "precision": row.precision, "f1": row.f1}
        for row in found.links
        if (row.first, row.second) == names
    }
    return {
        "a": pair.first,
        "b": pair.second,
        "metrics": metrics_of(pair.scores),
        "overlap_f1": pair.overlap,
        "attributes": attributes,
        "links": links,
    }
