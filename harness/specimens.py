"""Small files in every format and dialect, and random edits, for the fuzzer and the tests.

A specimen's name starts with its format. Most say: Ann met her aunt. She left.
"""

import json
import random
import re

from coref_core import Document, formats
from coref_core.editing import operations
from coref_core.formats.base import Format
from coref_core.formats.io.companions import bundled
from coref_core.layers.layer import Layer

TEXT = "Ann met her aunt. She left.\n"
ENTITIES = [["Ann", "her"], ["her aunt", "She"]]
_WORDS = ["Ann", "met", "her", "aunt", ".", "She", "left", "."]
_CLUSTERS = [[[0, 0], [2, 2]], [[2, 3], [5, 5]]]

CONLL = (
    """\
#begin document (news/a); part 001
a 1 0 Ann NNP * - - - Bo * (7)
a 1 1 met VBD * - - - Bo * -
a 1 2 her PRP * - - - Bo * (3|(7)
a 1 3 aunt NN * - - - Bo * 3)
a 1 4 . . * - - - Bo * -

# checked
a 1 0 She PRP * - - - Cy * (3)
a 1 1 left VBD * - - - Cy * -
a 1 2 . . * - - - Cy * -

#end document
""".replace(" ", "\t")
    .replace("#begin\tdocument\t(news/a);\tpart\t", "#begin document (news/a); part ")
    .replace("#end\t", "#end ")
)

CONLLU = """\
# newdoc id = a
# global.Entity = eid-etype-head-other
# sent_id = 1
1~Ann~Ann~PROPN~_~_~2~nsubj~_~Entity=(e1-person-1)
2~met~meet~VERB~_~_~0~root~_~_
3~her~she~PRON~_~_~4~nmod~_~Entity=(e2-person-2-gender:f(e1-person-1-)
4~aunt~aunt~NOUN~_~_~2~obj~_~Entity=e2)|SpaceAfter=No
5~.~.~PUNCT~_~_~2~punct~_~_

# sent_id = 2
1~She~she~PRON~_~_~2~nsubj~_~Gloss=x|Entity=(e2-person-1)
2~left~leave~VERB~_~_~0~root~_~SpaceAfter=No
3~.~.~PUNCT~_~_~2~punct~_~_

""".replace("~", "\t")

CONLLU_RICH = """\
# newdoc id = rich
# global.Entity = eid-etype-head-other
# speaker = Bo
1~Ann~_~PROPN~_~_~0~root~_~Entity=(e1-person-1)
2~Bo~_~PROPN~_~_~1~conj~_~Entity=(e2-person-1)
3-4~du~_~_~_~_~_~_~_~_
3~de~_~ADP~_~_~5~case~_~_
4~le~_~DET~_~_~5~det~_~Bridge=e1<e3:part|Entity=(e3[1/2]-place-2
5~toit~_~NOUN~_~_~1~obl~_~Entity=e3[1/2])
5.1~_~_~PRON~_~_~_~_~1:nsubj~Entity=(e1-person-1)
6~they~_~PRON~_~_~1~dep~_~Entity=(e4-person-1)|SplitAnte=e1<e4,e2<e4
7~rouge~_~ADJ~_~_~5~amod~_~Entity=(e3[2/2]-place-2)

# newdoc id = second
1~It~_~PRON~_~_~0~root~_~Entity=(e9-object-1)

""".replace("~", "\t")

BRAT = """\
T1~PER 0 3~Ann
T2~PER 8 11~her
T3~PER 8 16~her aunt
T4~PER 18 22~She\x20
R1~Coref Arg1:T2 Arg2:T1
R2~Coref Arg1:T4 Arg2:T3
R3~Bridging Arg1:T3 Arg2:T1
A1~Gender T1 f
#1~AnnotatorNotes T4~who?
""".replace("~", "\t")

_BRAT_SETS = "".join(BRAT.splitlines(True)[:4]) + "*\tCoreference T1 T2\n*\tCoreference T3 T4\n"
_BRAT_LABELS = """\
T1~PROP_PER 0 3~Ann
T2~Ann-0 0 3~Ann
T3~Ann-0 8 11~her
T4~the_aunt-1 8 11;12 16~her aunt
T5~the_aunt-1 18 21~She
R1~appos Arg1:T1 Arg2:T4
""".replace("~", "\t")

