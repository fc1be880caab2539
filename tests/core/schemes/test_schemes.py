"""Schemes: their files, their checks, and what documents say of them."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_core import CorefError, read
from coref_core.data.document import Link
from coref_core.editing import descriptions, operations
from coref_core.layers.layer import Arc, Layer
from coref_core.schemes.catalogue import SHIPPED, shipped_text
from coref_core.schemes.checks import faults
from coref_core.schemes.file import from_toml, is_value, to_toml
from coref_core.schemes.scheme import Attribute, LinkKind, Scheme
from coref_core.schemes.usage import Usage
from harness.helpers import marked

TEXT = """
name = "ours"
features = ["nonreferring"]
[mention.status]
values = ["new", "old"]
not_first = ["old"]
[entity.etype]
values = ["person", "place"]
[link.bridging]
labels = ["part"]
[link.split_antecedent]
"""
OURS = from_toml(TEXT)
REQUIRING = replace(OURS, attributes=tuple(replace(a, required=True) for a in OURS.attributes))
STORY = marked("[Ann|a] met [Eva|b] and [she|a] said [they|c] loved [it|d].")
ANN, EVA, SHE, THEY, IT = IDS = [mention.id for mention in STORY.mentions]


def described(**values):
    """The story, with each attribute's values in reading order. A dash is none."""
    rows = zip(*(text.split() for text in values.values()), strict=True)
    attributes = [
        tuple(pair for pair in zip(values, row, strict=True) if pair[1] != "-") for row in rows
    ]
    pairs = zip(STORY.mentions, attributes, strict=True)
    return replace(STORY, mentions=tuple(replace(m, attributes=own) for m, own in pairs))


def found(document, scheme=OURS, layer=None):
    listed = faults(layer or Layer.of(document), document, scheme)
    return [(fault.mention, fault.kind, fault.attribute) for fault in listed]


def test_a_file_gives_its_scheme():
    expected = Scheme(
        name="ours",
        features=("nonreferring",),
        attributes=(
            Attribute(name="etype", of="entity", values=("person", "place")),
            Attribute(name="status", values=("new", "old"), not_first=("old",)),
        ),
        links=(LinkKind(name="bridging", labels=("part",)), LinkKind(name="split_antecedent")),
    )
    assert from_toml(TEXT) == from_toml("\ufeff" + TEXT.replace("\n", "\r\n")) == expected
    assert from_toml("") == from_toml(shipped_text("plain")) == Scheme()
    assert [from_toml(shipped_text(name)).name for name in SHIPPED] == list(SHIPPED)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nname = “x”", "line 2, column 8). The line is: name = “x” (Use straight quotes"),
        ("[link.a]\r[link.a]", "line 2"),
        ('name =\xa0"x"', "no-break space"),
        ("[mentions.a]", "no key mentions. Did you mean mention?"),
        ("[link.a]\nsingletons = false", "link.a.singletons. Move it above the first heading"),
        ('singletons = "no"', "singletons must be true or false"),
        ("[mention.a]\nvalues = [1, 2]", "mention.a.values must be a list of texts"),
        ('[mention.a]\nvalues = ["x", "x"]', "mention.a.values has “x” twice"),
        ('[link.a]\nlabels = ["x "]', "link.a.labels has 'x '"),
        ('[mention]\nvalues = ["x"]', "mention.values must be a table"),
        ("[[link]]", "link must be a table"),
        ('[mention."a=b"]', "“a=b” cannot be a name"),
        ('[mention.a]\nvalues = ["x"]\nnot_first = ["y"]', "“y”, which values lacks"),
        ('[entity.a]\nnot_first = ["y"]', "only for an attribute of mentions"),
        ("[mention.a]\n[entity.a]", "have one name"),
        ("[mention.etype]", "Write [entity.etype]"),
        ("[mention.note]", "built into the editor"),
        ('features = ["zero"]', "Did you mean zeros?"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 100_001, "the most is 100,000", id="long"),
    ],
)
def test_a_flawed_file_is_refused_with_its_place_and_cause(text, cause):
    with pytest.raises(CorefError, match=f"^ours.toml.*{re.escape(cause)}"):
        from_toml(text, "ours.toml")


@given(st.text(), st.lists(st.text().filter(is_value), unique=True).map(tuple))
def test_a_written_scheme_reads_the_same(text, values):
    scheme = Scheme(
        singletons=False,
        attributes=(Attribute(name="é.x", values=values, not_first=values[:1], required=True),),
        links=(LinkKind(name="part-of", labels=values, help=text),),
        guidelines=text.replace("\r", ""),
    )
    assert from_toml(to_toml(scheme)) == replace(
        scheme, links=(replace(scheme.links[0], help=text.replace("\r\n", "\n")),)
    )


def test_values_that_are_missing_unlisted_mixed_or_wrong_for_a_first_mention():
    document = described(etype="person - place thing place", status="old new old odd -")
    assert found(document, REQUIRING) == [
        (ANN, "first", "status"),
        (EVA, "missing", "etype"),
        (SHE, "mixed", "etype"),
        (THEY, "unlisted", "etype"),
        (THEY, "unlisted", "status"),
        (IT, "missing", "status"),
    ]
    assert "missing" not in {kind for _, kind, _ in found(document)}
    assert found(document, Scheme()) == []


