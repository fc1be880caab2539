"""What UD's validator asks of every sentence, for a text that has no trees, ids or tags.

A placeholder tree hangs each word on the sentence's first, as `dep`. It is not read as syntax.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from coref_core.data.document import Token
from coref_core.formats.conll.rows import conllu_cells

_RELATIONS = ("root", "dep", "parataxis")  # The last is left where two sentences were joined.


def are_placeholders(tokens: Sequence[Token], starts: Sequence[int]) -> bool:
    """Whether the tokens have trees, and those say nothing."""
    if any(token.syntax and token.syntax.relation not in _RELATIONS for token in tokens):
        return False
    trees = [token.syntax for token in tokens if token.syntax]
    if all(tree.pos == "X" for tree in trees):
        return bool(trees)
    firsts = {
        next((at for at in range(start, end) if not tokens[at].empty), start)
        for start, end in pairwise([*starts, len(tokens)])
    }
    parents = {tree.parent for tree in trees} - {None}
    return bool(parents) and parents <= firsts


def completed(lines: Sequence[str], label: str, *, trees: bool, enhanced: bool) -> list[str]:
    """A document's lines with an id, which starts with `label`, and a text for each sentence.

    `trees` asks for placeholder trees, and `enhanced` for their copy in DEPS, which a file must
    have throughout if it has an empty node.
    """
    result: list[str] = []
    comments: list[str] = []
    number = 0
    for is_filled, group in groupby(lines, lambda line: bool(line.strip())):
        block = [line.strip(" \t") for line in group] if is_filled else []
        comments += [line for line in block if line.startswith("#")]
        rows = [conllu_cells(line) for line in block if not line.startswith("#")]
        if not rows:
            continue
        number += 1
        keys = {comment[1:].partition("=")[0].strip() for comment in comments}
        if "sent_id" not in keys:
            comments.append(f"# sent_id = {label}-{number}")
        if "text" not in keys:
            comments.append(f"# text = {''.join(_surface(rows)).rstrip()}")
        if trees:
            _plant(rows, enhanced)
        result += *comments, *map("\t".join, rows), ""
        comments = []
    return result or [*comments, ""]


def with_basic_edge(line: str) -> str:
    """A line whose empty DEPS, if it is a word's, repeats HEAD and DEPREL."""
    cells = conllu_cells(line) if line[:1].isdecimal() else []
    if len(cells) < 10 or cells[8] != "_" or not cells[6].isdecimal():
        return line
    return "\t".join([*cells[:8], f"{cells[6]}:{cells[7]}", *cells[9:]])


def _surface(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    covered = 0
    for id, form, *_, misc in rows:
        last = id.rpartition("-")[2]
        if "." not in id and int(last) > covered:
            covered = int(last)
            yield form + (" " if "SpaceAfter=No" not in misc.split("|") else "")


def _plant(rows: Sequence[list[str]], enhanced: bool) -> None:
    words = [cells for cells in rows if cells[0].isdecimal()]
    for cells in words:
        head, relation = ("0", "root") if cells is words[0] else (words[0][0], "dep")
        cells[3] = "X" if cells[3] == "_" else cells[3]
        cells[6:9] = head, relation, f"{head}:{relation}" if enhanced else "_"
    for cells in rows if words else ():
        if "." in cells[0] and cells[8] == "_":
            cells[8] = f"{max(int(cells[0].partition('.')[0]), 1)}:dep"
