"""The box into which a language model's answer is pasted."""

from collections.abc import Callable

import streamlit as st

from coref_core.errors import CorefError
from coref_ui.shell import markup
from coref_ui.widgets import uploads

_HINT = '[Ann](#cluster_1) lost [her](#cluster_1) hat.\n\nor <e1>Ann</e1>, or [["Ann", "her"]]'


def paste_box(name: str, button: str, take: Callable[[str], None]) -> None:
    """A menu with a box. If `take` refuses the answer, the box keeps it and says why."""
    key = uploads.key(name)  # A new key empties the box and closes the menu.
    menu = st.popover(
        "Paste a model's answer",
        icon=":material/content_paste:",
        width="stretch",
        key=f"menu_{key}",
    )
    with menu, st.form(f"form_{key}", border=False, width=460):
        label = "A language model's answer, as it came"
        answer = st.text_area(label, key=key, height=180, placeholder=_HINT)
        if st.form_submit_button(button, type="primary"):
            try:
                if not answer.strip():
                    raise CorefError("The box is empty. Paste an answer first.")
                take(answer)
            except CorefError as error:
                markup.message(str(error), "error")
            else:
                uploads.empty(name)
                st.rerun()
