"""Taking the result away."""

import json

import streamlit as st

from coref_core import formats
from coref_core.explain import lp_file
from coref_core.explain.result import report_entry, result_of
from coref_core.explain.sentences import capitalised
from coref_core.formats.io.output import as_one_file, file_stem, separate_files
from coref_core.lang.en import ENGLISH
from coref_core.rewriting.pronouns import resolved_text
from coref_core.scorers.annotation import ScoredAnnotation
from coref_ui.server import demo
from coref_ui.server.modes import is_demo
from coref_ui.shell import markup
from coref_ui.views.inspect import graph_tab, place
from coref_ui.views.inspect.view import RunView


def menu(view: RunView) -> None:
    popover = st.popover("Download", key="downloads", on_change="rerun")
    if popover.open:
        with popover, st.container(width=330, gap="xsmall"):
            _contents(view)


def _contents(view: RunView) -> None:
    """The figure and the resolved text, then the result in a format, and then the rest."""
    run, source = view.run, view.run.source.source
    stem = file_stem(run.source.id)

    def offer(label: str, data: object, name: str, **more: object) -> None:
        st.download_button(label, data, name, on_click="ignore", width="stretch", **more)  # type: ignore[arg-type]

    graph_tab.figure_buttons(view, place.current().stage)
    if run.prepared.text.language is ENGLISH:
        offer(
            "The text, with names for pronouns",
            lambda: resolved_text(run.document()),
            f"{stem}.resolved.txt",
        )
    names = list(formats.WRITABLE)
    usual = names.index(source.format if source and source.format in names else "conllu")
    chosen = st.selectbox(
        "The result's format", names, usual, lambda name: formats.WRITABLE[name].label
    )
    warnings: list[str] = []
    files = separate_files([(run.document(), formats.WRITABLE[chosen])], warnings, ".resolved")
    name, data = as_one_file(files, f"{stem}.resolved")
    for warning in warnings:
        markup.message(capitalised(warning.removeprefix(f"{run.source.id}: ")), "warning")

    offer("The result", data, name)
    command = "check --repair" if isinstance(run.scored, ScoredAnnotation) else "resolve"
    offer(f"The settings, for `{command} --config`", run.settings.as_toml(), "corefscope.toml")
    offer(
        "The report, as JSON",
        lambda: json.dumps({"documents": [report_entry(result_of(run))]}, indent=1),
        f"{stem}.report.json",
    )
    if run.solver.name.startswith("ilp"):
        obstacle = lp_file.obstacle(run)
        if is_demo() and run.graph.size > demo.MOST_LP_MENTIONS:
            obstacle = f"The demo writes the program for up to {demo.MOST_LP_MENTIONS} mentions."
        label = "The integer program, as .lp"
        offer(label, lambda: lp_file.as_lp(run), f"{stem}.lp", disabled=bool(obstacle))
        if obstacle:
            st.caption(obstacle)
