"""An entity's label: what every page, table and rewritten text calls it.

It is the name that the entity was given, else its commonest name in the text, else its commonest
nominal, else its commonest pronoun. Of two that are equally common, the earlier counts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coref_core.data.document import Document, Mention, given_name
from coref_core.data.kinds import Kind
from coref_core.language.parse import Parse
from coref_core.language.wording import Wording, Wordings

TELLING_FIRST = Kind.NAME, Kind.NOMINAL, Kind.PRONOUN


@dataclass
class Form:
    """The mentions of one entity that are worded alike. `text` is their commonest spelling."""

    kind: Kind
    key: str
    ids: list[str] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        return self.spellings.most_common(1)[0][0]


def forms_of(wordings: Mapping[str, Wording]) -> list[Form]:
    """An entity's forms, the best label first. Takes its mentions by id, in reading order."""
    names = {wording.key for wording in wordings.values() if wording.kind == Kind.NAME}
    forms: dict[tuple[Kind, str], Form] = {}
    for id, (kind, text, key) in wordings.items():
        if kind == Kind.NOMINAL and key in names:  # The parser misses a name now and then.
            kind = Kind.NAME
        if (form := forms.get((kind, key))) is None:
            form = forms[kind, key] = Form(kind, key)
        form.ids.append(id)
        form.spellings[text] += 1
    return sorted(forms.values(), key=lambda form: (TELLING_FIRST.index(form.kind), -len(form.ids)))


def label_of(mentions: Sequence[Mention], wordings: Wordings) -> str:
    """The label of the entity with these mentions, which are in reading order."""
    return given_name(mentions) or forms_of({m.id: wordings.of(m) for m in mentions})[0].text


def labels_of(document: Document, parse: Parse | None) -> list[str]:
    """The label of each entity of the document's partition."""
    entities: list[list[Mention]] = [[] for _ in document.entities]
    entity_of = document.partition.entity_of if document.partition else {}
    for mention in document.mentions:
        if mention.id in entity_of:
            entities[entity_of[mention.id]].append(mention)
    wordings = Wordings(document, parse)
    return [label_of(mentions, wordings) for mentions in entities]
