"""MMAX2: a .mmax file names a file of words, over which each level has a file of markables.

A level's scheme declares which attributes are sets, and which are pointers to other markables.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import BRIDGING, SPLIT_ANTECEDENT, Document, Spans
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import Format, Mark, TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.standoff.chains import Arc, entities_by_links, identity_kinds
from coref_core.formats.standoff.layer_choice import chosen_layer
from coref_core.formats.standoff.relations import tie_of
from coref_core.formats.standoff.token_tables import ReadOnlySource, annotated, part
from coref_core.formats.standoff.xmi_tree import Element, root_of
from coref_core.lang.telling import language_of_text
from coref_core.tokenisation.spacing import lay_out
from coref_core.tokenisation.tokeniser import sentence_starts

# The names that corpora use, for a project that comes without its schemes.
_SETS = ("coref_class", "coref_set", "coref_chain", "mention_group", "member")
_POINTERS = ("ref", "antecedent", "pointer")
_NO_VALUE = ("", "empty", "none", "unmarked")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[\]<>]{0,500}>")


def _recognises(lines: Sequence[str]) -> bool:
    return any(re.search(r"<(mmax_project|words|markables)[\s>]", line) for line in lines[:4]) and (
        lines[0].lstrip().startswith("<")
    )


def _elements(file: TextFile, role: str, tag: str) -> list[Element]:
    """The elements of one kind in a file of the project. Its DTD is never read."""
    xml = part(file, role, f"{file.name} ({role})")
    text = _DOCTYPE.sub(lambda found: "\n" * found[0].count("\n"), xml.text, count=1)
    if (at := text.find("<!DOCTYPE")) >= 0:
        cause = "a DOCTYPE may only name a DTD. This one could define entities to expand."
        raise FormatError(xml.name, xml.line_at(at), cause)
    file.check(limits.TOKENS, text.count("<word "))
    return list(root_of(replace(xml, text=text))[0].iter(f"{{*}}{tag}"))


class _Part:
    """The words, or a level's markables, by key.

    An element's key is its id, with a number if an earlier element has that id too.
    """

    def __init__(self, file: TextFile, role: str, tag: str) -> None:
        self.name = f"{file.name} ({role})"
        self.elements: dict[str, Element] = {}
        self.repeats: dict[str, Element] = {}
        for place, element in enumerate(_elements(file, role, tag)):
            key = element.get("id") or f"#{place + 1}"
            if key in self.elements:
                self.repeats.setdefault(key, element)
                key = f"{key}_{place + 1}"
            self.elements[key] = element
        self._places = {key: place for place, key in enumerate(self.elements)}

    def place(self, id: str) -> int:
        """Where the element is that a span names, or -1."""
        self.check_unique(id)
        return self._places.get(id, -1)

    def check_unique(self, id: str) -> None:
        if id in self.repeats:
            cause = f"the id {id} is used twice, so it is unclear which is referred to."
            raise FormatError(self.name, self.repeats[id].sourceline, cause)


class _Level(NamedTuple):
    """A level's markables, the attribute that gives their sets (or ""), and their pointers.

    `declared` are the attributes that its scheme declares as sets or pointers.
    """

    markables: _Part
    sets: str
    pointers: list[str]
    declared: list[str]


def _level(file: TextFile, name: str) -> _Level:
    markables = _Part(file, f"level {name}", "markable")
    pairs = [pair for markable in markables.elements.values() for pair in markable.items()]
    used = list(dict.fromkeys(attribute for attribute, _ in pairs))
    scheme = (
        _elements(file, f"scheme {name}", "attribute") if f"scheme {name}" in file.parts else []
    )
    types = {entry.get("name", "").lower(): entry.get("type") for entry in scheme}
    # MMAX2 writes the names in small letters.
    sets, pointers = (
        [attribute for attribute in used if types.get(attribute.lower()) == wanted]
        for wanted in ("markable_set", "markable_pointer")
    )
    if declared := sets + pointers:
        sets.sort(key=lambda attribute: attribute not in _SETS and "coref" not in attribute.lower())
    else:
        sets = [attribute for attribute in _SETS if attribute in used]
        sets += (attribute for attribute, value in pairs if value.startswith("set_"))
        pointers = list(_POINTERS)
    return _Level(markables, next(iter(sets), ""), pointers, declared)


def _link_type(pointer: str, markable: Element, targets: int) -> str:
    """What a declared pointer means, by its name or else by the markable's `type`."""
    name, type = pointer.lower(), markable.get("type", "")
    if "bridg" in name:
        return BRIDGING
    if "split" in name or "multiple" in name:
        return SPLIT_ANTECEDENT
    if name not in _POINTERS and not re.search("antec|anaphor|coref", name):
        return pointer
    if targets > 1 and "bridg" not in type:
        return SPLIT_ANTECEDENT
    return "ident" if type in _NO_VALUE else type


def _pointers(
    levels: Mapping[str, _Level], name: str, key: str
) -> Iterator[tuple[str, str, str | None]]:
    """A markable's links: the type, and the target's level and id. A missing target's is None."""
    level = levels[name]
    markable = level.markables.elements[key]
    for pointer in level.pointers:
        targets = [t for t in markable.get(pointer, "").split(";") if t not in _NO_VALUE]
        for target in targets:
            prefix, _, id = target.rpartition(":")
            if level.declared:
                type, home = _link_type(pointer, markable, len(targets)), prefix or name
            else:
                type, home = markable.get("type", "ident"), name
            exists = home in levels and id in levels[home].markables.elements
            yield type, home, id if exists else None


