"""The contracts of a format. All but the first are for formats that are written too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from coref_core.contracts import samples
from coref_core.contracts.base import Contract, require
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats import FORMATS, from_bytes, read, write

_RUBBISH = (b"", b"\n", b"\0\1\2", b"{}", b"[[]]", b"<a/>", b"1\t2\n", b"a,b\n1\n", b"#\n")
_CUTS = 25


def contracts_for(name: str) -> Iterator[Contract]:
    yield refuses_rubbish_politely
    if FORMATS[name].write:
        yield from (keeps_entities, is_detected, gives_its_own_file_back, survives_a_cut_file)
        if FORMATS[name].holds_many:
            yield holds_many_documents


def refuses_rubbish_politely(name: str, documents: Sequence[Document]) -> None:
    """Any bytes give documents or a `CorefError`, and no other exception."""
    for data in _RUBBISH:
        with suppress(CorefError):
            from_bytes(data, "rubbish", name)


def keeps_entities(name: str, documents: Sequence[Document]) -> None:
    """Entities read back the same, or the writer's warnings quote each mention that does not."""
    for document in (*documents, *samples.awkward()):
        with _written(name, [document]) as (path, warnings):
            (again,) = read(path, format=name)
        if _phrases(again) != _phrases(document):
            kept = {phrase for entity in _phrases(again) for phrase in entity}
            lost = [m for entity in document.entities for m in entity if _letters(m) not in kept]
            require(
                lost and all(f"“{mention}”" in " ".join(warnings) for mention in lost),
                f"{document.entities} came back as {again.entities}, with warnings {warnings}.",
            )
        else:
            letters = (_letters("".join(version.words)) for version in (document, again))
            require(len(set(letters)) == 1, f"the words of {document.id} changed.")


def is_detected(name: str, documents: Sequence[Document]) -> None:
    """Its file is read as this format without that being named."""
    for document in documents:
        with _written(name, [document]) as (path, _):
            (again,) = read(path)
        found = again.origin and again.origin.format
        require(found == name, f"its file was taken for {found}.")


def gives_its_own_file_back(name: str, documents: Sequence[Document]) -> None:
    for document in documents:
        with (
            _written(name, [document]) as (first, _),
            _written(name, read(first, format=name)) as (second, warnings),
        ):
            require(first.read_bytes() == second.read_bytes(), f"{document.id} changed.")
            require(not warnings, f"writing its own file warned: {warnings}")


def survives_a_cut_file(name: str, documents: Sequence[Document]) -> None:
    """A file that ends too soon gives documents or a `CorefError`, and no other exception."""
    with _written(name, documents[:1]) as (path, _):
        data = path.read_bytes()
        for cut in range(1, _CUTS):
            path.write_bytes(data[: len(data) * cut // _CUTS])
            with suppress(CorefError):
                read(path, format=name)


def holds_many_documents(name: str, documents: Sequence[Document]) -> None:
    written = [replace(documents[0], name=title) for title in ("first", "second")]
    with _written(name, written) as (path, _):
        found = [(document.name, _phrases(document)) for document in read(path, format=name)]
    expected = [(document.name, _phrases(document)) for document in written]
    require(found == expected, f"two documents came back as {found}.")


@contextmanager
def _written(name: str, documents: Sequence[Document]) -> Iterator[tuple[Path, list[str]]]:
    """A temporary file with the documents, and the writer's warnings."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"sample{FORMATS[name].extensions[0]}")
        yield path, write(documents, path, format=name)


def _phrases(document: Document) -> list[list[str]]:
    """The entities' words without spaces, as a format may have tokens and spacing of its own."""
    return sorted([_letters(mention) for mention in entity] for entity in document.entities)


def _letters(text: str) -> str:
    return "".join(text.split())
