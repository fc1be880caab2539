"""`corefscope entities`, and `resolve --cast`."""

import csv
import io
import re

import networkx as nx
import pytest
from lxml import etree

from coref_core import read
from harness.story import SACR

TEXT = re.sub(r"\{\w+ |\}", "", SACR)


@pytest.fixture
def files(corefscope, tmp_path):
    (tmp_path / "car.jsonl").unlink()
    (tmp_path / "story.txt").write_text(TEXT)
    (tmp_path / "gold.sacr").write_text(SACR.replace("Mr. Hale", "=Hale<b>"))
    (tmp_path / "cast.csv").write_text(
        "entity,name\nTom Hale,Tom\nTom Hale,Mr Hale\nGhost,Banquo\n"
    )
    return tmp_path


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def named(path):
    (document,) = read(path)
    found = {}
    for ids in document.partition.entities:
        name = dict(document.mention(ids[0]).attributes).get("entity_name")
        found[name] = list(map(document.text_of, ids))
    return found


@pytest.mark.parametrize("model", ["general", "fiction", "fiction-light"])
def test_a_cast_joins_and_names_what_the_rules_part(corefscope, files, model):
    status, _, errors = corefscope(
        f"resolve story.txt -o out.conllu --cast cast.csv --model {model}"
    )
    assert status == 0
    assert "cast.csv: No mention in the text has the name “Banquo”." in errors
    assert {"Tom", "Mr. Hale", "He"} <= set(named(files / "out.conllu")["Tom Hale"])


def test_one_cast_serves_a_folder_in_which_it_lies(corefscope, files):
    (files / "gold.sacr").unlink()
    (files / "other.txt").write_text("Banquo came in. He sat down in the chair of the king.")
    status, output, errors = corefscope("entities . --cast cast.csv --model fiction")
    assert (status, "No mention" in errors) == (0, False)
    found = {(row["document"], row["entity_name"]) for row in rows(output)}
    assert {("other", "Ghost"), ("story", "Tom Hale")} <= found


def test_a_name_of_two_entities_stops_the_command(corefscope, files):
    (files / "cast.csv").write_text("entity,name\nA,Tom\nB,Tom\n")
    status, _, errors = corefscope("resolve story.txt -o out.conllu --cast cast.csv")
    assert (status, (files / "out.conllu").exists()) == (2, False)
    assert "“Tom” is given to “B” here, and to “A” in line 2" in errors


def test_a_text_is_resolved_and_its_offsets_are_the_files(corefscope, files):
    (files / "story.txt").write_bytes(TEXT.replace("\n", "\r\n").encode())
    assert corefscope("entities story.txt -o out.csv --table mentions")[0] == 0
    text, found = (
        (files / "story.txt").read_bytes().decode(),
        rows((files / "out.csv").read_text("utf-8-sig")),
    )
    assert [text[int(row["start"]) : int(row["end"])] for row in found] == [
        r["text"] for r in found
    ]
    assert found[0]["entity"] == found[1]["entity"] != found[-1]["entity"]


def test_a_files_own_entities_are_listed_as_text(corefscope, files):
    found = rows(corefscope("entities gold.sacr --table mentions")[1])
    assert (len(found), found[-2]["text"]) == (20, "'=Hale<b>")
    for name in ("out.gexf", "out.svg"):
        assert corefscope(f"entities gold.sacr -o {name}")[0] == 0
    assert len(nx.read_gexf(files / "out.gexf")) == 3
    assert "Tom" in etree.parse(files / "out.svg").getroot().itertext()
    assert corefscope("entities gold.sacr -o out.svg --link speaks")[0] == 0
    assert len(etree.parse(files / "out.svg").findall("{*}line")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o out.xlsx", "must end in .csv"),
        ("--table people", "--table takes entities, mentions, quotations"),
        ("-o out.gexf --table mentions", "With --table, -o must end in .csv"),
        ("story.txt -o out.svg", "one document"),
        ("--cast cast.csv -o cast.csv", "is the cast file"),
        ("--cast lost.csv", "lost.csv"),
    ],
)
def test_bad_usage(corefscope, files, arguments, message):
    status, output, errors = corefscope(f"entities gold.sacr {arguments}")
    assert (status, output, message in errors) == (2, "", True)
