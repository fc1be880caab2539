"""The pretrained encoders' files: in a folder that the user names, or else from the hub."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.language.spacy_model import CACHE_VARIABLE, cache_folder
from coref_core.support.downloads import diagnosis, first_line

TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"


class MissingEncoderError(CorefError):
    """The encoder is neither here nor within reach."""

    def __init__(self, reason: str, needed_by: str = "This model") -> None:
        super().__init__(reason)
        self.reason, self._needed_by = reason, needed_by

    def __str__(self) -> str:
        return f"{self._needed_by} needs the encoder, but {self.reason}."


@dataclass(frozen=True, eq=False)
class Pretrained:
    """A model on the hub. The environment `variable` can name a folder with a copy of its files."""

    repository: str
    revision: str
    checksums: Mapping[str, str]
    size: str
    variable: str

    @property
    def named_folder(self) -> str:
        return os.environ.get(self.variable, "")

    def is_here(self) -> bool:
        """Whether the weights need no download."""
        downloaded = cache_folder().glob(f"downloads/*/snapshots/{self.revision}/{WEIGHTS}")
        return bool(self.named_folder) or any(downloaded)

    def files(self) -> dict[str, Path]:
        """Each file's path by its name, once its checksum is right."""
        if named := self.named_folder:
            with failing_as(f"{self.variable} does not name a copy of {self.repository}"):
                return {n: self._checked(Path(named).expanduser() / n) for n in self.checksums}
        try:
            return {name: self.download(name) for name in self.checksums}
        except Exception as error:
            raise MissingEncoderError(
                f"the encoder {self.repository} could not be downloaded to {cache_folder()} "
                f"{diagnosis(error, CACHE_VARIABLE)}, or name a copy's folder in {self.variable}"
            ) from error

    def download(self, name: str) -> Path:
        """The hub's client trusts a file that it has, so a damaged one must be asked for anew."""
        with suppress(CorefError):
            return self._checked(self._fetch(name))
        return self._checked(self._fetch(name, anew=True))

    def _checked(self, path: Path) -> Path:
        if not path.is_file():
            raise CorefError(f"there is no {path.name}")
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.checksums[path.name]:
                raise CorefError(f"the checksum of {path.name} is wrong")
        return path

    def _fetch(self, name: str, *, anew: bool = False) -> Path:
        downloads = cache_folder() / "downloads"
        # The client and its transfer library read these when they are imported.
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("HF_XET_CACHE", str(downloads / "xet"))
        from filelock import FileLock
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils import disable_progress_bars

        disable_progress_bars()
        downloads.mkdir(parents=True, exist_ok=True)
        with FileLock(downloads / "lock"):
            # The client never resumes what a killed download has left.
            for partial in downloads.rglob("*.incomplete"):
                partial.unlink()
            # The model is public, so the user's token has no business in the request.
            path = hf_hub_download(
                self.repository,
                name,
                revision=self.revision,
                cache_dir=downloads,
                force_download=anew,
                token=False,
            )
        return Path(path)


ROBERTA = Pretrained(
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    {
        TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        WEIGHTS: "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    },
    "500 MB",
    "COREFSCOPE_ENCODER",
)
XLM_ROBERTA = Pretrained(
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    {
        TOKENIZER: "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        WEIGHTS: "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    },
    "1.1 GB",
    "COREFSCOPE_MULTILINGUAL_ENCODER",
)


@contextmanager
def failing_as(what: str, remedy: str = "") -> Iterator[None]:
    """Turn any error into a `MissingEncoderError`, as the libraries raise bare exceptions."""
    try:
        yield
    except Exception as error:
        raise MissingEncoderError(f"{what} ({first_line(error)}){remedy}") from error
