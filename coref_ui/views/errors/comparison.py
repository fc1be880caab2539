"""The analysis that the sidebar asks for, and the experiments that can follow it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from coref_core.data.document import Document
from coref_core.diagnosis import blame
from coref_core.diagnosis.datasets import datasets_of
from coref_core.diagnosis.describe import Describer, describers
from coref_core.diagnosis.experiments import Experiment
from coref_core.diagnosis.own_scores import blame_by_own_scores, has_scores
from coref_core.diagnosis.query import Explorer
from coref_core.diagnosis.responses import decoded
from coref_core.diagnosis.study import CorpusErrors, Example, examine
from coref_core.diagnosis.systems import Systems
from coref_core.errors import CorefError
from coref_core.language.parse import Parse
from coref_core.language.text import Text
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.support.job import Job, StoppedError
from coref_core.support.lazy import cached_property
from coref_ui.render import findings
from coref_ui.render.analysis import ErrorReport
from coref_ui.render.table import Table
from coref_ui.server.cache import CACHE
from coref_ui.server.demo import fixed_options
from coref_ui.shell import jobs, session
from coref_ui.views.errors.sidebar import Choice, Naming, Response

_MOST_KEPT = 3


@dataclass(frozen=True, eq=False)
class Findings:
    """What was found about one response, which other responses do not change.

    `experiment` is there if the response is our own or brings its scores, and `stage_of` then has
    each error's blame. `done` gathers the tables of the experiments that have finished, and
    `others` the findings on the responses that it has been compared with. `models` are those
    that really ran for our own response.
    """

    study: CorpusErrors
    notes: list[str]
    experiment: Experiment | None
    stage_of: dict[Example, str]
    models: tuple[str, ...]
    done: dict[str, Table] = field(default_factory=dict)
    others: dict[Response, "Findings"] = field(default_factory=dict)

    @property
    def describers(self) -> list[Describer]:
        return [case.describer for case in self.study.cases]

    @cached_property
    def blame_table(self) -> Table:
        blamed = defaultdict(list)
        for example, stage in self.stage_of.items():
            blamed[stage].append(example)
        return findings.blame(blamed, blame.STAGES)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The sidebar's choice, the findings on its first response, and the report on all.

    `responses` are by the names that the report gives them. `explorers` gathers its tables of rows.
    """

    choice: Choice
    first: Findings
    analysis: ErrorReport
    responses: dict[str, Response]
    explorers: dict[str, Explorer] = field(default_factory=dict)


@dataclass
class _State:
    """The latest findings and a few that have experiments, by their choice without others."""

    findings: dict[Choice, Findings] = field(default_factory=dict)


def current(choice: Choice, naming: Naming) -> Comparison:
    alone, state = replace(choice, others=()), session.part(_State)
    known = state.findings.get(alone)
    comparison = jobs.result_of(
        "errors",
        (choice, naming),
        lambda job: _compare(choice, naming, known or _examine(choice, job), job),
        retry=isinstance(choice.response and choice.response.source, Settings),
    )
    costly = [
        (experiment, found)
        for experiment, found in state.findings.items()
        if found.done and experiment != alone
    ]
    state.findings = dict([*costly[-_MOST_KEPT:], (alone, comparison.first)])
    return comparison


def _experiment(choice: Choice, settings: Settings) -> Experiment:
    return Experiment(choice.key.documents(), settings, choice.match, choice.singletons, CACHE)


def _answers(
    choice: Choice, response: Response, job: Job
) -> tuple[list[Run], list[Document], list[str]]:
    """A response's runs if it is our own, its documents, and their warnings."""
    if isinstance(response.source, Settings):
        runs = _experiment(choice, response.source).runs(job, response.source)
        return runs, [run.document() for run in runs], [w for run in runs for w in run.warnings]
    documents = response.source.documents(predicted=True)
    warnings = [warning for document in documents for warning in document.warnings]
    documents = decoded(documents, warnings)
    return [], documents, [f"{response.name}: {warning}" for warning in warnings]


