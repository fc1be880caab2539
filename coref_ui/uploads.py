"""Files that wait in an upload field.

A page looks for them before it draws the field, and empties the field, by a new key, only once it
has taken them. A callback would not do: any click ends it halfway, and it is not called again.
"""

import streamlit as st


def waiting(field: str) -> list[tuple[str, bytes]]:
    return [(file.name, file.getvalue()) for file in st.session_state.get(field) or ()]