WEBANNO_CHAINS = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma|value
#T_CH=webanno.custom.PeopleLink|referenceType|referenceRelation


#Text=Ann met her aunt.
1-1~0-3~Ann~Ann~pr[4]~coref->4-1~
1-2~4-7~met~meet~_~_~
1-3~8-11~her~she~*[4]|*[9]~*->4-2|*->9-1~
1-4~12-16~aunt~aunt~*[9]~*->9-1~
1-5~16-17~.~_~_~_~

#Text=She left.
2-1~18-21~She~she~*[9]~*->9-2~
2-2~22-26~left~leave~_~_~
2-3~26-27~.~_~_~_~
""".replace("~", "\t")

WEBANNO_SPANS = """\
#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Referent|entity|infstat
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent
#Summary=A visit


#Text=Ann met her aunt.
1-1~0-3~Ann~person~new~ana|bridge:other~1-3[2_0]|1-3[1_0]~
1-2~4-7~met~_~_~_~_~
1-3~8-11~her~person[1]|person[2]~new[1]|giv[2]~ana~2-1[0_1]~
1-4~12-16~aunt~person[1]~new[1]~_~_~
1-5~16-17~.~_~_~_~_~

#Text=She left.
2-1~18-21~She~person~giv~_~_~
2-2~22-26~left~_~_~_~_~
2-3~26-27~.~_~_~_~_~
""".replace("~", "\t")

XMI = """\
<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
  xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0">
<custom:Mood xmi:id="2" sofa="1" begin="4" end="7" value="glad"/>
<custom:PeopleLink xmi:id="3" sofa="1" begin="0" end="3" next="4" referenceType="pr" sure="true"/>
<custom:PeopleLink xmi:id="4" sofa="1" begin="8" end="11"/>
<custom:PeopleLink xmi:id="5" sofa="1" begin="8" end="16" next="6"/>
<custom:PeopleLink xmi:id="6" sofa="1" begin="18" end="21"/>
<custom:PeopleChain xmi:id="7" sofa="1" first="3"/>
<custom:PeopleChain xmi:id="8" sofa="1" first="5"/>
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="Ann met her aunt. She left.&#10;"/>
<cas:View sofa="1" members="2 3 4 5 6 7 8"/>
</xmi:XMI>
"""

SACR = """\
#title: A visit

#speaker: Bo
{Ann:role="s subject",head=0 Ann} met {M2 {Ann her} aunt}. {M2:role="s" She} left.

#COLOR:Ann=hsl(25, 100%, 80%)
"""

_CSV = """\
document,entity,type,text,first_token,last_token,context_start,context
a,1,person,Ann,0,0,0,Ann met her aunt .
a,2,person,her aunt,2,3,0,Ann met her aunt .
a,1,person,her,2,2,0,Ann met her aunt .
a,2,person,She,5,5,5,She left .
"""

_JSON = {
    "e2e": {
        "doc_key": "a",
        "sentences": [_WORDS[:5], _WORDS[5:]],
        "speakers": [["Bo"] * 5, ["Cy"] * 3],
        "clusters": [*_CLUSTERS, []],
        "predicted_clusters": [[[0, 0], [5, 5]]],
        "mentions": [[0, 0], [2, 2]],
        "scores": [[0, 1, 0.9]],
    },
    "word pieces": {
        "sentences": [
            ["[CLS]", "An", "##n", "met", "her", "au", "##nt", ".", "[SEP]"],
            ["[CLS]", "She", "left", ".", "[SEP]"],
        ],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 6, 7, 7],
        "sentence_map": [0] * 9 + [1] * 5,
        "clusters": [[[1, 2], [4, 4]], [[4, 6], [10, 10]]],
    },
    "fastcoref": {
        "text": TEXT,
        "clusters": [[[0, 3], [8, 11]], [[8, 16], [18, 21]]],
        "clusters_strings": ENTITIES,
    },
    "fastcoref on words": {
        "text": _WORDS,
        "clusters": [[[0, 1], [2, 3]], [[2, 4], [5, 6]]],
        "clusters_strings": [[["Ann"], ["her"]], [["her", "aunt"], ["She"]]],
    },
    "Maverick": {
        "tokens": _WORDS,
        "clusters_token_offsets": _CLUSTERS,
        "clusters_char_offsets": None,
    },
    "wl-coref": {
        "document_id": "a",
        "cased_words": _WORDS,
        "sent_id": [0] * 5 + [1] * 3,
        "speaker": ["Bo"] * 8,
        "word_clusters": [[0, 2], [3, 5]],
        "span_clusters": [[[0, 1], [2, 3]], [[2, 4], [5, 6]]],
    },
}

SPECIMENS = {
    "conll": CONLL.encode(),
    "conllu": CONLLU.encode(),
    "conllu rich": CONLLU_RICH.encode(),
    **{f"jsonl {name}": json.dumps(record).encode() for name, record in _JSON.items()},
    "brat links": bundled(BRAT.encode(), TEXT.encode()),
    "brat sets": bundled(_BRAT_SETS.encode(), TEXT.encode()),
    "brat labels": bundled(_BRAT_LABELS.encode(), TEXT.encode()),
    "webanno chains": WEBANNO_CHAINS.encode(),
    "webanno spans": WEBANNO_SPANS.encode(),
    "xmi": XMI.encode(),
    "sacr": SACR.encode(),
    "csv": _CSV.encode(),
    "csv beside a text": bundled(
        b"Cluster,Start,End,Mention\nA,0,3,Ann\nA,8,11,her\nB,8,16,her aunt\nB,18,21,She\n",
        TEXT.encode(),
    ),
    "text": "Bo: “Ann met her\naunt,” I said.\n\nCy: 她走了。 😀\nBo: Well--no.\n".encode(),
}


_XMI_SPANS = """\
<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
  xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0"
  xmlns:type5="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore">
