"""What the browser is sent for each of the page's tabs."""

import json
import secrets
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coref_core.data.display import PALETTE, counted, shortened
from coref_core.entities.cast import Cast, Profile
from coref_core.entities.suggestions import ONE_NAME, SPEAKER, Advice, Suggestion, names_alike
from coref_core.entities.types import TYPES
from coref_core.language.labels import TELLING_FIRST, Form
from coref_core.language.wording import key_of
from coref_core.layers.layer import Changes
from coref_core.support.lazy import cached_property
from coref_ui.views.entities import lines, pictures
from coref_ui.views.entities.place import View

Data = dict[str, Any]

_STRIP, _SUGGESTIONS, _FORMS = 48, 8, 24


class Contents:
    """The views of a cast. `changes` are those of the edit that led to it."""

    def __init__(self, cast: Cast, changes: Changes) -> None:
        self.cast, self._changes, self._advice = cast, changes, Advice(cast)
        self._stamp = secrets.token_hex(4)

    def reply(self, message: Data) -> Data:
        """The reply to a message, without whatever the browser says that it has."""
        view, known = message["view"], message.get("known") or {}
        stamps = {"cast": self._stamp, "view": f"{self._stamp} {json.dumps(view, sort_keys=True)}"}
        reply: Data = {"known": stamps}
        if known.get("cast") != stamps["cast"]:
            reply["roster"] = self._roster()
        if known.get("view") != stamps["view"]:
            reply["content"] = self._content(view)
        return reply

    def _roster(self) -> Data:
        """Every entity's label and size, and what the text allows."""
        cast = self.cast
        types = Counter(
            cast.type_of(n) for n, profile in cast.profiles.items() if len(profile.ids) > 1
        )
        return {
            "entities": [
                [n, shortened(profile.label, 60), len(profile.ids)]
                for n, profile in cast.profiles.items()
            ],
            "types": [name for name, _ in types.most_common() if name],
            "knownTypes": TYPES,
            "mentions": len(cast.layer.mentions),
            "quotations": len(cast.quotations),
            "hasSpeech": cast.analysed.informed is not None,
            "isParsed": cast.analysed.analysis is not None,
            "isScored": cast.analysed.prepared is not None,
            "palette": PALETTE,
        }

    def _content(self, view: View) -> Data:
        cast, tab = self.cast, view["tab"]
        if tab == "entity" and view.get("entity") in cast.profiles:
            return self._entity(cast.profiles[view["entity"]], view)
        by_tab: dict[str, Callable[[], Data]] = {
            "quotations": lambda: lines.quotations(cast, self._advice, view),
            "timeline": lambda: pictures.timeline(cast, view),
            "network": lambda: pictures.network(cast, view),
            "moved": lambda: lines.moved(cast, self._changes, view),
        }
        return {"tab": tab} | by_tab[tab]() if tab in by_tab else self._cast(view)

    def _cast(self, view: View) -> Data:
        cast, query = self.cast, key_of(view.get("query", "").strip())
        found = [
            profile
            for profile in cast.profiles.values()
            if (
                not query
                or query in key_of(profile.label)
                or any(query in f.key for f in profile.forms)
            )
            and (not view.get("type") or cast.type_of(profile.number) == view["type"])
        ]
        orders: dict[str, Callable[[Profile], Any]] = {
            "name": lambda profile: key_of(profile.label),
            "first": lambda profile: cast.layer.position(profile.ids[0]),
            "quotations": lambda profile: -cast.spoken[profile.number],
            "doubt": lambda profile: -sum(s.worth for s in self._by_entity[profile.number]),
        }
        if view.get("sort") in orders:
            found.sort(key=orders[view["sort"]])
        rows = [self._row(profile, 3) for profile in lines.page_of(found, view)]
        listing = self._listing(self._advice.suggestions, view)
        return {"tab": "cast", "rows": rows, "total": len(found), **listing}

    def _entity(self, profile: Profile, view: View) -> Data:
        listing = self._listing(self._by_entity[profile.number], view)
        likely = {"likely": self._advice.likely_identities(profile.number)}
        row = {"tab": "entity", "entity": self._row(profile, _FORMS)}
        return row | likely | listing | lines.concordance(self.cast, profile, view)

    @cached_property
    def _by_entity(self) -> dict[int, list[Suggestion]]:
        found = defaultdict(list)
        for suggestion in self._advice.suggestions:
            if suggestion.entity and suggestion.kind != SPEAKER:
                # The others of an entity without a name are only guesses at who it is.
                for entity in (
                    suggestion.entity,
                    *suggestion.others[: self.cast.is_named(suggestion.entity)],
                ):
                    found[entity].append(suggestion)
        return found

    def _row(self, profile: Profile, most_forms: int) -> Data:
        cast, entity = self.cast, self.cast.layer.entities[profile.number]
        bins = cast.starts_of(profile.number) * _STRIP // len(cast.source.tokens)

        def listed(forms: Sequence[Form]) -> list[Data]:
            return [
                {"text": shortened(f.text, 50), "key": f.key, "count": len(f.ids)}
                for f in forms[:most_forms]
            ]

        return {
            "number": profile.number,
            "name": entity.name,
            "type": cast.type_of(profile.number),
            "isPredicted": not entity.type,
            "forms": {str(kind): listed(profile.of_kind(kind)) for kind in TELLING_FIRST},
            "spoken": cast.spoken[profile.number],
            "strip": np.bincount(bins, minlength=_STRIP).tolist(),
            "marks": list(dict.fromkeys(s.kind for s in self._by_entity[profile.number])),
        }

    def _listing(self, suggestions: Sequence[Suggestion], view: View) -> Data:
        skipped = set(view.get("skipped", ()))
        waiting = [suggestion for suggestion in suggestions if _name_of(suggestion) not in skipped]
        cards = [self._card(suggestion) for suggestion in waiting[:_SUGGESTIONS]]
        return {"suggestions": cards, "waiting": len(waiting)}

    def _card(self, suggestion: Suggestion) -> Data:
        cast, card = self.cast, suggestion._asdict() | {"name": _name_of(suggestion)}
        if suggestion.kind == SPEAKER:
            at = next(
                at for at, other in enumerate(cast.quotations) if other.start == suggestion.start
            )
            return card | {"quotation": lines.quotation(cast, self._advice, at)}
        assert suggestion.entity
        if suggestion.kind == ONE_NAME:
            alike = names_alike(
                cast.profiles[suggestion.entity],
                cast.profiles[suggestion.others[0]],
                cast.analysed.language,
            )
            example = lines.line(cast, min(alike, key=lambda form: len(form.ids)).ids[0])
            return card | {"words": [shortened(form.text) for form in alike], "example": example}
        forms = [
            form for form in cast.profiles[suggestion.entity].forms if form.key in suggestion.forms
        ]
        ids = forms[0].ids if forms else cast.profiles[suggestion.entity].ids
        return card | {
            "words": list(dict.fromkeys(shortened(form.text) for form in forms)),
            "count": sum(len(form.ids) for form in forms),
            "example": lines.line(cast, ids[0]),
        }


