"""What English demands of the words that take a pronoun's place."""

from coref_core.lang.en.words import POSSESSIVES
from coref_core.lang.grammar import word_set
from coref_core.language.parse import Parse

_CLITICS = {"'ll": "will", "'re": "are", "'ve": "have", "'s": "is", "'d": "would"}
_NEVER_OWNED = word_set("a an the this that these those some any no to and or but as")


def is_possessive(parse: Parse, at: int) -> bool:
    """Only "her" is in doubt. The next word decides it where it can, and else the tagger."""
    if parse.lower[at] != "her":
        return parse.lower[at] in POSSESSIVES
    if at + 1 == len(parse) or parse.sentence[at + 1] != parse.sentence[at]:
        return False
    following = parse.lower[at + 1]
    if following == "own":
        return True
    if following in _NEVER_OWNED or following in POSSESSIVES or following[:1] in ".,;:!?)":
        return False
    return parse.tag[at] == "PRP$" or parse.dep[at] == "poss"


def with_possessive(words: str, plural: bool, apostrophe: str) -> str:
    return words + apostrophe + ("" if plural and words[-1] in "sS" else "s")


def spelled_out(parse: Parse, at: int) -> str | None:
    """The full verb for a clitic, as in "she'd", or None if the token is no clitic."""
    clitic = parse.lower[at].replace("’", "'")
    if clitic not in ("'s", "'d"):
        return _CLITICS.get(clitic)
    after = range(at + 1, min(at + 5, len(parse)))
    if clitic == "'d" and after and parse.lower[at + 1] == "better":
        return "had"
    verb = next((t for t in after if parse.pos[t] != "ADV" and parse.lower[t] != "not"), at)
    is_participle = verb != at and parse.tag[verb] in ("VBN", "VBD")
    if clitic == "'d":
        return "had" if is_participle else "would"
    # "She's made" is a perfect if it has an object or the parser sees no passive.
    is_passive = parse.dep[at] in ("auxpass", "aux:pass", "cop") or parse.parent[at] != verb
    has_object = parse.child(verb, "dobj") is not None
    is_perfect = is_participle and (has_object or not is_passive)
    return "has" if is_perfect or parse.lower[verb] in ("been", "got") else "is"


def is_fixed(parse: Parse, at: int) -> bool:
    """Whether only a pronoun can stand here: "he who", "them all", "his or her", "isn't she?"."""
    before, after = parse.lower[max(0, at - 3) : at], parse.lower[at + 1 : at + 3]
    if after[:1] in (["who"], ["whom"]) and parse.lower[at] in ("he", "she", "they"):
        return True
    if parse.lower[at] == "them" and after[:1] in (["all"], ["both"]):
        return True
    around = " ".join([*before[-2:], parse.lower[at], *after])
    if any(both in around for both in ("he or she", "him or her", "his or her")):
        return True
    verb = at - 1 - (before[-1:] in (["n't"], ["n’t"]))
    ends_question = after[:1] == ["?"] or after == ["not", "?"]
    return (
        ends_question and verb > 0 and parse.word[verb - 1] == "," and parse.tag[verb][:1] in "VM"
    )
