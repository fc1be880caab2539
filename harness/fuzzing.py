"""Damaged files, and what a reader must do with them."""

import random
import re

from coref_core import formats
from coref_core.errors import FormatError
from coref_core.formats.io.archive import unzipped, zipped
from coref_core.formats.io.companions import bundled, parts_of, unbundled, with_parts
from coref_core.formats.standoff.proofreading import entities_of
from harness.record_specimens import RECORD_SPECIMENS
from harness.saved_files import INTERVIEWS
from harness.specimens import DIALECTS, SPECIMENS, edited, reread
from harness.tool_specimens import READ_ONLY

_PIECES = (
    *(bytes([byte]) for byte in b'()[]{}|-_*#.,;:=<>&%"\\/ \t\n\r019TR\0\xff\xe9'),
    *(b"\r\n", b"\n\n", b"-1", b"null", b"[]", b"[[]]", b"{}", b"true", b"1e9", b"->", b"[1/2]"),
    *(b"99999999999", b"9" * 5000, b"\\ud800", b"&#1;", b"&x;", b"\xef\xbb\xbf"),
    *(text.encode() for text in ("😀", "²", "٣", "\u2028", "\xa0", "\x0c", "¶")),
)
# These are faults of a whole file, which has no line to name.
_WHOLE_FILE = re.compile(
    "empty|binary|no words|zip|need their text|over the limit|deflate|damaged|no text|password"
    "|(EPUB|Word document) cannot be read"
)


def damaged(data: bytes, dice: random.Random) -> bytes:
    main, parts = parts_of(data)
    if parts:
        role = dice.choice(["", *parts])
        if not role:
            return with_parts(damaged(main, dice), parts)
        return with_parts(main, parts | {role: damaged(parts[role], dice)})
    offsets, text = unbundled(data)
    if text is not None:
        if dice.random() < 0.8:
            return bundled(damaged(offsets, dice), text)
        return bundled(offsets, damaged(text, dice))
    for _ in range(dice.choice((1, 1, 1, 2, 2, 4))):
        units = re.split(dice.choice((rb"(?<=\n)", rb"(\w+)", rb"(\d+)", rb"(?s)(.)")), data)
        here, there = dice.randrange(len(units)), dice.randrange(len(units))
        units[here] = dice.choice(
            (
                b"",
                units[there],
                units[here] + units[there],
                dice.choice(_PIECES),
                units[here] + dice.choice(_PIECES),
                b"%d" % dice.randrange(30),
            )
        )
        data = b"".join(units[: here + 1] if dice.random() < 0.02 else units)
    return data


def try_input(format: str, data: bytes, dice: random.Random) -> bool:
    """Whether it read. Any exception is a finding."""
    try:
        if format == "zip":
            return bool(unzipped("fuzz.zip", data))
        documents = formats.from_bytes(data, "fuzz", format if dice.random() < 0.8 else None)
    except FormatError as error:
        file, line, cause = error.args
        assert file.startswith("fuzz") and (line or _WHOLE_FILE.search(cause)), error
        return False
    document = dice.choice([document for document in documents if document.tokens])
    # An encoding that was guessed from a few damaged bytes may be guessed otherwise after an edit.
    own = document.origin.encoding == "utf-8" and formats.WRITABLE.get(document.origin.format)
    for target in filter(None, (own, dice.choice(list(formats.WRITABLE.values())))):
        changed = edited(document, dice)
        if any(
            token.text.replace("\ufeff", "").strip() and not token.empty for token in changed.tokens
        ):
            try:
                again, warnings = reread(changed, target)
            except FormatError:
                # Such a file is then read by another of its layers, which may be the damaged one.
                if "no chain is left" in " ".join(formats.to_bytes([changed], target)[1]):
                    continue
                raise
            warned = warnings or (again.warnings and not changed.mentions)
            assert warned or entities_of(again) == entities_of(changed), target.name
    return True


def seeds_for(format: str) -> list[bytes]:
    if format == "zip":
        return [zipped({"a.txt": b"Ann left.", "b/c.zip": zipped({"d.txt": b"Bo came."})})]
    if saved := [data for name, data in INTERVIEWS.items() if name.endswith(f".{format}")]:
        return saved
    specimens = SPECIMENS | DIALECTS | READ_ONLY | RECORD_SPECIMENS
    return [data for name, data in specimens.items() if name.partition(" ")[0] == format]
