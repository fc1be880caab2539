"""The browser's requests, turned into operations on a layer."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from coref_core.data.document import Document
from coref_core.editing import operations
from coref_core.editing.following import SOLVED_AGAIN
from coref_core.editing.operations import RefusedError, check_span
from coref_core.editing.review import Candidate
from coref_core.layers.layer import Layer

Request = dict[str, Any]
Candidates = Callable[[str], list[Candidate]]

MENTION_ID = r"[\w+-]{1,60}"

# After these the solver may have something to add. The other edits leave every remaining mention
# with the company that it had, or that the user has asked for.
FOLLOWED = ("move", "create", "add_matches")


def ranked_entity(request: Request, layer: Layer, candidates: Candidates) -> int:
    """The entity meant by a digit that was typed before the page showed the candidates."""
    # With several marked, the candidates on the page are still the cursor's.
    about = request.get("about", "")
    ranked, rank = (
        candidates(about if about in layer.mentions else request["ids"][0]),
        request["rank"],
    )
    if not 0 <= rank < len(ranked):
        raise RefusedError(f"There is no candidate {rank + 1}.")
    return int(ranked[rank].entity)


def operation_for(
    request: Request, layer: Layer, source: Document, candidates: Candidates
) -> Callable[[Layer], str]:
    """The operation that a request asks for.

    A request typed ahead of the page may name what is no longer there; it is refused.
    """
    kind, ids = request["op"], list(dict.fromkeys(request.get("ids", ())))
    if kind == "create":
        if not re.fullmatch(MENTION_ID, ids[0]):
            raise RefusedError("That is no id for a mention.")
        return partial(operations.create, id=ids[0], span=check_span(source, *request["span"]))
    if any(id not in layer.mentions for id in (*ids, *filter(None, [request.get("partner")]))):
        raise RefusedError("That mention is gone.")

    def target() -> int | None:
        if "rank" in request:
            return ranked_entity(request, layer, candidates)
        if "partner" in request:
            return layer.mentions[request["partner"]].entity
        if request.get("entity") is not None and request["entity"] not in layer.entities:
            raise RefusedError("That entity is gone.")
        return request.get("entity")

    match kind:
        case "accept":
            return partial(operations.accept, ids=ids)
        case "move":
            return partial(
                operations.move, ids=ids, entity=target(), partner=request.get("partner")
            )
        case "merge" if (entity := target()) is not None:
            return partial(operations.merge, source=layer.mentions[ids[0]].entity, target=entity)
        case "resize":
            start, end = check_span(source, *request["span"])
            return partial(operations.resize, id=ids[0], start=start, end=end)
        case "add_matches":
            spans = [check_span(source, *span) for span in request["spans"]]
            return partial(operations.add_matches, spans=spans, entity=target())
        case "note":
            return partial(operations.describe, id=ids[0], note=str(request["text"]))
        case "flag":
            return partial(operations.describe, id=ids[0], unsure=bool(request["on"]))
        case "name":
            return partial(operations.rename, id=ids[0], name=str(request["text"]).strip())
        case "type":
            return partial(operations.retype, id=ids[0], type=str(request["text"]).strip())
        case "solve":
            return lambda layer: SOLVED_AGAIN
    raise RefusedError(f"There is no edit {kind!r}.")
