"""After any edits, an export reads back the same, except for what its warnings name."""

import random
import re
from itertools import accumulate

import pytest

from coref_core.data.segmentation import revised
from coref_core.editing import descriptions, extents, operations
from coref_core.formats import WRITABLE, from_bytes
from coref_core.layers.layer import Layer
from harness.specimens import LINKED, SPECIMENS, reread

FORMATS = [name for name in WRITABLE if name != "conllu"]
SEEDS = 36
FILES = SPECIMENS | LINKED
KINDS = ["bridging", "split_antecedent", "apposition", "copula", "near_coref", "pred", "part_of"]
WITH_LINKS = ("brat", "webanno", "xmi", "csv")
LOSSES = {"etype": "entity types", "entity_name": "entity names", "unsure": "flags"}


def edited(imported, dice):
    layer = Layer.of(imported)
    for turn in range(dice.randint(1, 12)):
        size = len(revised(imported, layer.revisions).tokens)
        at, ids = dice.randrange(size), layer.order
        span = at, min(at + dice.randint(1, 3), size)
        id, others = dice.choice(ids), dice.sample(ids, min(len(ids), dice.randint(1, 2)))
        arcs, label = sorted(layer.arcs), dice.choice(["", "", "part", "a: (b); 5%|c"])
        attribute = dice.choice(["infstat", "form"]), dice.choice(["", "giv:act", "a|b_[1]"])
        choices = [
            (operations.create, f"new{turn}", span),
            (operations.move, [id], dice.choice([None, *sorted(layer.members)])),
            (operations.resize, id, *span),
            (operations.rename, id, "Bo"),
            (operations.retype, id, "thing"),
            (extents.delete, imported, [id] * (len(ids) > 3)),
            (extents.add_piece, id, span),
            (extents.drop_piece, id, (at, at + 1)),
            (extents.set_head, id, dice.choice(layer.mention(id).positions)),
            *[(extents.insert_zero, imported, f"zero{turn}", dice.randint(0, size))] * 2,
            *[(extents.move_zero, imported, own, at) for own in ids if own.startswith("zero")],
            (extents.toggle_break, imported, at),
            (extents.split_token, imported, at, dice.randint(1, 2)),
            *[(extents.join_tokens, imported, at)] * 2,
            (descriptions.set_attribute, others, *attribute),
            (descriptions.set_entity_attribute, [id], "identity", "Ann_Lee"),
            (descriptions.set_nonreferring, [id], True),
            *[(descriptions.link, dice.choice(KINDS), id, others, label)] * 3,
            *[(descriptions.unlink, arc) for arc in arcs[:1] + arcs[-1:]],
        ]
        operation, *arguments = dice.choice(choices)
        layer.take_changes()
        try:
            operation(layer, *arguments)
        except operations.RefusedError:
            layer.revert(layer.take_changes())
    return layer.document(imported)


def letters_before(document):
    """For each token and the end. Unlike offsets, these survive a format that has no spacing."""
    words = ("" if t.empty else re.sub(r"[\s_]", "", t.text) for t in document.tokens)
    return [0, *accumulate(map(len, words))]


def places(document, *, filled=False):
    """Each mention's letters or, for a zero, the gap that it stands in."""
    before, found = letters_before(document), {}
    for mention in document.mentions:
        letters = [n for at in mention.positions for n in range(before[at], before[at + 1])]
        letters = range(letters[0], letters[-1] + 1) if filled and letters else letters
        found[mention.id] = tuple(letters) or (before[mention.start] - 0.5,)
    return found


def segments(document):
    before = letters_before(document)
    return set(before), {0, before[-1], *(before[at] for at in document.sentence_starts)}


def links(document, where):
    return {(k.kind, where[k.source], where[t], k.label) for k in document.links for t in k.targets}


def check(document, format):
    again, warnings = reread(document, WRITABLE[format])
    said = " ".join(warnings)
    assert "anew" not in said
    filled = format not in ("brat", "csv")
    where, there = places(document, filled=filled), places(again)
    assert where == places(document) or "gaps filled" in said
    assert set(there.values()) <= set(where.values())

    # Mentions that come to lie in one place cannot be told apart.
    clear = {id: at for id, at in where.items() if [*where.values()].count(at) == 1}
    back = {at: again.mention(id) for id, at in there.items()}
    pairs = [(document.mention(id), back[at]) for id, at in clear.items() if at in back]
    for id in (id for id, at in clear.items() if at not in back):
        is_zero = not isinstance(where[id][0], int)
        assert re.search("no words of their own" if is_zero else "crossing", said)
        assert format not in WITH_LINKS or len(document.mention(id).positions) > 1
    if len(again.mentions) < len(document.mentions):
        assert re.search("no words of their own|crossing", said)
    entities = {
        (document.partition.entity_of[old.id], again.partition.entity_of[new.id])
        for old, new in pairs
    }
    assert len(entities) == len(dict(entities)) == len({new for _, new in entities})

    for old, new in pairs:
        for name, _ in set(new.attributes) - set(old.attributes):
            # Where brat's labels are its entities, they are read as names too.
            assert name in said or (name, format) == ("entity_name", "brat")
        for name, _ in set(old.attributes) - set(new.attributes):
            assert LOSSES.get(name, name) in said
            assert format not in WITH_LINKS or name not in ("infstat", "identity", "nonreferring")
        if format == "csv":
            assert (new.spans, new.head) == (old.spans, old.head)
        elif old.head is not None and len(old.positions) > 1:
            assert "mention heads" in said

    wanted, found = links(document, where), links(again, there)
    assert found <= wanted
    for kind, source, target, _ in wanted - found:
        if format in WITH_LINKS:
            assert "links left out with their mentions" in said or not (
                {source, target} <= {*clear.values()}
            )
        else:
            assert re.search(rf"links \([^)]*{kind}", said)
    if format not in ("brat", "sacr") and segments(again) != segments(document):
        is_untokenised = format == "xmi" and "Token" not in getattr(again.source, "content", "")
        assert "token and sentence boundaries" in said or is_untokenised


@pytest.mark.parametrize("name", [name for name in FILES if name != "text"])
def test_edits_of_every_kind_come_back_or_are_named(name):
    imported = from_bytes(FILES[name], "file")[0]
    own = imported.origin.format
    for seed in range(SEEDS):
        document = edited(imported, random.Random(f"{name} {seed}"))
        for format in FORMATS if seed % 6 == 0 else {own} - {"conllu"}:
            try:
                check(document, format)
            except AssertionError as error:
                error.add_note(f"Seed {seed}, as {format}.")
                raise
