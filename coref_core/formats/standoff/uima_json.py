"""UIMA's JSON CAS, which is read as the XMI that has the same feature structures.

dkpro-cassis would need the type system, and compiles a class from the names in it.
"""

import re
from dataclasses import replace
from typing import Any

from coref_core.data.display import NOT_XML
from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats.base import Format, TextFile
from coref_core.formats.records.foreign import first_record
from coref_core.formats.records.json_records import is_list_of, starts_as_json
from coref_core.formats.standoff import xmi
from coref_core.formats.standoff.token_tables import ReadOnlySource
from coref_core.formats.standoff.xmi_tree import CAS, ID, XMI, Element

_STRUCTURES = "%FEATURE_STRUCTURES"


def _read(file: TextFile) -> list[Document]:
    from lxml import etree

    cas = first_record(file, _STRUCTURES)
    listed = cas.get(_STRUCTURES)
    if isinstance(listed, dict) and is_list_of(list(listed.values()), dict):
        listed = [{"%ID": id, **structure} for id, structure in listed.items()]
    if not isinstance(listed, list) or not is_list_of(listed, dict):
        raise FormatError(file.name, 1, f"UIMA JSON needs a list of objects in “{_STRUCTURES}”.")
    root = etree.Element(f"{{{XMI}}}XMI", nsmap={"xmi": XMI, "cas": CAS})
    for structure in listed:
        try:
            _add(root, structure)
        except (KeyError, ValueError):
            cause = "a feature structure needs an %ID, and valid names for its %TYPE and features."
            raise FormatError(file.name, 1, cause) from None
    (document,) = xmi.FORMAT.read(replace(file, text=etree.tostring(root, encoding="unicode")))
    # Without its views and arrays, this XMI is not fit to be edited and given back.
    assert document.source
    source = ReadOnlySource("uima-json", has_text=True, others=tuple(document.source.extras()))
    return [replace(document, source=source)]


def _add(root: Element, structure: dict[str, Any]) -> None:
    """Add a feature structure to the tree as an element.

    A type's package is its namespace. A sign before a feature's name only tells its range.
    """
    package, _, name = str(structure["%TYPE"]).removesuffix("[]").rpartition(".")
    values = {
        re.sub("^[@#^]", "", feature): NOT_XML.sub(" ", _as_text(value))
        for feature, value in structure.items()
        if not feature.startswith("%") and isinstance(value, str | int | float)
    }
    tag = f"{{http:///{package.replace('.', '/')}.ecore}}{name}"
    root.append(root.makeelement(tag, {ID: str(structure["%ID"]), **values}))


def _as_text(value: str | float) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


FORMAT = Format(
    name="uima-json",
    label="UIMA CAS JSON",
    extensions=(".json",),
    recognises=starts_as_json,
    confirms=lambda file: _STRUCTURES in first_record(file, _STRUCTURES),
    read=_read,
    detection_order=-1,
)