<type5:Sentence xmi:id="20" sofa="1" begin="0" end="17"/>
<type5:Sentence xmi:id="21" sofa="1" begin="18" end="27"/>
TOKENS
<custom:Referent xmi:id="2" sofa="1" begin="0" end="3" value="person" infstat="new"/>
<custom:Referent xmi:id="3" sofa="1" begin="8" end="11" value="person" infstat="giv"/>
<custom:Referent xmi:id="4" sofa="1" begin="8" end="16" value="person"/>
<custom:Referent xmi:id="5" sofa="1" begin="18" end="21" value="person"/>
<custom:Coref xmi:id="6" sofa="1" begin="0" end="3" Governor="3" Dependent="2" label="ana"/>
<custom:Coref xmi:id="7" sofa="1" begin="8" end="16" Governor="5" Dependent="4" label="appos"/>
<custom:Coref xmi:id="8" sofa="1" begin="0" end="3" Governor="4" Dependent="2" label="bridge:kin"/>
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="Ann met her aunt. She left.&#10;"/>
<cas:View sofa="1" members="2 3 4 5 6 7 8 20 21 100 104 108 112 116 118 122 126"/>
</xmi:XMI>
""".replace(
    "TOKENS",
    "\n".join(
        f'<type5:Token xmi:id="{100 + m.start()}" sofa="1" begin="{m.start()}" end="{m.end()}"/>'
        for m in re.finditer(r"\w+|\.", TEXT)
    ),
)

_WEBANNO_DETAILS = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.MentionDetails|infstat
#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType
#T_RL=webanno.custom.MentionRelation|label|BT_webanno.custom.MentionDetails


#Text=Ann met her aunt.
1-1~0-3~Ann~new~*->1-1~*[1]~bridging:kin~1-3[1_0]~
1-2~4-7~met~_~_~_~_~_~
1-3~8-11~her~*[1]~*->1-2|*->2-1~*[1]|*[2]~_~_~
1-4~12-16~aunt~*[1]~*->2-1~*[2]~_~_~
1-5~16-17~.~_~_~_~_~_~

#Text=She left.
2-1~18-21~She~_~*->2-2~*[2]~_~_~
2-1.1~21-21~~_~*->3-1~*[3]~_~_~
2-2~22-26~left~_~_~_~_~_~
2-3~26-27~.~_~_~_~_~_~
""".replace("~", "\t")

_BRAT_LINKED = BRAT + (
    "T5~Zero 22 22~\nR4~cop Arg1:T4 Arg2:T3\nR5~Split Arg1:T5 Arg2:T1\nR6~Split Arg1:T5 Arg2:T3\n"
    "#2~AnnotatorNotes R3~kin\n"
).replace("~", "\t")

