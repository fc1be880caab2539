"""`corefscope train`"""

from pathlib import Path
from typing import Annotated

import typer

from coref_core import training
from coref_core.evaluation import score
from coref_core.files import check_writable, write_atomically
from coref_core.resolver import Pipeline
from coref_core.scoring.model import to_bytes
from coref_core.settings import Settings
from coref_ui.cli import arguments as shared
from coref_ui.cli.terminal import note, progress, say


def train(
    corpus: Annotated[
        list[Path], typer.Argument(metavar="CORPUS...", help="Annotated English files or folders.")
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
        str, typer.Option(metavar="NAME", help=f"{', '.join(training.KINDS)}.")
    ] = "boosted",
    from_: shared.From = None,
) -> None:
    """Train a mention detector and a pair model."""
    check_writable(out)
    documents = shared.read_all(shared.input_files(corpus, out), from_)
    held_back = shared.read_all(shared.input_files([dev], out), from_) if dev else []
    with progress(log=True) as job:
        model = training.train(documents, kind, job)
    write_atomically(out, to_bytes(model))
    defaults = ", ".join(
        f"{name} {round(value, 3) if isinstance(value, float) else value}"
        for name, value in model.defaults.items()
    )
    note(f"Wrote {out}, trained on {model.about['documents']} documents. Its defaults: {defaults}.")

    singletons = "keep" if model.singletons else "drop"
    for mentions, label in (("given", "given"), ("detect", "detected")) if held_back else ():
        settings = Settings(model=str(out), mentions=mentions)
        found = [Pipeline(document, settings).run().document() for document in held_back]
        conll = score(held_back, found, singletons=singletons).conll
        say(
            f"CoNLL F1 on {dev} with {label} mentions (singletons: {singletons}): {100 * conll:.1f}"
        )
