"""One disagreement as markup: the text around it, and the ways to settle it."""

from collections.abc import Mapping, Sequence

from coref_core.agreement.proposal import SPAN, Decision, Option, Proposal, Question
from coref_core.agreement.votes import Vote
from coref_core.data.display import PALETTE, counted, shortened
from coref_core.data.document import Document, Mention
from coref_core.language.labels import forms_of
from coref_core.language.wording import Wordings
from coref_ui.render.nodes import Node, node
from coref_ui.render.quotes import quote, surroundings

_TOKENS_BEFORE, _TOKENS_AFTER = 130, 45
MOST_KEYS = 9


def mention_of(proposal: Proposal, item: int) -> Mention:
    vote = proposal.marked.get(item)
    return Mention("", vote.spans) if vote else proposal.votes.mention(item)


def text_around(document: Document, proposal: Proposal, question: Question) -> Node:
    """The mention at issue stands out, and the entities on offer bear their option's number."""
    option_of = {
        proposal.labels[o.members[0]]: n for n, o in enumerate(question.options) if o.members
    }
    options: dict[Mention, int | None] = {
        mention_of(proposal, item): option_of[label]
        for item, label in proposal.labels.items()
        if label in option_of and item < question.item
    }
    options |= dict.fromkeys(mention_of(proposal, item) for item in question.followers)
    return passage(document, mention_of(proposal, question.item), options)


def passage(document: Document, focus: Mention, options: Mapping[Mention, int | None]) -> Node:
    """The text around a mention. Others bear an option's number or, without one, are dashed."""
    first = document.sentence_of(max(0, focus.start - _TOKENS_BEFORE))
    last = document.sentence_of(min(len(document.tokens) - 1, focus.end + _TOKENS_AFTER))
    start = max(document.sentences[first][0], focus.start - 2 * _TOKENS_BEFORE)
    end = min(document.sentences[last][1], focus.end + 2 * _TOKENS_AFTER)
    mentions = [focus, *(m for m in options if m.end > start and m.start < end and m != focus)]

    def mark(place: int, words: list[Node]) -> Node:
        if (number := options.get(mentions[place])) is None or place == 0:
            return node("mark", *words, style="follower" if place else "at-issue")
        return node("mark", *words, node("sub", str(number + 1)), colour=colour_of(number))

    return node("blockquote", *quote(document, (start, end), mentions, mark), style="passage")


def colour_of(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def heading(document: Document, proposal: Proposal, question: Question) -> list[Node]:
    words = f"“{shortened(document.text_of(mention_of(proposal, question.item)), 50)}”"
    if question.kind == SPAN:
        unmarked = any(option.vote is None for option in question.options)
        return [node("h4", f"Is {words} a mention?" if unmarked else f"Which span has {words}?")]
    more = counted(len(question.followers), "later mention")
    remark = node("p", f"The answer also places {more}, dashed where in view.", style="quiet")
    return [node("h4", f"Which entity is {words}?"), *([remark] if question.followers else [])]


def choices(document: Document, proposal: Proposal, question: Question, turn: str) -> list[Node]:
    """A button for each option. What it picks is `turn` and the option's place."""
    described = [
        _described(document, proposal, question, option, place)
        for place, option in enumerate(question.options)
    ]
    return buttons(proposal.votes.annotators, question, described, turn)


def buttons(
    names: Sequence[str], question: Question, described: Sequence[Sequence[Node]], turn: str
) -> list[Node]:
    """Each option's description, with its key and its annotators."""
    return [
        node(
            "button",
            node("kbd", str(place + 1)),
            node(
                "span",
                *described[place],
                node(
                    "span",
                    *(node("span", names[a], style="tag") for a in option.annotators),
                    None if option.annotators else node("small", "Nobody chose this."),
                    None if place else node("span", "proposed", style="tag good"),
                    style="voters",
                ),
            ),
            style="card choice",
            picks=f"{turn} {place}",
            keys=([str(place + 1)] if place < MOST_KEYS else [])
            + (["Enter"] if place == 0 else []),
        )
        for place, option in enumerate(question.options)
    ]


def crossings(document: Document, proposal: Proposal, decisions: Sequence[Decision]) -> list[str]:
    """A sentence for each accepted span that one of these decisions has made another cross."""
    items = (d.item for d in decisions if d.kind == SPAN and d.item in proposal.marked)
    pairs = {
        frozenset((proposal.marked[item], other)): (proposal.marked[item], other)
        for item in items
        for other in proposal.crossed_by(item, proposal.marked[item])
    }
    return [f"{_quoted(document, a)} crosses {_quoted(document, b)}." for a, b in pairs.values()]


def _quoted(document: Document, vote: Vote, length: int = 40) -> str:
    return f"“{shortened(document.text_of(Mention('', vote.spans)), length)}”"


def _described(
    document: Document, proposal: Proposal, question: Question, option: Option, place: int
) -> Sequence[Node]:
    """An option in words: a span, an entity to join, or neither."""
    if option.vote:
        warnings = [
            node("span", f"crosses {_quoted(document, other)}, which is accepted", style="tag bad")
            for other in proposal.crossed_by(question.item, option.vote)
        ]
        return [node("b", _quoted(document, option.vote, 160)), " ", *warnings]
    if not option.members:
        return [node("b", "Not a mention" if question.kind == SPAN else "A new entity")]
    entity = proposal.labels[option.members[0]]
    members = [item for item, label in proposal.labels.items() if label == entity]
    earlier = [mention_of(proposal, item) for item in members if item < question.item]
    wordings = Wordings(document)
    forms = forms_of({str(place): wordings.of(mention) for place, mention in enumerate(earlier)})
    words = [shortened(form.text, 28) for form in forms]

    def mark(_: int, inside: list[Node]) -> Node:
        return node("mark", *inside, colour=colour_of(place))

    (span,) = surroundings(document, earlier[-1:])
    return [
        node("b", ", ".join(words[:3])),
        node("small", f" ({counted(len(earlier), 'earlier mention')})"),
        node("span", *quote(document, span, earlier[-1:], mark), style="last-seen"),
    ]
