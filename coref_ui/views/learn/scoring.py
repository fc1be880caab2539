"""From typed text to a toy document, by the model and the rules."""

from bisect import bisect_left, bisect_right
from itertools import combinations

from coref_core.data.document import Mention, span_id
from coref_core.data.graph import as_pairs
from coref_core.errors import CorefError
from coref_core.formats.text import document_from_text
from coref_core.lang.telling import language_of
from coref_core.language.encoder.pretrained import MissingEncoderError
from coref_core.language.spacy_model import MissingParserError
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_ui.views.learn.toy_document import MOST_MENTIONS, ToyDocument, check_length, unbracketed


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
    language = language_of(document)
    # A few made-up words should get no scores, and start no download.
    is_known = any(
        token.text.lower() in {*language.pronouns, *language.determiners, *language.conjunctions}
        for token in tokens
    )
    if spans:
        unscored = ToyDocument(text, spans)
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        ranges = [((bisect_right(ends, a), bisect_left(starts, b)),) for a, b in spans]
        if not is_known or len(set(ranges)) < len(ranges):
            return unscored, "The model does not know these words, so set the scores yourself."
        document = document.with_mentions(
            (Mention(span_id(extent), extent) for extent in ranges), None
        )
    try:
        chosen = settings.updated(mentions="given" if spans else "detect", solver="closure")
        run = run_pipeline(document, chosen, cache, job)
    except (MissingParserError, MissingEncoderError) as error:
        if not spans:
            raise CorefError(f"Put square brackets around the mentions. {error}") from None
        return unscored, f"There are no scores, so set them yourself. {error}"
    spans = spans or tuple((tokens[m.start].start, tokens[m.end - 1].end) for m in run.mentions)
    pairs = as_pairs(list(combinations(range(min(len(spans), MOST_MENTIONS)), 2)))
    scored = zip(run.graph.pairs.tolist(), run.graph.scores.round(2).tolist(), strict=True)
    forbidden = frozenset((i, j) for i, j in pairs[run.problem.forbids(pairs)].tolist())
    remark = "" if is_known else "The model may not know the language of these words."
    return ToyDocument(text, spans, {(i, j): score for (i, j), score in scored}, forbidden), remark
