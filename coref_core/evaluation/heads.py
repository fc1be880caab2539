"""Heads for a response's mentions, by the convention that its key follows.

Head matching compares like with like only if both sides get their heads in the same way.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from coref_core.data.document import Document, Mention, spans_of


def head_in_key(key: Document) -> Callable[[Sequence[int]], int | None]:
    """A function from ascending tokens of the key to their head. None stands for the first word.

    The head is that of the key's mention on those tokens, or else their highest word in its tree.
    """
    heads = {mention.spans: mention.head for mention in key.mentions}
    by_tree = key.has_heads

    def head_of(positions: Sequence[int]) -> int | None:
        spans = spans_of(positions)
        if spans in heads or not by_tree:
            return heads.get(spans)
        inside = set(positions)
        roots = [
            (syntax.pos == "PUNCT", at)
            for at in positions
            if (syntax := key.tokens[at].syntax) and syntax.parent not in inside
        ]
        return min(roots)[1] if roots else None

    return head_of


def with_key_heads(
    key: Document, response: Document, covers: Sequence[Sequence[int]] | None
) -> Document:
    """The response without heads if the key has none, and else with the heads that it lacks.

    `covers` gives each response token's key tokens, unless both have the same tokens. A CoNLL-U
    response could have given heads, so its first words stand in, as in the CorefUD scorer.
    """
    if key.has_heads and response.source and response.source.format == "conllu":
        return response
    head_of, keeps_heads = head_in_key(key), key.has_heads

    def headed(mention: Mention) -> Mention:
        if mention.head is not None and (keeps_heads or mention.head in response.empty_nodes):
            return mention
        ours = {
            token: at
            for at in reversed(mention.positions)
            for token in ([at] if covers is None else covers[at])
            if token >= 0
        }
        head = head_of(sorted(ours))
        return replace(mention, head=None if head is None else ours[head])

    return replace(response, mentions=tuple(map(headed, response.mentions)))