LINKED = {
    "brat with a zero": bundled(_BRAT_LINKED.encode(), TEXT.encode()),
    "webanno details": _WEBANNO_DETAILS.encode(),
    "webanno apposition": WEBANNO_SPANS.replace("\tana\t", "\tappos\t").encode(),
    "webanno bare relations": WEBANNO_SPANS.replace("|type|", "|")
    .replace("ana|bridge:other\t1-3[2_0]|1-3[1_0]", "1-3[2_0]")
    .replace("\tana\t", "\t")
    .replace("\t_\t_\t\n", "\t_\t\n")
    .encode(),
    "xmi spans": _XMI_SPANS.encode(),
}
"""More specimens, for links and zeros."""


def _conllu(header: str, last_cells: str, width: int = 10) -> bytes:
    """The story, with a last cell or several for each word."""
    rows = []
    for at, (word, cells) in enumerate(zip(_WORDS, last_cells.split(), strict=True)):
        number = at + 1 if at < 5 or width > 10 else at - 4
        rows.append("\t".join([str(number), word, *"_______", *cells.split("~")]))
    return "\n".join(
        ["# newdoc id = a", *header.splitlines(), *rows[:5], "", *rows[5:], "", ""]
    ).encode()


DIALECTS = {
    "conllu GUM 6": _conllu(
        "",
        "Entity=(person-1) _ Bridge=person-1<person-2|Entity=(person-2(person-1) Entity=person-2) _"
        " Entity=(person-2) _ _",
    ),
    "conllu GUM 7.3": _conllu(
        "# global.Entity = entity-GRP-infstat",
        "Entity=(person-1-new) _ Bridge=1<2|Entity=(person-2-new(person-1-giv) Entity=2) _"
        " Entity=(person-2-giv) _ _",
    ),
    "conllu Stanza": _conllu(
        "",
        "ner=S-PERSON|coref_chains=unit-repr-id0 _ coref_chains=unit-id0,start-repr-id1"
        " coref_chains=end-repr-id1 _ coref_chains=unit-id1 _ _",
    ),
    "conllu CorefUD 0": _conllu(
        "",
        "ClusterId=c-1|ClusterType=PER|MentionSpan=1 _ ClusterId=c-1|MentionMisc=role:owner"
        " Bridging[1]=c-1:kin|ClusterId[1]=c-2|MentionSpan[1]=3-4 _ ClusterId=c-2 _ _",
    ),
    "conllu Universal Anaphora": _conllu(
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC IDENTITY BRIDGING",
        "_~(EntityID=1|MarkableID=a|SemType=dn)~_ _~_~_"
        " _~(EntityID=2|MarkableID=b|Min=4(EntityID=1|MarkableID=c)~(MarkableID=b|MentionAnchor=a)"
        " _~)~_ _~_~_ _~(EntityID=2|MarkableID=d)~_ _~_~_ _~_~_",
        width=12,
    ),
    "conll with spaces in its name": CONLL.replace("\t", " ").replace("\na ", "\na b ").encode(),
    "conll-variant inner ids": CONLL.replace("(3|(7)", "(3|3|(7)").encode(),
    "conll-variant column": re.sub(r"(?m)^(a\t.*)", r"\1\tx_1", CONLL).encode(),
}
"""More specimens, of files in which edits are not written as they came."""


def reread(document: Document, format: Format) -> tuple[Document, list[str]]:
    data, warnings = formats.to_bytes([document], format)
    if format.companion:
        data = bundled(data, format.companion(document))
    (again,) = formats.from_bytes(data, "again" + format.extensions[0], format.name)
    return again, warnings


def edited(document: Document, dice: random.Random) -> Document:
    """After a few of the edits that Annotate offers."""
    layer = Layer.of(document)
    for turn in range(dice.randrange(4)):
        start = dice.randrange(len(document.tokens))
        end = min(start + dice.randint(1, 3), len(document.tokens))
        edit = dice.choice(("create", "move", "move", "delete", "resize", "type"))
        try:
            if edit == "create" or not layer.mentions:
                operations.create(layer, f"new{turn}", (start, end))
                continue
            id, entity = dice.choice(layer.order), dice.choice(sorted(layer.members))
            if edit == "move":
                operations.move(layer, [id], dice.choice((entity, entity, None)))
            elif edit == "delete":
                operations.delete(layer, [id])
            elif edit == "resize":
                operations.resize(layer, id, start, end)
            else:
                operations.retype(layer, min(layer.members[entity]), "thing")
        except operations.RefusedError:
            pass
    return layer.document(document)
