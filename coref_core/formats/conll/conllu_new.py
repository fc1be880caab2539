"""CoNLL-U lines for a document that came from another format, or in another notation."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from unicodedata import is_normalized, normalize

from coref_core.data.document import Document
from coref_core.formats import losses
from coref_core.formats.conll.conllu_source import ConlluSource
from coref_core.formats.conll.corefud import DEFAULT_FIELDS
from coref_core.formats.conll.placeholders import completed
from coref_core.formats.conll.rows import conllu_cells

_DECLARATION = re.compile(r"\s*#\s*global\.(Entity|columns)\b")


def not_held(document: Document) -> list[str]:
    tokens, source = document.tokens, document.source
    speakers = ({token.speaker for token in tokens[a:b]} for a, b in document.sentences)
    has_text = source is None or source.has_text
    return [
        *(
            ["changes of speaker within a sentence"]
            if any(len(found) > 1 for found in speakers)
            else []
        ),
        *(
            ["line breaks and runs of spaces"]
            if has_text and re.search(r"[^\S ]|  ", document.text.strip().replace("\n\n", " "))
            else []
        ),
    ]


def new_source(document: Document, label: str, enhanced: bool, warnings: list[str]) -> ConlluSource:
    """Lines without coreference, for a document that has no CoNLL-U file of its own.

    `label` and `enhanced` are those of `completed`.
    """
    lines: list[str] = []
    text, tokens = document.prose
    starts = starts_outside_mentions(document, warnings)
    for sentence, (start, end) in enumerate(
        zip(starts, [*starts[1:], len(tokens)], strict=False), 1
    ):
        first = next((token for token in tokens[start:end] if not token.empty), tokens[start])
        if start and text[tokens[start - 1].end : first.start].count("\n") > 1:
            lines.append("# newpar")
        lines.append(f"# sent_id = {label}-{sentence}")
        if speaker := tokens[start].speaker:
            lines.append(f"# speaker = {' '.join(speaker.split())}")
        number = empty_number = 0
        for position in range(start, end):
            token = tokens[position]
            number, empty_number = (number, empty_number + 1) if token.empty else (number + 1, 0)
            id = f"{number}.{empty_number}" if token.empty else str(number)
            glued = not token.empty and bool(text[token.end : token.end + 1].strip())
            word = " ".join(document.words[position].split()) or "_"
            lines.append("\t".join([id, word, *"_______", "SpaceAfter=No" if glued else "_"]))
        lines.append("")
    changed = dict.fromkeys(w for w in document.words if w != (" ".join(w.split()) or "_"))
    losses.note_loss(warnings, document, "words whose white space had to change", changed)
    composed = dict.fromkeys(word for word in document.words if not is_normalized("NFC", word))
    losses.note_loss(warnings, document, "words put in Unicode's form NFC, as UD asks", composed)
    lines = completed([normalize("NFC", x) for x in lines], label, trees=True, enhanced=enhanced)
    rows = _token_rows(lines)
    own = document.text, document.tokens
    return ConlluSource("conllu", lines, None, rows, DEFAULT_FIELDS, (), *own, starts)


def without_dialect(source: ConlluSource, label: str, enhanced: bool) -> ConlluSource:
    """The file's lines without their coreference, ready for CorefUD's."""
    assert source.dialect
    keys, lines = re.compile(f"({source.dialect.keys})="), list(source.lines)
    for row in source.rows:
        *cells, misc = conllu_cells(lines[row])
        kept = "|".join(item for item in misc.split("|") if not keys.match(item))
        lines[row] = "\t".join([*cells, kept or "_"])
    lines = [line for line in lines if not _DECLARATION.match(line)]
    has_trees = any(token.syntax for token in source.tokens)
    lines = completed(lines, label, trees=not has_trees, enhanced=enhanced)
    return replace(source, lines=lines, ends=None, rows=_token_rows(lines), fields=DEFAULT_FIELDS)


def _token_rows(lines: Sequence[str]) -> list[int]:
    ids = (line.partition("\t")[0] for line in lines)
    return [at for at, id in enumerate(ids) if id[:1].isdecimal() and "-" not in id]


def starts_outside_mentions(
    document: Document, warnings: list[str], fixed: Collection[int] = ()
) -> list[int]:
    """CorefUD allows no mention to run over a sentence's end. The `fixed` starts always stay."""
    inside: set[int] = set()
    long = []
    for mention in document.mentions:
        first, last = map(document.sentence_of, (mention.start, mention.end - 1))
        crossed = [at for at in document.sentence_starts[first + 1 : last + 1] if at not in fixed]
        inside.update(crossed)
        if crossed:
            long.append(mention)
    what = "sentences were joined, as no mention may run over a sentence's end"
    losses.note_loss(warnings, document, what, map(document.text_of, long))
    return [start for start in document.sentence_starts if start not in inside]
