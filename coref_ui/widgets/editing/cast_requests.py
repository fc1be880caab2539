"""The browser's requests about entities, names and speakers, turned into operations."""

import base64
from collections.abc import Callable

from coref_core.editing import operations
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.operations import RefusedError
from coref_core.entities.cast_file import read_cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import FormatError
from coref_core.layers.layer import Layer
from coref_ui.widgets.editing.requests import Request

FOLLOWED = ("split", "join", "speaker", "cast")
KINDS = (*FOLLOWED, "part", "confirm", "dismiss", "rename", "retype")


def operation_for(
    request: Request, layer: Layer, analysed: LayerAnalysis | None, remarks: list[str]
) -> Callable[[Layer], str]:
    """`remarks` gets what the user should know beside the operation's label."""
    if analysed is None:
        raise RefusedError("The text has not been analysed. Start that again, above the text.")
    entity, other = request.get("entity", 0), request.get("other")
    if any(own not in layer.entities for own in filter(None, (entity, other))):
        raise RefusedError("That entity is gone.")
    analysed.update(layer)
    edits, text = CastOperations(layer, analysed), " ".join(str(request.get("text", "")).split())

    def load() -> str:
        try:
            names = read_cast(base64.b64decode(request["content"]), request["file"], remarks)
        except FormatError as error:
            raise RefusedError(str(error)) from None
        return edits.load(names, remarks)

    perform: dict[str, Callable[[], str]] = {
        "split": lambda: edits.split(entity, request["forms"], other),
        "join": lambda: edits.merge(entity, request["other"]),
        "part": lambda: edits.part(entity, request["other"]),
        "confirm": lambda: edits.confirm(entity, request["forms"]),
        "dismiss": lambda: edits.dismiss(entity, str(request["kind"])),
        "rename": lambda: edits.rename(entity, text),
        "retype": lambda: operations.retype(layer, min(layer.members[entity]), text),
        "speaker": lambda: edits.attribute(request["start"], entity),
        "cast": load,
    }
    return lambda _: perform[request["op"]]()
