"""The cast: each entity of a layer with its names, descriptions, pronouns and quotations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from coref_core.data.graph import Ints
from coref_core.data.kinds import Kind
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.quotations import Quotation, Voice, quotations_of
from coref_core.lang.declaration import Language
from coref_core.language.labels import Form, forms_of
from coref_core.layers.layer import Layer
from coref_core.support.lazy import cached_property


@dataclass
class Profile:
    """One entity. Its `ids` are in reading order, and its `forms` in the order of `forms_of`."""

    number: int
    ids: list[str]
    forms: list[Form]
    label: str

    def of_kind(self, kind: Kind) -> list[Form]:
        """The commonest first."""
        return [form for form in self.forms if form.kind == kind]


def name_words(form: Form, language: Language) -> set[str]:
    """The words of a name without its title, unless that is all it has."""
    words = set(form.key.split()) - language.name_links - language.definite_articles
    return words - language.all_titles or words


def profile_of(layer: Layer, analysed: LayerAnalysis, number: int) -> Profile:
    ids = layer.in_order(layer.members[number])
    forms = forms_of({id: analysed.wording(layer, id) for id in ids})
    return Profile(number, ids, forms, layer.entities[number].name or forms[0].text)


class Cast:
    """A view of a layer in one state. `profiles` are by number, the largest first."""

    def __init__(self, layer: Layer, analysed: LayerAnalysis) -> None:
        self.layer, self.analysed, self.source = layer, analysed, analysed.source
        profiles = (profile_of(layer, analysed, number) for number in sorted(layer.members))
        self.profiles = {p.number: p for p in sorted(profiles, key=lambda p: -len(p.ids))}
        self._types: dict[int, str] = {}

    def type_of(self, number: int) -> str:
        """An entity's type: the one that it was given, or else the predicted one."""
        if number not in self._types:
            given, ids = self.layer.entities[number].type, self.profiles[number].ids
            self._types[number] = given or self.analysed.predicted_type(ids)
        return self._types[number]

    def is_named(self, number: int) -> bool:
        return bool(self.layer.entities[number].name or self.profiles[number].of_kind(Kind.NAME))

    def label_of(self, voice: Voice | None) -> str:
        if voice is None:
            return ""
        return voice.words if voice.entity is None else self.profiles[voice.entity].label

    def starts_of(self, number: int) -> Ints:
        """The first token of each of an entity's mentions."""
        return np.array([self.layer.mentions[id].spans[0][0] for id in self.profiles[number].ids])

    @cached_property
    def quotations(self) -> list[Quotation]:
        return quotations_of(self.layer, self.analysed)

    @cached_property
    def spoken(self) -> Counter[int | None]:
        """How many quotations each entity speaks."""
        return Counter(
            quotation.speaker.entity for quotation in self.quotations if quotation.speaker
        )

    def timeline(self, number: int) -> Ints:
        """How many mentions an entity has in each of `analysed.parts`.

        The first part takes in whatever precedes it.
        """
        edges = [part.start for part in self.analysed.parts[1:]]
        parts = np.searchsorted(edges, self.starts_of(number), side="right")
        return np.bincount(parts, minlength=len(edges) + 1)

    def part_spans(self) -> Iterator[tuple[int, int]]:
        """The tokens that `timeline` counts for each part."""
        edges = (part.start for part in self.analysed.parts[1:])
        return pairwise([0, *edges, len(self.source.tokens)])

    @cached_property
    def leading_type(self) -> str:
        """What a picture shows at first: people, if there are several, or else everything."""
        return "person" if len(self.leading(3, "person")) == 3 else ""

    def leading(self, count: int, type: str = "") -> list[int]:
        """The largest entities of a type. Those that are only pronouns say nothing in a picture."""
        found = []
        for number, profile in self.profiles.items():
            is_telling = self.is_named(number) or profile.of_kind(Kind.NOMINAL)
            if is_telling and len(profile.ids) > 1 and type in ("", self.type_of(number)):
                found.append(number)
            if len(found) == count:
                break
        return found
