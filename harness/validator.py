"""UD's own validator, as `udvalidate --lang ud --level 2 --coref` runs it."""

import io
from functools import cache

from udtools import Validator
from udtools.incident import Error


@cache
def _validator() -> Validator:
    return Validator(lang="ud", level=2, check_coref=True, output=None)


def errors_in(data: bytes) -> set[str]:
    """The ids of the tests that the file fails."""
    state = _validator().validate_file_handle(io.StringIO(data.decode(), newline=None))
    _validator().validate_end(state)
    return {incident.testid for incident in state.error_tracker if isinstance(incident, Error)}
