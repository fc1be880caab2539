"""Files that need others, as offsets need their text. They are bundled into one."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath

from coref_core.formats.io.gzipped import first_bytes, plain_name
from coref_core.formats.records import table

_MARK = b"\0offsets and text\0"
_PARTS_MARK = b"\0file and parts\0"
_LENGTH_BYTES = 8
OPENING_BYTES = 20_000

TEXT = "txt"
"""The role of the text beside a file of offsets."""
_BOOKNLP = ("tokens", "quotes", TEXT, "supersense", "book", "book.html")
UNREAD = ("supersense", "book", "book.html")
"""Roles of files that belong to a document, but hold nothing that is read."""
_MMAX_LEVELS = ("coref", "phrase", "sentence", "sentences")
MMAX_PART = re.compile(r"<(words|markables|common_paths|annotationscheme|customization)\b")

Opening = Callable[[str], bytes]
"""Gives the first bytes of a named file, and none if there is no such file."""
Finder = Callable[[str], str | None]
"""Gives the name of a file as it is really spelled, if it exists."""


def bundled(offsets: bytes, text: bytes) -> bytes:
    return _MARK + len(offsets).to_bytes(_LENGTH_BYTES) + offsets + text


def unbundled(data: bytes) -> tuple[bytes, bytes | None]:
    if not data.startswith(_MARK):
        return data, None
    start = len(_MARK) + _LENGTH_BYTES
    end = start + int.from_bytes(data[len(_MARK) : start])
    return data[start:end], data[end:]


def with_parts(main: bytes, parts: Mapping[str, bytes]) -> bytes:
    """A file and any others, each under the name of its role."""
    pieces = [main]
    for role, data in parts.items():
        pieces += role.encode(errors="replace"), data
    return _PARTS_MARK + b"".join(len(piece).to_bytes(_LENGTH_BYTES) + piece for piece in pieces)


def parts_of(data: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The inverse of `with_parts`. A single file has no parts."""
    if not data.startswith(_PARTS_MARK):
        return data, {}
    pieces: list[bytes] = []
    at = len(_PARTS_MARK)
    while at < len(data):
        start = at + _LENGTH_BYTES
        at = start + int.from_bytes(data[at:start])
        if at == start and pieces[-2:] == [b"", b""]:  # No role is nameless: this is no bundle.
            return data, {}
        pieces.append(data[start:at])
    roles = (role.decode(errors="replace") for role in pieces[1::2])
    return b"".join(pieces[:1]), dict(zip(roles, pieces[2::2], strict=False))


def is_bundle(data: bytes) -> bool:
    return data.startswith((_MARK, _PARTS_MARK))


def files_within(data: bytes) -> list[bytes]:
    """Each file of a bundle of either kind, or else the file itself."""
    main, parts = parts_of(data)
    return [*filter(None, unbundled(main)), *parts.values()]


def joined(name: str, main: bytes, beside: Mapping[str, str], read: Opening) -> bytes:
    """A file with those `beside` it, as one."""
    parts = {role: read(other) for role, other in beside.items() if role not in UNREAD}
    if parts.keys() == {TEXT} and _suffix(name) != ".entities":
        return bundled(main, parts[TEXT])
    return with_parts(main, parts) if parts else main


def as_ascii(opening: bytes) -> str:
    """Enough to find a keyword in any of the encodings that are read."""
    return first_bytes(opening, OPENING_BYTES).replace(b"\0", b"").decode("ascii", errors="ignore")


def needs_text(name: str, opening: Opening) -> bool:
    suffix = _suffix(name)
    return suffix == ".ann" or (
        suffix in (".csv", ".tsv") and table.needs_text(as_ascii(opening(name)))
    )


def beside(name: str, opening: Opening, find: Finder) -> dict[str, str]:
    """The files that go with this one and exist, by their roles."""
    suffix = _suffix(name)
    stem = plain_name(name)[: -len(suffix) or None]
    wanted: Mapping[str, list[str]] = {}
    if suffix == ".mmax":
        wanted = _mmax_files(name, opening, find)
    elif suffix == ".entities":
        wanted = {role: [f"{stem}.{role}"] for role in _BOOKNLP}
    elif suffix in (".ann", ".csv", ".tsv") and find(f"{stem}.txt") and needs_text(name, opening):
        wanted = {TEXT: [f"{stem}.txt"]}
    found = {role: next(filter(None, map(find, names)), "") for role, names in wanted.items()}
    return {role: other for role, other in found.items() if other}


def groups(names: Iterable[str], opening: Opening) -> tuple[dict[str, dict[str, str]], set[str]]:
    """What goes with each file that needs others, and all the files that are only such parts."""
    names = list(names)
    spelled = {_key(name): name for name in names}

    def find(name: str) -> str | None:
        return spelled.get(_key(name))

    found = {name: parts for name in names if (parts := beside(name, opening, find))}
    used = {other for parts in found.values() for other in parts.values()}
    if any(_suffix(name) == ".ann" for name in found):
        used.update(name for name in names if _suffix(name) == ".conf")
    if projects := [PurePath(_key(name)) for name in found if _suffix(name) == ".mmax"]:
        xml = (name for name in names if _suffix(name) == ".xml")
        used.update(name for name in xml if MMAX_PART.search(as_ascii(opening(name))))
        # The text from which a document's words were made may lie anywhere in its project.
        sources = {(project.parent, project.stem) for project in projects}
        for name in (name for name in names if _suffix(name) == ".txt"):
            text = PurePath(_key(name))
            if any((folder, text.stem) in sources for folder in text.parents):
                used.add(name)
    return found, used


def _suffix(name: str) -> str:
    return PurePath(plain_name(name)).suffix.lower()


def _key(name: str) -> str:
    """The same for a file's name with its ending in either case, gzipped or not."""
    stem, _, suffix = plain_name(name).replace("\\", "/").rpartition(".")
    return f"{stem}.{suffix.lower()}"


def _mmax_files(name: str, opening: Opening, find: Finder) -> dict[str, list[str]]:
    """Where a .mmax file's parts may lie: as common_paths.xml says, or as is usual."""
    folder, file = posixpath.split(plain_name(name).replace("\\", "/"))
    stem = file.rpartition(".")[0]
    common = find(posixpath.join(folder, "common_paths.xml"))
    settings = as_ascii(opening(common)) if common else ""

    def stated(tag: str, text: str) -> list[str]:
        return [value.strip() for value in re.findall(f"<{tag}>([^<]*)<", text)]

    def places(file: str, tag: str, usual: str) -> list[str]:
        folders = (*stated(tag, settings), usual, usual.lower(), "")
        paths = (posixpath.normpath(posixpath.join(f.replace("\\", "/"), file)) for f in folders)
        return [posixpath.join(folder, p) for p in paths if not p.startswith(("/", ".."))]

    words = [*stated("words", as_ascii(opening(name))), f"{stem}_words.xml"]
    wanted = {"words": [p for file in words for p in places(file, "basedata_path", "Basedata")]}
    levels = re.findall(r'(<level\b[^<>]*?\bname="([^"]+)"[^<>]*>)([^<]+)<', settings)
    for tag, level, pattern in levels or [("", n, f"$_{n}_level.xml") for n in _MMAX_LEVELS]:
        file = pattern.strip().replace("$", stem)
        wanted[f"level {level}"] = places(file, "markable_path", "Markables")
        scheme = re.search(r'\bschemefile="([^"]+)"', tag)
        file = scheme[1] if scheme else f"{level}_scheme.xml"
        wanted[f"scheme {level}"] = places(file, "scheme_path", "Schemes")
    return wanted
