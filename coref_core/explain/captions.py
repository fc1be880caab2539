"""The words on an arc diagram: each mention's context, and the sentence that heads the figure."""

import numpy as np

from coref_core.data.display import counted, shortened
from coref_core.data.graph import as_pairs
from coref_core.drawing.arc_layout import CAPTION_SIZE
from coref_core.drawing.lettering import fitted, width_of, wrapped
from coref_core.explain.excerpt import Excerpt
from coref_core.explain.naming import entity_name
from coref_core.explain.sentences import capitalised
from coref_core.pipeline.run import Run

_LINE_WIDTH, _MENTION_WIDTH, _TOKENS_BEFORE, _CHARACTERS_AFTER = 98, 42, 8, 120


def context_of(run: Run, place: int) -> tuple[str, ...]:
    """Two short lines of a mention's sentence, as in "had to jump [her]", "from the stiles"."""
    document, mention = run.source, run.mentions[place]
    first, last = document.sentences[document.sentence_of(mention.start)]
    text, tokens = document.prose
    start, end = tokens[mention.start].start, tokens[mention.end - 1].end
    words = " ".join(run.text(place).split())
    marked = f"[{words}]" if width_of(words, CAPTION_SIZE) <= _MENTION_WIDTH else "[…]"
    openings = (
        text[tokens[at].start : start] + marked
        for at in range(max(first, mention.start - _TOKENS_BEFORE), mention.start)
        if document.words[at][:1].isalnum()
        and (at == first or tokens[at - 1].end < tokens[at].start)
    )
    opening = next((o for o in openings if width_of(o, CAPTION_SIZE) <= _LINE_WIDTH), marked)
    ending = text[end : min(tokens[last - 1].end, end + _CHARACTERS_AFTER)]
    lines = wrapped(opening + ending, CAPTION_SIZE, _LINE_WIDTH + CAPTION_SIZE)
    return tuple(fitted(line, CAPTION_SIZE, _LINE_WIDTH + CAPTION_SIZE) for line in lines[:2])


def sentence_on(excerpt: Excerpt, *, is_solved: bool) -> str:
    """What becomes of the first two mentions in focus, or of the only one."""
    run, focus = excerpt.run, sorted(excerpt.focus[:2])
    labels = run.after if is_solved else run.before
    when = "After the solver" if is_solved else "Before the solver"
    members = np.flatnonzero(labels == labels[focus[0]]).tolist()
    entity = f"the entity “{shortened(entity_name(run, members))}”"
    if len(focus) == 1:
        others = counted(len(members) - 1, "other mention")
        where = f"in {entity}, with {others}" if len(members) > 1 else "alone"
        return f"{when}, {run.quoted(focus[0])} is {where}."
    i, j = focus
    rules = run.forbidding(i, j)
    reason, both = (
        (f"{rules[0].reason(i, j)} ", "them")
        if rules
        else ("", f"{run.quoted(i)} and {run.quoted(j)}")
    )
    was_joined, is_joined = run.before[i] == run.before[j], labels[i] == labels[j]
    if not is_solved:
        did = f"join {both} in {entity}" if was_joined else f"leave {both} apart"
        return f"{reason}{capitalised(run.scored.BEFORE)} {did}."
    if is_joined:
        return f"{reason}The solver {'leaves' if was_joined else 'puts'} {both} in {entity}."
    if not was_joined or not excerpt.cuts:
        return f"{reason}The solver leaves {both} apart."
    cut = sorted(excerpt.cuts[0])
    score = run.graph.scores[run.graph.find(as_pairs(cut))[0]]
    link = (
        "their link" if cut == focus else f"the link between {' and '.join(map(run.quoted, cut))}"
    )
    return f"{reason}The solver parts {both}, and cuts {link} ({score:.2f})."
