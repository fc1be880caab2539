"""A ranker's scores as the c2f family dumps them."""

import math

INF = math.inf
WORDS = [["Ann", "met", "Bob", "."], ["She", "smiled", "and", "he", "left", "."]]
# "he" prefers "She" to "Bob". "met" is a span that the model kept, but links to nothing.
DUMP = {
    "doc_key": "dump",
    "sentences": WORDS,
    "clusters": [[[0, 0], [4, 4]], [[2, 2], [7, 7]]],
    "predicted_clusters": [[[0, 0], [4, 4], [7, 7]]],
    "top_spans": [[0, 0], [1, 1], [2, 2], [4, 4], [7, 7]],
    "top_antecedents": [[0, 1], [0, 1], [1, 0], [0, 2], [3, 2]],
    "top_antecedent_scores": [
        [0, -INF, -INF],
        [0, -9.5, -INF],
        [0, -8.0, -3.0],
        [0, 9.0, 1.0],
        [0, 4.0, 3.5],
    ],
}
