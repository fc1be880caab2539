"""The edits that concern a whole entity, a form of its name, or a quotation's speaker.

A form that the user has placed is held by its entity: the solver never moves its mentions, and a
cast file lists it.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import partial

from coref_core.data.display import counted, shortened
from coref_core.data.document import SPEAKER
from coref_core.data.kinds import Kind
from coref_core.editing import operations
from coref_core.editing.operations import RefusedError
from coref_core.entities.cast import Profile, name_words, profile_of
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.language.labels import Form
from coref_core.language.wording import key_of
from coref_core.layers.layer import Layer, MentionState

_QUOTATION_MARKS = "\"'“”‘’ "


class CastOperations:
    """The edits of one layer. Each says in a few words what it did."""

    def __init__(self, layer: Layer, analysed: LayerAnalysis) -> None:
        self._layer, self._analysed = layer, analysed

    def split(self, entity: int, forms: Collection[str], target: int | None = None) -> str:
        """Move some forms of an entity, by their keys, to a new one or to `target`."""
        layer, was = self._layer, self._quoted(entity)
        profile = profile_of(layer, self._analysed, entity)
        chosen = [form for form in profile.forms if form.key in forms]
        variants = self._variants(profile, chosen)
        leaving = (id for form in chosen + variants for id in form.ids)
        ids = [id for id in leaving if not layer.mentions[id].reviewed]
        if not chosen:
            raise RefusedError(f"{was} has no such form any more.")
        if not ids:
            raise RefusedError("You have reviewed each of those mentions. Move them as mentions.")
        if target == entity or (target is None and len(ids) == len(layer.members[entity])):
            raise RefusedError(f"That would leave {was} as it is.")
        home = f"to {self._quoted(target)}" if target else "into a new entity"
        target = target or operations.new_entity(layer)
        self._move(ids, target)
        operations.confirm_forms(layer, target, (form.key for form in chosen))
        if entity in layer.members:
            self._hold_main_name(entity)
            self._part(entity, target)
        also = ", ".join(f"“{shortened(form.text)}”" for form in variants if form.ids[0] in ids)
        said = f"split “{shortened(chosen[0].text)}” off {was}, {home}"
        return f"{said}, along with {also}" if also else said

    def _variants(self, profile: Profile, leaving: list[Form]) -> list[Form]:
        """The rarer forms of the names that leave, as "the Queen of Hearts" is of "the Queen".

        One that also has a word of a name that stays could be either's, and stays too.
        """
        bearer, held = self._analysed.bearer_of, self._layer.entities[profile.number].forms
        rest = [form for form in profile.of_kind(Kind.NAME) if form not in leaving]
        counts = {bearer(form.ids): len(form.ids) for form in reversed(leaving)}
        counts.pop(None, None)
        found = [
            f for f in rest if len(f.ids) <= counts.get(bearer(f.ids), 0) and f.key not in held
        ]
        words_of = partial(name_words, language=self._analysed.language)
        staying = {word for form in rest if form not in found for word in words_of(form)}
        staying.difference_update(*map(words_of, leaving))
        if len(found) == len(rest):
            return []
        return [form for form in found if staying.isdisjoint(words_of(form))]

    def merge(self, source: int, target: int) -> str:
        said = f"merged {self._quoted(source)} into {self._quoted(target)}"
        self._hold_main_name(source)
        self._hold_main_name(target)
        operations.merge(self._layer, source, target)
        return said

    def part(self, first: int, second: int) -> str:
        """The user's word that two entities are different."""
        if first == second:
            raise RefusedError("That is one entity. Split a form off it instead.")
        self._hold_main_name(first)
        self._hold_main_name(second)
        self._part(first, second)
        return f"noted that {self._quoted(first)} and {self._quoted(second)} are different"

    def confirm(self, entity: int, forms: Collection[str]) -> str:
        """The user's word that these forms and the entity's main name are of one bearer."""
        self._hold_main_name(entity)
        operations.confirm_forms(self._layer, entity, forms)
        return f"confirmed the names of {self._quoted(entity)}"

    def dismiss(self, entity: int, kind: str) -> str:
        state = self._layer.entities[entity]
        self._layer.put_entity(
            entity, state._replace(checked=tuple(sorted({*state.checked, kind})))
        )
        return f"left {self._quoted(entity)} as it is"

    def rename(self, entity: int, name: str) -> str:
        was = self._quoted(entity)
        self._hold_main_name(entity)
        operations.rename(self._layer, self._anchor(entity), name)
        return f"renamed {was} to “{shortened(name)}”" if name else f"cleared the name of {was}"

    def attribute(self, start: int, entity: int, role: str = SPEAKER) -> str:
        """Name the speaker, or the addressee, of the quotation that starts at a token.

        Its "I" and the "she" of a "she said" go along with a speaker, its "you" with an addressee.
        """
        layer = self._layer
        layer.put_role(role, start, entity)
        analysis = self._analysed.knowing_speakers(layer)
        utterances = analysis.utterances[1:] if analysis else []
        utterance = next((found for found in utterances if found.start == start), None)
        if not analysis or not utterance:
            raise RefusedError("No quotation starts there.")
        ids = []
        for place in analysis.standing_for(utterance, role):
            mention = analysis.mentions[place]
            if mention.id not in layer.mentions:  # The model dropped it as a singleton.
                if not operations.find(layer, mention.spans):
                    layer.put_mention(mention.id, MentionState(mention.spans, entity))
            elif not layer.mentions[mention.id].reviewed:
                ids.append(mention.id)
        self._move(ids, entity)
        words = self._analysed.source.span_text(utterance.spans[0]).strip(_QUOTATION_MARKS)
        verb = "gave" if role == SPEAKER else "addressed"
        return f"{verb} “{shortened(words, 30)}” to {self._quoted(entity)}"

    def load(self, cast: Mapping[str, Sequence[str]], remarks: list[str]) -> str:
        """Make an entity of each list of names. `remarks` gets what could not be done."""
        claimed = {key_of(name): entity for entity, names in cast.items() for name in names}
        self._restore_singletons(claimed.keys())
        layer, by_key = self._layer, self._by_key()
        found = {
            entity: [n for n in names if key_of(n) in by_key] for entity, names in cast.items()
        }
        if missing := self.missing(cast):
            remarks.append(no_mention_has(missing))
        self._add_variants(by_key, claimed)
        taken: set[int] = set()
        for name, names in found.items():
            if keys := list(dict.fromkeys(map(key_of, names))):
                ids = list(dict.fromkeys(id for key in keys for id in by_key[key]))
                taken.add(entity := self._gather(ids, name, claimed, taken))
                operations.confirm_forms(layer, entity, keys)
                operations.rename(layer, self._anchor(entity), name)
                if kept := sum(layer.mentions[id].entity != entity for id in ids):
                    stay = counted(kept, "reviewed mention")
                    remarks.append(f"Of the names of “{name}”, {stay} stayed elsewhere.")
        if not taken:
            raise RefusedError(f"Nothing was changed. {' '.join(remarks)}")
        return f"loaded a cast of {counted(len(taken), 'entity', 'entities')}"

    def _restore_singletons(self, keys: Collection[str]) -> None:
        """Add the mentions with these wordings that the model found, but dropped as singletons."""
        layer, source = self._layer, self._analysed.source
        present = {state.spans for state in layer.mentions.values()}
        for mention, wording in self._analysed.detected():
            is_named = wording.key in keys or key_of(source.text_of(mention)) in keys
            is_lacking = mention.id not in layer.mentions and mention.spans not in present
            if is_named and is_lacking and wording.kind != Kind.PRONOUN:
                state = MentionState(mention.spans, operations.new_entity(layer))
                layer.put_mention(mention.id, state)

    def missing(self, cast: Mapping[str, Sequence[str]]) -> list[str]:
        """The names that no mention has."""
        known = self._by_key()
        return [name for names in cast.values() for name in names if key_of(name) not in known]

    def _by_key(self) -> dict[str, list[str]]:
        """The mentions that are no pronouns, by their form and by their whole wording."""
        found: dict[str, list[str]] = {}
        for id in self._layer.order:
            if (wording := self._analysed.wording(self._layer, id)).kind != Kind.PRONOUN:
                whole = key_of(self._analysed.source.text_of(self._layer.mention(id)))
                for key in {wording.key, whole}:
                    found.setdefault(key, []).append(id)
        return found

    def _add_variants(self, by_key: dict[str, list[str]], claimed: Mapping[str, str]) -> None:
        """Put each unlisted form with a listed one that shares its bearer and its entity."""
        layer, bearer = self._layer, self._analysed.bearer_of
        listed: dict[Hashable, dict[str, str]] = {}
        for key in claimed.keys() & by_key.keys():
            for id in by_key[key]:
                listed.setdefault((layer.mentions[id].entity, bearer([id])), {})[claimed[key]] = key
        taken = {id for key in claimed for id in by_key.get(key, ())}
        for id, state in layer.mentions.items():
            keys = listed.get((state.entity, bearer([id])), {})
            is_held = self._analysed.wording(layer, id).key in layer.entities[state.entity].forms
            if len(keys) == 1 and bearer([id]) and id not in taken and not is_held:
                by_key[next(iter(keys.values()))].append(id)

    def _gather(
        self, ids: list[str], name: str, claimed: Mapping[str, str], taken: set[int]
    ) -> int:
        """Bring mentions together, with all of each entity whose main form is theirs."""
        layer, target = self._layer, None
        for entity, _ in Counter(layer.mentions[id].entity for id in ids).most_common():
            main, *others = profile_of(layer, self._analysed, entity).forms
            if entity in taken or main.ids[0] not in ids:
                continue
            if target is None:
                target = entity
            elif all(claimed.get(form.key, name) == name for form in others):
                operations.merge(layer, entity, target)
        loose = [id for id in ids if not layer.mentions[id].reviewed]
        if target is None:
            target = operations.new_entity(layer)
        self._move(loose or ([] if target in layer.members else ids[:1]), target)
        return target

    def _hold_main_name(self, entity: int) -> None:
        names = profile_of(self._layer, self._analysed, entity).of_kind(Kind.NAME)
        operations.confirm_forms(self._layer, entity, (form.key for form in names[:1]))

    def _move(self, ids: Sequence[str], target: int) -> None:
        """Move mentions without reviewing them. A name typed on one stays with its entity."""
        layer, sources = self._layer, {self._layer.mentions[id].entity for id in ids} - {target}
        for id in ids:
            operations.place(layer, id, target)
        for entity in sources & layer.members.keys():
            state = layer.entities[entity]
            left = {self._analysed.wording(layer, id).key for id in layer.members[entity]}
            state = state._replace(forms=tuple(key for key in state.forms if key in left))
            named_on = self._anchor(entity) if state.named_on in ids else state.named_on
            layer.put_entity(entity, state._replace(named_on=named_on))

    def _part(self, first: int, second: int) -> None:
        self._layer.put_correction(self._anchor(first), self._anchor(second), False)

    def _anchor(self, entity: int) -> str:
        """The first mention of its main form, which is the least likely to leave it."""
        return profile_of(self._layer, self._analysed, entity).forms[0].ids[0]

    def _quoted(self, entity: int) -> str:
        return f"“{shortened(profile_of(self._layer, self._analysed, entity).label)}”"


def no_mention_has(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{shortened(name)}”" for name in names[:8])
    more = f" or {len(names) - 8:,} more" if len(names) > 8 else ""
    return f"No mention in the text has the name {shown}{more}."
