"""A file that has lost its end is refused, and lines between documents are passed over."""

import pytest

from coref_core.errors import FormatError
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from harness.specimens import CONLL, CONLLU, ENTITIES, SPECIMENS, WEBANNO_CHAINS

WITH_TEXT = (
    "# text = Ann left.\n1\tAnn\t_\t_\t_\t_\t_\t_\t_\t_\n2\tleft.\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
)


def up_to(text, end):
    return text[: text.rindex(end) + len(end)].encode()


@pytest.mark.parametrize(
    "data",
    [
        up_to(CONLLU, "Gloss=x|Ent"),
        up_to(CONLLU, "Gloss=x|"),
        up_to(CONLLU, "Gloss=x"),
        up_to(CONLLU, "(e2-person-1)\n"),
        up_to(CONLLU, "SpaceAfter=N"),
        up_to(CONLLU, "# sent_id ="),
        up_to(WITH_TEXT, "Ann" + "\t_" * 8),
        up_to(CONLL, "She\tPRP\t*\t-"),
        up_to(CONLL + CONLL, "(3)\n"),
        up_to(WEBANNO_CHAINS, "meet\t_\t_"),
        up_to(WEBANNO_CHAINS, "#Text=She"),
        up_to(SPECIMENS["csv"].decode() + "a,1,person,her,2,2", "2"),
    ],
    ids=lambda data: data[-12:].decode(),
)
def test_a_file_that_is_cut_off_is_refused(data):
    last_line = data.rstrip().count(b"\n") + 1
    with pytest.raises(FormatError, match=f"line {last_line}: the file seems to be cut off"):
        from_bytes(data, "file")
    assert from_bytes(data, "file", "verbatim=yes")[0].words[0] == "Ann"


@pytest.mark.parametrize(
    "data",
    [
        up_to(CONLLU.rstrip()[:-1] + "Gloss=stop", "Gloss=st"),
        up_to(CONLLU + "# sent_id", "# se"),
        up_to(CONLL, "(3)"),
    ],
    ids=["a value", "a comment", "a row"],
)
def test_a_file_that_may_be_whole_is_read_with_a_warning(data):
    (document,) = from_bytes(data, "file")
    assert document.entities == ENTITIES and "may be cut off" in document.warnings[0]


@pytest.mark.parametrize("name", ["conllu", "conll", "webanno chains", "csv"])
def test_a_whole_file_needs_no_last_line_end(name):
    (document,) = from_bytes(SPECIMENS[name].rstrip(), "file")
    assert (document.entities, document.warnings) == (ENTITIES, ())


@pytest.mark.parametrize("stray", ["null", "read 2 more files"])
def test_lines_between_conll_documents_are_passed_over(stray):
    data = f"{stray}\n{CONLL}{stray}\n{CONLL}{stray}\n".encode()
    documents = from_bytes(data, "file")
    assert [(len(d.words), d.entities) for d in documents] == [(8, ENTITIES)] * 2
    assert "line 1: " in documents[0].warnings[0] and "Such lines: 3" in documents[0].warnings[0]
    assert to_bytes(documents, WRITABLE["conll"]) == (data, [])
