"""The tables of what is wrong with the writing of language models' answers."""

from collections import Counter

from coref_core.data.answers import FAULTS
from coref_core.data.display import shortened
from coref_core.diagnosis.systems import Systems
from coref_ui.render.table import Table


def tables(systems: Systems) -> list[Table]:
    """The faults counted by kind and system, then listed. None if there is no fault."""
    if not systems.faults:
        return []
    counts = Counter((fault.kind, fault.system) for fault in systems.faults)
    names = [name for name in systems.studies if any(counts[kind, name] for kind in FAULTS)]
    is_alone = len(systems.studies) == 1
    spoilt = [sum(m >= 0 for c in systems.studies[n].cases for m in c.spoilt) for n in names]
    kinds = [kind for kind in FAULTS if any(counts[kind, name] for name in names)]
    rows: list[list[str | int]] = [
        [_label(kind), *(counts[kind, name] for name in names)] for kind in kinds
    ]
    meanings = " ".join(f"{_label(kind)}: {FAULTS[kind]}." for kind in kinds)
    by_kind = Table(
        "faults",
        "Faults in the answer",
        ("Fault", *(["Cases"] if is_alone else names)),
        [*rows, ["Key mentions lost to these", *spoilt]],
        f"{meanings} A mention that is lost to a fault lowers the scores, but is no error."
        + (" A wrong guess can look like an error." if "guessed" in kinds else ""),
    )
    start = 1 if is_alone else 0
    listed = [
        (*fault[start:3], _label(fault.kind), shortened(fault.words, 120))
        for fault in sorted(systems.faults, key=lambda fault: fault.kind == "guessed")
    ]
    header = ("Response", "Document", "Sentence", "Fault", "Words")[start:]
    return [by_kind, Table("each-fault", "Each fault", header, listed)]


def _label(kind: str) -> str:
    return kind.replace("_", " ").capitalize()
