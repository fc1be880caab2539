"""The sidebar's line that says how far the settings are from the defaults, with the way back."""

import streamlit as st

from coref_core.data.display import counted
from coref_core.pipeline.settings import all_options
from coref_core.rules import RULES
from coref_ui.shell import inputs, markup, session
from coref_ui.shell.preferences import Preferences, PreferenceStore
from coref_ui.widgets import model_choice, option_widgets


def show(store: PreferenceStore) -> None:
    """Draws the line, always as one, so that the controls do not move under the pointer."""
    state = session.current()

    def reset() -> None:
        model_choice.forget_path()
        inputs.forget(option_widgets.PREFIX)  # A number may have been typed just before the tap.
        store.reset()

    def give_back() -> None:
        state.handover = None

    with st.container(
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
        wrap=False,
        gap="xxsmall",
        key="changed_settings",
    ):
        if store is not state.preferences:
            whose = "link" if state.handover and state.handover.is_link else "example"
            st.caption(
                f"The {whose}'s settings",
                help=f"They repeat the {whose}'s run, and are not kept. Yours are unchanged.",
            )
            st.button("Use mine", type="tertiary", on_click=give_back)
        elif changed := differences(store.current):
            st.caption(
                counted(len(changed), "change"),
                help=f"Kept in the workspace, for every page and tab: {', '.join(changed)}.",
            )
            st.button("Reset to defaults", type="tertiary", on_click=reset)
        else:
            st.caption("Default settings")
            if before := store.before_reset:
                st.button("Undo the reset", type="tertiary", on_click=store.put, args=(before,))
    if store.problem:
        markup.message(store.problem, "warning")


def differences(preferences: Preferences) -> list[str]:
    """A name for each difference from the defaults.

    None holds the user's words, as they go into Markdown.
    """
    chosen = {
        "model": preferences.model,
        "solver": preferences.solver,
        "what to start from": preferences.starts,
    }
    names = [name for name, value in chosen.items() if value]
    names += [f"the rule {name}" for name in preferences.rules if name in RULES]
    options = all_options()
    names += dict.fromkeys(options[n].label.lower() for n, _ in preferences.options if n in options)
    if preferences.custom_rules:
        names.append(f"{counted(len(preferences.custom_rules), 'rule')} of your own")
    if weights := sum(map(len, preferences.learned_weights.values())):
        names.append(counted(weights, "learned weight"))
    return names
