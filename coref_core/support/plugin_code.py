"""Running other people's code: importing it, and naming it when it fails.

Code comes from two places only: a file that the caller names, and an installed entry point.
"""

import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from reprlib import Repr
from typing import Any

from coref_core.errors import CorefError

ENTRY_POINTS = "corefscope.plugins"
NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
HOW_TO_LOAD = "If it is from a plug-in, install that or give --plugin FILE.py."

_lock = threading.RLock()
_loaded: set[Path | str] = set()
_shown = Repr()
_shown.maxother = _shown.maxstring = 60


class _NonsenseError(Exception):
    """What is wrong with a plug-in's answer."""


@dataclass(frozen=True, eq=False)
class Plugin:
    """A user's function, as a rule, a scorer or a solver: its `role`."""

    role: str
    name: str
    function: Callable[..., Any]

    @property
    def help(self) -> str:
        summary = (self.function.__doc__ or "").strip().partition("\n\n")[0]
        return " ".join(summary.split()) or f"A {self.role} from a plug-in."

    def items(self, *arguments: object) -> Iterator[Any]:
        """What the function returns or yields. Call it while `blamed`."""
        answer = self.function(*arguments)
        if isinstance(answer, str | bytes) or not hasattr(answer, "__iter__"):
            raise nonsense(answer, "a list or a generator")
        return iter(answer)

    @contextmanager
    def blamed(self, document: str = "") -> Iterator[None]:
        who = f"{document}{': the' if document else 'The'} plug-in {self.role} “{self.name}”"
        file = getattr(getattr(self.function, "__code__", None), "co_filename", "")
        try:
            yield
        except _NonsenseError as error:
            raise CorefError(f"{who} {error}") from None
        except (Exception, SystemExit) as error:
            raise CorefError(f"{who} failed{_cause(error, file)}") from error


def nonsense(given: object, wanted: str) -> Exception:
    """The error for an answer that is not what was wanted. `Plugin.blamed` adds the name."""
    return _NonsenseError(f"gave {_shown.repr(given)}, but must give {wanted}.")


def _cause(error: BaseException, file: str) -> str:
    """The exception, after the last line of `file` through which it passed."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    where = f" at {Path(file).name}, line {frames[-1].lineno}" if frames else ""
    what = error if isinstance(error, CorefError) else f"{type(error).__name__}: {error}"
    return f"{where}: {what}".removesuffix(": ")


def _keep_onnx_runtime_quiet() -> None:
    """Switch off ONNX Runtime's reports before a plug-in imports it, which queues one."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def load_file(path: Path) -> None:
    """Import a Python file, once. As when Python runs it, it can import the files beside it."""
    file = path.expanduser().resolve()
    with _lock:
        if file in _loaded:
            return
        if not file.is_file():
            raise CorefError(f"There is no plug-in file {path}.")
        _keep_onnx_runtime_quiet()
        if str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))
        # Under its own name, a file such as rules.py could take the place of another module.
        loader = SourceFileLoader(f"corefscope_plugin_{len(_loaded)}", str(file))
        spec = spec_from_loader(loader.name, loader)
        assert spec
        module = sys.modules[loader.name] = module_from_spec(spec)
        try:
            exec(loader.source_to_code(file.read_bytes(), str(file)), vars(module))
        except (Exception, SystemExit) as error:
            raise CorefError(f"The plug-in {path} failed{_cause(error, str(file))}") from error
        _loaded.add(file)


def load_installed() -> None:
    """Import the modules that installed packages name as entry points, once."""
    with _lock:
        if ENTRY_POINTS in _loaded:
            return
        from importlib.metadata import entry_points

        _loaded.add(ENTRY_POINTS)  # First, as a plug-in may use the library while it is imported.
        for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
            _keep_onnx_runtime_quiet()
            try:
                point.load()
            except (Exception, SystemExit) as error:
                _loaded.discard(ENTRY_POINTS)
                package = point.dist.name if point.dist else point.module
                raise CorefError(
                    f"The plug-in “{point.name}” failed{_cause(error, '').rstrip('.')}. "
                    f"Mend or uninstall the package {package}."
                ) from error
