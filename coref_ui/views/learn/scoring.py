"""From typed text to a toy document, by the model and the rules."""

from bisect import bisect_left, bisect_right
from itertools import combinations

from coref_core.data.document import Mention, span_id
from coref_core.data.graph import as_pairs
from coref_core.errors import CorefError
from coref_core.formats.text import document_from_text
from coref_core.lang.en.words import PRONOUNS
from coref_core.lang.telling import language_of
from coref_core.language.spacy_model import MissingParserError
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_ui.views.learn.toy_document import MOST_MENTIONS, ToyDocument, check_length, unbracketed

_COMMON = {*PRONOUNS, "the", "and", "of", "is", "that"}


def scored_toy(
    markup: str, settings: Settings, cache: StageCache, job: Job
) -> tuple[ToyDocument, str]:
    """A toy document from typed text, with a remark if the model could not score it.

    Brackets give the mentions.
    """
    check_length(markup.replace("[", "").replace("]", "").strip())
    text, spans = unbracketed(markup)
    if not text.strip():
        raise CorefError("Type a sentence first.")
    document = document_from_text(text, "sandbox")
    tokens = document.tokens
    # A sentence is too short for the usual test, so ask for one common English word as well.
    english = language_of(document).has_parser and any(t.text.lower() in _COMMON for t in tokens)
    if spans:
        unscored = ToyDocument(text, spans)
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        ranges = [((bisect_right(ends, a), bisect_left(starts, b)),) for a, b in spans]
        if not english or len(set(ranges)) < len(ranges):
            return (
                unscored,
                "The model knows only English words, so set these scores yourself.",
            )
        document = document.with_mentions(
            (Mention(span_id(extent), extent) for extent in ranges), None
        )
    try:
        chosen = settings.updated(mentions="given" if spans else "detect", solver="closure")
        run = run_pipeline(document, chosen, cache, job)
    except MissingParserError as error:
        if not spans:
            raise CorefError(f"Put square brackets around the mentions. {error}") from None
        return unscored, "Without spaCy's model there are no scores, so set them yourself."
    spans = spans or tuple((tokens[m.start].start, tokens[m.end - 1].end) for m in run.mentions)
    pairs = as_pairs(list(combinations(range(min(len(spans), MOST_MENTIONS)), 2)))
    scored = zip(run.graph.pairs.tolist(), run.graph.scores.round(2).tolist(), strict=True)
    forbidden = frozenset((i, j) for i, j in pairs[run.problem.forbids(pairs)].tolist())
    remark = "" if english else "This may not be English, which is all that the model knows."
    return ToyDocument(text, spans, {(i, j): score for (i, j), score in scored}, forbidden), remark
