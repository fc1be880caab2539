"""A small treebank, and random edits of a text's tokens, sentences and zeros."""

from coref_core.data.segmentation import revised
from coref_core.editing import extents
from coref_core.editing.operations import RefusedError

TREEBANK = """\
# newdoc id = trip
# global.Entity = eid-etype-head-other
# sent_id = trip-1
# speaker = Bo
# text = Ann didn't see du toit.
1~Ann~Ann~PROPN~_~_~4~nsubj~4:nsubj~Entity=(e1-person-1-infstat:new)
2-3~didn't~_~_~_~_~_~_~_~_
2~did~do~AUX~_~_~4~aux~4:aux~_
3~n't~not~PART~_~_~4~advmod~4:advmod~_
4~see~see~VERB~_~_~0~root~0:root~Gloss=see
5-6~du~_~_~_~_~_~_~_~_
5~de~de~ADP~_~_~7~case~7:case~_
6~le~le~DET~_~_~7~det~7:det~Bridge=e1<e2:part,e9<e2|Entity=(e2-place-2
7~toit~toit~NOUN~_~_~4~obl~4:obl:de~Entity=e2)|SpaceAfter=No
8~.~.~PUNCT~_~_~4~punct~4:punct~_

# newpar
# sent_id = trip-2
# speaker = Cy
# text = Dee left and Eve too
1~Dee~Dee~PROPN~_~_~2~nsubj~2:nsubj~Entity=(e3-person-1)
2~left~leave~VERB~_~_~0~root~0:root~_
3~and~and~CCONJ~_~_~4~cc~5.1:cc~_
4~Eve~Eve~PROPN~_~_~2~conj~5.1:nsubj~Entity=(e4-person-1)
5~too~too~ADV~_~_~4~orphan~5.1:advmod~_
5.1~left~leave~VERB~_~_~_~_~2:conj~CopyOf=2

# sent_id = trip-3
# speaker = Cy
# text = Saw them both there.
0.1~_~she~PRON~_~_~_~_~1:nsubj~Entity=(e1-person-1)
1~Saw~see~VERB~_~_~0~root~0:root~_
2~them~they~PRON~_~_~1~obj~1:obj~Entity=(e5-person-1(e5-person-1)|SplitAnte=e3<e5,e4<e5
3~both~both~DET~_~_~2~det~2:det~Entity=e5)
4~there~there~ADV~_~_~1~advmod~1:advmod~Entity=(e2-place-1)|SpaceAfter=No
5~.~.~PUNCT~_~_~1~punct~1:punct~_

# newdoc id = next
# sent_id = next-1
# text = Paris
1~Paris~Paris~PROPN~_~_~0~root~0:root~Entity=(e9-place-1)

""".replace("~", "\t")


def sentences(document):
    return [" ".join(document.words[start:end]) for start, end in document.sentences]


def revise(layer, imported, dice, turns):
    """The layer after so many tries. One that is refused changes nothing, as in the editor."""
    for turn in range(turns):
        text = revised(imported, layer.revisions)
        at = dice.randrange(len(text.tokens))
        zeros = [id for id in layer.order if {*layer.mention(id).positions} <= text.empty_nodes]
        operation, *arguments = dice.choice(
            [
                (extents.split_token, at, dice.randint(1, 3)),
                (extents.join_tokens, at),
                (extents.toggle_break, at),
                (extents.toggle_break, dice.choice(text.sentence_starts)),
                (extents.insert_zero, f"zero{turn}", at),
                *[(extents.move_zero, id, at) for id in zeros[:1]],
                *[(extents.delete, [id]) for id in zeros[-1:] if id.startswith("zero")],
            ]
        )
        layer.take_changes()
        try:
            operation(layer, imported, *arguments)
        except RefusedError:
            layer.revert(layer.take_changes())
    return layer
