"""The one error that callers need to catch."""


class CorefError(Exception):
    """Bad input or a missing resource. The message gives the cause and, if any, the remedy."""


class FormatError(CorefError):
    """A fault at a known place in a file."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)

    def __str__(self) -> str:
        file, line, cause = self.args
        return f"{file}: {cause}" if line is None else f"{file}, line {line}: {cause}"
