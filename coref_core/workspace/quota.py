"""What one visitor to a demo may bring."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.io.companions import files_within
from coref_core.formats.io.gzipped import is_gzip


@dataclass(frozen=True)
class Quota:
    """The limits on one visitor's files, documents, layers and edits."""

    file_bytes: int = 400_000
    tokens: int = 3000
    mentions: int = 800
    layers: int = 20
    uploads: int = 4
    edits: int = 5000
    analyses: int = 3

    def check_files(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Before they are read, as reading is work too."""
        total = 0
        for name, content in files:
            total += len(content)
            if total > self.file_bytes:
                raise CorefError(f"{name}: this demo takes {self.file_bytes:,} bytes at a time.")
            if name.lower().endswith((".docx", ".epub", ".pdf")) or content.startswith(b"%PDF-"):
                raise CorefError(f"{name}: this demo takes no Word, EPUB or PDF. Paste the text.")
            if name.lower().endswith(".zip") or zipfile.is_zipfile(io.BytesIO(content)):
                raise CorefError(f"{name}: this demo takes no zips.")
            if any(map(is_gzip, files_within(content))):
                raise CorefError(f"{name}: this demo takes no gzips.")

    def check_documents(self, documents: Iterable[Document]) -> None:
        for count, document in enumerate(documents, 1):
            self.check_layers(count)
            sizes = {"tokens": len(document.words), "mentions": len(document.mentions)}
            for what, size in sizes.items():
                if size > (most := getattr(self, what)):
                    raise CorefError(
                        f"{document.id} has {size:,} {what}, and this demo takes {most:,}. "
                        "Shorten it, or install Corefscope."
                    )

    def check_layers(self, count: int) -> None:
        if count > self.layers:
            raise CorefError(
                f"This demo holds {self.layers} documents and layers for each visitor. "
                "The Library can delete some."
            )

    def check_uploads(self, count: int) -> None:
        if count > self.uploads:
            raise CorefError(f"This demo compares {self.uploads} uploads at a time.")

    def check_analyses(self, count: int) -> None:
        if count > self.analyses:
            raise CorefError(f"This demo keeps {self.analyses} analyses. Delete one first.")

    def check_edits(self, count: int) -> None:
        if count > self.edits:
            raise CorefError(f"This demo keeps {self.edits:,} edits of a document.")
