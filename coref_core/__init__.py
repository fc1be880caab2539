"""Corefscope's library. The names below are its public API; the modules behind them are not."""

from importlib import import_module
from typing import TYPE_CHECKING

from coref_core.data.document import Document, Link, Mention, Partition, Token
from coref_core.diagnosis.responses import score
from coref_core.errors import CorefError
from coref_core.evaluation import Metric, Scores
from coref_core.formats import read, write

if TYPE_CHECKING:
    from coref_core.api import resolve
    from coref_core.diagnosis.tables import ErrorTables, analyse
    from coref_core.explain.result import Result

__version__ = "0.4.0"

__all__ = [
    "CorefError",
    "Document",
    "ErrorTables",
    "Link",
    "Mention",
    "Metric",
    "Partition",
    "Result",
    "Scores",
    "Token",
    "analyse",
    "read",
    "resolve",
    "score",
    "write",
]


def __getattr__(name: str) -> object:
    """The resolver and pandas are slow to import, and reading and scoring do without them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "diagnosis.tables" if name in ("ErrorTables", "analyse") else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
