"""Speakers' turns in plain text: lines that start as in "Ann: Hello"."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
LABEL = re.compile(
    r"[ \t]*([^\W\d_][^\s:：,;!?\"“]{0,30}(?: [^\s:：,;!?\"“]{1,30}){0,2}) ?(?::\s|：)"
)


def speaker_turns(text: str, wanted: bool | None = None) -> list[tuple[int, str | None]]:
    """Where each turn starts, and whose it is. Prose that has a “Note:” has no turns."""
    if wanted is False or (":" not in text and "：" not in text):
        return []
    lines = list(_LINE.finditer(text))
    labels = [LABEL.match(line[0]) for line in lines]
    takes_lower = _has_lower_case_names([label[1] for label in labels if label], text)
    turns: list[tuple[int, str | None]] = []
    other_lines = other_paragraphs = 0
    after_blank = True
    for line, label in zip(lines, labels, strict=True):
        if label and (wanted or _is_name(label[1], takes_lower)):
            turns.append((line.start(), label[1]))
        elif line[0].strip():
            other_lines += 1
            other_paragraphs += after_blank
        after_blank = not line[0].strip()
    someone_returns = len({speaker for _, speaker in turns}) < len(turns)
    is_dialogue = len(turns) >= max(2, other_paragraphs) and (someone_returns or not other_lines)
    return turns if wanted or is_dialogue else []


def _is_name(label: str, takes_lower: bool) -> bool:
    words = label.split()
    if takes_lower and label.islower():
        return len(words) <= 2
    return not any(word[0].islower() for word in words)


def _has_lower_case_names(labels: list[str], text: str) -> bool:
    """A wrapped line of prose may start with "said:" too, but few do, and few do so twice."""
    lower = [label for label in labels if label.islower()]
    lines = sum(bool(line.strip()) for line in text.splitlines())
    recurs = len(set(lower)) < len(lower) and len(set(labels)) > 1
    return len(lower) == lines or (recurs and 4 * len(labels) > lines)
