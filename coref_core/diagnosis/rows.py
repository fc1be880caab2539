"""The rows of the tables of errors, links, mentions and documents."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from coref_core.data.document import Document, Mention, span_id
from coref_core.data.mention_rows import mention_row
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.describe import genre_of
from coref_core.diagnosis.kinds import KINDS, Error
from coref_core.diagnosis.link_errors import MISSED, WRONG, find_links
from coref_core.diagnosis.study import Example
from coref_core.diagnosis.systems import Systems
from coref_core.evaluation import scores_from
from coref_core.lang.telling import language_of
from coref_core.language.parse import flat_parse
from coref_core.language.speech.quotations import quotation_numbers

Cells = dict[str, Any]

FOUND, RIGHT, MATCHED = "found", "right", "matched"
_CONTEXT = 10  # Tokens on each side.
_CAUSES = {
    MISSED: ("divided", "missing_mention", "missing_entity", "span"),
    WRONG: ("conflated", "extra_mention", "extra_entity", "span"),
}
"""The kinds of error of which a failed link can be a part."""


class ErrorRow(NamedTuple):
    """A row's cells by column, and the examples that show it."""

    cells: Cells
    examples: Sequence[Example]


def id_of(example: Example) -> str:
    """Equal for the same fault between the same mentions, in any system and at any time."""
    case, (kind, numbers, anchor) = example
    ends = (span_id(case.mentions[n].spans) for n in (numbers[0], anchor) if n is not None)
    return " ".join([case.key.id, kind, *ends])


class _Words:
    """The cells that tell of a mention in one document, which all systems share."""

    def __init__(self, key: Document, dataset: str) -> None:
        self._key, self._quotations = key, quotation_numbers(flat_parse(key, language_of(key)))
        self.of_document = {"document": key.id, "dataset": dataset, "genre": genre_of(key)}
        self._known: dict[tuple[Mention, str], Cells] = {}

    def of(self, case: Case, number: int) -> Cells:
        key, mention = self._key, case.mentions[number]
        known_as = mention, case.text(number) if number < 0 else ""  # A zero may stand on a word.
        if known_as not in self._known:
            start, end, described = mention.start, mention.end, case.describe(number)
            before, after = (
                (max(0, start - _CONTEXT), start),
                (end, min(len(key.tokens), end + _CONTEXT)),
            )
            is_spoken = self._quotations[start] >= 0 or key.tokens[start].speaker
            row = mention_row(key, mention)
            self._known[known_as] = {
                "sentence": row.sentence,
                "start": row.start,
                "end": row.end,
                "before": key.span_text(before) if start else "",
                "text": case.text(number),
                "after": key.span_text(after) if after[0] < after[1] else "",
                "head": key.words[described.head].lower(),
                "type": described.type,
                "tokens": len(mention.positions),
                "voice": "speech" if is_spoken else "narration",
                "speaker": key.tokens[start].speaker or "",
                **{f"file_{name}": value for name, value in mention.attributes},
            }
        return self._known[known_as]

    def of_pair(self, example: Example) -> Cells:
        """The cells of an error. A span error's other mention is the response's version."""
        case, (kind, numbers, anchor) = example
        first = self.of(case, numbers[0])
        cells = {"id": id_of(example), **self.of_document, "kind": kind, **first}
        if anchor is None:
            return cells
        other = self.of(case, anchor)
        cells |= {f"other_{name}": other[name] for name in ("text", "head", "type", "start", "end")}
        return cells | {"distance": first["sentence"] - other["sentence"]}


class RowMaker:
    """Each table's rows for some systems, system by system and then in reading order."""

    def __init__(self, systems: Systems) -> None:
        self._systems = systems
        keys = (case.key for case in next(iter(systems.studies.values())).cases)
        self._words = [_Words(*both) for both in zip(keys, systems.datasets, strict=True)]

    def rows(self, table: str) -> Iterator[ErrorRow]:
        make: Callable[[Case, list[Error], _Words], Iterator[ErrorRow]] = getattr(self, f"_{table}")
        for name, study in self._systems.studies.items():
            for parts in zip(study.cases, study.errors, self._words, strict=True):
                for cells, examples in make(*parts):
                    yield ErrorRow({"system": name} | cells, examples)

    def _errors(self, case: Case, errors: list[Error], words: _Words) -> Iterator[ErrorRow]:
        for example in (Example(case, error) for error in errors):
            more = {
                "mentions": len(example.error.mentions),
                "blame": self._systems.blamed.get(example, ""),
                "systems": self._systems.makers[example.signature],
            }
            yield ErrorRow(words.of_pair(example) | more, (example,))

    def _links(self, case: Case, errors: list[Error], words: _Words) -> Iterator[ErrorRow]:
        """A row for each failed link, with the blame of the error that holds its mentions."""
        stages = {
            (error.kind, alias): self._systems.blamed.get(Example(case, error), "")
            for error in errors
            for number in error.mentions
            for alias in (number, case.misspanned.get(number, number))
        }
        for side, anaphor, antecedent, fails in sorted(
            find_links(case), key=lambda link: case.position(link.anaphor)
        ):
            kind = side if fails else FOUND if side == MISSED else RIGHT
            example = Example(case, Error(kind, (anaphor,), antecedent))
            ends = (
                (cause, end) for end in (anaphor, antecedent) for cause in _CAUSES[side] if fails
            )
            blame = next((stages[end] for end in ends if end in stages), "")
            yield ErrorRow(words.of_pair(example) | {"blame": blame}, (example,))

    def _mentions(self, case: Case, errors: list[Error], words: _Words) -> Iterator[ErrorRow]:
        """A mention with a wrong span has one row, with the key's words."""
        key, response = case.pairing.key, case.pairing.response
        faults = {
            n: error
            for error in errors
            if error.kind not in ("conflated", "divided")
            for n in error.mentions
        }
        for number in sorted(case.mentions.keys() - case.corrected.keys(), key=case.position):
            theirs = case.misspanned.get(number, number)
            entity, gold = (
                case.in_response.get(theirs),
                key.entity_of[number] if number >= 0 else None,
            )
            kind = (
                "missing_mention"
                if entity is None
                else "extra_mention"
                if gold is None
                else MATCHED
            )
            error = Error(kind, (number,)) if theirs == number else Error("span", (number,), theirs)
            example, fault = Example(case, error), error.kind != MATCHED and faults.get(number)
            more = {
                "key_entity": None if gold is None else gold + 1,
                "key_entity_size": None if gold is None else len(key.entities[gold]),
                "response_entity": None if entity is None else entity + 1,
                "response_entity_size": None if entity is None else len(response.entities[entity]),
                "blame": self._systems.blamed.get(Example(case, fault), "") if fault else "",
            }
            cells = {"id": id_of(example), **words.of_document, "kind": error.kind}
            yield ErrorRow(cells | words.of(case, number) | more, (example,))

    def _documents(self, case: Case, errors: list[Error], words: _Words) -> Iterator[ErrorRow]:
        scores, counts = scores_from([case.pairing.counts]), Counter(error.kind for error in errors)
        cells = {
            **words.of_document,
            "tokens": len(case.key.tokens),
            "key_mentions": len(case.pairing.key.mentions),
            "response_mentions": len(case.pairing.response.mentions),
            "conll": scores.conll,
            **{f"{name}_f1": metric.f1 for name, metric in scores.metrics.items()},
            "errors": len(errors),
            **{kind: counts[kind] for kind in KINDS},
        }
        yield ErrorRow(cells, [Example(case, error) for error in errors])
