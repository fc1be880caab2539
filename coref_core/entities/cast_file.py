"""The cast file: a CSV with a row for each name of each entity."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

from coref_core.data.kinds import Kind
from coref_core.entities.cast import Cast, Profile
from coref_core.errors import FormatError
from coref_core.formats.io.decoding import decode
from coref_core.formats.limits import Limit
from coref_core.formats.records.spreadsheet import as_csv, unguarded
from coref_core.language.wording import key_of

Names = dict[str, list[str]]
"""Each entity's names."""

BYTES = Limit(1_000_000, "bytes in a cast file")
_COLUMNS = "entity", "name"


def read_cast(content: bytes, file: str, warnings: list[str]) -> Names:
    """Each entity's names in a cast file. A name that is given to two entities is refused."""
    BYTES.check(len(content), file)
    text, guessed = decode(content, file)
    if guessed:
        warnings.append(f"{file} is not UTF-8. If a name is misread, save it as UTF-8.")
    names: Names = {}
    spelled: dict[str, str] = {}
    owners: dict[str, tuple[str, int]] = {}
    for line, entity, name in _rows(text, file):
        if not entity or not name:
            cause = f"“{name}” has no entity." if name else f"“{entity}” has no name in this row."
            raise FormatError(file, line, cause)
        entity = spelled.setdefault(entity.casefold(), entity)
        owner, earlier = owners.setdefault(key_of(name), (entity, line))
        if owner != entity:
            cause = f"“{name}” is given to “{entity}” here, and to “{owner}” in line {earlier}."
            raise FormatError(file, line, f"{cause} Leave a name out if two entities share it.")
        names.setdefault(entity, []).append(name)
    if not names:
        raise FormatError(file, None, "the cast has no rows under its header.")
    return names


def _rows(text: str, file: str) -> Iterator[tuple[int, str, str]]:
    """Each row's line, entity and name. A spreadsheet may have put a title above the header."""
    for delimiter in ",;\t":
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        header = None
        rows = ([" ".join(unguarded(cell).split()) for cell in row] for row in reader)
        try:
            headers = ([cell.casefold() for cell in row] for row in rows)
            if not (header := next((found for found in headers if {*_COLUMNS} <= {*found}), None)):
                continue
            for row in filter(any, rows):
                if any(row[len(header) :]):
                    cause = f"the row has too many cells. Quote a name that has a “{delimiter}”."
                    raise FormatError(file, reader.line_num, cause)
                cells = dict(zip(header, row, strict=False))
                entity, name = (cells.get(column, "") for column in _COLUMNS)
                if (entity.casefold(), name.casefold()) != _COLUMNS and (entity or name):
                    yield reader.line_num, entity, name
        except csv.Error as error:
            if header is None:  # Quoted cells are not valid under the wrong delimiter.
                continue
            raise FormatError(file, reader.line_num, f"not valid CSV ({error}).") from None
        return
    raise FormatError(file, None, "a cast file needs a header with the columns entity and name.")


def cast_file_of(cast: Cast, *, everyone: bool = False) -> bytes:
    """The forms that the user has placed or, for `everyone`, also all names in the layer.

    A form that two entities have goes to neither, unless only one holds it. Entities with one
    label are told apart by their numbers.
    """
    claims = [
        (profile, form, form.key in cast.layer.entities[profile.number].forms)
        for profile in cast.profiles.values()
        for form in profile.forms
        if form.kind != Kind.PRONOUN
    ]
    holders = Counter(form.key for _, form, is_held in claims if is_held)
    bearers = Counter(form.key for _, form, _ in claims)
    rows = [
        (profile, form.text)
        for profile, form, is_held in claims
        if (is_held and holders[form.key] == 1)
        or (everyone and form.kind == Kind.NAME and bearers[form.key] == 1)
    ]
    labels = Counter({profile.number: profile.label.casefold() for profile, _ in rows}.values())

    def label(profile: Profile) -> str:
        is_shared = labels[profile.label.casefold()] > 1
        return f"{profile.label} ({profile.number})" if is_shared else profile.label

    return as_csv(_COLUMNS, ([label(profile), name] for profile, name in rows))
