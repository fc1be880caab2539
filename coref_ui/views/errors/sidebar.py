"""What to compare with what."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from coref_core.diagnosis.datasets import AUTO, DIVISIONS
from coref_core.diagnosis.query import SYSTEM
from coref_core.diagnosis.tables import TABLES
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import pair_documents
from coref_core.evaluation.matching import MATCHES
from coref_core.evaluation.pairing import SINGLETONS
from coref_core.formats import read_answer
from coref_core.pipeline.settings import Settings
from coref_core.workspace.analyses import UNTITLED
from coref_ui.paths import ASSETS
from coref_ui.shell import inputs, markup, session
from coref_ui.views.errors import derived
from coref_ui.views.errors.saved import Saved, query_choice, reporting
from coref_ui.widgets import answers, controls, corpora, uploads
from coref_ui.widgets.corpora import Corpus

OURS, NONE = "Our resolver", "None"
_KEY, _RESPONSE, _SECOND, _MORE = "key", "response", "second", "more"
_DEFAULTS = {_KEY: corpora.SAMPLES.name, _RESPONSE: OURS, _SECOND: NONE}
_FITS_IN_BOX = 26
_PASTED = "Pasted answer"


@dataclass(frozen=True)
class Response:
    """A corpus, or the settings with which to resolve the key's texts."""

    name: str
    source: Corpus | Settings


@dataclass(frozen=True)
class Choice:
    """A key, a response, any `others`, and the way to score them.

    `rules` are the settings under which a response's own scores are solved again.
    """

    key: Corpus
    response: Response | None
    others: tuple[Response, ...]
    match: str
    singletons: str
    syntax: str
    rules: Settings | None = None


@dataclass(frozen=True)
class Naming:
    """The user's own names for the `key` and, by their names, the responses; and the data sets."""

    key: str
    labels: tuple[tuple[str, str], ...]
    datasets: str


@dataclass
class _State:
    """The sidebar's state. `awaits_key` is set from a response's upload until it has a key."""

    awaits_key: bool = False
    problems: list[str] = field(default_factory=list)


def choose(saved: Saved) -> tuple[Choice, Naming]:
    """The pickers, the way to score and, for our resolver, its settings."""
    state, workspace = session.part(_State), saved.workspace
    st.html(ASSETS / "streamlit/whole_names.css")
    _take_uploads(saved)
    known = corpora.available(workspace, list(saved.corpora().values()))
    with st.container():  # Messages come and go in here, which must not close the expander below.
        key = known[_picker(saved, "Key (gold)", _KEY, list(known))]
        kept = _kept(saved)
        systems = [NONE, OURS, *kept, *known]
        names = [_picker(saved, "Response", _RESPONSE, systems)]
        names.append(_picker(saved, "Second response", _SECOND, systems))
    answers.paste_box("scored_answer", "Score it", partial(_take_answer, saved, key))
    combining = st.container()
    keep, problems = st.container(), st.container()
    with st.expander("More systems, and names"):
        names += _more(saved, [name for name in systems[1:] if name not in names])
        naming = _naming(saved, key.name, [name for name in names if name != NONE])
    match, singletons, syntax = _scoring(saved)
    sources: dict[str, Corpus | Settings] = {**known, **kept}
    first, rules = known.get(names[0]), None
    has_scores = first and any(document.scores for document in first.documents(predicted=True))
    if OURS in names or has_scores:
        with st.expander("Model, solver and rules"):
            settings = sources[OURS] = controls.for_corpus(
                workspace, key.documents()[0], are_samples=key is corpora.SAMPLES
            )
        rules = settings.updated(mentions="given") if has_scores else None
    if OURS in names:
        _note_settings(saved, settings)
        if keep.button(
            "Keep as second response",
            width="stretch",
            help="Then change the model, solver or rules below, to see what that gains and loses.",
        ):
            _keep(saved, settings, _SECOND)
            st.rerun()
    saved.note_settings_seen()
    with problems:
        for problem in state.problems:
            markup.message(problem, "error")
    state.problems = []
    response, *others = (None if n == NONE else Response(n, sources[n]) for n in names)
    with combining:
        if first and first.name.startswith(_PASTED) and len(key.documents()) > 1:
            key = derived.answered(key, first)
            st.caption("Only the key's documents that the pasted answer is about are scored.")
        others += _combination(saved, key, naming, list(filter(None, [response, *others])))
    return Choice(
        key, response, tuple(filter(None, others)), match, singletons, syntax, rules
    ), naming


