"""A disagreement about an attribute or a link, as markup."""

from coref_core.agreement.adjudication import Adjudication, subject_of
from coref_core.agreement.proposal import ARC, Option, Question
from coref_core.data.display import counted, shortened
from coref_core.data.document import NONREFERRING, Mention
from coref_ui.render.nodes import Node, node
from coref_ui.render.quotes import quote, surroundings
from coref_ui.views.agreement.question import buttons, colour_of, mention_of, passage


def drawn(work: Adjudication, question: Question, turn: str) -> Node:
    """The text, with the targets on offer numbered, beside the question and its options."""
    options, proposal = list(enumerate(question.options)), work.proposal
    marks: dict[Mention, int | None] = {
        mention_of(proposal, item): place
        for place, option in reversed(options)
        for item in option.members
    }
    marks |= dict.fromkeys(mention_of(proposal, item) for item in question.followers)
    described = [
        _link(work, option, place) if question.kind == ARC else _value(option)
        for place, option in options
    ]
    return node(
        "div",
        passage(work.text, mention_of(proposal, question.item), marks),
        node(
            "div",
            *_heading(work, question),
            *buttons(work.votes.annotators, question, described, turn),
        ),
        style="question",
    )


def _words(work: Adjudication, item: int) -> str:
    return f"“{shortened(work.text.text_of(mention_of(work.proposal, item)), 50)}”"


def _heading(work: Adjudication, question: Question) -> list[Node]:
    words, subject = _words(work, question.item), subject_of(question.options[0].decision)
    if question.kind != ARC and question.name == NONREFERRING:
        return [node("h4", f"Does {words} refer to anything?")]
    whose = f"the entity {words}" if question.of_entity else words
    more = counted(len(question.followers), "other mention")
    remark = node("p", f"The answer also holds for {more}, dashed where in view.", style="quiet")
    return [
        node("h4", f"Which {shortened(subject)} has {whose}?"),
        *([remark] if question.followers else []),
    ]


def _value(option: Option) -> list[Node]:
    name, value = option.decision.name, option.decision.value
    if name == NONREFERRING:
        return [node("b", "No, it is non-referring" if value else "Yes, it refers")]
    return [node("b", f"“{shortened(value, 160)}”" if value else "No value")]


def _link(work: Adjudication, option: Option, place: int) -> list[Node]:
    """Its targets, and the words around them, as they may be far back."""
    if not option.members:
        return [node("b", "No such link")]
    targets = [mention_of(work.proposal, item) for item in option.members]
    ends = (
        _words(work, item) + (f" ({shortened(label)})" if label else "")
        for item, label in zip(option.members, option.labels, strict=True)
    )

    def mark(_: int, inside: list[Node]) -> Node:
        return node("mark", *inside, colour=colour_of(place))

    return [
        node("b", f"To {' and '.join(ends)}"),
        *(
            node("span", *quote(work.text, span, targets, mark), style="last-seen")
            for span in surroundings(work.text, targets)
        ),
    ]
