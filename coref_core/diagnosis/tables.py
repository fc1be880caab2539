"""An error analysis as data frames, and `analyse`, which makes one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from coref_core.data.display import with_warnings
from coref_core.diagnosis.datasets import AUTO, datasets_of
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.kinds import KINDS, label
from coref_core.diagnosis.responses import Side, decoded, documents_of
from coref_core.diagnosis.rows import RowMaker
from coref_core.diagnosis.study import CorpusErrors, Example, examine
from coref_core.diagnosis.systems import FaultRow, Systems
from coref_core.errors import CorefError
from coref_core.formats.records.spreadsheet import as_csv
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

_PLACE = "system id document dataset genre kind sentence start end before text after head type"
_MENTION = f"{_PLACE} tokens voice speaker"
_OTHER = "other_text other_head other_type other_start other_end distance"
_COLUMNS = {
    "errors": f"{_MENTION} {_OTHER} mentions blame systems",
    "links": f"{_MENTION} {_OTHER} blame",
    "mentions": f"{_MENTION} key_entity key_entity_size response_entity response_entity_size blame",
    "documents": "system document dataset genre",
}
TABLES = tuple(_COLUMNS)
_WHOLE_NUMBERS = {
    *("sentence", "start", "end", "tokens", "other_start", "other_end", "distance", "mentions"),
    *("systems", "key_entity", "key_entity_size", "response_entity", "response_entity_size"),
}


class RowTable(NamedTuple):
    """A table, and the examples of each of its rows."""

    frame: pd.DataFrame
    examples: list[Sequence[Example]]


def table_of(maker: RowMaker, name: str) -> RowTable:
    """A table of errors, with its columns even if empty. The file's attributes come last."""
    rows = list(maker.rows(name))
    frame, known = pd.DataFrame([row.cells for row in rows]), _COLUMNS[name].split()
    frame = frame.reindex(columns=[*known, *(column for column in frame if column not in known)])
    for column in frame:
        if column in _WHOLE_NUMBERS:
            frame[column] = frame[column].astype("Int64")
        elif name != "documents" or column in known:
            frame[column] = frame[column].astype(object).fillna("").astype(str)
    return RowTable(frame, [row.examples for row in rows])


def frame_as_csv(frame: pd.DataFrame) -> bytes:
    return as_csv(frame.columns, frame.to_numpy(dtype=object, na_value=None))


class ErrorTables:
    """What `analyse` found. Each table is a pandas DataFrame, made when it is first read."""

    def __init__(self, systems: Systems, warnings: Sequence[str]) -> None:
        self._systems, self._maker = systems, RowMaker(systems)
        self.warnings = tuple(warnings)

    def __repr__(self) -> str:
        errors = sum(len(study.examples) for study in self._systems.studies.values())
        return f"<ErrorTables: {errors} errors of {', '.join(self._systems.studies)}>"

    def _repr_html_(self) -> str:
        """Each system's score, its errors by kind and any faults."""
        summary = self.systems.set_index("system")
        counts = summary[list(KINDS)].rename(columns=label)
        counts.insert(0, "CoNLL F1", 100 * summary["conll"])
        html = counts.to_html(float_format="{:.2f}".format, index_names=False)
        if len(self.faults):
            faults = pd.crosstab(self.faults["system"], self.faults["kind"])
            html += f"<p>Faults in the answers:</p>{faults.to_html(index_names=False)}"
        return with_warnings(html, self.warnings)

    @cached_property
    def faults(self) -> pd.DataFrame:
        """A row for each fault in a language model's answer, such as a passage that it dropped."""
        return pd.DataFrame(self._systems.faults, columns=FaultRow._fields)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """A row for each error of the seven kinds."""
        return table_of(self._maker, "errors").frame

    @cached_property
    def links(self) -> pd.DataFrame:
        """A row for each link of the key (found or missed) and of a response (right or wrong)."""
        return table_of(self._maker, "links").frame

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """A row for each mention of the key or a response."""
        return table_of(self._maker, "mentions").frame

    @cached_property
    def documents(self) -> pd.DataFrame:
        """A row for each document and system, with its scores and its errors by kind."""
        return table_of(self._maker, "documents").frame

    @cached_property
    def systems(self) -> pd.DataFrame:
        """A row for each system, with its scores, its errors and its test against the first."""
        return pd.DataFrame(self._systems.summaries())


def blamed_in(studies: Iterable[CorpusErrors]) -> dict[Example, str]:
    """The stage of each error, in the responses that bring their scores."""
    scored = [s for s in studies if any(c.pairing.response.document.scores for c in s.cases)]
    if not scored:
        return {}
    from coref_core.diagnosis.own_scores import blame_by_own_scores  # The pipeline loads slowly.

    return {e: stage for study in scored for e, stage in blame_by_own_scores(study).items()}


def analyse(
    key: Side,
    response: "Side | Mapping[str, Side]",
    *,
    match: str = "exact",
    singletons: str = "keep",
    syntax: str = "auto",
    datasets: str = AUTO,
) -> ErrorTables:
    """Sort a response's errors into tables. Several responses are given as a mapping by name."""
    keys = documents_of(key, "key")
    named = response if isinstance(response, Mapping) else {"response": response}
    if not keys or not named:
        raise CorefError(f"There is no {'response' if keys else 'key document'} to analyse.")
    divided = datasets_of(keys, datasets)
    described, warnings = describers(keys, syntax, Job())
    studies = {}
    for name, documents in named.items():
        notes: list[str] = []
        responses = decoded(documents_of(documents, "response"), notes)
        study = examine(keys, responses, described, match=match, singletons=singletons)
        studies[str(name)] = study
        warnings += [f"{name}: {note}" for note in (*notes, *study.scores.warnings)]
    return ErrorTables(Systems(studies, divided, blamed_in(studies.values())), warnings)