def _name_of(suggestion: Suggestion) -> str:
    about = (
        suggestion.start
        if suggestion.kind == SPEAKER
        else (suggestion.entity, suggestion.forms[:1] or suggestion.others[:1])
    )
    return f"{suggestion.kind} {about}"


def what_followed(cast: Cast, ids: Sequence[str]) -> str:
    """How many mentions the solver moved, to which entities, and in which parts of the text."""
    layer, parts = cast.layer, cast.analysed.parts
    homes = Counter(layer.mentions[id].entity for id in ids).most_common()
    to = [f"{count:,} to “{shortened(cast.profiles[e].label, 24)}”" for e, count in homes[:2]]
    if len(homes) > 2:
        to.append(f"{sum(count for _, count in homes[2:]):,} elsewhere")
    starts = [part.start for part in parts[1:]]
    places = sorted({bisect_right(starts, layer.position(id)[0]) for id in ids})
    first, last = (shortened(parts[places[at]].title, 24).rstrip(".") for at in (0, -1))
    noun = "chapter" if cast.analysed.chapters else "stretch"
    spread = counted(len(places), noun, "stretches" if noun == "stretch" else f"{noun}s")
    where = f"in {first}" if len(places) == 1 else f"in {spread}, from {first} to {last}"
    homes_said = f": {', '.join(to)}" if len(homes) > 1 else f", {to[0].partition(' ')[2]}"
    return f"{counted(len(ids), 'mention')} followed {where}{homes_said}."
