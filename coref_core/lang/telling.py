"""Telling which language a text is in, with py3langid."""

import re
import threading
from collections import Counter
from functools import cache
from typing import Any

from cachetools import LRUCache, cached

from coref_core.data.document import Document
from coref_core.lang import LANGUAGES, declaration_of, language_names
from coref_core.lang.codes import ALIASES
from coref_core.lang.declaration import Language
from coref_core.lang.en import ENGLISH

# How many times likelier than an undeclared language each is taken to be. A few words that fit
# many languages then stay English, and a German sentence is not taken for Luxembourgish.
_ODDS_OF_ENGLISH, _ODDS_OF_A_DECLARED_ONE = 20, 2
_STRETCHES, _STRETCH_LENGTH = 7, 500
_LONGEST_OPENER = 4
_FEW_WORDS = 3
_LAST_LATIN_LETTER = "\u024f"
_NOT_PROSE = re.compile(r"(?:https?://|www\.)[^\s，。、]+|[!-~]{50,}")
_PARTICLES = (
    "al bin da das de degli dei del della den der des di do dos du el la le ten ter van von y"
)
_WITHIN_A_NAME = re.compile(rf"(?<!\S)(\w\S*)(?: (?:{'|'.join(_PARTICLES.split())}))+ (?=(\w))")
_LOADING = threading.Lock()


def language_of(document: Document) -> Language:
    """The language that the user gave for a document, or else the one that its text is in."""
    pronouns = [
        token.text.lower() in ENGLISH.pronouns
        for token in document.tokens[:_STRETCH_LENGTH]
        if token.syntax and token.syntax.pos == "PRON"
    ]
    # A tagger's pronouns show that even a very short text is not English.
    favours_english = 2 * sum(pronouns) >= len(pronouns)
    return language_of_text(document.text, document.language, favours_english=favours_english)


def language_of_text(text: str, given: str = "", *, favours_english: bool = True) -> Language:
    """The language with the `given` code, or else the likeliest one."""
    if given:
        return declaration_of(given)
    odds = dict.fromkeys(language_names(), 1.0) | dict.fromkeys(LANGUAGES, _ODDS_OF_A_DECLARED_ONE)
    votes = Counter[str]()
    for of_english, ranking in _rankings(text):
        odds[ENGLISH.code] = of_english if favours_english else min(of_english, 1)
        chances = dict.fromkeys(odds, 0.0)
        for label, probability in ranking:
            if code := label if label in odds else ALIASES.get(label):
                chances[code] += probability * odds[code]
        votes[max(chances, key=chances.__getitem__)] += 1
    return declaration_of(max(votes, key=votes.__getitem__, default=ENGLISH.code))


def _odds_of_english(words: list[str]) -> float:
    if _is_in_another_script(words):
        return 0
    return _ODDS_OF_ENGLISH * (_ODDS_OF_ENGLISH if len(words) < _FEW_WORDS else 1)


def _are_words(words: list[str]) -> bool:
    """Lone Latin letters, as in "x y z" or "w1 w2", stand for words and belong to no language."""
    return _is_in_another_script(words) or any(sum(map(str.isalpha, word)) > 1 for word in words)


def _is_in_another_script(words: list[str]) -> bool:
    letters = list(filter(str.isalpha, "".join(words)))
    return 2 * sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters)


# Keyed by the text's hash, so that no long text is kept alive.
@cached(LRUCache(128), lambda text: (len(text), hash(text)), threading.Lock())
def _rankings(text: str) -> list[tuple[float, list[tuple[str, float]]]]:
    """For each stretch that has words: the odds of English, and each language's probability."""
    stretches = list(filter(_are_words, map(_telling_words, _stretches(text))))
    if not stretches:
        return []
    with _LOADING:
        identifier = _identifier()
    return [(_odds_of_english(words), identifier.rank(" ".join(words))) for words in stretches]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _stretches(text: str) -> list[str]:
    """Some from all over the text, as a book may open with a notice in another language."""
    text = _NOT_PROSE.sub(" ", text)
    count = min(_STRETCHES, len(text) // _STRETCH_LENGTH)
    if count < 3:
        return [text]
    return [text[at : at + _STRETCH_LENGTH] for at in range(0, len(text), len(text) // count)][
        :count
    ]


def _less_particles(found: re.Match[str]) -> str:
    """Those of "Mies van der Rohe" belong to the name, and say nothing of the text."""
    return f"{found[1]} " if found[1][0].isupper() and found[2].isupper() else found[0]


def _telling_words(text: str) -> list[str]:
    """Each word once, less those with a capital, which may be names from anywhere.

    A short one that opens a sentence stays, as it is mostly a pronoun or an article.
    """
    keeps_all = text.isupper() or _is_in_another_script([text])
    words = (text.lower() if keeps_all else _WITHIN_A_NAME.sub(_less_particles, text)).split()
    telling = (
        word
        for before, word in zip([".", *words], words, strict=False)
        if (letters := "".join(filter(str.isalpha, word)))
        and (
            not letters[0].isupper()
            or len(letters) > 20  # A script without spaces, after a name in Latin letters.
            or (len(letters) <= _LONGEST_OPENER and before[-1] in ".!?")
        )
    )
    return list(dict.fromkeys(telling))
