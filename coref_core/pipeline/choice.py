"""Choosing where a run's mentions and pair scores come from."""

from dataclasses import replace
from functools import partial

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.language.encoder.loading import encoder_obstacle
from coref_core.language.encoder.pretrained import MissingEncoderError
from coref_core.language.spacy_model import MissingParserError, load_parser
from coref_core.language.text import Text
from coref_core.pipeline.settings import Settings
from coref_core.scorers.annotation import AnnotationScorer
from coref_core.scorers.given import FileScorer
from coref_core.scorers.model import AUTO, MULTILINGUAL, SHIPPED, load_model, model_for
from coref_core.scorers.plugged import HELPING_MODEL, SCORERS, PluginScorer
from coref_core.scorers.protocol import Scored, Scorer
from coref_core.scorers.trained import ModelScorer, language_obstacle
from coref_core.scorers.votes import VoteScorer
from coref_core.support.job import Job


def scorer_for(text: Text, settings: Settings, previous: Scored | None = None) -> Scorer:
    """The file's own scores if it has some and no detection is asked for, else the model.

    A plug-in scorer is named as a model is.
    """
    has_scores = text.document.scores is not None
    detects = settings.mentions == "detect" or not (settings.mentions or has_scores)
    if has_scores and not detects:
        return VoteScorer() if text.document.votes else FileScorer()
    if plugin := SCORERS.get(settings.model):
        return PluginScorer(plugin, model_scorer(text, settings, detects=True) if detects else None)
    return replace(model_scorer(text, settings, detects=detects), previous=previous)


def annotation_scorer(settings: Settings, *, joins: bool = False) -> Scorer:
    """The scorer that starts from a document's own entities, to check or repair them.

    A repair only cuts, unless it `joins` too what the rules tie.
    """
    return AnnotationScorer(partial(_costs_of_cuts, settings), joins)


def _costs_of_cuts(settings: Settings, text: Text) -> Scorer | None:
    """What says how dear each of an annotation's links is to cut. Without it all are alike."""
    if text.document.scores is not None:
        return FileScorer(with_candidates=False)
    if plugin := SCORERS.get(settings.model):
        return None if settings.solver == "closure" else PluginScorer(plugin)
    if settings.solver == "closure" or not _can_read(text, settings.model):
        return None
    return model_scorer(text, settings, detects=False)


def model_scorer(text: Text, settings: Settings, *, detects: bool) -> ModelScorer:
    """The scorer for the model that the settings name or, after a warning, for its stand-in."""
    limit = settings.values({})["encoder_limit"]
    name = HELPING_MODEL if settings.model in SCORERS else settings.model
    name, notice = model_for(name, text.document, limit, text.job)
    if notice:
        text.warnings.append(notice)
    model = load_model(name)
    if model.network and len(text.document.tokens) > limit:
        raise CorefError(
            f"{text.document.id}: the text has over {limit:,} tokens (the option encoder_limit), "
            "and this model cannot do without the encoder. Raise the limit, or split the text."
        )
    stands_in = name == MULTILINGUAL != settings.model
    if model.network and stands_in and (why := encoder_obstacle(text.job, model.recipe)):
        told = f"{text.document.id}: the text is {text.language.name}"
        raise MissingEncoderError(why, f"{told}. Its model, {name},")
    return ModelScorer(
        model,
        detects,
        () if stands_in else settings.learned_weights,
        name=name,
        keeps_people=settings.model == AUTO,
    )


def obstacle_to(name: str, document: Document, job: Job | None = None) -> str:
    """Why the model that serves for `name` cannot read a text that is not English, or nothing.

    Without a `job` the encoder is not fetched, and counts as present unless that has failed.
    """
    model = load_model(MULTILINGUAL if name in SHIPPED or name in SCORERS else name)
    if model.network and (reason := encoder_obstacle(job, model.recipe)):
        return f"{reason}."
    return language_obstacle(model, document)


def _can_read(text: Text, name: str) -> bool:
    if load_model(name).own_syntax:
        return text.own_parse is not None
    if not text.language.has_parser:
        return not obstacle_to(name, text.document, text.job)
    try:
        load_parser(text.job)
    except MissingParserError:
        text.warnings.append("without spaCy's model, the repair follows the chains alone.")
        return False
    return True
