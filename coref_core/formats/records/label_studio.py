"""Label Studio's JSON export: tasks with labelled spans, and relations between them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from coref_core.data.document import Document, Span
from coref_core.errors import FormatError
from coref_core.formats.base import NAME, TYPE, Format, TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.records.foreign import ForeignSource, Place, first_record, objects_in
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    check_characters,
    is_list_of,
    list_at,
    quoted,
    starts_as_json,
)
from coref_core.formats.standoff.chains import Arc, entities_by_links, identity_kinds
from coref_core.formats.standoff.offsets import Ruler
from coref_core.formats.standoff.relations import links_of, tie_of
from coref_core.formats.standoff.spans import Stretch, assemble

_NAME = "label-studio"
_UNLABELLED = "coref"
_LISTS = {"annotations": "annotator", "completions": "annotator", "predictions": "prediction"}


def _confirms(file: TextFile) -> bool:
    task = first_record(file, "data")
    return isinstance(task.get("data"), dict) and not task.keys().isdisjoint(_LISTS)


def _read(file: TextFile) -> list[Document]:
    documents, names = [], dict[str, None]()
    for place, task in objects_in(file):
        with place.faults():
            layers = _layers(task)
            documents.append(_document(place, task, layers))
        names |= dict.fromkeys(layers)
    if file.reading.layer and file.reading.layer not in names:
        cause = f"there is no layer “{file.reading.layer}”. The layers are: "
        raise FormatError(file.name, None, f"{cause}{', '.join(names) or 'none'}.")
    return documents


def _objects(record: Record, key: str) -> list[Record]:
    if not is_list_of(found := list_at(record, key), dict):
        raise RecordError(f"“{key}” must be a list of objects.")
    return found


def _layers(task: Record) -> dict[str, list[Record]]:
    """The results of each annotator and each model, by a name that an option can hold."""
    layers: dict[str, list[Record]] = {}
    for key, role in _LISTS.items():
        # An export without predictions lists only their ids.
        for annotation in [] if is_list_of(task.get(key), int) else _objects(task, key):
            author = annotation.get("completed_by", annotation.get("model_version"))
            author = author.get("id") if isinstance(author, dict) else author
            author = author if isinstance(author, str | int) else ""
            name = "-".join([role, *re.findall(r"[\w.]+", str(author))])
            if not annotation.get("was_cancelled"):
                layers[f"{name}-{len(layers) + 1}" if name in layers else name] = _objects(
                    annotation, "result"
                )
    return layers


def _document(place: Place, task: Record, layers: dict[str, list[Record]]) -> Document:
    file, warnings = place.file, list[str]()
    predictions = [name for name in layers if file.predicted and name.startswith("prediction")]
    layer = file.reading.layer or next(iter(predictions or layers), "")
    others = tuple(name for name in layers if name != layer)
    if others and not file.reading.layer:
        warnings.append(
            f"{file.name}: has several layers. A workspace keeps all; elsewhere “{layer}” is "
            f"read, unless you give --from layer={others[0]}."
        )
    results = layers.get(layer, [])
    regions = _regions(results)
    text, ranges = _placed(task, regions)
    arcs = list(_arcs(results, regions, warnings, file))
    identity = identity_kinds(file, arcs, warnings)
    labels = {id: next(iter(_labels(value)), "") for id, value in regions.items()}
    if by_labels := file.reading.entities == "labels":
        entities = {id: label or id for id, label in labels.items()}
    else:
        firsts = entities_by_links(ranges, (arc for arc in arcs if arc.kind in identity))
        numbers = {first: str(at) for at, first in enumerate(dict.fromkeys(firsts.values()), 1)}
        entities = {id: numbers[first] for id, first in firsts.items()}
        if len(regions) > 1 and not arcs and not file.reading.entities:
            cause = "a task has spans but no relations, so each span is an entity of its own."
            warnings.append(f"{file.name}: {cause} {remedy('entities=labels')}")
    attribute = NAME if by_labels else TYPE
    stretches = [
        Stretch(id, entities[id], (ranges[id],), ((attribute, label),) if label else ())
        for id, label in labels.items()
    ]
    id = task.get("id")
    name = place.name(f"{file.stem}-{id}" if type(id) is int else None)
    document, spans = assemble(file, name, text, stretches, position=place.position)
    kinds = {r["type"] for r in results if isinstance(r.get("type"), str)} - {"labels", "relation"}
    check_characters(*kinds)
    if kinds:
        cause = f"results of the types {', '.join(sorted(kinds))} are passed over."
        warnings.append(f"{file.name}: {cause} Only spans of the type labels are read.")
        file.unread.append("it has no spans of the type labels.")
    return replace(
        document,
        links=links_of(filter(None, (tie_of(arc, identity) for arc in arcs)), spans),
        warnings=(*warnings, *document.warnings),
        source=ForeignSource(
            _NAME, has_text=True, other_layers=others, other_keys=(*sorted(kinds),)
        ),
    )


def _regions(results: list[Record]) -> dict[str, Record]:
    """The value of each labelled span, by its id."""
    regions: dict[str, Record] = {}
    for at, result in enumerate(results):
        if result.get("type") == "labels":
            value: Any = result.get("value")
            edges = [value.get("start"), value.get("end")] if isinstance(value, dict) else [None]
            if not is_list_of(edges, int):
                raise RecordError(
                    f"the span {quoted(value)} needs a “start” and an “end” in characters."
                )
            check_characters(id := _id(result.get("id")) or f"#{at}")
            if regions.setdefault(id, value)["start"] != value["start"]:
                raise RecordError(f"two spans have the id “{id}”.")
    return regions


def _id(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else ""


def _labels(record: Record) -> list[str]:
    if not is_list_of(labels := list_at(record, "labels"), str):
        raise RecordError("“labels” must be a list of strings.")
    check_characters(*labels)
    return labels


def _arcs(
    results: list[Record], regions: dict[str, Record], warnings: list[str], file: TextFile
) -> Iterator[Arc]:
    for result in (result for result in results if result.get("type") == "relation"):
        ends = [_id(result.get("from_id")), _id(result.get("to_id"))]
        if not all(end in regions for end in ends):
            warnings.append(
                f"{file.name}: the relation {quoted(ends)} lacks a span, and is left out."
            )
            continue
        source, target = ends[::-1] if result.get("direction") == "left" else ends
        yield from (Arc(kind, source, target) for kind in _labels(result) or [_UNLABELLED])


def _placed(task: Record, regions: dict[str, Record]) -> tuple[str, dict[str, Span]]:
    """The task's text, and each span in it.

    The export does not say which field was labelled, and some versions count in UTF-16. So the
    quoted words decide both.
    """
    data = task.get("data")
    fields = data.items() if isinstance(data, dict) else ()
    texts = sorted((k != "text", -len(v), v) for k, v in fields if isinstance(v, str))
    if not texts:
        raise RecordError("a task needs its text in “data”.")
    misfits = []
    for *_, text in texts:
        for ruler in Ruler(text, None), Ruler(text):
            ranges = {}
            for id, value in regions.items():
                ranges[id] = start, end = ruler.index(value["start"]), ruler.index(value["end"])
                if not 0 <= start < end <= len(text) or not _quotes(value, text[start:end]):
                    misfits.append(value)
                    break
            else:
                check_characters(text)
                return text, ranges
    raise RecordError(
        f"no text in “data” has the span {quoted(misfits[0])}. A text that was imported by its "
        "address is not in the export."
    )


def _quotes(value: Record, words: str) -> bool:
    quote = value.get("text")
    # A line break in a quotation is written as a backslash and an n.
    return not isinstance(quote, str) or words.split() in (
        quote.split(),
        quote.replace("\\n", " ").split(),
    )


FORMAT = Format(
    name=_NAME,
    label="Label Studio JSON",
    extensions=(".json",),
    recognises=starts_as_json,
    confirms=_confirms,
    read=_read,
    detection_order=-1,
)