def test_an_entitys_value_on_only_some_mentions_is_a_fault_if_it_is_required():
    document = described(age="old young - old old")
    age = Attribute(name="age", of="entity")
    assert found(document, Scheme(attributes=(age,))) == []
    scheme, layer = Scheme(attributes=(replace(age, required=True),)), Layer.of(document)
    assert found(document, scheme) == [(SHE, "mixed", "age")]
    descriptions.set_entity_attribute(layer, [SHE], "age", "old")
    assert found(document, scheme, layer) == []


@pytest.mark.parametrize("types", ["person place person - -", "person place place - place"])
@given(moves=st.lists(st.tuples(st.sampled_from(IDS), st.sampled_from([*IDS, None])), max_size=4))
def test_a_layer_has_the_faults_of_its_export(types, moves):
    document = described(etype=types, status="new new old new -")
    layer = Layer.of(document)
    for id, partner in moves:
        operations.place(
            layer, id, layer.mentions[partner].entity if partner else operations.new_entity(layer)
        )
    assert found(document, REQUIRING, layer) == found(layer.document(document), REQUIRING)


@pytest.mark.parametrize(
    ("link", "text"),
    [
        (Link("copula", SHE, (EVA,)), "The scheme has no copula links."),
        (Link("bridging", SHE, (EVA,), "set"), "“set” is not among the scheme's labels"),
        (Link("bridging", SHE, (ANN,)), "points into its own entity"),
        (Link("split_antecedent", THEY, (ANN,)), "only one part"),
        (Link("split_antecedent", THEY, (ANN, SHE)), "only one part"),
    ],
)
def test_a_link_that_is_at_fault(link, text):
    document = replace(STORY, links=(link,))
    (fault,) = faults(Layer.of(document), document, OURS)
    assert fault[:2] == (link.source, "link")
    assert text in fault.text
    assert found(document, Scheme()) == []


def test_a_link_without_an_end_is_a_fault_under_every_scheme():
    links = Link("split_antecedent", THEY, (ANN, EVA)), Link("bridging", IT, (ANN,), "part")
    layer = Layer.of(document := replace(STORY, links=links))
    assert found(document) == []
    operations.delete(layer, [EVA])
    for scheme in (OURS, Scheme()):
        assert found(document, scheme, layer) == [(THEY, "link", "")]
    descriptions.unlink(layer, Arc("split_antecedent", THEY, EVA))
    assert found(document, Scheme(), layer) == []


def test_singletons_and_non_referring_mentions():
    scheme, layer = replace(OURS, singletons=False), Layer.of(STORY)
    assert found(STORY, scheme) == [(id, "singleton", "") for id in (EVA, THEY, IT)]
    descriptions.link(layer, "bridging", THEY, [EVA])
    descriptions.set_nonreferring(layer, [IT], True)
    assert found(STORY, scheme, layer) == []
    assert {id for id, _, _ in found(STORY, REQUIRING, layer)} == {ANN, EVA, SHE, THEY}
    assert found(described(nonreferring="- - yes - -")) == [(SHE, "link", "")]


def test_a_proposal_and_what_another_scheme_leaves_out():
    document = described(
        status="new new old new odd", age="old young old - -", nonreferring="- - - - yes"
    )
    links = Link("bridging", THEY, (EVA,), "set"), Link("copula", SHE, (EVA,))
    usage = Usage([replace(document, links=links)] * 15)
    assert usage.proposal() == Scheme(
        name="proposed",
        singletons=False,
        features=("nonreferring",),
        attributes=(
            Attribute(name="age", of="entity", values=("old", "young")),
            Attribute(
                name="status", values=("new", "old", "odd"), required=True, not_first=("old",)
            ),
        ),
        links=(LinkKind(name="bridging", labels=("set",)), LinkKind(name="copula")),
    )
    assert usage.unlisted(usage.proposal()) == []
    assert usage.unlisted(OURS) == [
        ("attribute", "status", "odd", 15),
        ("attribute", "age", "", 45),
        ("link", "bridging", "set", 15),
        ("link", "copula", "", 15),
    ]


def test_gum_meets_its_scheme_and_the_one_proposed_from_it(shared_data):
    documents = [d for path in sorted(shared_data.glob("gum/dev/*"))[::3] for d in read(path)]
    usage, gum = Usage(documents), from_toml(shipped_text("GUM"))
    proposed = from_toml(to_toml(usage.proposal()))

    def kinds(scheme):
        return Counter(kind for document in documents for _, kind, _ in found(document, scheme))

    assert kinds(gum) == kinds(proposed) == kinds(from_toml(shipped_text("CorefUD"))) == {}
    assert kinds(from_toml(shipped_text("LitBank"))).keys() == {"missing", "unlisted", "link"}
    assert usage.unlisted(gum) == []
    assert {(a.name, bool(a.values)) for a in proposed.attributes} == {
        (a.name, bool(a.values)) for a in gum.attributes
    }
