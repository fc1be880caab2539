"""UD's validator passes the CoNLL-U that we write anew, and edits add no error to a file."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from coref_core import read
from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.layers.layer import Layer
from harness.helpers import conllu, marked, run
from harness.record_specimens import RECORD_SPECIMENS
from harness.revising import TREEBANK, revise
from harness.specimens import DIALECTS, LINKED, SPECIMENS, edited
from harness.tool_specimens import READ_ONLY
from harness.validator import errors_in
from harness.writing import documents, edit

pytestmark = pytest.mark.slow

SAMPLES = sorted((Path(__file__).parents[3] / "sample_docs").glob("*.conllu"))
OTHERS = {n: data for n, data in (SPECIMENS | LINKED).items() if "conllu" not in n}
OTHERS |= DIALECTS | READ_ONLY | RECORD_SPECIMENS


def written(*documents):
    return to_bytes(documents, WRITABLE["conllu"])[0]


def described(document):
    return [(m.spans, m.head, dict(m.attributes)) for m in document.mentions]


def as_person(document):
    """With a name, and a type outside CorefUD's list, for its first entity."""
    first = document.partition.entities[0][0]
    return edit(document, (operations.rename, first, "A B"), (operations.retype, first, "PER"))


def test_the_validator_finds_faults():
    assert errors_in(TREEBANK.encode()) == set()
    assert "spurious-entity-type" in errors_in(TREEBANK.replace("place", "GPE").encode())


@pytest.mark.parametrize("name", OTHERS)
def test_a_new_file_passes(name):
    (document,) = from_bytes(OTHERS[name], "file")
    changed = [edit(document, (operations.create, "new", (1, 2)))]
    changed += [edited(changed[0], random.Random(seed)) for seed in range(5)]
    changed += [edit(document, (operations.create, "long", (4, 6)))]
    for own in changed if "GUM" in name else (document, *changed):
        assert errors_in(written(own)) == set()


@settings(max_examples=30, deadline=None)
@given(documents("conllu"))
def test_any_new_file_passes(document):
    assert errors_in(written(document)) == set()


def test_documents_of_one_name_pass_in_one_file_with_odd_words_and_a_zero():
    odd = from_bytes("#begin document (a)\n0 -LRB- (1)\n1 Zoe\u0308 (1)\n".encode(), "a")[0]
    zero = from_bytes(LINKED["brat with a zero"], "a")[0]
    assert errors_in(written(odd, odd, zero)) == set()


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_the_samples_pass_and_have_no_syntax(path):
    assert errors_in(path.read_bytes()) == set()
    assert not any(token.syntax for token in read(path)[0].tokens)


def test_names_and_other_types_come_back_without_placeholders():
    story = marked("[Aunt May|a] saw [the sea]. [She|a] left.")
    named = edit(as_person(story), (operations.retype, "3-4", "place"))
    data = written(named)
    (again,) = from_bytes(data, "again")
    assert errors_in(data) == set() and b"-place" in data
    assert described(again) == described(named)
    assert not any(token.syntax for token in again.tokens)
    assert written(again) == data


def without_deps(text):
    rows = (line.split("\t") for line in text.split("\n"))
    kept = (cells for cells in rows if len(cells) < 10 or "." not in cells[0])
    return "\n".join("\t".join([*c[:8], "_", c[9]] if len(c) == 10 else c) for c in kept)


def test_a_zero_fills_deps_where_a_file_has_none():
    plain = without_deps(written(marked("[Ann|a] left. [She|a] sang.")).decode())
    (document,) = from_bytes(plain.encode(), "plain")
    assert written(document) == plain.encode() and errors_in(plain.encode()) == set()
    filled = 0
    for seed in range(25):
        changed = revise(Layer.of(document), document, random.Random(seed), 3).document(document)
        data, warnings = to_bytes([changed], WRITABLE["conllu"])
        assert errors_in(data) == set()
        assert ("DEPS now repeats" in str(warnings)) == bool(changed.empty_nodes)
        filled += bool(changed.empty_nodes)
    assert filled


def test_a_name_joins_a_files_own_fields():
    plain = written(marked("[Ann|a] left. [She|a] sang.")).decode()
    own = re.sub(r"(Entity=\(\w+)[^)]*", r"\1-person-1-new", plain).replace("-other", "-infstat")
    assert "head-infstat" in own and errors_in(own.encode()) == set()
    named = as_person(*from_bytes(own.encode(), "own"))
    assert errors_in(data := written(named)) == set()
    assert described(*from_bytes(data, "again")) == described(named)


def test_edits_add_no_error_to_a_treebank():
    first, second = from_bytes(TREEBANK.encode(), "trip")
    for seed in range(25):
        dice = random.Random(seed)
        changed = revise(Layer.of(first), first, dice, 3).document(first)
        for own in (changed, edited(first, dice)):
            assert errors_in(written(own, second)) == set()
    retyped = as_person(first)
    assert errors_in(data := written(retyped, second)) == set()
    assert described(from_bytes(data, "again")[0]) == described(retyped)


def test_heads_come_from_the_files_tree():
    # spaCy heads a name by its last word, and UD by its first.
    text = conllu(
        "Mary PROPN 3 nsubj; Smith PROPN 1 flat; said VERB 0 root; she PRON 5 nsubj;"
        "saw VERB 3 ccomp; the DET 7 det; sea NOUN 5 obj"
    )
    (document,) = from_bytes(text.encode(), "ud")
    done = run(document)
    assert [m.head for m in done.mentions if m.spans == ((0, 2),)] == [1]
    (again,) = from_bytes(written(done.document()), "again")
    assert again.mention("0-1").head == 0
    drawn = edit(replace(document, mentions=()), (operations.create, "new", (5, 7)))
    assert from_bytes(written(drawn), "again")[0].mentions[0].head == 6


@pytest.mark.parametrize("pattern", ["other-tools/GUM*7.3*", "dialects/*.conll*"])
def test_real_files_gain_no_error_when_written_anew(shared_data, pattern):
    paths = sorted(shared_data.glob(pattern))
    assert paths
    for path in paths:
        before = errors_in(path.read_bytes()) if "GUM" in pattern else set()
        assert errors_in(written(as_person(*read(path)))) <= before, path.name
