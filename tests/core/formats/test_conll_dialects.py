"""The dialects of CoNLL and CoNLL-U are read rightly, or say what was not understood."""

import json
import random
import shutil
from pathlib import Path

import pytest

from coref_core import CorefError, read
from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, limits, to_bytes
from coref_core.formats.standoff.proofreading import entities_of
from coref_core.workspace import Workspace, export, readings
from harness.helpers import conllu, run
from harness.specimens import CONLL, DIALECTS, ENTITIES, edited, reread
from harness.writing import edit

# Written by release 0.1.0, which misread these files. Never regenerate it.
MISREAD = Path(__file__).parents[2] / "fixtures" / "workspace-2-misread"
AS_RELEASED = json.loads((MISREAD / "expected.json").read_text(encoding="utf-8"))


def load(content, options=None):
    data = content.replace("~", "\t").encode() if isinstance(content, str) else content
    return from_bytes(data, "file", options)[0]


def rows(*words):
    """Each is "id form misc"."""
    cells = (word.split() for word in words)
    return "# sent_id = 1\n" + "".join(f"{a}~{b}{'~_' * 7}~{'~'.join(c)}\n" for a, b, *c in cells)


def links(document):
    return [
        (link.kind, document.text_of(link.source), *map(document.text_of, link.targets))
        for link in document.links
    ]


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect_is_detected_and_survives_edits(name):
    document = load(DIALECTS[name])
    assert (document.origin.format, document.entities) == (name.split()[0], ENTITIES)
    assert " ".join(document.words) == "Ann met her aunt . She left ."
    has_bridge = name.startswith("conllu") and "Stanza" not in name
    target = "Ann" if "Universal" in name else "her"  # The others name only its entity.
    assert links(document) == [("bridging", "her aunt", target)] * has_bridge
    for seed in range(15):
        changed = edited(document, random.Random(seed))
        for format in ("conll", "conllu"):
            again, warnings = reread(changed, WRITABLE[format])
            assert "crossing" in str(warnings) or entities_of(again) == entities_of(changed)


@pytest.mark.parametrize("name", DIALECTS)
def test_tokens_are_limited_in_every_dialect(name, monkeypatch):
    monkeypatch.setattr(limits, "TOKENS", limits.TOKENS._replace(most=7))
    with pytest.raises(CorefError, match="over the limit of 7 tokens"):
        load(DIALECTS[name])


@pytest.mark.parametrize("name", [name for name in DIALECTS if not name.startswith("conll ")])
def test_an_edited_dialect_is_exported_as_corefud_and_says_so(tmp_path, name):
    workspace, warnings = Workspace(tmp_path), []
    (id,) = workspace.add("file", DIALECTS[name])
    readings.CACHE.clear()
    changed = edit(workspace.imported(id), (operations.move, ["5-5"], 1))
    layer = workspace.start_layer(id, changed, mode="manual")
    ((file, data),) = export.separate_files(
        workspace, [workspace.entry(layer)], None, warnings
    ).items()
    assert file.endswith(".conllu") and "is written as CorefUD CoNLL-U" in str(warnings)
    assert load(data).entities == [["Ann", "her", "She"], ["her aunt"]]
    assert load(data).source.dialect is None
    assert not any(old in data for old in (b"coref_chains", b"ClusterId", b"Markable", b"(person"))


def test_old_gum_comes_back_as_it_was_and_has_its_fields():
    document = load(data := DIALECTS["conllu GUM 7.3"])
    assert to_bytes([document], WRITABLE["conllu"]) == (data, [])
    assert dict(document.mentions[0].attributes) == {"etype": "person", "infstat": "new"}


def test_an_id_first_under_gums_old_declaration_is_read_with_a_warning():
    header = "# global.Entity = entity-GRP-identity\n"
    document = load(header + rows("1 Ann Entity=(4)", "2 she Entity=(4)"))
    assert document.entities == [["Ann", "she"]] and "id first" in document.warnings[0]


def test_stanza_mentions_of_one_chain_may_nest_and_touch():
    chains = "start-id0", "middle-id0,unit-id0", "start-id0,end-id0", "end-id0"
    document = load(rows(*(f"{n} w{n} coref_chains={c}" for n, c in enumerate(chains, 1))))
    assert document.entities == [["w1 w2 w3", "w2", "w3 w4"]]


def test_corefud_0_has_gaps_heads_and_split_antecedents():
    document = load(
        rows(
            "1 a ClusterId=c1",
            "2 b ClusterId[1]=c2|ClusterId[2]=c3|MentionSpan[1]=2|MentionSpan[2]=2,4-4.1",
            "3 they ClusterId=c4|SplitAnte=c1,c2",
            "4 d _",
            "4.1 _ _",
        )
    )
    assert (document.mentions[1].spans, document.mentions[1].head) == (((1, 2), (3, 5)), 1)
    assert links(document) == [("split_antecedent", "they", "a", "b")]