def _is_linked(levels: Mapping[str, _Level], name: str) -> bool:
    level = levels[name]
    pointers = (found for key in level.markables.elements for found in _pointers(levels, name, key))
    return bool(level.sets) or any(id and type not in level.declared for type, _, id in pointers)


def _spans(words: _Part, markables: _Part, markable: Element) -> Spans:
    """A markable's spans, from a value such as `word_1..word_3,word_7`."""
    found = []
    for piece in markable.get("span", "").split(","):
        ends = [words.place(id.strip()) for id in piece.split("..")]
        if min(ends) < 0 or ends[-1] < ends[0]:
            cause = f"“{shortened(piece)}” is not a span of the words."
            raise FormatError(markables.name, markable.sourceline, cause)
        found.append((ends[0], ends[-1] + 1))
    spans = [min(found)]
    for start, end in sorted(found):
        if start > spans[-1][1]:
            spans.append((start, end))
        spans[-1] = spans[-1][0], max(end, spans[-1][1])
    return tuple(spans)


def _text(file: TextFile, words: _Part, levels: Mapping[str, _Level]) -> Document:
    """The document without mentions."""
    forms = [" ".join((word.text or "").split()) or "_" for word in words.elements.values()]
    text, tokens = lay_out(forms, [None] * len(forms))
    language = language_of_text(text, file.reading.language)
    starts = sentence_starts(text, [(token.start, token.end) for token in tokens], language)
    for name, (markables, *_) in levels.items():
        if name.lower() in ("sentence", "sentences") and markables.elements:
            firsts = (_spans(words, markables, m)[0][0] for m in markables.elements.values())
            starts = sorted({0, *firsts})
    return Document(name=file.stem, text=text, tokens=tokens, sentence_starts=(*starts,))


def _chosen_level(file: TextFile, levels: Mapping[str, _Level], warnings: list[str]) -> str:
    likely = (
        [name for name in levels if _is_linked(levels, name)]
        or [name for name in levels if "coref" in name.lower()]
        or [name for name, level in levels.items() if level.declared]
    )
    if (name := chosen_layer(file, likely, list(levels), warnings)) is None:
        cause = f"none of the levels {', '.join(levels)} has sets or pointers."
        raise FormatError(file.name, 1, f"{cause} {remedy('layer=NAME')}")
    return name


def _mentions(
    levels: Mapping[str, _Level], chosen: str, warnings: list[str]
) -> tuple[dict[str, tuple[_Level, Element]], list[Arc]]:
    """The chosen level's markables and those that pointers reach from them, and those pointers."""

    def named(level: str, key: str) -> str:
        return key if level == chosen else f"{level}_{key}"

    waiting = [(chosen, key) for key in levels[chosen].markables.elements]
    seen, mentions, arcs, missing = set(waiting), {}, [], 0
    for name, key in waiting:
        mentions[named(name, key)] = levels[name], levels[name].markables.elements[key]
        for type, home, id in _pointers(levels, name, key):
            if id is None:
                missing += 1
                continue
            levels[home].markables.check_unique(id)
            arcs.append(Arc(type, named(name, key), named(home, id)))
            if (home, id) not in seen:
                seen.add((home, id))
                waiting.append((home, id))
    if missing:
        cause = f"a pointer to no markable is left out. Such pointers: {missing}."
        warnings.append(f"{levels[chosen].markables.name}: {cause}")
    return mentions, arcs


def _read(file: TextFile) -> list[Document]:
    names = [role.removeprefix("level ") for role in file.parts if role.startswith("level ")]
    if "words" not in file.parts or not names:
        cause = (
            "MMAX2 keeps a document in several files. Supply the .mmax file together with "
            "common_paths.xml and its files of words and markables, as a folder or a zip."
        )
        raise FormatError(file.name, 1, cause)
    levels = {name: _level(file, name) for name in names}
    words = _Part(file, "words", "word")
    warnings: list[str] = []
    chosen = _chosen_level(file, levels, warnings)
    for ids in (words, levels[chosen].markables):
        if repeated := shortened(", ".join(ids.repeats), 80):
            warnings.append(f"{ids.name}: ids are used twice ({repeated}). Both uses are read.")
    mentions, arcs = _mentions(levels, chosen, warnings)
    identity = identity_kinds(file, arcs, warnings)
    joins = [arc for arc in arcs if arc.kind in identity]
    firsts: dict[tuple[str, str], str] = {}
    for key, (level, markable) in mentions.items():
        if level.sets and (value := markable.get(level.sets, "")) not in _NO_VALUE:
            joins.append(Arc("", key, firsts.setdefault((level.markables.name, value), key)))
    spans = {key: _spans(words, level.markables, m) for key, (level, m) in mentions.items()}
    entities = entities_by_links(spans, joins)
    marks = {}
    for key, (level, markable) in mentions.items():
        structural = ("id", "span", "mmax_level", level.sets, *level.pointers)
        values = (p for p in markable.items() if p[0] not in structural and p[1] not in _NO_VALUE)
        marks[key] = Mark(entities[key].replace("markable_", "e"), spans[key], None, tuple(values))
    others = (name for name in levels if name != chosen and not name.lower().startswith("sentence"))
    source = ReadOnlySource("mmax", others=tuple(losses.named("levels", others)))
    ties = filter(None, (tie_of(arc, identity) for arc in arcs))
    return annotated(file, _text(file, words, levels), source, marks, ties, warnings)


FORMAT = Format(
    name="mmax",
    label="MMAX2",
    extensions=(".mmax",),
    recognises=_recognises,
    read=_read,
    detection_order=-1,
)
