"""Where the app's files are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

ASSETS = _PACKAGE / "assets"
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLES = SITE / "sample_docs"

WORKSPACE_VARIABLE = "COREFSCOPE_WORKSPACE"
FIRST_DOCUMENT_VARIABLE = "_COREFSCOPE_FIRST_DOCUMENT"
