"""The text, with its mentions coloured by entity."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from coref_core.data.display import PALETTE, nested_runs
from coref_core.data.document import Document, Mention, Partition
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.render.paragraphs import block_starts, speaker_heading
from coref_ui.shell import components, selection
from coref_ui.views.inspect import place
from coref_ui.views.inspect.view import RunView


def show(view: RunView) -> None:
    """The text, coloured by the partition that is chosen below it."""
    shown = place.current().shown
    if ("text", shown) not in view.memo:
        view.memo["text", shown] = _coloured(view, shown)
    components.mount("text", "text", view.memo["text", shown], selection.on_event)


def _coloured(view: RunView, shown: str) -> dict[str, Any]:
    document, mentions = view.run.source, view.run.mentions
    if shown == place.FILE and view.gold:
        return payload(document, document.mentions, view.numbers.of(view.gold))
    if shown == "before":
        return payload(document, mentions, view.numbers.of(view.before))
    data = payload(document, mentions, view.number_of)
    if shown == "both":
        before = view.numbers.of(view.before)
        data["were"] = {id: n for id, n in before.items() if n != view.number_of[id]}
    return data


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
        waiting = [at for at in waiting if mentions[at].end > start]
        runs = nested_runs(document, [mentions[at] for at in waiting], start, end)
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
