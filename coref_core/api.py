"""The public face of the pipeline."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.explain.recall import Recipe
from coref_core.explain.references import MentionFinder, Reference
from coref_core.explain.result import Result, result_of
from coref_core.formats.text import document_from_text
from coref_core.language.parse import document_from_spacy
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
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
) -> Result:
    """Find the entities of a document, a text or a spaCy `Doc`.

    The arguments are those of `corefscope resolve`, and override the settings file `config`.
    `options` are what its `--set` takes. `must_link` and `cannot_link` are pairs of mentions, each
    given as for `Result.why`, and add to the document's own.
    """
    document = _document_of(source)
    settings = settings_of(config, model, mentions, solver, rules, time_limit, options)
    must_link, cannot_link = list(must_link), list(cannot_link)
    if must_link or cannot_link:
        run = _constrained_run(document, settings, must_link, cannot_link)
    else:
        run = run_pipeline(document, settings)
    recipe = Recipe(run.source, settings)
    return replace(result_of(recipe.keep(run)), _recipe=recipe)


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


def _document_of(source: "Document | str | Doc") -> Document:
    if isinstance(source, str):
        return document_from_text(source, "text")
    if isinstance(source, Document):
        return source
    if not type(source).__module__.startswith("spacy.tokens.doc"):
        raise CorefError(
            f"resolve takes one Document, text or spaCy Doc, not a {type(source).__name__}. "
            "`read` gives a list of documents: resolve each of them."
        )
    document = document_from_spacy(source, "text")
    if source.has_annotation("SENT_START"):
        return document
    ranges = [(token.start, token.end) for token in document.tokens]
    return replace(document, sentence_starts=tuple(sentence_starts(document.text, ranges)))


def _constrained_run(
    document: Document,
    settings: Settings,
    must_link: Sequence[object],
    cannot_link: Sequence[object],
) -> Run:
    """A bare run finds the mentions that the pairs point at. The real one reuses its stages."""
    cache = StageCache()
    bare = run_pipeline(document, settings.updated(solver="closure", rules="none"), cache)
    finder = MentionFinder(document, bare.mentions)

    def ids(argument: str, pairs: Sequence[object]) -> tuple[tuple[str, str], ...]:
        try:
            places = list(map(finder.pair, pairs))
        except CorefError as error:
            raise CorefError(f"{argument}: {error}") from None
        return tuple((bare.mentions[i].id, bare.mentions[j].id) for i, j in places)

    constrained = replace(
        document,
        must_link=document.must_link + ids("must_link", must_link),
        cannot_link=document.cannot_link + ids("cannot_link", cannot_link),
    )
    run = run_pipeline(constrained, settings, cache)
    for stage, seconds in bare.seconds.items():
        run.analysed.seconds[stage] = run.seconds.get(stage, 0.0) + seconds
    if not run.solver.obeys_rules:
        run.analysed.warnings.append(
            f"the solver {settings.solver} ignores must-links and cannot-links."
        )
    return run
