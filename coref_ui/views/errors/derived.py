"""Corpora that the page makes of the chosen ones: their vote, and the answered part of a key."""

from collections.abc import Mapping

from coref_core.agreement.combining import voted
from coref_core.data.document import Document
from coref_core.diagnosis.responses import decoded
from coref_core.evaluation.alignment import partners_of, with_lines_joined
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.workspace import Workspace
from coref_ui.server.cache import CACHE
from coref_ui.server.demo import fixed_options
from coref_ui.widgets.corpora import Corpus

COMBINED = "Combined by vote"


def combined(workspace: Workspace, key: Corpus, parts: Mapping[str, Corpus | Settings]) -> Corpus:
    """What `corefscope combine` makes of the responses. Of the key it sees only the texts."""

    def documents_of(part: Corpus | Settings) -> list[Document]:
        if isinstance(part, Corpus):
            return decoded(part.documents(predicted=True), [])
        return [run_pipeline(text, part, CACHE).document() for text in key.documents()]

    def read(_: bool) -> list[Document]:
        responses = {name: documents_of(part) for name, part in parts.items()}
        settings = Settings().updated(mentions="given", options=fixed_options())
        votes = voted(responses, key.documents(), [])
        return [run_pipeline(document, settings, CACHE).document() for document in votes]

    def opened(place: int, predicted: bool) -> str:
        return str(workspace.add_document(corpus.documents(predicted=predicted)[place], "votes"))

    corpus = Corpus(COMBINED, COMBINED, (key, *parts.items()), read, opened)
    return corpus


def answered(key: Corpus, answer: Corpus) -> Corpus:
    """The documents of the key that a pasted answer is about, or all if it is about none."""

    def places() -> list[int]:
        keys = key.documents()
        found = partners_of(keys, with_lines_joined(keys, answer.documents(predicted=True)))
        return sorted(found) or list(range(len(keys)))

    return Corpus(
        key.name,
        key.author,
        (key, answer),
        lambda _: [key.documents()[place] for place in places()],
        lambda place, predicted: key.opened(places()[place], predicted),
        key.editable,
    )
