"""`corefscope train`: fitting a model, or adapting one."""

from pathlib import Path
from typing import Annotated

import typer

from coref_core import training
from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.scorers.model import to_bytes
from coref_core.support.files import write_atomically
from coref_core.training import learning
from coref_core.training.held_back import hold_back as split_off
from coref_core.training.multilingual.checkpoints import remove_checkpoints
from coref_core.training.multilingual.fitting import Tuning, require_torch
from coref_ui.cli import arguments as shared
from coref_ui.cli.guard import Guard
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.terminal import note, progress, say


def train(
    corpus: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...",
            help="Annotated files or folders, in any language.",
        ),
    ],
    out: Annotated[
        Path, typer.Option("-o", "--output", metavar="MODEL", help="The model file to write.")
    ],
    dev: Annotated[
        Path | None,
        typer.Option(
            metavar="CORPUS", help="Report scores on this corpus. It is not learned from."
        ),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"{', '.join(training.KINDS)}. Default: neural, or boosted without the encoder.",
        ),
    ] = None,
    adapt: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|PATH", help="Start from this neural model. A few documents are enough."
        ),
    ] = None,
    tune_encoder: Annotated[
        bool,
        typer.Option(
            "--tune-encoder",
            help="Also tune the multilingual model's encoder, which is slower and needs torch. "
            "The same command resumes from the folder MODEL.checkpoints.",
        ),
    ] = False,
    steps: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="With --tune-encoder. Default: eight passes over the corpus."
        ),
    ] = None,
    hold_back: Annotated[
        bool | None,
        typer.Option(
            "--hold-back/--no-hold-back",
            help="Report scores on a fifth of the corpus, which is then not learned from. "
            "Default: only with --adapt and no --dev.",
            show_default=False,
        ),
    ] = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
) -> None:
    """Train a model, or adapt one, and compare it with the old on held-back documents."""
    if dev and hold_back:
        raise CorefError("Give either --dev or --hold-back, not both.")
    if steps and not tune_encoder:
        raise CorefError("--steps counts the steps of --tune-encoder. Give that too.")
    tuning = Tuning(Path(f"{out}.checkpoints"), steps) if tune_encoder else None
    if tuning:
        require_torch()
    files, dev_files = shared.input_files(corpus), shared.input_files([dev] if dev else [])
    guard = Guard()
    load_plugins(plugins, guard)
    from_ = shared.in_language(from_, language)
    guard.add_inputs(files + dev_files, from_)
    guard.protect_standard_output()
    guard.claim(out, "the model")
    documents, held_back = shared.read_all(files, from_), shared.read_all(dev_files, from_)
    if hold_back or (hold_back is None and adapt and not dev):
        documents, held_back = split_off(documents)
    with progress(log=True) as job:
        outcome = learning.learn(documents, held_back, job, base=adapt, kind=kind, tuning=tuning)
    model = outcome.model
    write_atomically(out, to_bytes(model))
    if tuning:
        remove_checkpoints(tuning.folder)

    for remark in outcome.notes:
        note(remark)
    defaults = ", ".join(
        f"{name} {round(value, 3) if isinstance(value, float) else value}"
        for name, value in model.defaults.items()
    )
    learned_from = counted(model.about["documents"], "document")
    note(f"Wrote {out}, trained on {learned_from}. Its defaults: {defaults}.")
    if not outcome.after:
        note("Nothing was held back, so there are no scores. --dev or --hold-back gives them.")
        return
    tested_on = dev or counted(len(held_back), "held-back document")
    singletons = "keep" if model.singletons else "drop"
    for mentions in ("given", "detected"):
        line = f"CoNLL F1 on {tested_on} with {mentions} mentions (singletons: {singletons}): "
        say(f"{line}{100 * outcome.after[mentions]:.1f}")
        if outcome.before:
            say(f"  before, with {outcome.compared_with}: {100 * outcome.before[mentions]:.1f}")
