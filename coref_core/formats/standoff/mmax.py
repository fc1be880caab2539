"""MMAX2: a .mmax file names a file of words, over which each level has a file of markables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from coref_core.data.display import shortened
from coref_core.data.document import Document, Spans
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import Format, Mark, TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.standoff.chains import Arc, entities_by_links, identity_kinds
from coref_core.formats.standoff.layer_choice import chosen_layer
from coref_core.formats.standoff.relations import tie_of
from coref_core.formats.standoff.token_tables import ReadOnlySource, annotated, part
from coref_core.formats.standoff.xmi_tree import Element, root_of
from coref_core.tokenisation.spacing import lay_out
from coref_core.tokenisation.tokeniser import sentence_starts

# Each project's scheme names its own attributes. These are the names that corpora use.
_SETS = ("coref_class", "coref_set", "coref_chain", "mention_group", "member")
_POINTERS = ("ref", "antecedent", "pointer")
_NO_VALUE = ("", "empty", "none", "unmarked")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[\]<>]{0,500}>")


def _recognises(lines: Sequence[str]) -> bool:
    return any(re.search(r"<(mmax_project|words|markables)[\s>]", line) for line in lines[:4]) and (
        lines[0].lstrip().startswith("<")
    )


def _elements(file: TextFile, role: str, tag: str) -> tuple[str, list[Element]]:
    """A part's name for errors, and its elements of one kind. Its DTD is never read."""
    own = part(file, role, f"{file.name} ({role})")
    text = _DOCTYPE.sub(lambda found: "\n" * found[0].count("\n"), own.text, count=1)
    if (at := text.find("<!DOCTYPE")) >= 0:
        cause = "a DOCTYPE may only name a DTD. This one could define entities to expand."
        raise FormatError(own.name, own.line_at(at), cause)
    file.check(limits.TOKENS, text.count("<word "))
    return own.name, list(root_of(replace(own, text=text))[0].iter(f"{{*}}{tag}"))


def _spans(name: str, markable: Element, positions: Mapping[str, int]) -> Spans:
    """From `word_1..word_3,word_7`."""
    found = []
    for piece in markable.get("span", "").split(","):
        ends = [positions.get(id.strip(), -1) for id in piece.split("..")]
        if min(ends) < 0 or ends[-1] < ends[0]:
            cause = f"“{shortened(piece)}” is not a span of the words."
            raise FormatError(name, markable.sourceline, cause)
        found.append((ends[0], ends[-1] + 1))
    spans = [min(found)]
    for start, end in sorted(found):
        if start > spans[-1][1]:
            spans.append((start, end))
        spans[-1] = spans[-1][0], max(end, spans[-1][1])
    return tuple(spans)


def _set_attribute(markables: Sequence[Element]) -> str:
    """The attribute that says which set a markable is in, if there is one."""
    used = {name: None for m in markables for name, value in m.items() if value.startswith("set_")}
    named = (name for name in _SETS if any(name in m.attrib for m in markables))
    return str(next(named, next(iter(used), "")))


def _pointers(markables: Sequence[Element]) -> list[Arc]:
    ids = {markable.get("id") for markable in markables}
    return [
        Arc(markable.get("type", "ident"), markable.get("id"), id)
        for markable in markables
        for name in _POINTERS
        for target in markable.get(name, "").split(";")
        if (id := target.rpartition(":")[2]) in ids
    ]


def _text(
    file: TextFile, levels: Mapping[str, tuple[str, list[Element]]]
) -> tuple[Document, dict[str, int]]:
    """The document without mentions, and the position of each word's id."""
    name, words = _elements(file, "words", "word")
    positions = _by_id(name, words)
    text, tokens = lay_out(
        [" ".join((w.text or "").split()) or "_" for w in words], [None] * len(words)
    )
    starts = sentence_starts(text, [(token.start, token.end) for token in tokens])
    for level, (name, markables) in levels.items():
        if level.lower() in ("sentence", "sentences") and markables:
            starts = sorted({0, *(_spans(name, m, positions)[0][0] for m in markables)})
    return Document(name=file.stem, text=text, tokens=tokens, sentence_starts=(*starts,)), positions


def _by_id(name: str, elements: Sequence[Element]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, element in enumerate(elements):
        if not (id := element.get("id")) or places.setdefault(id, place) != place:
            cause = f"the id {id} is used twice." if id else "an id is missing."
            raise FormatError(name, element.sourceline, cause)
    return places


def _read(file: TextFile) -> list[Document]:
    roles = [role for role in file.parts if role.startswith("level ")]
    if "words" not in file.parts or not roles:
        cause = (
            "MMAX2 keeps a document in several files. Supply the .mmax file together with "
            "common_paths.xml and its files of words and markables, as a folder or a zip."
        )
        raise FormatError(file.name, 1, cause)
    levels = {role.removeprefix("level "): _elements(file, role, "markable") for role in roles}
    document, positions = _text(file, levels)
    warnings: list[str] = []
    linked = [level for level, (_, own) in levels.items() if _set_attribute(own) or _pointers(own)]
    likely = linked or [level for level in levels if "coref" in level.lower()]
    if (level := chosen_layer(file, likely, list(levels), warnings)) is None:
        cause = f"none of the levels {', '.join(levels)} has sets or pointers."
        raise FormatError(file.name, 1, f"{cause} {remedy('layer=NAME')}")
    name, markables = levels[level]
    ids, sets, arcs = _by_id(name, markables), _set_attribute(markables), _pointers(markables)
    identity = identity_kinds(file, arcs, warnings)
    joins = [arc for arc in arcs if arc.kind in identity]
    firsts: dict[str, str] = {}
    for id, markable in zip(ids, markables, strict=True):
        if sets and (value := markable.get(sets, "")) not in _NO_VALUE:
            joins.append(Arc("", id, firsts.setdefault(value, id)))
    spans = {id: _spans(name, markables[place], positions) for id, place in ids.items()}
    entities = entities_by_links(spans, joins)
    structural = ("id", "span", "mmax_level", sets, *_POINTERS)
    marks = {}
    for id, markable in zip(ids, markables, strict=True):
        values = (p for p in markable.items() if p[0] not in structural and p[1] not in _NO_VALUE)
        marks[id] = Mark(entities[id].replace("markable_", "e"), spans[id], None, tuple(values))
    others = (own for own in levels if own != level and not own.lower().startswith("sentence"))
    source = ReadOnlySource("mmax", others=tuple(losses.named("levels", others)))
    ties = filter(None, (tie_of(arc, identity) for arc in arcs))
    return annotated(file, document, source, marks, ties, warnings)


FORMAT = Format(
    name="mmax",
    label="MMAX2",
    extensions=(".mmax",),
    recognises=_recognises,
    read=_read,
    detection_order=-1,
)
