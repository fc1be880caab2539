"""The Library's scheme, as an annotator sees it."""

from streamlit.testing.v1 import AppTest

from coref_core.workspace import Workspace, team
from coref_ui.shell import markup

TEXT = '# Ours\nname = "ours"\n'


def section(workspace):
    from coref_ui.views.library import scheme

    scheme.show(workspace)


def test_an_annotator_reads_the_scheme_and_has_nothing_to_edit(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(markup, "cards", lambda _, node: shown.extend(node["children"]))
    Workspace(tmp_path).scheme.store(TEXT)
    eva = Workspace(tmp_path, session=team.sign_in(tmp_path, team.add(tmp_path, "eva")))
    page = AppTest.from_function(section, args=(eva,), default_timeout=60).run()
    assert shown == [TEXT]
    assert (len(page.exception), len(page.text_area), len(page.button)) == (0, 0, 0)
