"""A text as lessons for the encoder: the losses of a model's fixed networks, window by window."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from coref_core.data.graph import Flags, Ints, together
from coref_core.language.analysis import Analysis
from coref_core.language.encoder.encoding import Encoding, OverlappingWindow
from coref_core.language.parse import Parse
from coref_core.scorers.detector import Detection
from coref_core.scorers.lexicon import Lexicon
from coref_core.scorers.mention_table import GIVEN, MentionTable
from coref_core.scorers.model import Model
from coref_core.scorers.neural.classifier import NeuralClassifier
from coref_core.scorers.neural.spans import NeuralDetector, candidates_of
from coref_core.scorers.pairs import Pairs
from coref_core.support.job import Job
from coref_core.training.english.corpora import Puzzle
from coref_core.training.english.reading import TunedWindow
from coref_core.training.examples import gold_labels
from coref_core.training.texts import FOLDS
from coref_core.training.torch_encoder import TorchEncoder

_GIVEN_SHARE = 0.15
_DETECTION_WEIGHT = 0.5
_PUZZLE_WEIGHT = 3.0  # A passage of GAP has one answer, where another text has a dozen.

Lesson = tuple[int, torch.Tensor]
"""A window's number of pieces, and its loss."""


@dataclass(frozen=True, eq=False)
class Exercise:
    """A text for a `model`, whose key is its own annotation or else a `puzzle`.

    If the model was fitted on it, `fold` names the networks that left it out. Their errors on it
    are like those on new text, so the encoder has something to learn.
    """

    model: Model
    parse: Parse
    encoding: Encoding
    windows: list[OverlappingWindow]
    lexicon: Lexicon
    fold: int | None = None
    puzzle: Puzzle | None = None

    def lessons(self, encoder: TorchEncoder, random: np.random.Generator) -> Iterator[Lesson]:
        detector, classifier = self.model.detector, self.model.classifier
        assert isinstance(detector, NeuralDetector)
        assert isinstance(classifier, NeuralClassifier)
        assert detector.scale
        fold = int(random.integers(FOLDS)) if self.fold is None else self.fold
        finder = NeuralDetector((detector.networks[fold],), detector.scale, detector.threshold)
        is_given = not self.puzzle and random.random() < _GIVEN_SHARE
        table = self._table(None if is_given else finder)
        pairs = classifier.featurizer.candidates(table)
        if self.puzzle:
            pairs, asked, targets = _question(self.puzzle, table, pairs)
        else:
            labels = gold_labels(self.parse.document, table.analysis.mentions)
            asked, targets = np.ones(len(pairs), dtype=bool), together(labels, pairs)

        for window in self.windows:
            read = TunedWindow(encoder, window, self.encoding, detector.scale)
            losses = [] if self.puzzle else list(self._detection_loss(read, window, finder))
            rows = _among(table.head[pairs[:, 1]], window.kept)
            if asked[rows].any():
                ratings = read.ratings(
                    classifier.rankers[fold], classifier.featurizer, Pairs(table, pairs[rows])
                )
                counted = np.flatnonzero(asked[rows])
                choices = np.zeros_like(counted) if self.puzzle else pairs[rows, 1]
                loss = _ranking_loss(ratings[counted], choices, targets[rows][counted])
                losses.append(loss * (_PUZZLE_WEIGHT if self.puzzle else 1))
            if losses:
                yield len(window.ids), torch.stack(losses).sum()

    def _table(self, finder: NeuralDetector | None) -> MentionTable:
        """Of the mentions that are found in the text as it was last read, or else the key's."""
        mentions = self.parse.document.mentions
        found = Detection(mentions, np.full(len(mentions), GIVEN))
        if finder:
            found = finder.detect(self.parse, Job(), self.encoding).with_labels(self.parse)
        analysis = Analysis(self.parse, found.mentions, found.unsure if finder else frozenset())
        reading = self.model.reading(analysis)
        return MentionTable(reading, found.confidence, self.lexicon, self.encoding)

    def _detection_loss(
        self, read: TunedWindow, window: OverlappingWindow, finder: NeuralDetector
    ) -> Iterator[torch.Tensor]:
        found, candidates = candidates_of(self.parse)
        if candidates and len(rows := _among(found.head, window.kept)):
            gold = {mention.spans[0] for mention in self.parse.document.mentions}
            spans = zip(found.start[rows].tolist(), found.end[rows].tolist(), strict=True)
            targets = torch.tensor([float(span in gold) for span in spans])
            log_odds = read.log_odds(finder.networks[0], candidates, rows)
            yield _DETECTION_WEIGHT * functional.binary_cross_entropy_with_logits(
                log_odds, targets, reduction="sum"
            )


def _among(tokens: Ints, kept: range) -> Ints:
    return np.flatnonzero((tokens >= kept.start) & (tokens < kept.stop))


def _question(puzzle: Puzzle, table: MentionTable, pairs: Ints) -> tuple[Ints, Flags, Flags]:
    """The pairs to rate, which of them join the pronoun to a name, and which to the right name.

    Some features look at all of an anaphor's candidates, so those are rated too.
    """
    heads = np.array([puzzle.document.tokens[head].start for head in table.head], dtype=np.int64)

    def joining(characters: range) -> Flags:
        is_name, is_pronoun = np.isin(heads, characters), heads == puzzle.pronoun
        return is_name[pairs].any(axis=1) & is_pronoun[pairs].any(axis=1)

    asked, right = np.zeros((2, len(pairs)), dtype=bool)
    for characters, is_meant in puzzle.names:
        joined = joining(characters)
        if is_meant and not joined.any():  # The name was not found, so no answer is right.
            return pairs[:0], asked[:0], right[:0]
        asked |= joined
        right |= joined & is_meant
    rated = np.isin(pairs[:, 1], pairs[asked, 1])
    return pairs[rated], asked[rated], right[rated]


def _ranking_loss(ratings: torch.Tensor, choices: Ints, targets: Flags) -> torch.Tensor:
    """Minus the log of the probability of all right answers: any antecedent, or else none.

    Pairs with the same number in `choices` compete with each other and with a rating of 0.
    """
    numbers, groups = np.unique(choices, return_inverse=True)
    odds, members = ratings.double().exp(), torch.from_numpy(groups)
    total = torch.ones(len(numbers)).double().index_add(0, members, odds)
    none_is_right = torch.from_numpy(np.bincount(groups, targets) == 0).double()
    right = none_is_right.index_add(0, members, odds * torch.from_numpy(targets))
    return (total.log() - right.log()).sum().float()
