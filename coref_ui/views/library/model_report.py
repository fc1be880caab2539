"""What a workspace's model learned from, and how it did on the documents that were held back."""

from typing import Any

import pandas as pd
import streamlit as st

from coref_core.data.display import counted
from coref_core.scorers.model import Model
from coref_ui.shell import markup

_ROWS = {"detected": "Detected by the model", "given": "Given"}
_FEW = 5


def show(name: str, model: Model) -> None:
    said = (
        "It keeps singletons, as its training documents mark them."
        if model.singletons
        else "It drops singletons, as its training documents mark few or none."
    )
    record = model.about.get("held_back")
    if not record:
        markup.message(f"It was not trained here, so it has no held-back scores. {said}", "quiet")
        return
    tested = (
        "a fifth of the document" if record["of_one"] else counted(record["documents"], "document")
    )
    few = " With so little text, a few points may be chance." if record["documents"] < _FEW else ""
    markup.message(f"CoNLL F1 on {tested} that it did not learn from.{few} {said}", "quiet")
    st.dataframe(_table(name, record), hide_index=True, width="content")


def _table(name: str, record: dict[str, Any]) -> pd.DataFrame:
    before, after = record["before"], record["after"]
    columns = {"Mentions": list(_ROWS.values())}
    if before:
        columns[f"Before: {record['compared_with']}"] = [f"{100 * before[r]:.1f}" for r in _ROWS]
    columns[f"After: {name}"] = [f"{100 * after[row]:.1f}" for row in _ROWS]
    if before:
        columns["Change"] = [f"{100 * (after[row] - before[row]):+.1f}" for row in _ROWS]
    return pd.DataFrame(columns)
