"""What an entity is called in any partition of a run's mentions."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from coref_core.language.labels import Form, forms_of, given_name
from coref_core.language.wording import Wording, Wordings
from coref_core.pipeline.run import Run
from coref_core.scorers.protocol import Scored

# They outlast a correction, since a novel's heroine has thousands of mentions.
_WORDINGS: WeakKeyDictionary[Scored, tuple[Wordings, dict[int, Wording]]] = WeakKeyDictionary()


def entity_name(run: Run, places: Sequence[int]) -> str:
    """The label of the entity with these mentions, which are in reading order."""
    mentions = run.mentions
    ids = {mentions[place].id for place in places}
    known = (e.name for e in run.corrections.entities if e.name and not ids.isdisjoint(e.mentions))
    if name := next(known, "") or given_name(mentions[place] for place in places):
        return name
    return _label_form(run, places).text


def namesake(run: Run, places: Sequence[int], near: int) -> int:
    """Of the mentions among `places` that are worded as their label is, the nearest to `near`."""
    worded = (run.places[id] for id in _label_form(run, places).ids)
    return min(worded, key=lambda place: abs(place - near))


def _label_form(run: Run, places: Sequence[int]) -> Form:
    scored, mentions = run.scored, run.mentions
    analysis = scored.table.analysis if scored.table else None
    if scored not in _WORDINGS:
        _WORDINGS[scored] = Wordings(run.source, analysis.parse if analysis else None), {}
    wordings, read = _WORDINGS[scored]
    for place in places:
        if place not in read:
            read[place] = wordings.of(mentions[place], analysis.traits[place] if analysis else None)
    return forms_of({mentions[place].id: read[place] for place in places})[0]
