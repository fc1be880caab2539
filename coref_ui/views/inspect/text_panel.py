"""The text, with its mentions coloured by entity."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coref_core.data.display import PALETTE, nested_runs
from coref_core.data.document import Document, Mention, Partition
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.render.paragraphs import block_starts, speaker_heading
from coref_ui.shell import components, inputs, selection, session
from coref_ui.views.inspect.view import RunView


@dataclass
class _State:
    """Whose entities colour the text."""

    layer: str = "After"


def show(view: RunView) -> None:
    """The choice of whose entities to show, and the text."""
    state, handover = session.part(_State), session.current().handover
    layers = ["After", "Before", *["File"] * bool(view.gold)]
    if handover and handover.text_layer:
        state.layer, handover.text_layer = handover.text_layer, None
    titles = {"After": "After the solver", "Before": "Before", "File": view.gold_label.capitalize()}
    layer = state.layer = inputs.segments(
        "entities_shown",
        "Entities shown",
        layers,
        state.layer,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
    )
    if ("text", layer) not in view.memo:
        document = view.run.source
        if layer == "File" and view.gold:
            data = payload(document, document.mentions, view.numbers.of(view.gold))
        else:
            data = payload(
                document,
                view.run.mentions,
                view.number_of if layer == "After" else view.numbers.of(view.before),
            )
        view.memo["text", layer] = data
    components.mount("text", "text", view.memo["text", layer], selection.on_event)


def show_unresolved(document: Document, key: str = "plain_text") -> None:
    """The file as it came, for when the pipeline cannot run or has not finished."""
    numbers = EntityNumbers().of(document.partition or Partition(()))
    components.mount("text", key, payload(document, document.mentions, numbers))


def payload(
    document: Document, mentions: Sequence[Mention], numbers: Mapping[str, int]
) -> dict[str, Any]:
    """The text is one string, which the browser lays out again only when it differs."""
    text = {
        "ids": [mention.id for mention in mentions],
        "paragraphs": paragraphs(document, mentions),
    }
    return {
        "text": json.dumps(text, separators=(",", ":")),
        "numbers": " ".join(str(numbers.get(mention.id, 0)) for mention in mentions),
        "palette": PALETTE,
    }


def paragraphs(document: Document, mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    """Each has its `runs`, as `nested_runs` gives them, and its `speaker` where that changes."""
    starts = block_starts(document)
    result = []
    waiting: list[int] = []
    following = 0
    for start, end in zip(starts, [*starts[1:], len(document.tokens)], strict=False):
        while following < len(mentions) and mentions[following].start < end:
            waiting.append(following)
            following += 1
        waiting = [place for place in waiting if mentions[place].end > start]
        runs = nested_runs(document, [mentions[place] for place in waiting], start, end)
        speaker = document.tokens[start].speaker
        previous = document.tokens[start - 1].speaker if start else None
        result.append(
            {
                "runs": [
                    waiting[run] if isinstance(run, int) else run for run in runs if run != ""
                ],
                "speaker": speaker_heading(document, start) if speaker != previous else None,
            }
        )
    return result
