"""The contracts of a language, which is named by its code. They need no model."""

from collections.abc import Iterator, Sequence

from coref_core.api import resolve
from coref_core.contracts import samples
from coref_core.contracts.base import Contract, require
from coref_core.data.document import Document
from coref_core.formats.text import document_from_text
from coref_core.lang import LANGUAGES


def contracts_for(name: str) -> Iterator[Contract]:
    yield from (loses_no_character, lists_agree, has_words_for_its_rules)
    if not LANGUAGES[name].has_parser:
        yield from (keeps_pronouns_whole, takes_any_document)


def loses_no_character(name: str, documents: Sequence[Document]) -> None:
    for document in documents:
        text = " ".join(document.words)
        words = document_from_text(text, "text", language=name).words
        require("".join(words) == "".join(text.split()), f"its tokens change {document.id}.")


def keeps_pronouns_whole(name: str, documents: Sequence[Document]) -> None:
    """Each can then be a mention. One such as "l'" is tried before a vowel."""
    for form in LANGUAGES[name].pronouns:
        text = f"{form}a" if form.endswith("'") else form
        words = document_from_text(text, "text", language=name).words
        require(words[0] == form, f"its tokeniser cuts the pronoun “{form}” into {words}.")


def lists_agree(name: str, documents: Sequence[Document]) -> None:
    language = LANGUAGES[name]
    for part in ("possessives", "reflexives", "subject_pronouns"):
        missing = sorted(getattr(language, part) - language.pronouns.keys())
        require(not missing, f"{', '.join(missing)}: among its {part}, but not its pronouns.")
    for part in ("titles", "nouns", "names"):
        men, women = (getattr(language, f"{gender}_{part}") for gender in ("masculine", "feminine"))
        require(men.isdisjoint(women), f"{', '.join(sorted(men & women))}: masculine and feminine.")


def has_words_for_its_rules(name: str, documents: Sequence[Document]) -> None:
    language = LANGUAGES[name]
    pronouns = language.pronouns.values()
    has_words = {
        "gender": any(pronoun.gender for pronoun in pronouns) or language.masculine_titles,
        "number": any(pronoun.number for pronoun in pronouns),
        "person": len({pronoun.person for pronoun in pronouns}) > 1,
        "speakers": any(pronoun.family == "i" for pronoun in pronouns),
    }
    for rule in sorted(language.rules):
        require(has_words.get(rule, True), f"it supports {rule}, but lists no pronoun for that.")


def takes_any_document(name: str, documents: Sequence[Document]) -> None:
    for document in (*samples.awkward(), *documents):
        result = resolve(samples.chained(document), language=name)
        require(not result.violations_after, f"violations are left in {document.id}.")
