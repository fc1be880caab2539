"""Too much input is refused by name, and none is run or unpacked."""

import io
import json
import zipfile

import pytest

from coref_core import CorefError, read, resolve
from coref_core.formats import from_bytes, limits
from coref_core.formats.io.archive import unzipped, zipped
from coref_core.formats.io.companions import bundled
from harness.specimens import SPECIMENS, XMI


def lower(monkeypatch, name, most):
    monkeypatch.setattr(limits, name, getattr(limits, name)._replace(most=most))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.FILE_BYTES.most + 1)
    with pytest.raises(
        CorefError, match=r"huge\.txt: over the limit of 250,000,000 bytes in a file"
    ):
        read(path)


@pytest.mark.parametrize("name", SPECIMENS)
def test_tokens_are_limited_in_every_format(name, monkeypatch):
    lower(monkeypatch, "TOKENS", 7)
    with pytest.raises(CorefError, match="over the limit of 7 tokens in a document"):
        from_bytes(SPECIMENS[name], "file")


@pytest.mark.parametrize("name", ["conll", "conllu", "jsonl e2e"])
def test_the_limit_on_tokens_is_for_each_document(name, monkeypatch):
    lower(monkeypatch, "TOKENS", 10)
    assert len(from_bytes(SPECIMENS[name] * 5, "file")) == 5


DEEP = limits.NESTING.most + 1


@pytest.mark.parametrize(
    "content",
    [
        "#begin document\n" + "0\ta\t(1\n" * DEEP + "0\ta\t1)\n" * DEEP,
        ("1\ta" + "\t_" * 7 + "\tEntity=(e1\n") * DEEP,
        "{M1 a " * DEEP + "}" * DEEP,
        json.dumps({"sentences": [["a"] * DEEP], "clusters": [[[0, at] for at in range(DEEP)]]}),
        '{"sentences": [["a"]], "x": ' + "[" * DEEP + "]" * DEEP + "}",
        '{"sentences": ' + "[" * 200_000,
        XMI.replace("<cas:View", "<a>" * DEEP + "</a>" * DEEP + "<cas:View"),
        bundled("".join(f"T{at}\tX 0 {at + 1}\n" for at in range(DEEP)).encode(), b"a" * DEEP),
    ],
    ids=range(8),
)
def test_nesting_is_limited(content):
    with pytest.raises(CorefError, match="over the limit of 500 levels of nesting"):
        from_bytes(content.encode() if isinstance(content, str) else content, "file")


def test_supplied_pairs_are_limited(monkeypatch):
    lower(monkeypatch, "PAIRS", 0)
    with pytest.raises(CorefError, match="line 1: over the limit of 0 pairs in a solve"):
        from_bytes(SPECIMENS["jsonl e2e"], "file")


def test_too_many_given_mentions_are_refused_before_the_parse(monkeypatch):
    (document,) = from_bytes(SPECIMENS["conll"], "file")
    lower(monkeypatch, "SCORED_MENTIONS", 1)
    monkeypatch.setattr("coref_core.language.text.parse", lambda *_: pytest.fail("parsed"))
    with pytest.raises(CorefError, match="over the limit of 1 mentions for a model to score"):
        resolve(document, model="general-light", mentions="given")


@pytest.mark.parametrize(
    ("limit", "most", "message"),
    [
        ("ZIP_MEMBERS", 3, "3 files in a zip"),
        ("ZIP_BYTES", 15_000, "15,000 bytes unpacked"),
        ("FILE_BYTES", 9000, "a.txt: over the limit of 9,000 bytes in a file"),
        ("ZIP_NESTING", 1, "zips within zips"),
    ],
)
def test_a_zips_limits_count_the_zips_within_it(monkeypatch, limit, most, message):
    inner = zipped({"b.txt": b"b" * 10_000, "c.txt": b"c"})
    lower(monkeypatch, limit, most)
    with pytest.raises(CorefError, match=message):
        unzipped("all.zip", zipped({"a.txt": b"a" * 10_000, "in.zip": inner}))


def test_a_member_that_understates_its_size_is_not_unpacked():
    data = zipped({"a.txt": b"a" * 100_000})
    with pytest.raises(CorefError, match="cannot be read"):
        unzipped(
            "all.zip", data.replace((100_000).to_bytes(4, "little"), (9).to_bytes(4, "little"))
        )


def test_reading_a_zip_writes_nothing(tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    monkeypatch.chdir(folder)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in ("../up.txt", f"{tmp_path}/absolute.txt"):
            archive.writestr(name, "Hello.")
    (folder / "all.zip").write_bytes(buffer.getvalue())
    assert sorted(document.name for document in read("all.zip")) == ["absolute", "up"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["all.zip", "in"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_never_expanded(tmp_path, encoding):
    (private := tmp_path / "private.txt").write_text("private")
    for entity in ('"ha"', f'SYSTEM "{private.as_uri()}"'):
        text = XMI.replace("<xmi:XMI", f"<!DOCTYPE x [<!ENTITY e {entity}>]><xmi:XMI")
        with pytest.raises(CorefError, match="line 2: XMI has no DOCTYPE"):
            from_bytes(text.replace("left", "&e;").encode(encoding), "file")
