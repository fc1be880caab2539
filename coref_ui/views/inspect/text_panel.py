"""The text, with its mentions coloured by entity."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coref_core.data.display import PALETTE, nested_runs
from coref_core.data.document import Document, Mention, Partition
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.render.paragraphs import block_starts, speaker_heading
from coref_ui.shell import components, selection, session
from coref_ui.views.inspect import place
from coref_ui.views.inspect.view import RunView


@dataclass
class _State:
    """The document and mentions that were last shown, and the JSON of their text."""

    laid_out: tuple[Document, tuple[Mention, ...], str] | None = None


def show(view: RunView) -> None:
    """The text, coloured by the partition that is chosen below it."""
    shown, document = place.current().shown, view.run.source
    if shown == place.FILE and view.gold:
        _mount(document, document.mentions, view.numbers.of(view.gold))
    elif shown == "before":
        _mount(document, view.run.mentions, view.numbers_before)
    elif shown == "both":
        were = {id: n for id, n in view.numbers_before.items() if n != view.number_of[id]}
        _mount(document, view.run.mentions, view.number_of, were=were)
    else:
        show_numbered(view)


def show_numbered(view: RunView) -> None:
    _mount(view.run.source, view.run.mentions, view.number_of)


def show_unresolved(document: Document, key: str = "plain_text") -> None:
    """The file as it came, for when the pipeline cannot run or has not finished."""
    numbers = EntityNumbers().of(document.partition or Partition(()))
    _mount(document, document.mentions, numbers, key=key)


def _mount(
    document: Document,
    mentions: tuple[Mention, ...],
    numbers: Mapping[str, int],
    *,
    were: Mapping[str, int] | None = None,
    key: str = "text",
) -> None:
    """The text is one string, which is made and laid out again only when it differs."""
    state = session.part(_State)
    laid_out = state.laid_out
    if not (laid_out and laid_out[0] is document and laid_out[1] == mentions):
        text = {"ids": [m.id for m in mentions], "paragraphs": paragraphs(document, mentions)}
        laid_out = state.laid_out = document, mentions, json.dumps(text, separators=(",", ":"))
    data = {
        "text": laid_out[2],
        "numbers": " ".join(str(numbers.get(mention.id, 0)) for mention in mentions),
        "were": were,
        "palette": PALETTE,
    }
    components.mount("text", key, data, selection.on_event if key == "text" else None)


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
