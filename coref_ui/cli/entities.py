"""`corefscope entities`: tables and pictures of who is in a text."""

import codecs
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from coref_core.data.document import Document
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.casting import solved_with_cast
from coref_core.entities import network, tables
from coref_core.entities.cast import Cast
from coref_core.entities.cast_file import Names
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.files import write_atomically
from coref_core.support.job import Job
from coref_ui.cli import arguments as shared
from coref_ui.cli.casts import CastFile, names_from, warn_of_missing, without_cast
from coref_ui.cli.guard import Guard
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.settings import Assignments, Config, ModelName, Rules, settings_from
from coref_ui.cli.terminal import progress, warn
from coref_ui.render import cast_pictures

_PICTURES = ("timeline", "network")
_ENDINGS = {"--table": [".csv"], "--picture": [".svg"], "--link": [".gexf", ".svg"]}
_IN_A_PICTURE = 20


def entities(
    inputs: shared.Inputs,
    out: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="A .csv table, a .gexf network or an .svg picture. Without it, standard output.",
        ),
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="|".join(tables.TABLES), help="Default: entities.")
    ] = None,
    picture: Annotated[
        str | None, typer.Option(metavar="|".join(_PICTURES), help="Default: timeline.")
    ] = None,
    link: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(network.LINKS),
            help="What an edge of the network means. Default: appears, in one sentence.",
        ),
    ] = None,
    cast: CastFile = None,
    model: ModelName = None,
    rules: Rules = None,
    assignments: Assignments = None,
    config: Config = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
) -> None:
    """List the entities, mentions or quotations. A text without entities is resolved first."""
    out, guard = None if str(out) == "-" else out, Guard()
    ending = out.suffix.lower() if out else ".csv"
    load_plugins(plugins, guard)
    from_ = shared.in_language(from_, language)
    _check_flags(ending, {"--table": table, "--picture": picture, "--link": link})
    if link and picture == "timeline":
        raise CorefError("A timeline has no edges. Use --link with --picture network.")
    settings = settings_from(config, assignments, None, guard, model=model, rules=rules)
    names, files = names_from(cast, guard), without_cast(shared.input_files(inputs), cast)
    guard.add_inputs(files, from_)
    guard.claim(out, "the output")
    documents = shared.read_all(files, from_)
    if ending == ".svg" and len(documents) > 1:
        raise CorefError(f"A picture shows one document, and the input has {len(documents):,}.")

    missing: list[set[str]] = []
    with progress(log=len(documents) > 1) as job:
        # One at a time, so that a corpus's parses are not all in memory at once.
        casts = (_cast_of(document, settings, names, job, missing) for document in documents)
        if ending == ".csv":
            content = tables.table_of(casts, table or "entities")
        elif ending == ".gexf":
            content = network.as_gexf(casts, link or network.APPEARS)
        else:
            content = _picture(next(casts), picture or _PICTURES[bool(link)], link).encode()
    warn_of_missing(cast, names, missing)
    if out:
        write_atomically(out, content)
    else:
        sys.stdout.buffer.write(content.removeprefix(codecs.BOM_UTF8))  # A script reads this.
        sys.stdout.flush()


def _check_flags(ending: str, flags: dict[str, str | None]) -> None:
    if ending not in (".csv", ".gexf", ".svg"):
        raise CorefError("-o must end in .csv for a table, .gexf for the network, or .svg.")
    choices: Sequence[Sequence[str]] = list(tables.TABLES), _PICTURES, network.LINKS
    for (flag, value), allowed in zip(flags.items(), choices, strict=True):
        if value is not None and value not in allowed:
            raise CorefError(f"{flag} takes {', '.join(allowed)}, not {value!r}.")
        if value is not None and ending not in _ENDINGS[flag]:
            raise CorefError(f"With {flag}, -o must end in {' or '.join(_ENDINGS[flag])}.")


def _cast_of(
    document: Document, settings: Settings, names: Names, job: Job, missing: list[set[str]]
) -> Cast:
    """A file's own entities stay as they are, but for the names that a cast file moves."""
    cache, is_annotated = StageCache(), document.partition is not None
    if not is_annotated:
        run = run_pipeline(document, settings, cache, job)
        warn(run.warnings)
        if names:
            run, absent = solved_with_cast(run, names, job)
            missing.append(absent)
        document = run.document()
    layer, analysed = Layer.of(document), LayerAnalysis(document, cache, None)
    analysed.update(layer, job)
    if names and is_annotated:
        edits = CastOperations(layer, analysed)
        missing.append(set(edits.missing(names)))
        if len(missing[-1]) < len({name for group in names.values() for name in group}):
            edits.load(names, [])
    if not analysed.informed:
        lacking = f"no words are declared for {analysed.language.name}"
        warn([f"{document.id}: there are no quotations or predicted types, as {lacking}."])
    return Cast(layer, analysed)


def _picture(cast: Cast, picture: str, link: str | None) -> str:
    shown = cast.leading(_IN_A_PICTURE, cast.leading_type)
    if picture == "timeline":
        return cast_pictures.timeline(cast, shown)
    graph = cast_pictures.strongest(network.network_of(cast, shown, link or network.APPEARS))
    return cast_pictures.network(graph, cast_pictures.layout(graph), cast.source.id)
