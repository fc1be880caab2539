"""The layers that stand beside a chain layer of INCEpTION's, which has no room for more.

A span of `DETAILS` lies on the characters of a mention and has its attributes as features.
`RELATIONS` links such spans, and has one feature, `LABEL`.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from coref_core.data.document import CONFIRMED_NAME, Attributes, Document, Mention, Span
from coref_core.formats.base import NAME, NOTE, UNSURE, TextFile
from coref_core.formats.standoff.spans import Stretch

DETAILS, RELATIONS, LABEL = "MentionDetails", "MentionRelation", "label"

_FEATURE = re.compile(r"(?!(begin|end|sofa|Governor|Dependent)$|ROLE_|BT_|xml)[A-Za-z]\w*", re.A)


def new_features(document: Document, held: Collection[str], *, anyway: bool) -> list[str]:
    """The attributes that need a feature, and whose names UIMA allows.

    A project must declare each before it imports the file. So names, notes and flags get one only
    along with others, or if a layer is added `anyway`.
    """
    names = {name: None for m in document.mentions for name, value in m.attributes if value}
    fresh = [name for name in names if name not in held and _FEATURE.fullmatch(name)]
    return fresh if anyway or {*fresh} - {NAME, CONFIRMED_NAME, NOTE, UNSURE} else []


def with_details(document: Document, features: Collection[str]) -> list[Mention]:
    """The mentions that need a span of `DETAILS`."""
    ends = {id for link in document.links for id in (link.source, *link.targets)}
    return [
        mention
        for mention in document.mentions
        if mention.id in ends or any(name in features for name, _ in mention.attributes)
    ]


def matched(
    file: TextFile,
    stretches: Sequence[Stretch],
    details: Mapping[str, tuple[Span, Attributes]],
    warnings: list[str],
) -> tuple[list[Stretch], dict[str, str]]:
    """The stretches with their details' attributes, and the key of each detail's stretch."""
    keys = {stretch.ranges[0]: stretch.key for stretch in reversed(stretches)}
    owners = {key: keys[place] for key, (place, _) in details.items() if place in keys}
    if len(owners) < len(details):
        warnings.append(
            f"{file.name}: a span of {DETAILS} that lies on no mention is not read, and an edit "
            f"drops it. Such spans: {len(details) - len(owners)}."
        )
    more = dict(details.values())
    merged = (dict(more.get(s.ranges[0], ())) | dict(s.attributes) for s in stretches)
    pairs = zip(stretches, merged, strict=True)
    return [s._replace(attributes=(*found.items(),)) for s, found in pairs], owners


def note_declared(warnings: list[str], document: Document, added: Iterable[str]) -> None:
    if listed := "; ".join(added):
        warnings.append(f"{document.id}: an INCEpTION project must first declare {listed}.")
