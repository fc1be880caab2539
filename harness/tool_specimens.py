"""Small files of the tools whose formats are only read. They say: Ann met her aunt. She left."""

import json

from coref_core.formats.io.companions import bundled, with_parts


def _tabs(text: str) -> bytes:
    return text.replace("~", "\t").encode()


BOOKNLP = {
    "entities": _tabs("""\
COREF~start_token~end_token~prop~cat~text
7~0~0~PROP~PER~Ann
7~2~2~PRON~PER~her
3~2~3~NOM~PER~her aunt
3~5~5~PRON~PER~She
"""),
    "tokens": _tabs("""\
paragraph_ID~sentence_ID~token_ID_within_sentence~token_ID_within_document~word~lemma~byte_onset
0~0~0~0~Ann~Ann~0
0~0~1~1~met~meet~4
0~0~2~2~her~she~8
0~0~3~3~aunt~aunt~12
0~0~4~4~.~.~16
0~1~0~5~She~she~18
0~1~1~6~left~leave~22
0~1~2~7~.~.~26
"""),
    "quotes": _tabs("""\
quote_start~quote_end~mention_start~mention_end~mention_phrase~char_id~quote
1~1~None~None~None~None~met
5~6~2~2~her~7~She left
"""),
}

LITBANK_TEXT = b"Ann met her aunt .\nShe left .\n"
LITBANK = _tabs("""\
MENTION~T1~0~0~0~0~Ann~PER~PROP
MENTION~T2~0~2~0~2~her~PER~PRON
MENTION~T3~0~2~0~3~her aunt~PER~NOM
MENTION~T4~1~0~1~0~She~PER~PRON
COREF~T1~Ann-0
COREF~T2~Ann-0
COREF~T3~her_aunt-1
COREF~T4~her_aunt-1
COP~T4~T1
APPOS~T3~T1
""")


def corefannotator(body: str, text: str = "Ann met her aunt. She left.", version: int = 1) -> bytes:
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
  xmlns:v="http:///de/unistuttgart/ims/coref/annotator/api/v{version}.ecore">
{body}
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="{text}"/>
</xmi:XMI>
""".encode()


_VERSION_1 = """\
<v:Mention xmi:id="2" sofa="1" begin="0" end="3" Entity="8"/>
<v:Mention xmi:id="3" sofa="1" begin="8" end="11" Entity="8"/>
<v:Mention xmi:id="4" sofa="1" begin="8" end="16" Entity="9"/>
<v:Mention xmi:id="5" sofa="1" begin="18" end="22" Entity="9"><Flags>Difficult</Flags></v:Mention>
<v:Entity xmi:id="8" Label="Ann"/>
<v:Entity xmi:id="9" Label="the aunt"/>
<v:EntityGroup xmi:id="10" Label="both" Members="8 9"/>"""

_VERSION_2 = """\
<v:MentionSurface xmi:id="12" sofa="1" begin="0" end="3" Mention="2"/>
<v:MentionSurface xmi:id="13" sofa="1" begin="8" end="11" Mention="3"/>
<v:MentionSurface xmi:id="14" sofa="1" begin="8" end="16"/>
<v:MentionSurface xmi:id="15" sofa="1" begin="18" end="21"/>
<v:Mention xmi:id="2" Entity="8"/>
<v:Mention xmi:id="3" Entity="8" Surface="13"/>
<v:Mention xmi:id="4" Entity="9" Surface="14"/>
<v:Mention xmi:id="5" Entity="9" Surface="20"/>
<cas:FSArray xmi:id="20" elements="15"/>
<v:Entity xmi:id="8" Label="Ann"/>
<v:Entity xmi:id="9" Label="the aunt"/>"""

MMAX = {
    "main": b'<?xml version="1.0"?>\n<mmax_project>\n<words>a_words.xml</words>\n</mmax_project>\n',
    "words": b'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE words SYSTEM "words.dtd">\n'
    b"<words>\n%s</words>\n"
    % b"".join(
        b'<word id="word_%d">%s</word>\n' % pair for pair in enumerate(LITBANK_TEXT.split(), 1)
    ),
    "level coref": b"""\
