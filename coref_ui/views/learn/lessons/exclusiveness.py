"""Clause and noun-phrase binding, by the real rules on trees that are written out here."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import streamlit as st

from coref_core.rules import RULES
from coref_ui.render.nodes import node
from coref_ui.shell import markup, session
from coref_ui.views.learn import widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import Pair, ToyDocument, options
from coref_ui.views.learn.trees import analysed

# Each word's part of speech, parent and relation; then the entity that each mention is meant as.
_SENTENCES = {
    "[She] thanked [[her] editor]": (
        "PRON 1 nsubj, VERB - root, PRON 3 nmod:poss, NOUN 1 obj",
        (0, 1, 0),
    ),
    "[Omar] praised [him]": ("PROPN 1 nsubj, VERB - root, PRON 1 obj", (0, 1)),
    "[Omar] praised [himself]": ("PROPN 1 nsubj, VERB - root, PRON 1 obj", (0, 0)),
    "[Vera] is [the captain]": ("PROPN 3 nsubj, AUX 3 cop, DET 3 det, NOUN - root", (0, 0)),
    "[Omar] looked behind [him]": ("PROPN 1 nsubj, VERB - root, ADP 3 case, PRON 1 obl", (0, 0)),
    "Only [Lena] trusts [Lena]": ("ADV 1 advmod, PROPN 2 nsubj, VERB - root, PROPN 2 obj", (0, 0)),
}
_EXCEPTIONS = {"spare_predicatives": "Allow “X is Y”", "spare_modifiers": "Allow phrases of place"}
_FIRST = next(iter(_SENTENCES))


def forbidden(markup: str, **exceptions: bool) -> dict[Pair, str]:
    """Each pair that a rule forbids, with the rule's reason."""
    analysis = analysed(markup, _SENTENCES[markup][0])
    return {
        (i, j): rule.reason(analysis, i, j)
        for rule in (RULES["clause"], RULES["noun-phrase"])
        for i, j in rule.find(analysis, options(**exceptions)).pairs.tolist()
    }


def _toy(markup: str, **exceptions: bool) -> ToyDocument:
    return replace(ToyDocument.of(markup, {}), forbidden=frozenset(forbidden(markup, **exceptions)))


TOY = _toy(_FIRST)
_PAIRS = {TOY.pair_name(pair): pair for pair in combinations(range(TOY.size), 2)}


def _answer() -> tuple[str, str]:
    reasons = forbidden(_FIRST)
    (free,) = (name for name, pair in _PAIRS.items() if pair not in reasons)
    return free, (
        f"{' '.join(reasons.values())} Now switch the exceptions off, and see which sentences "
        "they were saving. No exception saves the last one."
    )


def _opening() -> None:
    plain = ToyDocument.of(_FIRST, {})
    widgets.show(plain, picture(plain))


@dataclass
class _State:
    """The sentence that is drawn."""

    sentence: str = _FIRST

    def pick(self, sentence: str) -> None:
        if sentence in _SENTENCES:
            self.sentence = sentence


def _explore() -> None:
    """Switches for the rule's exceptions, and its verdict on each sentence."""
    state, top = session.part(_State), st.container()
    with st.container(horizontal=True):
        exceptions = {
            option.name: st.toggle(
                _EXCEPTIONS[option.name], True, help=option.help, key=f"lesson_{option.name}"
            )
            for option in RULES["clause"].options
            if option.name in _EXCEPTIONS
        }
    chosen = state.sentence
    toy = _toy(chosen, **exceptions)
    with top:
        widgets.show(toy, picture(toy, np.array(_SENTENCES[chosen][1])))
    rows = []
    for sentence, (_, meant) in _SENTENCES.items():
        example = _toy(sentence, **exceptions)
        wrong = example.broken(np.array(meant))
        style = "cell picked" if sentence == chosen else "cell"
        rows.append(
            [
                node("button", node("span", example.text), picks=sentence, style=style),
                ", ".join(map(example.pair_name, sorted(example.forbidden))) or "nothing",
                node(
                    "span", "wrong" if wrong else "right", style=f"tag {'bad' if wrong else 'good'}"
                ),
            ]
        )
    markup.cards(
        "sentences",
        widgets.table(("Click a sentence", "Forbidden", "The rules are"), rows, "findings"),
        on_pick=state.pick,
    )


LESSON = Lesson(
    title="Who cannot corefer",
    prose="""Grammar seldom says who a pronoun is, but it often says who it is not. Klenner (2007)
    uses two such rules. The mentions of one clause are different entities, unless one is a
    reflexive or a possessive. And a mention differs from the noun phrase around it.

    A forbidden pair is drawn below the row, marked ≠. Rules are cheap and nearly always right.
    They go wrong on predicatives, on some phrases of place, and wherever the parser does.""",
    toy=TOY,
    question="Which of these pairs is free to corefer?",
    choices=list(_PAIRS),
    answer=_answer,
    explore=_explore,
    opening=_opening,
)
