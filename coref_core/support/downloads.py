"""Saying why a download failed, and what the user can do about it."""

import errno
from collections.abc import Iterator

_DISK_FAULTS = (errno.ENOSPC, errno.EROFS, errno.EACCES, errno.EFBIG, errno.ENOTDIR, errno.EEXIST)


def first_line(error: BaseException) -> str:
    """An exception's message, short enough to quote in one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def diagnosis(error: BaseException, cache_variable: str) -> str:
    """The cause in brackets, then a sentence with its remedy, without the final full stop.

    `cache_variable` is the environment variable that names the folder for downloads.
    """
    from urllib.request import getproxies

    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, OSError) and cause.errno in _DISK_FAULTS:
            return f"({cause.strerror}). Name a folder with room in {cache_variable}"
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            return f"(the server answered with status {status}). Try again later"
    reason = first_line(causes[-1])
    if proxies := sorted(getproxies().keys() & {"all", "http", "https"}):
        variables = " and ".join(f"{scheme.upper()}_PROXY" for scheme in proxies)
        return f"({reason}). Check the connection and the proxy in {variables}"
    return f"({reason}). Connect to the internet once"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
