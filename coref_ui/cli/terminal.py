"""Messages and progress. Documents' words reach the terminal only as plain text."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from coref_core.job import Job

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(plain(text).encode(encoding, "replace").decode(encoding))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"warning: {warning}")


@contextmanager
def progress(*, log: bool = False) -> Iterator[Job]:
    """A bar on a terminal. Elsewhere nothing or, with `log`, a line for each step."""
    if not sys.stderr.isatty():
        steps = [""]

        def write_step(step: str, share: float) -> None:
            if log and step != steps[-1]:
                steps.append(step)
                note(step)

        yield Job(write_step)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=1.001)
        yield Job(lambda step, share: bar.update(task, description=plain(step), completed=share))