def _combination(
    saved: Saved, key: Corpus, naming: Naming, parts: list[Response]
) -> list[Response]:
    """The responses' vote as one more response, if the user wants it."""
    if len(parts) < 2:
        return []
    is_wanted = inputs.checkbox(
        inputs.stored("combines"),
        "Also combine them by vote",
        saved.get("combines", False),
        help="The responses vote on each pair, and the ILP makes one partition under the default "
        "rules. A tie parts a pair, so this works best with three or more.",
    )
    if not saved.keep("combines", is_wanted, False):
        return []
    sources = {dict(naming.labels).get(part.name, part.name): part.source for part in parts}
    return [Response(derived.COMBINED, derived.combined(saved.workspace, key, sources))]


def _take_answer(saved: Saved, key: Corpus, answer: str) -> None:
    """An answer to the key takes the first place, or the next free one after other answers."""
    pair_documents(key.documents(), read_answer(answer), [])
    number = 1 + sum(name.startswith(_PASTED) for name in saved.corpora())
    picker = _RESPONSE
    if saved.get(_RESPONSE, OURS) not in (OURS, NONE):
        picker = _SECOND if saved.get(_SECOND, NONE) == NONE else _MORE
    # Equal uploads are stored once, but two equal samples should each have a vote.
    content = answer.ljust(len(answer) + number, "\n").encode(errors="replace")
    _take(saved, [(f"{_PASTED} {number}.txt", content)], picker)
    use_samples()


def _scoring(saved: Saved) -> tuple[str, str, str]:
    """Draws the controls for the way to score, and gives the match, singletons and syntax."""
    left, right = st.columns(2, gap="xsmall")
    with left:
        match = _select(
            saved,
            "match",
            "Match",
            list(MATCHES),
            "Two mentions are the same if their words are (exact), if their heads are (head), "
            "or if the response's lies inside the key's and holds its head (partial).",
        )
    with right:
        singletons = _select(
            saved,
            "singletons",
            "Singletons",
            list(SINGLETONS),
            "Whether entities of one mention count. OntoNotes marks none, so drop them there.",
        )
    parses = inputs.checkbox(
        inputs.stored("parses"),
        "Always parse",
        saved.get("parses", False),
        help="Heads and mention types come from the key's trees. Without trees a small English "
        "corpus is parsed, and in a large one they are guessed from the words unless this is on.",
    )
    return match, singletons, "parser" if saved.keep("parses", parses, False) else "auto"


def _select(saved: Saved, name: str, label: str, options: list[str], help: str) -> str:
    shown = saved.get(name, options[0])
    chosen: str = inputs.select(inputs.stored(name), label, options, shown, help=help)
    return str(saved.keep(name, chosen, options[0]))


def _more(saved: Saved, names: list[str]) -> list[str]:
    shown = [name for name in saved.get(_MORE, []) if name in names]
    chosen = inputs.multiselect(inputs.stored("errors_more"), "More responses", names, shown)
    if chosen != shown:
        dropped = set(shown) - set(chosen)
        _keep_more(saved, [n for n in saved.latest(_MORE, []) if n not in dropped] + chosen)
    label = f"Upload more: one file{uploads.or_a_zip()} for each system"
    st.file_uploader(label, accept_multiple_files=True, key=uploads.key(f"{_MORE}_files"))
    return chosen


def _keep_more(saved: Saved, names: list[str]) -> None:
    saved.keep(_MORE, list(dict.fromkeys(names)), [])


def _label_choice(role: str, name: str) -> str:
    return f"name of {role} {name}"


def _label(saved: Saved, role: str, title: str, name: str) -> str:
    """The user's name for a side. One file can be both the key and a response, so it has a role.

    `name` is shown as the field's placeholder, as a label would be taken for Markdown.
    """
    choice = _label_choice(role, name)
    field, shown = inputs.stored(f"label_{hash(choice)}"), saved.get(choice, "")
    typed = inputs.text(field, title, shown, placeholder=name, max_chars=60)
    return " ".join(saved.keep(choice, typed, "").split())


def _naming(saved: Saved, key: str, responses: list[str]) -> Naming:
    of_key = _label(saved, _KEY, "Name of the key", key) or key
    labels = [
        (name, _label(saved, _RESPONSE, f"Name of response {place}", name))
        for place, name in enumerate(dict.fromkeys(responses), 1)
    ]
    about = "What divides the key, for a macro-average. By default its files, or else its folders."
    datasets = _select(saved, "datasets", "Data sets", [AUTO, *DIVISIONS[1:]], about)
    return Naming(of_key, tuple((name, label) for name, label in labels if label), datasets)


def awaits_key(choice: Choice) -> bool:
    """Whether a response has been uploaded while the key is still the samples."""
    uploaded = choice.response and isinstance(choice.response.source, Corpus)
    return bool(session.part(_State).awaits_key and uploaded and choice.key is corpora.SAMPLES)


def use_samples() -> None:
    session.part(_State).awaits_key = False


@reporting
def resolve_instead(saved: Saved) -> None:
    _set(saved, _RESPONSE, OURS)