def test_universal_anaphora_has_gaps_plurals_and_expletives():
    document = load(
        rows(
            "1 a _ (EntityID=1|MarkableID=x|ElementOf=3|Min=3)",
            "2 b _ (EntityID=2|MarkableID=y|ElementOf=3)",
            "3 c _ (EntityID=1|MarkableID=x)",
            "4 they _ (EntityID=3|MarkableID=z)",
            "5 it _ (EntityID=4-Pseudo|MarkableID=p)",
        )
    )
    assert links(document) == [("split_antecedent", "they", "a … c", "b")]
    assert document.mentions[0].head == 2
    assert document.mentions[-1].attributes == (("nonreferring", "yes"),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rows("1 a coref_chains=first-id0"), "line 2.*not “first-id0”"),
        (rows("1 a coref_chains=middle-id0"), "never opened"),
        (rows("1 a ClusterId=c1|MentionSpan=1-9"), "MentionSpan should name words"),
        (rows("1 a _ (EntityID=1|MarkableID=m"), "m is never closed"),
        (rows("1 a _ (EntityID=1|MarkableID=m)", "2 b _ )"), "closes no open mention"),
        (rows("1 a _ (1)"), "--from conll"),
        (
            CONLL.replace("Bo\t*\t-", "Bo\t*\t5", 1),
            "“5” goes on with a mention that was never opened",
        ),
    ],
)
def test_a_flaw_is_named(content, cause):
    with pytest.raises(CorefError, match=cause):
        load(content)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (rows("1 a Coref=7"), "“Coref=7” on line 2"),
        (rows("1 a (7)"), "--from conll"),
        (rows("1-2 ab Entity=(e1)", "1 a _", "2 b _"), "“Entity=(e1)” on line 2"),
        ("# clusters = [[0, 0]]\n" + rows("1 a _"), "“# clusters = [[0, 0]]” on line 1"),
        ("#begin document\na 0 0 Ann set_4 -\n", "5 (“set_4”)"),
        ("#begin document\na 0 0 Ann (PERSON) -\n", "5 (“(PERSON)”)"),
        (rows("1 a SpaceAfter=No"), "marks no mentions"),
    ],
)
def test_a_file_without_mentions_says_what_it_holds(content, said):
    document = load(content)
    (warning,) = document.warnings
    assert said in warning and not document.mentions


def test_one_of_several_columns_can_be_chosen():
    content = "#begin document\na 0 0 Ann (1) (1) x\na 0 1 she (1) (2) x\n"
    assert len(load(content).entities) == 2 and "layer=5" in load(content).warnings[0]
    assert load(content, "layer=5").entities == [["Ann", "she"]]


def test_heads_are_not_speakers():
    line = "{} {} _ _ _ _ _ _ {} {} dep dep _ _ _ _ (1)\n"
    document = load("#begin document x\n" + line.format(1, "I", 2, 2) + line.format(2, "me", 0, 0))
    assert [token.speaker for token in document.tokens] == [None, None]
    assert document.entities == [["I", "me"]]
    spaced = load(DIALECTS["conll with spaces in its name"])
    assert {token.speaker for token in spaced.tokens} == {"Bo", "Cy"}


@pytest.mark.parametrize(
    ("surface", "words", "text"),
    [("del", "de el", "de el x"), ("aby", "aby by", "aby by x"), ("don't", "do n't", "don't x")],
)
def test_multiword_tokens_give_readable_text(surface, words, text):
    first, second = words.split()
    assert load(rows(f"1-2 {surface} _", f"1 {first} _", f"2 {second} _", "3 x _")).text == text


@pytest.mark.parametrize(("relation", "is_spared"), [("acl:relcl", True), ("amod", False)])
def test_a_clause_without_a_verb_at_its_top_is_spared_by_noun_phrase(relation, is_spared):
    kind = "Rel" if is_spared else "Prs"
    document = load(
        conllu(
            f"muž NOUN 0 root _ Entity=(e1; který PRON 4 nsubj PronType={kind} Entity=(e1);"
            f"je AUX 4 cop; vysoký ADJ 1 {relation} _ Entity=e1)"
        )
    )
    done = run(document, repairs=True, solver="closure", rules="noun-phrase")
    assert (len(done.problem.cannot_link) == 0) == is_spared


@pytest.mark.parametrize("name", AS_RELEASED)
def test_a_released_workspace_keeps_its_edits_on_files_that_it_misread(tmp_path, name):
    shutil.copy(MISREAD / "workspace.sqlite", tmp_path)
    workspace, expected = Workspace(tmp_path), AS_RELEASED[name]
    document = workspace.document(expected["layer"])
    assert " ".join(document.words) == expected["words"]
    spans = [[[*document.mention(id).spans[0]] for id in e] for e in document.partition.entities]
    assert spans == expected["entities"]
    files = export.separate_files(workspace, [workspace.entry(expected["layer"])], None, [])
    assert entities_of(load(*files.values())) == entities_of(document)


def test_the_shared_dialects_read_as_their_readme_says(shared_data):
    (gold,) = read(shared_data / "dialects" / "gold.jsonl")
    others = {"02": [["I", "my"]], "13": [["The old mill", "its"]]}
    paths = sorted((shared_data / "dialects").glob("*.conll*"))
    assert len(paths) >= 10
    for path in paths:
        assert read(path)[0].entities == others.get(path.name.split("-")[0], gold.entities)
    releases = [read(path)[0] for path in (shared_data / "other-tools").glob("GUM*.conllu")]
    assert [(len(own.mentions), len(own.entities)) for own in releases] == [(227, 127)] * 3
