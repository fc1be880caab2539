"""The public face of the pipeline."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coref_core.data.corrections import Correction, Corrections
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.explain.recall import Recipe
from coref_core.explain.references import MentionFinder, Reference
from coref_core.explain.result import Result, result_of
from coref_core.formats.text import document_from_text
from coref_core.lang import language_for
from coref_core.lang.telling import language_of
from coref_core.language.parse import document_from_spacy
from coref_core.pipeline.prepared import prepare
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import solve
from coref_core.tokenisation.tokeniser import sentence_starts

if TYPE_CHECKING:
    from spacy.tokens import Doc

Pairs = Iterable[tuple[Reference, Reference]]


def resolve(
    source: "Document | str | Doc",
    *,
    model: str | os.PathLike[str] | None = None,
    mentions: str | None = None,
    solver: str | None = None,
    rules: str | Iterable[str] | None = None,
    time_limit: float | None = None,
    options: Mapping[str, bool | int | float | str] | None = None,
    config: str | os.PathLike[str] | None = None,
    must_link: Pairs = (),
    cannot_link: Pairs = (),
    language: str | None = None,
) -> Result:
    """Find the entities of a document, a text or a spaCy `Doc`.

    The arguments are those of `corefscope resolve`, and override the settings file `config`.
    `options` are what its `--set` takes. `must_link` and `cannot_link` are pairs of mentions, each
    given as for `Result.why`, and add to the document's own. `language` is a code such as "fr".
    """
    document = _document_of(source, "" if language is None else language_for(language).code)
    settings = settings_of(config, model, mentions, solver, rules, time_limit, options)
    prepared = prepare(document, settings)
    finder = MentionFinder(document, prepared.mentions)
    pairs = (*_pairs(finder, "must_link", must_link), *_pairs(finder, "cannot_link", cannot_link))
    recipe = Recipe(document, settings, Corrections.of(document) + Corrections(pairs=pairs))
    return replace(result_of(recipe.keep(solve(prepared, recipe.corrections))), _recipe=recipe)


def settings_of(
    config: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    mentions: str | None = None,
    solver: str | None = None,
    rules: str | Iterable[str] | None = None,
    time_limit: float | None = None,
    options: Mapping[str, bool | int | float | str] | None = None,
) -> Settings:
    """The settings that the arguments of `resolve` give."""
    limit = {} if time_limit is None else {"time_limit": time_limit}
    return (Settings() if config is None else Settings.read(Path(config))).updated(
        model=None if model is None else os.fspath(model),
        mentions=mentions,
        solver=solver,
        rules=rules,
        options={**(options or {}), **limit},
    )


def _document_of(source: "Document | str | Doc", language: str) -> Document:
    if isinstance(source, str):
        return document_from_text(source, "text", language=language)
    if isinstance(source, Document):
        return replace(source, language=language) if language else source
    if not type(source).__module__.startswith("spacy.tokens.doc"):
        raise CorefError(
            f"resolve takes one Document, text or spaCy Doc, not {type(source).__name__}. "
            "`read` gives a list of documents: resolve each of them."
        )
    document = replace(document_from_spacy(source, "text"), language=language)
    if source.has_annotation("SENT_START"):
        return document
    ranges = [(token.start, token.end) for token in document.tokens]
    starts = sentence_starts(document.text, ranges, language_of(document))
    return replace(document, sentence_starts=tuple(starts))


def _pairs(finder: MentionFinder, argument: str, pairs: Pairs) -> list[Correction]:
    """The corrections that the argument `must_link` or `cannot_link` asks for."""
    try:
        places = [finder.pair(pair) for pair in pairs]
    except CorefError as error:
        raise CorefError(f"{argument}: {error}") from None
    ids = [mention.id for mention in finder.mentions]
    return [Correction(ids[i], ids[j], argument == "must_link") for i, j in places]
