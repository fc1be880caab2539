"""Finding mentions without a parser."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from coref_core.data.document import Span
from coref_core.language.encoder.encoding import Encoding
from coref_core.language.parse import Parse
from coref_core.language.phrases import head_of
from coref_core.scorers.detector import Detection, detected_mention, uncrossed
from coref_core.scorers.multilingual import spans
from coref_core.scorers.multilingual.network import Network
from coref_core.scorers.neural.tape import Tape, Value
from coref_core.support.job import Job

_TOKENS_AT_ONCE = 400
_SURE = 0.8


@dataclass(frozen=True, eq=False)
class MultilingualDetector:
    """The mention detector of the multilingual model. Of a parse it takes only the heads."""

    network: Network

    def detect(self, parse: Parse, job: Job, encoding: Encoding | None = None) -> Detection:
        assert encoding is not None
        document, network = parse.document, self.network
        corpora, _, least_confidence, _ = network.convention(parse.language.code)
        is_word = np.array([not token.empty for token in document.tokens], dtype=bool)
        likely: dict[Span, float] = {}
        for start in range(0, len(parse), _TOKENS_AT_ONCE):
            job.checkpoint("Finding mentions", start / len(parse))
            stop = min(start + _TOKENS_AT_ONCE + spans.LONGEST, len(parse))
            found = spans.spans_in(document, range(start, stop))
            found = found[is_word[found[:, 0]] & is_word[found[:, 1] - 1]]
            found = found[found[:, 0] < start + _TOKENS_AT_ONCE]
            states = Value(network.scale.states(encoding, slice(start, stop)))
            outputs = spans.outputs(Tape(network.heads), states, found - start, corpora)
            probabilities = expit(outputs.data @ spans.mixing(corpora))
            for row in np.flatnonzero(probabilities >= least_confidence):
                likely[int(found[row, 0]), int(found[row, 1])] = float(probabilities[row])
        return _chosen(parse, likely)


def _chosen(parse: Parse, likely: dict[Span, float]) -> Detection:
    """The likeliest spans that do not cross. A doubtful one yields to another with its head."""
    best_first = sorted(likely, key=likely.__getitem__, reverse=True)
    chosen, heads = {}, set()
    for span in map(best_first.__getitem__, uncrossed(best_first)):
        head = head_of(parse, range(*span))
        if likely[span] >= _SURE or head not in heads:
            chosen[detected_mention(*span, head)] = likely[span]
            heads.add(head)
    return Detection.of(chosen)
