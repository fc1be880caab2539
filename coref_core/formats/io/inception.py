"""INCEpTION's and WebAnno's project exports, which hold a file for each document and annotator.

The files of one document travel as one bundle, in which the curation comes first.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from coref_core.errors import FormatError
from coref_core.formats.io.companions import is_bundle, parts_of, with_parts
from coref_core.formats.reading import remedy

File = tuple[str, bytes]

CURATION = "curation"
FOLDERS = ("annotation", CURATION, "source")
NO_DOCUMENTS = "these are an INCEpTION project's settings. Supply its whole zip or folder."
_MARK = b"\0INCEpTION\0"
_SETTINGS = re.compile(r"(.*[/\\]|)exportedproject\d*\.json")
_CURATED = re.compile(r"(.*/|)curation/[^/]+/CURATION_USER\.[^/]+(/[^/]+)?")
_MEMBER = re.compile(r"(?:annotation|curation)/([^/]+)/.+|source/([^/]+)")


class Choice(NamedTuple):
    """The one file of a bundle that is read, and the name of its document."""

    file: str
    data: bytes
    document: str
    warnings: tuple[str, ...]


def is_settings(name: str) -> bool:
    return bool(_SETTINGS.fullmatch(name))


def roots(names: Iterable[str]) -> tuple[str, ...]:
    """What the names of each project's files start with."""
    found = (_SETTINGS.fullmatch(name) or _CURATED.fullmatch(name) for name in names)
    return tuple(dict.fromkeys(match[1] for match in found if match))


def gathered(files: list[File]) -> list[File]:
    """The files, with a bundle for each document of a project in place of the project's own."""
    projects = set(roots(name for name, _ in files))
    rest: list[File] = []
    documents: dict[tuple[str, str], dict[str, bytes]] = {}
    for name, data in files:
        starts = [0, *(slash.end() for slash in re.finditer("/", name))] if projects else []
        for at in reversed(starts):
            if name[:at] in projects and (member := _MEMBER.fullmatch(name, at)):
                documents.setdefault((name[:at], member[1] or member[2]), {})[member[0]] = data
                break
        else:
            rest.append((name, data))
    # A project's other folders hold its guidelines, gazetteers, constraints and the like.
    filled = {root for root, _ in documents}
    rest = [
        (name, data)
        for name, data in rest
        if not any(_is_project_file(name, root) for root in filled)
    ]
    for (root, document), members in documents.items():
        paths = sorted(filter(_annotator, members), key=lambda p: (_annotator(p) != CURATION, p))
        # Without annotations, the text as INCEpTION first read it is better than its source.
        paths = paths or [min(members, key=lambda path: (path.endswith(".txt"), path))]
        main = _MARK + PurePosixPath(document).stem.encode(errors="replace")
        rest.append((root + paths[0], with_parts(main, {path: members[path] for path in paths})))
    return rest


def _is_project_file(name: str, root: str) -> bool:
    within = name.removeprefix(root)
    return name.startswith(root) and ("/" in within or within.startswith("exportedproject"))


def _annotator(path: str) -> str:
    """Whose annotations a member holds. Plain text and a document's first state hold nobody's."""
    file = PurePosixPath(path)
    if file.parts[:1] == ("source",) or file.suffix == ".txt" or file.stem == "INITIAL_CAS":
        return ""
    return CURATION if file.parts[:1] == (CURATION,) else file.stem


def _file_name(name: str, first: str, path: str) -> str:
    """A bundle is named after its first member."""
    return name if path == first else name.removesuffix(first) + path


def separate(name: str, data: bytes, wanted: str) -> Iterator[tuple[str, bytes, str]]:
    """Each annotator's file of a bundle, with the annotator. Any other file comes as it is."""
    main, members = parts_of(data)
    if not main.startswith(_MARK) or not members:
        yield name, data, ""
        return
    for path in [p for p in members if _annotator(p) == wanted] or members:
        file = _file_name(name, next(iter(members)), path)
        yield file, with_parts(main, {path: members[path]}), _annotator(path)


def chosen(name: str, data: bytes, wanted: str) -> Choice | None:
    """The `wanted` annotator's file, or else the first. None if this is no project's bundle."""
    if is_settings(name):
        raise FormatError(name, None, NO_DOCUMENTS)
    main, members = parts_of(data)
    if not main.startswith(_MARK) or not members:
        return None
    if any(map(is_bundle, members.values())):
        raise FormatError(name, None, "this is a binary file, not an export of annotations.")
    document = main.removeprefix(_MARK).decode(errors="replace")
    paths = {_annotator(path): path for path in members}
    listed, first = ", ".join(paths), next(iter(paths))
    if wanted and wanted not in paths:
        cause = f"“{wanted}” has not annotated {document}. Its annotators: {listed or 'none'}."
        raise FormatError(name, None, cause)
    warnings = []
    if not first:
        warnings.append(
            f"{name}: the project has no readable annotations of {document}. If it should, export "
            "it again with WebAnno TSV 3 or UIMA CAS XMI as the secondary format."
        )
    elif len(paths) > 1 and not wanted:
        warnings.append(
            f"{name}: {document} has the annotations {listed}, and {first} was read. "
            + remedy("annotator=NAME")
        )
    path = paths[wanted or first]
    file = _file_name(name, next(iter(members)), path)
    return Choice(file, members[path], document, tuple(warnings))
