"""Speakers' turns in plain text: lines that start as in "Ann: Hello"."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_LABEL = re.compile(
    r"[ \t]*([^\W\d_][^\s:：,;!?\"“]{0,30}(?: [^\s:：,;!?\"“]{1,30}){0,2}) ?(?::\s|：)"
)


def speaker_turns(text: str, wanted: bool | None = None) -> list[tuple[int, str | None]]:
    """Where each turn starts, and whose it is. Prose that has a “Note:” has no turns."""
    if wanted is False or (":" not in text and "：" not in text):
        return []
    turns: list[tuple[int, str | None]] = []
    other_lines = other_paragraphs = 0
    after_blank = True
    for line in _LINE.finditer(text):
        label = _LABEL.match(line[0])
        if label and (wanted or not any(word[0].islower() for word in label[1].split())):
            turns.append((line.start(), label[1]))
        elif line[0].strip():
            other_lines += 1
            other_paragraphs += after_blank
        after_blank = not line[0].strip()
    someone_returns = len({speaker for _, speaker in turns}) < len(turns)
    is_dialogue = len(turns) >= max(2, other_paragraphs) and (someone_returns or not other_lines)
    return turns if wanted or is_dialogue else []
