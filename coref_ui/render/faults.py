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
    rows = [
        [f"{_label(kind)}: {meaning}", *(counts[kind, name] for name in names)]
        for kind, meaning in FAULTS.items()
        if any(counts[kind, name] for name in names)
    ]
    by_kind = Table(
        "faults",
        "Faults in the answer",
        ("Fault", *(["Cases"] if is_alone else names)),
        [*rows, ["Mentions of the key that are lost to these", *spoilt]],
        "These are faults in copying the text. A mention that is lost to one lowers the scores, "
        "but is no coreference error. A string that was guessed wrongly can look like one.",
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
