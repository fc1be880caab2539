"""`corefscope check --scheme`: the faults of documents under an annotation scheme."""

from pathlib import Path
from typing import Annotated, Any

import typer

from coref_core.data.display import counted, shortened
from coref_core.data.document import Document, Mention
from coref_core.data.mention_rows import mention_row
from coref_core.errors import CorefError
from coref_core.formats.io.decoding import decode
from coref_core.layers.layer import Layer
from coref_core.schemes.catalogue import SHIPPED, shipped_path
from coref_core.schemes.checks import faults
from coref_core.schemes.file import from_toml
from coref_core.schemes.scheme import Scheme
from coref_core.support.files import read_bytes
from coref_ui.cli.guard import Guard
from coref_ui.cli.terminal import say, warn

SchemeName = Annotated[
    str | None,
    typer.Option(
        "--scheme",
        metavar="NAME|FILE.toml",
        help=f"Also list the faults under an annotation scheme: {', '.join(SHIPPED)} or a file.",
    ),
]

_LISTED = 50


def load(name: str, guard: Guard) -> Scheme:
    """A shipped scheme or a file's, which `guard` then keeps from being overwritten."""
    path = shipped_path(name) or Path(name).expanduser()
    if not name or (path.name == name and not path.suffix and not path.exists()):
        raise CorefError(f"There is no scheme “{name}”. Give {', '.join(SHIPPED)} or a TOML file.")
    guard.protect(path, "the scheme")
    text, warnings = decode(read_bytes(path), name)
    warn(warnings)
    return from_toml(text, name)


def mention_entry(document: Document, mention: Mention) -> dict[str, Any]:
    """A mention as `check --json` gives it. Its span includes its last token."""
    row = mention_row(document, mention)
    return {
        "text": row.text,
        "span": [row.token_start, row.token_end - 1],
        "sentence": row.sentence,
    }


def found_in(document: Document, scheme: Scheme) -> list[dict[str, Any]]:
    """A document's faults, as `--json` gives them."""
    return [
        {
            "kind": fault.kind,
            "attribute": fault.attribute,
            "mention": mention_entry(document, document.mention(fault.mention)),
            "reason": fault.text,
        }
        for fault in faults(Layer.of(document), document, scheme)
    ]


def print_faults(entries: list[dict[str, Any]], scheme: Scheme) -> None:
    for entry in entries:
        for fault in entry["faults"][:_LISTED]:
            mention = fault["mention"]
            where = f"{entry['id']}, sentence {mention['sentence']}, {fault['kind']}"
            say(f"{where}: “{shortened(mention['text'])}”. {fault['reason']}")
        if (more := len(entry["faults"]) - _LISTED) > 0:
            say(f"{entry['id']}: {more:,} more. --json lists them.")
    total = counted(sum(len(entry["faults"]) for entry in entries), "fault")
    say(f"{total} under the scheme “{scheme.name}” in {counted(len(entries), 'document')}.")
