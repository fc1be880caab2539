"""A corpus made ready to learn from: parsed, perhaps encoded, and dealt into folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.losses import flatten
from coref_core.lang.telling import language_of
from coref_core.language.encoder.encoding import Encoding, encode
from coref_core.language.encoder.loading import EncoderRecipe, load_encoder
from coref_core.language.parse import Parse, parse
from coref_core.language.spacy_model import load_parser
from coref_core.language.universal import own_parse, without_english
from coref_core.support.job import Job
from coref_core.training.excerpts import excerpts

FOLDS = 4
_SINGLETON_SHARE = 0.15  # Below this share of entities, singletons are slips, not a convention.


@dataclass(frozen=True, eq=False)
class TrainingText:
    """A whole document, or an excerpt of the one whose place is `source`."""

    source: int
    parse: Parse
    encoding: Encoding | None = None

    @property
    def fold(self) -> int:
        return self.source % FOLDS


def fold_progress(job: Job, step: str, fold: int) -> Callable[[float], None]:
    return lambda done: job.checkpoint(step, (fold + done) / FOLDS)


def annotated(documents: Sequence[Document]) -> list[Document]:
    found = [document for document in documents if document.partition]
    if all(size < 2 for size in _entity_sizes(found)):
        raise CorefError(
            "The corpus has no entity with two mentions, so there is nothing to learn."
        )
    return found


def _entity_sizes(documents: Sequence[Document]) -> list[int]:
    return [len(entity) for d in documents if d.partition for entity in d.partition.entities]


def summary(documents: Sequence[Document]) -> dict[str, int]:
    return {"documents": len(documents), "mentions": sum(_entity_sizes(documents))}


def marks_singletons(documents: Sequence[Document]) -> bool:
    sizes = _entity_sizes(documents)
    return sizes.count(1) > _SINGLETON_SHARE * len(sizes)


def is_english(documents: Sequence[Document]) -> bool:
    return 2 * sum(language_of(document).has_parser for document in documents) >= len(documents)


def foreign_texts(documents: Sequence[Document], job: Job) -> list[TrainingText]:
    texts = []
    for source, document in enumerate(documents):
        job.checkpoint("Reading the corpus's syntax", source / len(documents))
        if (own := own_parse(document)) is None:
            raise CorefError(
                f"The corpus is not English, and {document.id} has no dependency trees, which a "
                "new model would need. Adapt the model multilingual, which needs none."
            )
        texts.append(TrainingText(source, without_english(own)))
    return texts


def english_texts(
    documents: Sequence[Document],
    job: Job,
    *,
    encoder: EncoderRecipe | None = None,
    excerpt_every: int = 1,
) -> list[TrainingText]:
    """Whole documents first, then excerpts."""
    wholes = list(enumerate(flatten(document, []) for document in documents))
    short = [(source, part) for source, document in wholes for part in excerpts(document)]
    chosen = wholes + short[::excerpt_every]
    load_parser(job)
    if encoder:
        load_encoder(job, encoder)
    quiet, total = replace(job, on_progress=None), sum(len(d.tokens) for _, d in chosen)
    texts, done = [], 0
    for source, document in chosen:
        job.checkpoint("Parsing and encoding" if encoder else "Parsing", done / total)
        encoding = encode(encoder, document, quiet) if encoder else None
        texts.append(TrainingText(source, parse(document, quiet), encoding))
        done += len(document.tokens)
    return texts
