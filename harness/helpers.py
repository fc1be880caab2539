"""Tiny documents and problems, built in the test."""

import json
import re
from dataclasses import replace

import numpy as np

from coref_core import read
from coref_core.data.graph import Graph, as_pairs
from coref_core.formats import from_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.lang.telling import language_of
from coref_core.language.text import Text
from coref_core.pipeline.choice import annotation_scorer, scorer_for
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import NOMINAL, Problem
from coref_core.support.job import Job
from coref_ui.paths import SAMPLES

CAR = {
    "doc_key": "car",
    "sentences": [["A", "man", "sold", "him", "his", "car", "."]],
    "mentions": [[0, 1], [3, 3], [4, 4]],
    "scores": [[0, 2, 0.81], [1, 2, 0.64]],
}


def marked(markup, name="test"):
    """From "[Ann|a] saw [[her|a] aunt]": a mention without a label is an entity of its own."""
    text, opened, found = "", [], []
    for piece in re.finditer(r"\[|(?:\|(\w+))?\]|.", markup, re.S):
        if piece[0] == "[":
            opened.append(len(text))
        elif piece[0].endswith("]"):
            found.append((piece[1] or f"alone{len(found)}", opened.pop(), len(text)))
        else:
            text += piece[0]
    document = document_from_text(text, name)
    starts, ends = ([getattr(t, edge) for t in document.tokens] for edge in ("start", "end"))
    marks = [Mark(entity, ((starts.index(a), ends.index(b) + 1),)) for entity, a, b in found]
    return with_marks(document, marks)


def from_json(record=CAR, **changes):
    return from_bytes(json.dumps(record | changes).encode(), "test.jsonl")[0]


def conllu(*sentences):
    """Each word is "form upos head relation [features [misc]]"; words are parted by ";"."""
    lines = ["# newdoc id = ud", "# global.Entity = eid-etype-head-other"]
    for sentence in sentences:
        for number, word in enumerate(sentence.split(";"), 1):
            form, pos, head, relation, features, misc = [*word.split(), "_", "_"][:6]
            lines.append(
                "\t".join([str(number), form, form, pos, "_", features, head, relation, "_", misc])
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def run(document, *, repairs=False, joins=False, custom_rules=(), **settings):
    chosen = replace(Settings().updated(**settings), custom_rules=tuple(custom_rules))
    return run_pipeline(
        document, chosen, scorer=annotation_scorer(chosen, joins=joins) if repairs else None
    )


def rerun(document, first):
    """With the given mentions of `document`, and the scores that `first` has for them."""
    scorer = scorer_for(Text(document), first.settings, first.scored)
    return run_pipeline(document, first.settings, scorer=scorer)


def problem(size, scores, *, must=(), cannot=(), kinds=None, **more):
    """`scores` maps pairs to probabilities."""
    graph = Graph(size, as_pairs(list(scores)), np.array(list(scores.values()), dtype=float))
    return Problem(
        graph=graph,
        weights=graph.scores - 0.5,
        positive=graph.scores > 0.5,
        kinds=np.array(kinds or [NOMINAL] * size, dtype=np.int64),
        must_link=as_pairs(list(must)),
        cannot_link=as_pairs(list(cannot)),
        **more,
    )


def options(**changes):
    return Settings().updated(options=changes).values({})


def solve(name, problem, job=None, **changes):
    return SOLVERS[name].solve(problem, options(**changes), job or Job())


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))


STORY = marked(
    "[Maria|m] runs [a bakery|b]. [She|m] opened [it|b] in May, and [[her|m] brother] helps."
)


def english_samples():
    """The files of the app's English samples, less the one that brings its own scores."""
    files = sorted(SAMPLES.glob("*.conllu"))
    return [file for file in files if language_of(read(file)[0]).code == "en"]
