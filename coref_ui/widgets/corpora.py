"""Choosing a corpus: uploaded files, a layer of the workspace, or the samples."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial

from coref_core import formats
from coref_core.data.display import shortened
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.io.archive import members
from coref_core.lang.en import ENGLISH
from coref_core.lang.telling import language_of
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.lazy import cached_property
from coref_core.workspace import Entry, Workspace
from coref_ui.samples import samples
from coref_ui.shell import session

Files = Sequence[tuple[str, bytes]]


@dataclass(frozen=True)
class Corpus:
    """Annotated documents under one name, read on demand. Two are equal while their content is.

    `opened` gives the sidebar's key for one of its documents. `editable` names the documents in
    which it is the user's own, edited layer.
    """

    name: str
    author: str
    version: Hashable
    read: Callable[[bool], list[Document]] = field(compare=False)
    opened: Callable[[int, bool], str] = field(compare=False)
    editable: frozenset[str] = frozenset()

    def is_editable(self, document: Document) -> bool:
        return document.id in self.editable

    def documents(self, *, predicted: bool = False) -> list[Document]:
        if predicted not in self._read:
            self._read[predicted] = self.read(predicted)
        return self._read[predicted]

    def take(self, documents: list[Document], *, predicted: bool = False) -> None:
        """Take over the documents that were read before the corpus was stored."""
        self._read.setdefault(predicted, documents)

    @cached_property
    def _read(self) -> dict[bool, list[Document]]:
        return {}


@dataclass
class _State:
    """The corpora that were last on offer."""

    offered: list[Corpus] = field(default_factory=list)


def available(workspace: Workspace, uploads: Sequence[Corpus]) -> dict[str, Corpus]:
    """The uploads, the workspace's layers and the samples, by name.

    One that has not changed is the same object as before, with its documents read.
    """
    state = session.part(_State)
    layers: dict[str, list[Entry]] = defaultdict(list)
    for entry in workspace.entries():
        if entry.mentions and (entry.edits or not entry.member):
            layers[entry.name].append(entry)
    found = [
        *uploads,
        *(_of_layer(workspace, name, entries) for name, entries in layers.items()),
        SAMPLES,
    ]
    known = {corpus: corpus for corpus in state.offered}
    state.offered = [known.get(corpus, corpus) for corpus in found]
    return {corpus.name: corpus for corpus in state.offered}


def name_for(files: Files) -> str:
    first = shortened(files[0][0], 40)
    return f"{first} and {len(files) - 1} more" if len(files) > 1 else first


def _of_files(
    workspace: Workspace, name: str, version: Hashable, load: Callable[[], Files]
) -> Corpus:
    """A corpus of files, whose documents enter the Library only if one is opened."""

    def opened(place: int, predicted: bool) -> str:
        wanted = corpus.documents(predicted=predicted)[place]
        added, faults = workspace.add_all(load(), layer=name)
        for entry in map(workspace.entry, added):
            if entry.document_name == wanted.id and workspace.imported(entry.id) == wanted:
                return str(entry.id)
        raise CorefError(" ".join([f"{wanted.id} could not be imported.", *faults]))

    corpus = Corpus(name, name, version, lambda predicted: _read(load(), predicted), opened)
    return corpus


def uploaded(workspace: Workspace, analysis: int | None) -> list[Corpus]:
    """The corpora that are stored with an analysis."""
    if analysis is None:
        return []
    return [
        _of_files(workspace, name, digest, partial(workspace.analyses.files, analysis, name))
        for name, digest in workspace.analyses.corpora(analysis).items()
    ]


def read_upload(workspace: Workspace, files: Files, *, predicted: bool = False) -> list[Document]:
    """The documents of files, if they all read and the workspace's quota allows them."""
    if workspace.quota:
        workspace.quota.check_files(files)
    documents = _read(files, predicted)
    if workspace.quota:
        workspace.quota.check_documents(documents)
    return documents


def _read(files: Files, predicted: bool) -> list[Document]:
    faults: list[str] = []
    skipped: list[str] = []
    documents = [
        document
        for name, content in members(files, faults, skipped)
        for document in formats.from_bytes(content, name, predicted=predicted)
    ]
    if faults:
        raise CorefError(" ".join(faults))
    return formats.with_warnings(documents, skipped)


def _of_layer(workspace: Workspace, name: str, entries: Sequence[Entry]) -> Corpus:
    return Corpus(
        f"Layer “{name}”",
        name,
        tuple(entry.state for entry in entries),
        lambda _: [workspace.document(entry.id) for entry in entries],
        lambda place, _: str(entries[place].id),
        frozenset(entry.document_name for entry in entries if entry.source and not entry.member),
    )


def _annotated_samples() -> list[str]:
    """The English ones, as a corpus is in one language."""
    annotated = {name: s.document for name, s in samples().items() if s.document.partition}
    return [name for name, document in annotated.items() if language_of(document) is ENGLISH]


def _resolved_by(model: str) -> Corpus:
    def read(_: bool) -> list[Document]:
        settings = Settings(model=model, mentions="detect")
        return [run_pipeline(sample, settings).document() for sample in SAMPLES.documents()]

    return Corpus(model, model, None, read, SAMPLES.opened)


SAMPLES = Corpus(
    "Samples (model-labelled)",
    "samples",
    None,
    lambda _: [samples()[name].document for name in _annotated_samples()],
    lambda place, _: _annotated_samples()[place],
)
RESOLVED_SAMPLES = _resolved_by("general-light"), _resolved_by("fiction-light")
