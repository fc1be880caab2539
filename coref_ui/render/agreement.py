"""The tables of agreement."""

from collections import Counter, defaultdict

from coref_core.agreement.attributes import Confusion
from coref_core.agreement.measures import Agreement
from coref_core.agreement.proposal import Proposal
from coref_core.data.display import shortened
from coref_core.evaluation import METRIC_LABELS
from coref_ui.render.table import Cell, Table

_SECONDS_A_DOCUMENT = 1.0
_MOST_VALUES = 10


def alpha_of(agreement: Agreement) -> str:
    return "undefined" if agreement.alpha is None else f"{agreement.alpha:.3f}"


def pairs(agreement: Agreement) -> Table:
    """The table of each metric's F1 for each pair of annotators."""
    names = [name for name in METRIC_LABELS if name != "mentions"]
    return Table(
        "agreement",
        "F1 for each pair of annotators",
        (
            "First",
            "Second",
            "Exact spans",
            "By overlap",
            *map(METRIC_LABELS.__getitem__, names),
            "CoNLL",
        ),
        [
            [
                *(first, second, 100 * scores.metrics["mentions"].f1, 100 * overlap),
                *(100 * scores.metrics[name].f1 for name in names),
                100 * scores.conll,
            ]
            for first, second, _, scores, overlap in agreement.pairs
        ],
        "Over the documents that both have, with exact spans and singletons kept.",
    )


def documents(agreement: Agreement, most: int | None = None) -> Table:
    rows = [
        [
            Cell(panel.text.id),
            *map(Cell, (len(panel.documents), len(votes.items), len(votes.differing), 100 * conll)),
        ]
        for panel, votes, conll in zip(
            agreement.panels, agreement.votes, agreement.by_document, strict=True
        )
    ]
    return Table(
        "documents",
        "The documents that they agree on least",
        ("Document", "Annotators", "Mentions", "Differing", "CoNLL F1"),
        sorted(rows, key=lambda row: float(row[-1].value))[:most],
        "A mention differs if its span or its antecedent does. CoNLL F1 is the mean over pairs.",
    )


def entities(agreement: Agreement, most: int) -> Table:
    rows = []
    for panel, votes in zip(agreement.panels, agreement.votes, strict=True):
        members, differing = defaultdict(list), set(votes.differing)
        for item, entity in Proposal(votes, seconds=_SECONDS_A_DOCUMENT).labels.items():
            members[entity].append(item)
        for items in members.values():
            if count := len(differing.intersection(items)):
                words = [panel.text.text_of(votes.mention(item)) for item in items]
                # The commonest mention that is too long for a pronoun says most.
                name = max(words, key=lambda word: (len(word) > 5, words.count(word)))
                pieces = max(len(set(column) - {-1}) for column in votes.entities[items].T.tolist())
                rows.append((shortened(name), panel.text.id, len(items), count, pieces))
    return Table(
        "entities",
        "The entities that they disagree on most",
        ("Entity", "Document", "Mentions", "Differing", "Most pieces"),
        sorted(rows, key=lambda row: -row[3])[:most],
        "Entities as the votes propose them. Pieces: into how many an annotator divides one.",
    )


def attributes(agreement: Agreement) -> Table:
    """A row for each attribute and pair of annotators."""
    return Table(
        "attributes",
        "Attributes",
        ("Attribute", "First", "Second", "Mentions", "Same, %", "Kappa", "Alpha"),
        [
            [
                *(
                    name,
                    pair.first,
                    pair.second,
                    pair.counts.total(),
                    100 * pair.observed,
                    pair.kappa,
                ),
                alpha if pair is pairs[0] else None,
            ]
            for name, pairs, alpha in agreement.attributes
            for pair in pairs
        ],
        "On the spans that both marked; having no value counts as a value. Kappa is Cohen's for "
        "the pair, and alpha Krippendorff's for all. They are empty where only one value occurs.",
    )


def confusion(name: str, found: Confusion) -> Table:
    """Two annotators' values of an attribute against each other. Rare values are pooled."""
    uses: Counter[str] = Counter()
    for both, count in found.counts.items():
        for value in both:
            uses[value] += count
    kept = sorted(uses, key=lambda value: (-uses[value], value))
    labels = [shortened(value, 24) or "(none)" for value in kept]
    if is_pooled := len(kept) > _MOST_VALUES:
        kept, labels = kept[: _MOST_VALUES - 1], [*labels[: _MOST_VALUES - 1], "(others)"]
    cells = [[0] * len(labels) for _ in labels]
    for both, count in found.counts.items():
        row, column = (kept.index(value) if value in kept else -1 for value in both)
        cells[row][column] += count
    return Table(
        "confusion",
        f"The values of {name}",
        (f"{shortened(found.first, 16)} / {shortened(found.second, 16)}", *labels),
        [[label, *row] for label, row in zip(labels, cells, strict=True)],
        f"Mentions, with a row for what {found.first} chose and a column for what {found.second} "
        "chose."
        + (" Two rare values both count as others, even if they differ." if is_pooled else ""),
    )


def links(agreement: Agreement) -> Table:
    """A row for each kind of link and pair of annotators."""
    return Table(
        "links",
        "Links",
        ("Kind", "First", "Second", "Of first", "Of second", "Same", "Precision", "Recall", "F1"),
        [[*row, 100 * row.precision, 100 * row.recall, 100 * row.f1] for row in agreement.links],
        "Two links are the same if they have the same source and point to the same entity. "
        "The first annotator is the key.",
    )
