"""A link that carries a text, its settings and its corrections to anyone's Corefscope.

All that is one parameter of the address. The view travels in the ordinary ones.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from coref_core import formats
from coref_core.data.corrections import Corrections
from coref_core.data.document import Document
from coref_core.editing.correction_list import LAYER, ListedCorrection
from coref_core.errors import CorefError
from coref_core.formats.io.output import to_bytes
from coref_core.pipeline.settings import Settings
from coref_core.scorers.annotation import ScoredAnnotation
from coref_core.scorers.model import SHIPPED
from coref_core.scorers.plugged import SCORERS
from coref_ui.shell import link_codes
from coref_ui.views.inspect.view import RunView

MOST_CHARACTERS = 30_000
FORMATS = "text", "conllu", "jsonl"
_VERSION = 1
_MOST_BYTES, _MOST_CORRECTIONS = 400_000, 200
_TOO_LONG = (
    f"This text is too long for a link, which holds {MOST_CHARACTERS:,} characters: about 8,000 "
    "words of plain text, and fewer with annotation. Send the file instead, or paste a part of it."
)


@dataclass(frozen=True)
class Shared:
    """What a link carries. The text is a `sample`'s name, or else a file in one of `FORMATS`.

    With `repairs`, the run starts from the file's own entities.
    """

    settings: Settings
    repairs: bool
    corrections: tuple[ListedCorrection, ...] = ()
    sample: str = ""
    name: str = ""
    format: str = ""
    content: str = ""
    language: str = ""

    def __post_init__(self) -> None:
        if len(self.corrections) > _MOST_CORRECTIONS:
            raise CorefError(f"A link holds at most {_MOST_CORRECTIONS} corrections.")

    def as_code(self) -> str:
        data = vars(self) | {
            "settings": self.settings.as_toml(),
            "corrections": [made.as_data() for made in self.corrections],
        }
        code = link_codes.packed([_VERSION, {name: v for name, v in data.items() if v}])
        if len(code) > MOST_CHARACTERS or len(json.dumps(data)) > _MOST_BYTES:
            raise CorefError(_TOO_LONG)
        return code

    @classmethod
    def from_code(cls, code: str) -> Self:
        with link_codes.unpacked(code, _VERSION, _MOST_BYTES) as (data,):
            return cls(
                Settings.from_bytes(data["settings"].encode(), "The link's settings"),
                bool(data.get("repairs")),
                tuple(map(ListedCorrection.from_data, data.get("corrections", ()))),
                *(
                    str(data.get(name, ""))
                    for name in ("sample", "name", "format", "content", "language")
                ),
            )


def shared(view: RunView) -> tuple[Shared, Mapping[str, str], list[str]]:
    """The view as a link carries it, the ids that its mentions get there, and what is left out."""
    opened, settings, given = view.opened, view.run.settings, view.given
    made, left_out = view.corrections.made, []
    if settings.model not in (*SHIPPED, *SCORERS):
        settings = replace(settings, model=Settings().model, learned_weights=())
        left_out.append("your own model")
    link = Shared(settings, isinstance(view.run.scored, ScoredAnnotation), made)
    if opened.sample:
        return replace(link, sample=opened.key), {}, left_out
    if len(opened.document.text) > _MOST_BYTES:
        raise CorefError(_TOO_LONG)
    name, format, content, arrives = _as_file(opened.document)
    by_spans = {m.spans: m.id for m in (*arrives.candidates, *arrives.mentions)}
    ids = {m.id: by_spans[m.spans] for m in view.run.mentions if m.spans in by_spans}
    if opened.entry and opened.entry.source:
        if carried := Corrections(pairs=given.pairs, entities=given.entities):
            made = (ListedCorrection(LAYER, (), "Those of the sender's layer", carried), *made)
        if len(carried) < len(given):
            left_out.append("the layer's speakers, other links and non-referring mentions")
    made = tuple(_renamed(correction, ids) for correction in made)
    link = replace(link, corrections=made, language=opened.document.language)
    return replace(link, name=name, format=format, content=content), ids, left_out


def _as_file(document: Document) -> tuple[str, str, str, Document]:
    """The smallest file that reads back alike: its name, format and content, and what it gives."""
    has_pairs = document.scores is not None or document.must_link or document.cannot_link
    names = ["jsonl" if has_pairs else "conllu"]
    if not (document.mentions or document.candidates or document.tokens[0].syntax):
        names.insert(0, "text")
    for name in names:
        format, content = formats.FORMATS[name], document.text
        if name != "text":
            content = to_bytes([replace(document, origin=None)], format)[0].decode()
        file = f"{document.id}{format.extensions[0]}"
        reading = f"{name},language={document.language}" if document.language else name
        arrives = formats.from_bytes(content.encode(errors="replace"), file, reading)[0]
        if name == "text" and arrives.text_digest != document.text_digest:
            continue
        if arrives.words == document.words:
            return file, name, content, arrives
    raise CorefError("A link cannot carry this document's tokens. Send the file instead.")


def _renamed(made: ListedCorrection, ids: Mapping[str, str]) -> ListedCorrection:
    def new(id: str) -> str:
        return ids.get(id, id)

    old = made.corrections
    corrections = Corrections(
        pairs=tuple(p._replace(first=new(p.first), second=new(p.second)) for p in old.pairs),
        scores=tuple(s._replace(first=new(s.first), second=new(s.second)) for s in old.scores),
        entities=tuple(e._replace(mentions=tuple(map(new, e.mentions))) for e in old.entities),
    )
    return replace(made, pair=tuple(map(new, made.pair)), corrections=corrections)
