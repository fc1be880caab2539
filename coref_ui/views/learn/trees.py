"""A lesson's text with its trees written out, so that the real rules apply without a parser."""

import re
from functools import cache

from coref_core.data.document import Document, Mention, Syntax, Token
from coref_core.language.analysis import Analysis
from coref_core.language.universal import own_parse
from coref_ui.views.learn.toy_document import unbracketed

_LEMMAS = {"is": "be", "am": "be", "said": "say"}


@cache
def analysed(markup: str, trees: str) -> Analysis:
    """`trees` has each token's part of speech, parent (or "-") and relation, parted by commas."""
    (text, spans), tokens = unbracketed(markup), []
    for word, tree in zip(re.finditer(r"\w+|\S", text), trees.split(", "), strict=True):
        pos, parent, relation = tree.split()
        lemma, tag = _LEMMAS.get(word[0], word[0]), "PRP$" if relation == "nmod:poss" else ""
        syntax = Syntax(lemma, pos, tag, "_", None if parent == "-" else int(parent), relation)
        tokens.append(Token(word[0], *word.span(), syntax=syntax))
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    mentions = [Mention(f"{a}-{b}", ((starts.index(a), ends.index(b) + 1),)) for a, b in spans]
    sentences = (0, *(at for at, token in enumerate(tokens[:-1], 1) if token.text == "."))
    document = Document(
        name="", text=text, tokens=tuple(tokens), sentence_starts=sentences, language="en"
    )
    parse = own_parse(document)
    assert parse
    return Analysis(parse, tuple(mentions))