def _findings(
    choice: Choice,
    runs: list[Run],
    documents: list[Document],
    described: Sequence[Describer],
    job: Job,
) -> Findings:
    """The findings of a comparison, without notes or an experiment."""
    study = examine(
        choice.key.documents(),
        documents,
        described,
        match=choice.match,
        singletons=choice.singletons,
        job=job,
    )
    stage_of = {} if runs else blame_by_own_scores(study)
    for run, case, errors in zip(runs, study.cases, study.errors, strict=False):
        examples = (Example(case, error) for error in errors)
        stage_of |= zip(examples, blame.blame(run, case, errors), strict=True)
    models = dict.fromkeys(run.scored.model for run in runs)
    return Findings(study, [], None, stage_of, tuple(filter(None, models)))


def _examine(choice: Choice, job: Job) -> Findings:
    assert choice.response

    def parse_of(document: Document, job: Job) -> Parse:
        return Text(document, CACHE, job).parse

    keys, ours = choice.key.documents(), choice.response.source
    runs, documents, warnings = _answers(choice, choice.response, job)
    syntax = "parser" if any(run.scored.table for run in runs) else choice.syntax
    described, approximate = describers(keys, syntax, job, parse_of)
    found = _findings(choice, runs, documents, described, job)
    notes = [*approximate, *(f"Key: {w}" for key in keys for w in key.warnings), *warnings]
    experiment, cases = None, found.study.cases
    if isinstance(ours, Settings):
        experiment = _experiment(choice, ours)
    elif choice.rules and all(map(has_scores, cases)):
        inputs = [case.pairing.response.document for case in cases]
        experiment = replace(_experiment(choice, choice.rules), inputs=inputs)
    return replace(found, notes=notes, experiment=experiment)


def _compare(choice: Choice, naming: Naming, first: Findings, job: Job) -> Comparison:
    assert choice.response
    found, notes = [(choice.response, first)], list(first.notes)
    for number, response in enumerate(choice.others):
        try:
            if response not in first.others:
                runs, documents, warnings = _answers(choice, response, job)
                finding = _findings(choice, runs, documents, first.describers, job)
                first.others[response] = replace(finding, notes=warnings)
            found.append((response, first.others[response]))
            notes += first.others[response].notes
        except StoppedError:
            raise
        except CorefError as error:
            whose = response.name if number else "The second response"
            notes.insert(0, f"{whose} is left out. {error}")
    for response in first.others.keys() - set(choice.others):
        del first.others[response]

    labels, names = dict(naming.labels), list[str]()
    for number, (response, _) in enumerate(found, 1):
        name = labels.get(response.name, response.name)
        names.append(f"{name} ({number})" if name in names else name)
    studies = [finding.study for _, finding in found]
    systems = Systems(
        dict(zip(names, studies, strict=True)),
        datasets_of(choice.key.documents(), naming.datasets),
        {example: stage for _, finding in found for example, stage in finding.stage_of.items()},
    )
    roles = ("response", "second response", *(f"response {n}" for n in range(3, len(found) + 1)))
    sides = {"key": naming.key}
    for role, (response, finding) in zip(roles, found, strict=False):
        sides[role] = labels.get(response.name) or _described(response, finding.models)
    sides |= {"match": choice.match, "singletons": choice.singletons}
    report = ErrorReport(sides, first.study, studies[1] if studies[1:] else None, notes, systems)
    return Comparison(
        choice,
        first,
        report,
        dict(zip(names, (experiment for experiment, _ in found), strict=True)),
    )


def _described(response: Response, models: Sequence[str]) -> str:
    settings = response.source
    if not isinstance(settings, Settings):
        return response.name
    fixed = fixed_options()
    parts = [
        " and ".join(PurePath(model).stem for model in models) or "the files' scores",
        f"{'given' if settings.mentions == 'given' else 'detected'} mentions",
        settings.solver,
        *(
            f"{name} {mode}"
            for name, mode in settings.rules
            if (name, mode) not in Settings().rules
        ),
        *(f"{name} {value}" for name, value in settings.options if name not in fixed),
        *(rule.name for rule in settings.custom_rules),
    ]
    return f"Corefscope ({', '.join(parts)})"
