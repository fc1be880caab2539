"""Dividing a key's documents into data sets, and averaging over those."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from statistics import mean

from coref_core.data.document import Document
from coref_core.diagnosis.case import grouped
from coref_core.diagnosis.describe import genre_of
from coref_core.diagnosis.study import CorpusErrors
from coref_core.errors import CorefError
from coref_core.evaluation import scores_from

AUTO = "auto"


def _path(document: Document) -> PurePath:
    return PurePath(document.origin.file if document.origin else "")


_DIVISIONS: dict[str, Callable[[Document], str]] = {
    "file": lambda document: _path(document).stem or "all",
    "folder": lambda document: _path(document).parent.name or "all",
    "genre": genre_of,
}
DIVISIONS = (AUTO, *_DIVISIONS)


def datasets_of(keys: Sequence[Document], division: str = AUTO) -> list[str]:
    """The data set of each document.

    By default each file is a data set if any file holds several documents, and else each folder.
    """
    if division not in DIVISIONS:
        raise CorefError(f"datasets must be one of {', '.join(DIVISIONS)}, not {division!r}.")
    if division == AUTO:
        division = "file" if len(set(map(_path, keys))) < len(keys) else "folder"
    return list(map(_DIVISIONS[division], keys))


def by_dataset(study: CorpusErrors, datasets: Sequence[str]) -> dict[str, float]:
    """Each one's CoNLL F1."""
    counts, places = study.counts, grouped(range(len(datasets)), datasets.__getitem__)
    return {
        str(name): scores_from(counts[at] for at in members).conll
        for name, members in places.items()
    }


def macro_average(study: CorpusErrors, datasets: Sequence[str]) -> float:
    """The mean CoNLL F1, in which each data set counts alike."""
    return mean(by_dataset(study, datasets).values()) if datasets else 0.0