<?xml version="1.0"?>
<!DOCTYPE markables SYSTEM "markables.dtd">
<markables xmlns="www.eml.org/NameSpaces/coref">
<markable id="markable_1" span="word_1" coref_class="set_4" np_form="ne"/>
<markable id="markable_2" span="word_3" coref_class="set_4" np_form="none"/>
<markable id="markable_3" span="word_3..word_4" coref_class="empty"/>
<markable id="markable_4" span="word_6" coref_class="empty" ref="markable_3"/>
</markables>
""",
    "level sentence": b"""\
<markables>
<markable id="markable_1" span="word_1..word_5"/>
<markable id="markable_2" span="word_6..word_8"/>
</markables>
""",
}

_UIMA_JSON = {
    "%FEATURE_STRUCTURES": [
        {"%ID": id, "%TYPE": type, "@sofa": 1, **features}
        for id, (type, features) in enumerate(
            [
                ("uima.cas.Sofa", {"sofaString": "Ann met her aunt. She left."}),
                ("webanno.custom.PeopleLink", {"begin": 0, "end": 3, "@next": 3}),
                ("webanno.custom.PeopleLink", {"begin": 8, "end": 11}),
                ("webanno.custom.PeopleLink", {"begin": 8, "end": 16, "@next": 5}),
                ("webanno.custom.PeopleLink", {"begin": 18, "end": 21, "@next": None}),
                ("webanno.custom.PeopleChain", {"@first": 2}),
                ("webanno.custom.PeopleChain", {"@first": 4}),
            ],
            1,
        )
    ]
}


def with_first_as_main(files: dict[str, bytes]) -> bytes:
    (_, main), *parts = files.items()
    return with_parts(main, dict(parts))


READ_ONLY = {
    "booknlp": with_first_as_main(BOOKNLP),
    "corefannotator 1": corefannotator(_VERSION_1),
    "corefannotator 2": corefannotator(_VERSION_2, version=2),
    "litbank": bundled(LITBANK, LITBANK_TEXT),
    "mmax": with_first_as_main(MMAX),
    "uima-json": json.dumps(_UIMA_JSON, indent=1).encode(),
}


def repeated(format: str, times: int) -> bytes:
    """One document that says “Ann left .” so many times, with a mention in each sentence."""

    def each(line: str) -> str:
        return "".join(
            line.format(n=n, a=3 * n, b=3 * n + 1, c=3 * n + 2, at=11 * n, end=11 * n + 3, e=n % 9)
            for n in range(times)
        )

    if format == "uima-json":
        sofa = {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaString": "Ann left . " * times}
        span = {"%TYPE": "webanno.custom.Mention", "@sofa": 1}
        spans = [span | {"%ID": n + 2, "begin": 11 * n, "end": 11 * n + 3} for n in range(times)]
        return json.dumps({"%FEATURE_STRUCTURES": [sofa, *spans]}).encode()

    def header(role: str) -> bytes:
        return BOOKNLP[role].splitlines(True)[0]

    if format == "litbank":
        table = each("MENTION~T{n}~{n}~0~{n}~0~Ann~PER~PROP\nCOREF~T{n}~Ann-{e}\nCOP~T{n}~T0\n")
        return bundled(_tabs(table), b"Ann left .\n" * times)
    if format == "corefannotator":
        mentions = each(
            '<v:Mention xmi:id="m{n}" sofa="1" begin="{at}" end="{end}" Entity="e{e}"/>'
        )
        entities = "".join(f'<v:Entity xmi:id="e{number}"/>' for number in range(9))
        return corefannotator(mentions + entities, "Ann left . " * times)
    if format == "booknlp":
        tokens = each("0~{n}~0~{a}~Ann~_~{at}\n0~{n}~1~{b}~left~_~0\n0~{n}~2~{c}~.~_~0\n")
        tables = {
            "entities": each("{e}~{a}~{a}~PROP~PER~Ann\n"),
            "tokens": tokens,
            "quotes": each("{b}~{c}~{a}~{a}~Ann~{e}~left .\n"),
        }
        return with_first_as_main({k: header(k) + _tabs(rows) for k, rows in tables.items()})
    words = each('<word id="w{a}">Ann</word><word id="w{b}">left</word><word id="w{c}">.</word>')
    level = each('<markable id="m{n}" span="w{a}" coref_class="set_{e}"/>')
    parts = {"words": f"<words>{words}</words>", "level coref": f"<markables>{level}</markables>"}
    return with_parts(MMAX["main"], {role: text.encode() for role, text in parts.items()})
