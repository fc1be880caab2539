"""Each pairwise decision is plausible, and together they are impossible."""

import streamlit as st

from coref_core.data.display import counted
from coref_ui.views.learn import widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import ToyDocument

TOY = ToyDocument.of(
    "[Ida] phoned [Ruth] when [she] got home.", {(0, 1): 0.04, (0, 2): 0.78, (1, 2): 0.66}
)
_CHOICES = ("One", "Two", "Three")


def _answer() -> tuple[str, str]:
    return (
        _CHOICES[TOY.solve("closure").max()],
        "Ida is “she” and “she” is Ruth, so Ida is Ruth, although the classifier gave that pair "
        f"{TOY.scores[0, 1]:.2f}. Now move the scores. How many of them must change before the "
        "three decisions agree? Under each mention are its number and its entity's letter.",
    )


def _explore() -> None:
    top = st.container()
    scores = {}
    for column, pair in zip(st.columns(3), TOY.scores, strict=True):
        with column:
            scores[pair] = widgets.score_slider(TOY, pair, f"pairs_{pair}")
    toy = TOY.rescored(scores)
    labels = toy.solve("closure")
    with top:
        widgets.show(toy, picture(toy, labels))
    overruled = [p for p in scores if p not in toy.links and labels[p[0]] == labels[p[1]]]
    found = f"{counted(labels.max() + 1, 'entity', 'entities')}: {toy.entities(labels)}."
    if overruled:
        found += f" Contradiction: the classifier said no to {toy.pair_name(overruled[0])}."
    widgets.say("result", found if overruled else f"{found} The decisions agree.", not overruled)


LESSON = Lesson(
    title="Pairs and entities",
    prose="""A text keeps coming back to the same people and things. Each phrase that does so is a
    mention, and the mentions of one thing form an entity.

    A classifier looks at two mentions at a time and gives them a score. Above the threshold of
    0.5, the pair is a link, whose arc is solid. Each of these three decisions is reasonable: “she”
    could be Ida, “she” could be Ruth, and Ida is hardly Ruth. But none knows of the others.""",
    toy=TOY,
    question="If we follow every link, how many entities are there?",
    choices=_CHOICES,
    answer=_answer,
    explore=_explore,
)
