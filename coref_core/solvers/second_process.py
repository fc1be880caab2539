"""Work that cannot be interrupted, done in a process that can be ended."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import TypeVar

from coref_core.support.job import Job

Result = TypeVar("Result")

# multiprocessing would import the caller's main script again, or fork a server's threads.
_WORKER = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"
_POLL_SECONDS = 0.05


def in_second_process(work: Callable[[], Result], job: Job) -> Result | None:
    """Call a function in a child process, and return its result.

    Returns None once the job is stopped or out of time. Raises ChildProcessError if the child dies.
    """
    with TemporaryFile() as request:
        pickle.dump(work, request)
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER],
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        ) as process:
            try:
                while job.seconds_left > 0:
                    with suppress(subprocess.TimeoutExpired):
                        answer, _ = process.communicate(timeout=_POLL_SECONDS)
                        if process.returncode:
                            raise ChildProcessError(f"its process ended with {process.returncode}")
                        result: Result = pickle.loads(answer)
                        return result
            finally:
                process.kill()
    return None
