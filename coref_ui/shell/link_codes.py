"""Data as one parameter of an address: compressed JSON, with its format's version first."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from coref_core.errors import CorefError


def packed(data: list[Any]) -> str:
    compressed = zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(compressed).decode().rstrip("=")


@contextmanager
def unpacked(code: str, version: int, most_bytes: int) -> Iterator[list[Any]]:
    """What follows the version. Whatever the block cannot read is reported as a damaged link."""
    try:
        compressed = base64.urlsafe_b64decode(code + "===")
        data = json.loads(zlib.decompressobj().decompress(compressed, most_bytes))
        if data[0] != version:
            raise CorefError("This link was made by a newer Corefscope.")
        yield data[1:]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error):
        raise CorefError("This link is damaged. It may have been cut short.") from None
