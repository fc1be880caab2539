"""Corefscope's library. The names below are its public API; the modules behind them are not."""

from coref_core.api import resolve
from coref_core.document import Document, Mention, Partition, Token
from coref_core.errors import CorefError
from coref_core.evaluation import Metric, Scores, score
from coref_core.formats import read, write
from coref_core.result import Result

__all__ = [
    "CorefError",
    "Document",
    "Mention",
    "Metric",
    "Partition",
    "Result",
    "Scores",
    "Token",
    "read",
    "resolve",
    "score",
    "write",
]
