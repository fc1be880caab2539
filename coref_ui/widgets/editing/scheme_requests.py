"""The browser's requests about attributes, links, pieces, zeros and tokens, as operations."""

import re
from collections.abc import Callable
from functools import partial

from coref_core.editing import descriptions, extents
from coref_core.editing.editor import Editor
from coref_core.editing.operations import RefusedError, check_span
from coref_core.layers.layer import Arc, Layer
from coref_core.schemes.scheme import ENTITY
from coref_ui.widgets.editing.requests import MENTION_ID, Candidates, Request, ranked_entity

KINDS = (
    *("attribute", "nonreferring", "link", "unlink", "add_piece", "drop_piece", "head"),
    *("zero", "move_zero", "delete", "break", "split_token", "join_tokens"),
)


def operation_for(
    request: Request, editor: Editor, candidates: Candidates
) -> Callable[[Layer], str]:
    """Values, kinds of link and labels must be the scheme's, as it is at this moment."""
    kind, ids = request["op"], list(dict.fromkeys(request.get("ids", ())))
    imported, tokens = editor.imported, len(editor.source.tokens)
    if kind == "zero" and not re.fullmatch(MENTION_ID, ids[0]):
        raise RefusedError("That is no id for a mention.")
    if kind != "zero" and not {*ids, *request.get("targets", ())} <= editor.layer.mentions.keys():
        raise RefusedError("That mention is gone.")
    at = request.get("at", 0)
    if type(at) is not int or not 0 <= at < tokens + kind.endswith("zero"):
        raise RefusedError("That place is not within the text.")

    match kind:
        case "attribute":
            return _attribute(request, editor, ids)
        case "nonreferring":
            return partial(
                descriptions.set_nonreferring, ids=ids, is_nonreferring=bool(request["on"])
            )
        case "link":
            known = {own.name: ("", *own.labels) for own in editor.workspace.scheme.read().links}
            if request["label"] not in known.get(request["kind"], ()):
                raise RefusedError("The scheme has no such link.")
            targets = request.get("targets") or [_ranked_target(request, editor.layer, candidates)]
            ends = {"kind": request["kind"], "label": request["label"], "targets": targets}
            return partial(descriptions.link, id=ids[0], **ends)
        case "unlink":
            arc = Arc(request["kind"], ids[0], request["target"])
            return partial(descriptions.unlink, arc=arc)
        case "add_piece" | "drop_piece":
            change = extents.add_piece if kind == "add_piece" else extents.drop_piece
            return partial(change, id=ids[0], span=check_span(editor.source, *request["span"]))
        case "head":
            return partial(extents.set_head, id=ids[0], head=at)
        case "zero" | "move_zero":
            place = extents.insert_zero if kind == "zero" else extents.move_zero
            return partial(place, imported=imported, id=ids[0], before=at)
        case "delete":
            return partial(extents.delete, imported=imported, ids=ids)
        case "split_token":
            return partial(
                extents.split_token, imported=imported, at=at, letters=int(request["letters"])
            )
    return partial(
        extents.toggle_break if kind == "break" else extents.join_tokens, imported=imported, at=at
    )


def _ranked_target(request: Request, layer: Layer, candidates: Candidates) -> str:
    """A candidate entity's last mention before the link's source, or else its first."""
    source = request["ids"][0]
    members = layer.in_order(layer.members[ranked_entity(request, layer, candidates)] - {source})
    earlier = [id for id in members if layer.position(id)[0] <= layer.position(source)[0]]
    return (earlier[-1:] or members or [source])[0]


def _attribute(request: Request, editor: Editor, ids: list[str]) -> Callable[[Layer], str]:
    name, value = request["name"], " ".join(str(request["value"]).split())
    own = next((own for own in editor.workspace.scheme.read().attributes if own.name == name), None)
    if own is None:
        raise RefusedError(f"The scheme has no attribute “{name}”.")
    if value and own.values and value not in own.values:
        raise RefusedError(f"The scheme has no value “{value}” for {name}.")
    change = descriptions.set_entity_attribute if own.of == ENTITY else descriptions.set_attribute
    return partial(change, ids=ids, name=name, value=value)