def _set(saved: Saved, picker: str, name: str) -> None:
    saved.keep(picker, name, _DEFAULTS[picker])


def _kept(saved: Saved) -> dict[str, Settings]:
    found = {}
    for name, text in saved.get("kept", {}).items():
        try:
            found[name] = Settings.from_bytes(text.encode(), name)
        except CorefError as error:  # It may name a plug-in that is not loaded.
            session.part(_State).problems.append(str(error))
    return found


def _keep(saved: Saved, settings: Settings | str, picker: str) -> str:
    """Store the settings as a response of their own in that picker, and give their name."""
    kept = saved.latest("kept", {})
    text = settings if isinstance(settings, str) else settings.as_toml()
    name = next((n for n, toml in kept.items() if toml == text), f"Kept settings {len(kept) + 1}")
    saved.keep("kept", kept | {name: text}, {})
    if picker == _MORE:
        _keep_more(saved, [name if n == OURS else n for n in saved.latest(_MORE, [])])
    else:
        _set(saved, picker, name)
    return name


def _rename_response(saved: Saved, old: str, new: str) -> None:
    """Have the user's name for a response, and the filters on it, follow it to a `new` name."""
    if label := saved.latest(_label_choice(_RESPONSE, old), ""):
        saved.keep(_label_choice(_RESPONSE, new), label, "")
    for choice in map(query_choice, TABLES):
        query = saved.latest(choice, None)
        if query and (systems := query["conditions"].get(SYSTEM)):
            query["conditions"][SYSTEM] = [new if name == old else name for name in systems]
            saved.keep(choice, query, None)


def _note_settings(saved: Saved, settings: Settings) -> None:
    """Store the settings. An analysis with a name or tags takes only its own sidebar's changes.

    If they were changed anywhere else, its earlier ones become a response in place of ours.
    """
    earlier, now = saved.latest("resolver", None), settings.as_toml()
    if saved.id is None:
        saved.choices["resolver"] = now
        return
    name = saved.workspace.analyses.names().get(saved.id, UNTITLED)
    if (
        saved.is_fresh
        and earlier not in (None, now)
        and (saved.taggings() or not name.startswith(UNTITLED))
    ):
        pickers = [p for p in (_RESPONSE, _SECOND) if saved.get(p, _DEFAULTS[p]) == OURS]
        for picker in pickers or [_MORE]:
            _rename_response(saved, OURS, _keep(saved, earlier, picker))
        st.rerun()
    saved.keep("resolver", now, None)


def _picker(saved: Saved, label: str, picker: str, names: list[str]) -> str:
    """A select box with an Upload menu, which the field's new key closes."""
    stored, key = saved.get(picker, _DEFAULTS[picker]), uploads.key(f"{picker}_files")
    shown = stored if stored in names else _DEFAULTS[picker]
    with st.container(key=f"with_menu_{picker}"):
        name: str = inputs.select(inputs.stored(f"errors_{picker}"), label, names, shown)
        with st.popover("Upload", type="tertiary", key=f"menu_for_{key}"):
            st.file_uploader(
                f"{label}: files{uploads.or_a_zip()}, in any format that is read",
                accept_multiple_files=True,
                key=key,
            )
    if name != shown:
        _set(saved, picker, name)
    elif stored != shown:
        markup.message(f"This analysis had {stored} here, which is no longer there.", "warning")
    if len(name) > _FITS_IN_BOX:
        markup.message(name, "quiet")
    return name


def _take_uploads(saved: Saved) -> None:
    for picker in (*_DEFAULTS, _MORE):
        if files := uploads.waiting(f"{picker}_files"):
            for upload in [[file] for file in files] if picker == _MORE else [files]:
                try:
                    _take(saved, upload, picker)
                except CorefError as error:
                    name, problem = upload[0][0], str(error)
                    if picker == _MORE and name not in problem:
                        problem = f"{name}: {problem}"
                    session.part(_State).problems.append(problem)
            uploads.empty(f"{picker}_files")


def _take(saved: Saved, files: list[tuple[str, bytes]], picker: str) -> None:
    name = saved.upload(files, _KEY if picker == _KEY else _RESPONSE)
    if picker == _MORE and saved.get(_RESPONSE, OURS) == NONE:
        picker = _RESPONSE
    if picker == _MORE:
        _keep_more(saved, [*saved.latest(_MORE, []), name])
    else:
        _set(saved, picker, name)
    # Someone who brings a key is likely to bring a response next, and need not wait for ours.
    if picker == _KEY and saved.get(_RESPONSE, OURS) == OURS:
        _set(saved, _RESPONSE, NONE)
    has_no_key = saved.get(_KEY, _DEFAULTS[_KEY]) == corpora.SAMPLES.name
    session.part(_State).awaits_key = picker != _KEY and has_no_key
