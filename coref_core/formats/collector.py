"""Keeping Python's garbage collector from doubling the time that a large file takes to read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A reader makes many small objects and no cycles, so each pass over them finds nothing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
