"""What is known of a language model's answer beside its mentions: the faults in its writing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from coref_core.data.display import counted, shortened
from coref_core.data.document import Document, Source, Span

INLINE, LISTS, LINES, OFFSETS = "answer", "answer-lists", "text2text", "text2text-json"
"""The sources of an answer that has not yet been laid on its text."""

FAULTS = {
    "dropped": "the answer leaves out words",
    "reworded": "the answer changes words",
    "invented": "the answer adds words",
    "invented_mention": "a mention has no place in the text, and is left out",
    "unbalanced": "a bracket or tag lacks its partner, or cannot be read",
    "guessed": "a string occurs more than once, so its place is guessed",
}


class Fault(NamedTuple):
    """A flaw in how an answer was written, which says nothing about coreference.

    `kind` is one of `FAULTS`. `span` has the tokens that it touches, and may be empty.
    """

    kind: str
    words: str
    span: Span = (0, 0)


@dataclass(frozen=True, kw_only=True)
class AnswerSource(Source):
    """An answer's faults, and the `text` that it quotes if it lists strings."""

    faults: tuple[Fault, ...] = ()
    text: str = ""


def is_answer(document: Document) -> bool:
    """Whether a language model wrote the document's words, so that they may not be the text's."""
    source = document.source
    return source is not None and source.format in (INLINE, LISTS, LINES, OFFSETS)


def faults_of(document: Document) -> tuple[Fault, ...]:
    return document.source.faults if isinstance(document.source, AnswerSource) else ()


def fault_warnings(name: str, faults: Iterable[Fault]) -> list[str]:
    """A line for each kind of fault, with its count and its first cases."""
    cases: dict[str, list[str]] = {kind: [] for kind in FAULTS}
    for fault in faults:
        cases[fault.kind].append(f"“{shortened(fault.words)}”")
    return [
        f"{name}: {FAULTS[kind]} ({counted(len(found), 'case')}): {', '.join(found[:3])}"
        + ("." if len(found) <= 3 else ", …")
        for kind, found in cases.items()
        if found
    ]
