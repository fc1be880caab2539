"""Where the app's files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

from coref_core.workspace import Workspace, default_folder

_PACKAGE = Path(__file__).parent

ASSETS = _PACKAGE / "assets"
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLES = SITE / "sample_docs"

WORKSPACE_VARIABLE = "COREFSCOPE_WORKSPACE"
FIRST_DOCUMENT_VARIABLE = "_COREFSCOPE_FIRST_DOCUMENT"


def local_workspace(folder: Path | None = None) -> Workspace:
    return Workspace(
        (folder or Path(os.environ.get(WORKSPACE_VARIABLE) or default_folder())).resolve()
    )
