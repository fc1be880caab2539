"""Moving between the lessons and the sandbox, and presentation mode."""

import streamlit as st

from coref_ui.paths import ASSETS
from coref_ui.shell import address, inputs, session
from coref_ui.views.learn import sandbox
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.lessons import LESSONS
from coref_ui.views.learn.widgets import Place

_SANDBOX = "sandbox"
_LESSONS = {str(number): lesson for number, lesson in enumerate(LESSONS, 1)}
_TITLES = {key: f"{key}. {lesson.title}" for key, lesson in _LESSONS.items()} | {
    _SANDBOX: "Sandbox"
}
_KEYS = list(_TITLES)


def choose() -> Lesson | None:
    """The open lesson, or None for the sandbox. The address has the choice too."""
    place = session.part(Place)
    if (link := address.take_link()) is not None:
        wanted = address.last(link, "lesson") or (_SANDBOX if "graph" in link else "")
        place.page = wanted if wanted in _TITLES else _KEYS[0]
        place.presenting = address.last(link, "present") == "1"
        if place.page == _SANDBOX:
            sandbox.follow(link)
    with st.sidebar:
        key = place.page = inputs.radio(
            "learn_page",
            "Lessons",
            _KEYS,
            place.page,
            format_func=lambda key: _TITLES[key].replace(".", r"\.", 1),
        )
    st.sidebar.caption(
        "The lessons' scores are made up. Everything that follows from them comes from the real "
        "rules, solvers and metrics."
    )
    st.html(ASSETS / "streamlit/learn.css")
    _title_row(place)
    if place.presenting:
        st.html(ASSETS / "streamlit/presenting.css")
    if key != _SANDBOX:
        address.show(lesson=key, present="1" if place.presenting else None)
    return _LESSONS.get(key)


def _title_row(place: Place) -> None:
    def step(by: int) -> None:
        target = _KEYS.index(inputs.entered("learn_page", place.page)) + by
        place.page = _KEYS[min(max(target, 0), len(_KEYS) - 1)]

    def switch_type() -> None:
        place.presenting = not place.presenting

    at = _KEYS.index(place.page)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="summary_row"):
        st.subheader(_TITLES[place.page].replace(".", r"\.", 1), anchor=False, width="stretch")
        for label, by in (("Previous", -1), ("Next", 1)):
            st.button(label, disabled=at + by not in range(len(_KEYS)), on_click=step, args=(by,))
        label = "Stop presenting" if place.presenting else "Present"
        st.button(label, key="present", on_click=switch_type)
