"""The technical terms, and tooltips for them."""

import re

from coref_ui.render.nodes import Node, node

TERMS = {
    "mention": "A phrase that refers to something: a name, a noun phrase or a pronoun.",
    "entity": "All the mentions that refer to one thing.",
    "corefer": "To refer to the same thing.",
    "antecedent": "An earlier mention of the same entity.",
    "partition": "A grouping in which every mention belongs to exactly one entity.",
    "classifier": "The model that scores pairs of mentions, each pair on its own.",
    "score": "The classifier's probability that two mentions corefer.",
    "threshold": "The score above which a pair counts as a link.",
    "link": "A pair of mentions whose score is above the threshold.",
    "edge": "A scored pair of mentions, whether it is a link or not.",
    "weight": "A score less the threshold: positive for joining, negative against.",
    "closure": "The partition that comes of following every link.",
    "rule": "A piece of grammar that says which mentions cannot corefer, or which must.",
    "constraint": "A condition that the solver's partition must meet.",
    "violation": "Two mentions in one entity although a rule forbids it, or apart although one "
    "ties them.",
    "tie": "A pair that a rule holds to be one entity, whatever its score.",
    "broken tie": "A rule holds the two to be one entity, but no chain of links joins them.",
    "direct": "The classifier linked the forbidden pair itself.",
    "transitive": "The forbidden pair is joined through other mentions.",
    "transitivity": "If A goes with B and B with C, then A goes with C.",
    "solver": "The method that turns scores and constraints into a partition.",
    "ILP": "Integer linear program: the best whole numbers under linear constraints.",
    "objective": "The sum that the solver makes as large as it can.",
    "optimum": "The best value that any allowed partition reaches.",
    "tight": "Met with equality, so that there is no room to spare.",
    "relaxation": "Letting each mention drift, step by step, to the label that most supports it.",
    "label": "In relaxation, an entity, named after the mention that would begin it.",
    "support": "How strongly a mention's neighbours speak for one of its labels.",
    "pruning": "Keeping only each mention's strongest edges.",
    "clause": "A verb with its subject, objects and modifiers.",
    "reflexive": "A pronoun such as “himself”.",
    "possessive": "A form such as “her” in “her book”.",
    "predicative": "What the subject is said to be, as in “She is a pilot”.",
    "singleton": "An entity of one mention.",
    "gold": "The annotation that is taken to be right.",
    "key": "The gold partition that is scored against.",
    "response": "The partition that is being scored.",
    "recall": "How much of the key the response has.",
    "precision": "How much of the response is in the key.",
    "F1": "The harmonic mean of recall and precision.",
    "MUC": "A metric that counts the links needed to hold each entity together.",
    "B-cubed": "A metric that asks how much of each mention's entity is right.",
    "CEAF": "A metric that pairs entities off one to one and measures their overlap.",
    "LEA": "A metric that weighs each entity by its size and counts its pairs.",
    "BLANC": "A metric over all pairs, both those joined and those kept apart.",
}
_FORMS = {
    form: term
    for term in TERMS
    for plain in (term, f"{term}s", re.sub("y$", "ies", term))
    for form in (plain, plain[0].upper() + plain[1:])
}
_ANY = re.compile(rf"\b({'|'.join(sorted(_FORMS, key=len, reverse=True))})\b")


def explained(text: str, seen: set[str] | None = None) -> list[Node]:
    """Our own prose, with a tooltip on the first use of each term that is not yet `seen`."""
    seen = set() if seen is None else seen
    parts: list[Node] = []
    for piece in _ANY.split(text):
        if piece in _FORMS and (term := _FORMS[piece]) not in seen:
            seen.add(term)
            tip = {"data-tip": TERMS[term], "aria-description": TERMS[term], "tabindex": 0}
            parts.append(node("span", piece, style="term", attributes=tip))
        else:
            parts.append(piece)
    return parts


def paragraphs(text: str, style: str = "") -> list[Node]:
    seen: set[str] = set()
    return [
        node("p", *explained(" ".join(paragraph.split()), seen), style=f"explained {style}".strip())
        for paragraph in text.split("\n\n")
    ]
