"""What an edit does to a layer of spans with relations, be it in WebAnno TSV or in XMI."""

from collections.abc import Mapping, Sequence

from coref_core.data.document import Mention
from coref_core.formats.standoff.chains import Arc, missing_links
from coref_core.formats.standoff.relations import spelling, tie_of
from coref_core.formats.standoff.succession import Succession


class LinkedSpans:
    """The spans and relations that such a layer must have now. All ends are mentions' ids.

    `keys` has the file's span for each of `mentions` that has one. `kept` has the ends of the
    relations that stay, by their place in the file's list, and `added` the new ones. `dropped` are
    the types of the links that lost a mention.
    """

    def __init__(
        self,
        succession: Succession,
        mentions: Sequence[Mention],
        owners: Mapping[str, str],
        relations: Sequence[Arc],
        identity: Sequence[str] | None,
    ) -> None:
        """`owners` has the succession's key for each span. With chains, `identity` is None."""
        self.document, self.mentions = succession.document, mentions
        wanted, joining = {mention.id for mention in mentions}, identity or ()
        heirs = {
            k: succession.heirs[owner].id
            for k, owner in owners.items()
            if owner in succession.heirs
        }
        heirs = {key: id for key, id in heirs.items() if id in wanted}
        self.keys = {id: key for key, id in reversed(heirs.items())}
        self.kept: dict[int, tuple[str, str]] = {}
        self.dropped: list[str] = []
        for place, (type, source, target) in enumerate(relations):
            if source not in heirs or target not in heirs:
                if identity is not None and type not in joining:
                    self.dropped.append(type)
            elif type not in joining or succession.together(heirs[source], heirs[target]):
                tie = tie_of(Arc(type, owners[source], owners[target]), joining)
                if not tie or succession.keeps(tie):
                    self.kept[place] = heirs[source], heirs[target]
        used = dict.fromkeys(relation.kind for relation in relations)
        self.added: list[Arc] = []
        for tie in succession.missing():
            together = succession.together(tie.source, tie.target)
            type = spelling(tie, used, joining, together=together, predication=identity is not None)
            self.added.append(Arc(type, tie.source, tie.target))
        if identity is not None:
            kept = (Arc(relations[place].kind, *ends) for place, ends in self.kept.items())
            self._connect(identity, [arc for arc in (*kept, *self.added) if arc.kind in identity])

    def _connect(self, identity: Sequence[str], joined: Sequence[Arc]) -> None:
        plain = [type for type in identity if not tie_of(Arc(type, "", ""), identity)]
        type = "coref" if "coref" in plain or not plain else plain[0]
        entities: dict[object, list[str]] = {}
        entity_of = self.document.entity_of
        for mention in self.mentions:
            entities.setdefault(entity_of.get(mention.id, mention.id), []).append(mention.id)
        pairs = missing_links(entities.values(), joined)
        self.added += (Arc(type, later, earlier) for earlier, later in pairs)
