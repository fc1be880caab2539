"""A file's own Universal Dependencies syntax, in any language, as a parse."""

from collections.abc import Mapping
from dataclasses import fields, replace

from coref_core.data.document import Document, Syntax
from coref_core.lang.en import ENGLISH
from coref_core.lang.grammar import Gender, Number, Pronoun
from coref_core.lang.telling import language_of
from coref_core.language.parse import Parse
from coref_core.support.lazy import cached_property

_RELATIONS = {
    "nsubj:pass": "nsubjpass",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "obj": "dobj",
    "iobj": "dative",
    "flat": "compound",
}
UNLISTED = replace(
    ENGLISH, code="und", name="this language", has_parser=False, rules=frozenset(), pronouns={}
)
"""How a model of a corpus's own syntax reads any language. Its scores rest on exactly this."""
_ABSENT = Syntax("", "", "", "_", None, "")


def own_parse(document: Document) -> Parse | None:
    """The file's own trees as a parse. None if it has none, or if they have a cycle."""
    syntax = [token.syntax or _ABSENT for token in document.tokens]
    if all(word.parent is None for word in syntax):
        return None
    features = [
        dict(feature.partition("=")[::2] for feature in word.features.split("|") if "=" in feature)
        for word in syntax
    ]
    parse = Parse(
        document=document,
        word=[token.text for token in document.tokens],
        lemma=[word.lemma.lower() for word in syntax],
        pos=[word.pos for word in syntax],
        tag=[word.tag for word in syntax],
        dep=[
            _relation(word.relation, values) for word, values in zip(syntax, features, strict=True)
        ],
        parent=[at if word.parent is None else word.parent for at, word in enumerate(syntax)],
        sentence=[document.sentence_of(at) for at in range(len(syntax))],
        names={},
        features=features,
        language=language_of(document),
    )
    return parse if parse.is_a_forest() else None


class _Unlisted(Parse):
    @cached_property
    def lower(self) -> list[str]:
        return [_unlisted(word.lower()) for word in self.word]


def without_english(parse: Parse) -> Parse:
    """A copy whose words equal one another, but nothing in an English word list.

    German “her” and Dutch “we” are then words like any other. Tags of the Penn Treebank go too.
    """
    columns = {field.name: getattr(parse, field.name) for field in fields(parse)}
    lemmas = (
        word.lower() if lemma in ("", "_") else lemma
        for word, lemma in zip(parse.word, parse.lemma, strict=True)
    )
    columns.update(lemma=list(map(_unlisted, lemmas)), tag=parse.pos, language=UNLISTED)
    return _Unlisted(**columns)


def _unlisted(word: str) -> str:
    return f"·{word}"


def _relation(relation: str, features: Mapping[str, str]) -> str:
    base = relation.partition(":")[0]
    if features.get("Poss") == "Yes" and base in ("det", "nmod", "amod"):
        return "poss"
    return _RELATIONS.get(relation) or _RELATIONS.get(base, base)


def pronoun_from(pos: str, features: Mapping[str, str]) -> Pronoun | None:
    """The nearest English pronoun. A possessive's gender and number may be its noun's."""
    possessive = "Poss" in features
    if pos != "PRON" and not (pos == "DET" and possessive):
        return None
    person = {"1": 1, "2": 2}.get(features.get("Person", ""), 3)
    if features.get("PronType", "Prs") != "Prs" or possessive or "Reflex" in features:
        return Pronoun("this", person, Number.UNKNOWN, Gender.UNKNOWN)
    number = {"Sing": Number.SINGULAR, "Plur": Number.PLURAL}.get(
        features.get("Number", ""), Number.UNKNOWN
    )
    if person < 3:
        family = "you" if person == 2 else "i" if number == Number.SINGULAR else "we"
        return Pronoun(family, person, number, Gender.UNKNOWN)
    if number != Number.SINGULAR:
        return Pronoun("they", 3, number, Gender.UNKNOWN)
    family, gender = {"Masc": ("he", Gender.MASCULINE), "Fem": ("she", Gender.FEMININE)}.get(
        features.get("Gender", ""), ("this", Gender.UNKNOWN)
    )
    return Pronoun(family, 3, number, gender)
