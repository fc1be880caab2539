"""Small files in the JSON, tables and inline text that are only read.

A specimen's name starts with its format. All say: Ann met her aunt. She left.
"""

import json
from collections.abc import Callable
from typing import Any

_ANSWER = "[Ann](1) met [[her](1) aunt](2). [She](2) left. "
_TEXT = "Ann met her aunt. She left. "
_SENTENCES = [["Ann", "met", "her", "aunt", "."], ["She", "left", "."]]
_WORDS = [word for sentence in _SENTENCES for word in sentence]
_TOKENS = [[(0, 0), (2, 2)], [(2, 3), (5, 5)]]
_IN_SENTENCES = [[(0, 0, 1), (0, 2, 3)], [(0, 2, 4), (1, 0, 1)]]
_CHARACTERS = [[(0, 3), (8, 11)], [(8, 16), (18, 21)]]


def _shifted(entities: list[list[Any]], steps: tuple[int, ...], times: int) -> list[list[Any]]:
    return [
        [[n + turn * step for n, step in zip(span, steps, strict=True)] for span in entity]
        for turn in range(times)
        for entity in entities
    ]


def _corenlp(times: int) -> object:
    sentences = [{"tokens": [{"word": word} for word in words]} for words in _SENTENCES]
    corefs = {
        str(at): [
            {"sentNum": s + 1, "startIndex": a + 1, "endIndex": b + 1, "headIndex": b}
            for s, a, b in entity
        ]
        for at, entity in enumerate(_shifted(_IN_SENTENCES, (2, 0, 0), times))
    }
    return {"docId": "visit", "sentences": sentences * times, "corefs": corefs}


def _label_studio(times: int) -> object:
    text, results = _TEXT * times, list[object]()
    for at, entity in enumerate(_shifted(_CHARACTERS, (28, 28), times)):
        for id, (start, end) in zip("ab", entity, strict=True):
            value = {"start": start, "end": end, "text": text[start:end], "labels": ["person"]}
            results.append({"id": f"{id}{at}", "type": "labels", "value": value})
        results.append({"type": "relation", "from_id": f"b{at}", "to_id": f"a{at}"})
    annotation = {"completed_by": 1, "result": results}
    return [{"id": 7, "annotations": [annotation], "predictions": [], "data": {"text": text}}]


_MAKERS: dict[str, Callable[[int], object]] = {
    "allennlp": lambda n: {"document": _WORDS * n, "clusters": _shifted(_TOKENS, (8, 8), n)},
    "corenlp": _corenlp,
    "preco": lambda n: {
        "id": "visit",
        "sentences": _SENTENCES * n,
        "mention_clusters": _shifted(_IN_SENTENCES, (2, 0, 0), n),
    },
    "rucoco": lambda n: {
        "entities": _shifted(_CHARACTERS, (28, 28), n),
        "includes": [[], []] * n,
        "text": _TEXT * n,
    },
    "label-studio": _label_studio,
    "text2text": lambda n: "Ann|[e1] met her|[e1],[e2 aunt|e2] . She|[e2] left . " * n,
    "text2text tags": lambda n: (
        "<e1>Ann</e1> met <e2><e1>her</e1> aunt</e2> . <e2>She</e2> left . " * n
    ),
    "answer": lambda n: _ANSWER * n,
    "answer-json": lambda n: {"id": "visit", "output": _ANSWER * n},
    "text2text-json": lambda n: [
        {
            "doc_id": "visit",
            "tokens": _WORDS * n,
            "clusters_token_offsets": _shifted(_TOKENS, (8, 8), n),
        }
    ],
    "gap": lambda n: (
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
        + f"visit\t{_TEXT.strip()}\tShe\t18\tAnn\t0\tFALSE\ther aunt\t8\tTRUE\t\n" * n
    ),
}


def repeated(name: str, times: int) -> bytes:
    """A specimen whose story is told so many times."""
    made = _MAKERS[name](times)
    return (made if isinstance(made, str) else json.dumps(made)).encode()


RECORD_SPECIMENS = {name: repeated(name, 1) for name in _MAKERS}
