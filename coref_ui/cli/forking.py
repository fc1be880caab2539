"""Work on a second core. A process pool would take longer to start than this saves."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

Result = TypeVar("Result")


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result | None]]:
    """Gives a function that waits for the result.

    That is None if there is no second core or the work failed. The caller then does it, and meets
    the error itself.
    """
    # Elsewhere a fork is missing, or unsafe beside the system's libraries.
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        yield lambda: None
        return
    ours, theirs = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(ours)
            with os.fdopen(theirs, "wb") as sink:
                sink.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(theirs)

    def result() -> Result | None:
        try:
            return cast(Result, pickle.loads(pipe.read()))
        except (EOFError, pickle.UnpicklingError):
            return None

    try:
        with os.fdopen(ours, "rb") as pipe:
            yield result
    finally:
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
