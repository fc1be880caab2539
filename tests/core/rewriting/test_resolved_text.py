from dataclasses import replace

import pytest

from coref_core import CorefError
from coref_core.rewriting.pronouns import resolved_text
from harness.helpers import marked

CASES = {
    "[Ann|a] came. Bob saw [her|a] and took [her|a] coat. The hat is [hers|a].": (
        "Ann came. Bob saw Ann and took Ann's coat. The hat is Ann's."
    ),
    "[Ann|a] came. Bob gave [her|a] a book.": "Ann came. Bob gave Ann a book.",
    "[A dog|d] barked. [It|d] was hungry, so I fed [it|d]. [Its|d] tail wagged.": (
        "A dog barked. The dog was hungry, so I fed the dog. The dog's tail wagged."
    ),
    "[The boys|b] ran. [They|b] lost [their|b] ball.": (
        "The boys ran. The boys lost the boys' ball."
    ),
    "[The children|c] lost [their|c] ball.": "The children lost the children's ball.",
    "[James|j] can’t find [his|j] hat.": "James can’t find James’s hat.",
    "[Ann|a] came. [She|a]'s tired. [She|a]'s been running. [She|a]'ll sleep.": (
        "Ann came. Ann is tired. Ann has been running. Ann will sleep."
    ),
    "[Tom|t] knew [he|t]'d lost the key, and [he|t]'d never find it.": (
        "Tom knew Tom had lost the key, and Tom would never find it."
    ),
    '[Ann|a] hurt [herself|a]. "[I|a] fell," [she|a] said.': (
        'Ann hurt herself. "I fell," Ann said.'
    ),
    "[Ann|a] met [[her|a] brother|b]. [He|b] smiled.": (
        "Ann met Ann's brother. Ann's brother smiled."
    ),
    '"[[My|a] father|f] is ill," said [Ann|a]. [He|f] died.': (
        '"My father is ill," said Ann. Ann\'s father died.'
    ),
    "[[My|i] father|f] fell ill, and [he|f] died.": "My father fell ill, and my father died.",
    "[Mr. Hale's|h] dog bit [him|h].": "Mr. Hale's dog bit Mr. Hale.",
    "[The man who sold the house|m] left. [He|m] ran.": (
        "The man who sold the house left. The man ran."
    ),
    "[Ann and Bob|x] came. [They|x]'re late.": "Ann and Bob came. Ann and Bob are late.",
    "[Ann|a] CAME AND [SHE|a] sat in the hall.": "Ann CAME AND ANN sat in the hall.",
}
UNCHANGED = [
    "[The company|c] said that [they|c] are hiring.",
    "[She|a] lost [her|a] hat.",
    "[Nobody|n] lost [his|n] hat.",
    "[Ann|a] is late, isn't [she|a]?",
    "[Tuesday|t] came. [It|t] is [Tuesday|t].",
    "Ann lost her hat.",
]


@pytest.mark.parametrize("markup", CASES)
def test_pronouns_are_replaced(markup):
    assert resolved_text(marked(markup)) == CASES[markup]


@pytest.mark.parametrize("markup", UNCHANGED)
def test_a_pronoun_stays_where_nothing_fits(markup):
    document = marked(markup)
    assert resolved_text(document) == document.text


def test_entities_that_describe_each_other_come_to_an_end():
    document = marked("[[His|h] wife|w] loves [[her|w] husband|h].")
    assert resolved_text(document) == "Her husband's wife loves his wife's husband."


def test_an_entitys_given_name_is_used():
    document = marked("[The girl|a] lost [her|a] hat.")
    named = [replace(own, attributes=(("entity_name", "Alice"),)) for own in document.mentions]
    assert resolved_text(replace(document, mentions=tuple(named))) == "The girl lost Alice's hat."


def test_another_language_is_refused():
    with pytest.raises(CorefError, match="only in English"):
        resolved_text(marked("[Anna|a] kam her, und [sie|a] ist nicht mit ihm auf dem Weg."))
