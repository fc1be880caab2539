"""Reading speed against udapi, growth with size, and how soon each limit refuses a file.

python -m benchmarks.formats [speed] [growth] [limits]
"""

import gc
import json
import logging
import sys
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.common import print_table, timed
from coref_core import CorefError, read, write
from coref_core.formats import WRITABLE, from_bytes, limits
from harness import record_specimens
from harness.corpora import DATA
from harness.specimens import DIALECTS
from harness.tool_specimens import READ_ONLY, repeated

_FILES = sorted((DATA / "gum" / "train").glob("*.conllu"))


def fastest(work: Callable[[], object], times: int = 3) -> float:
    def once() -> float:
        gc.collect()
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(times))


def speed(folder: Path) -> None:
    import udapi

    logging.disable(logging.WARNING)
    (path := folder / "gum.conllu").write_bytes(b"".join(file.read_bytes() for file in _FILES))
    baseline = fastest(lambda: udapi.Document(str(path)).coref_entities)
    rows = [("udapi, with entities", f"{baseline:.2f}", "1.00")]
    seconds = fastest(partial(read, path))
    rows.append(("read", f"{seconds:.2f}", f"{seconds / baseline:.2f}"))
    tokens = sum(len(document.tokens) for document in read(path))
    print_table([f"{tokens:,} tokens", "CPU seconds", "Ratio"], rows)


def _small_and_large(small: Callable[[], object], large: Callable[[], object]) -> list[float]:
    """Ten small runs against one large, in turns: a short run more often escapes a busy spell."""

    def tenfold() -> None:
        for _ in range(10):
            small()

    rounds = [(fastest(tenfold, 1) / 10, fastest(large, 1)) for _ in range(3)]
    return list(map(min, zip(*rounds, strict=True)))


def _peak_bytes(path: Path) -> int:
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _specimens() -> Iterator[tuple[str, Callable[[int], bytes]]]:
    """For each format or dialect without a writer, its specimen told so many times."""
    for format in dict.fromkeys(name.split()[0] for name in READ_ONLY):
        yield format, partial(repeated, format)
    for name in record_specimens.RECORD_SPECIMENS:
        yield name, partial(record_specimens.repeated, name)
    for name, data in DIALECTS.items():
        yield name, partial(_with_rows_repeated, data)


def _with_rows_repeated(specimen: bytes, times: int) -> bytes:
    lines = specimen.decode().splitlines(True)
    header = "".join(line for line in lines[:2] if line.startswith("#"))
    body = "".join(line for line in lines if not line.startswith("#"))
    copies = (body.replace("MarkableID=", f"MarkableID={n}") for n in range(times))
    return (header + "".join(copies)).encode()


def growth(folder: Path) -> None:
    """One document, and the same ten times over as one document, in every format."""

    def row(name: str, paths: list[Path], writing: float | str = "") -> tuple[object, ...]:
        reading = _small_and_large(*(partial(read, path) for path in paths))
        ratios = [large / small for small, large in (reading, map(_peak_bytes, paths))]
        tokens = sum(len(document.tokens) for document in read(paths[1]))
        return name, f"{tokens:,}", f"{reading[1]:.2f}", *ratios, writing

    lines = [line for file in _FILES[:12] for line in file.read_text().splitlines(True)]
    header = "".join(lines[:2])
    body = "".join(line for line in lines if not line.startswith(("# newdoc", "# global")))
    documents = [from_bytes((header + body * times).encode(), "gum")[0] for times in (1, 10)]
    rows = []
    for format in WRITABLE.values():
        paths = [folder / f"{size}{format.extensions[0]}" for size in ("small", "large")]
        both = list(zip(documents, paths, strict=True))
        small, large = _small_and_large(
            *(partial(write, replace(d, source=None), p) for d, p in both)
        )
        for document, path in both:
            write(document, path)
        rows.append(row(format.label, paths, large / small))
    paths = [folder / "small", folder / "large"]
    for name, specimen in _specimens():
        for path, times in zip(paths, (500, 5000), strict=True):
            path.write_bytes(specimen(times))
        rows.append(row(name, paths))
    print_table(["Format", "Tokens", "Seconds to read", "Reading ×", "Memory ×", "Writing ×"], rows)


def _too_much(folder: Path) -> Iterator[Path]:
    tokens, deep = limits.TOKENS.most + 100, 100_000
    texts = {
        "tokens.txt": lambda: "word " * tokens,
        "unspaced.txt": lambda: "她走了" * (tokens // 3),
        "tokens.conll": lambda: "#begin document\n" + "a\t0\t0\tword\t-\n" * tokens,
        "tokens.conllu": lambda: "1\tword\t_\t_\t_\t_\t_\t_\t_\t_\n" * tokens,
        "tokens.jsonl": lambda: json.dumps({"sentences": [["word"] * tokens]}),
        "tokens.tsv": lambda: "#FORMAT=WebAnno TSV 3.3\n" + "1-1\t0-4\tword\n" * tokens,
        "tokens.xmi": lambda: "<xmi:XMI>" + '<t:Token begin="0" end="4"/>' * tokens,
        "tokens.sacr": lambda: "{M1 a} " + "word " * tokens,
        "tokens.csv": lambda: (
            "entity,start,end,context_start,context\n"
            + "".join(f",,,{at},{'word ' * 1000}\n" for at in range(0, tokens, 1000))
        ),
        "nesting.sacr": lambda: "{M1 a " * deep,
        "nesting.conll": lambda: "#begin document\n" + "0\ta\t(1\n" * deep,
        "nesting.jsonl": lambda: '{"sentences": ' + "[" * deep,
        "pairs.jsonl": lambda: '{"scores": [' + "[0, 1, 0.5], " * (limits.PAIRS.most + 9) + "[]]}",
    }
    for name, text in texts.items():
        (folder / name).write_text(text())
        yield folder / name
    with (folder / "bytes.txt").open("wb") as file:
        file.truncate(limits.FILE_BYTES.most + 1)
    yield folder / "bytes.txt"
    with zipfile.ZipFile(folder / "members.zip", "w") as archive:
        for number in range(limits.ZIP_MEMBERS.most + 1):
            archive.writestr(f"{number}.txt", "a")
    yield folder / "members.zip"
    with zipfile.ZipFile(folder / "unpacked.zip", "w") as archive:
        for number in range(11):
            archive.writestr(f"{number}.txt", "a")
            archive.getinfo(f"{number}.txt").file_size = limits.ZIP_BYTES.most // 10
    yield folder / "unpacked.zip"


def refusals(folder: Path) -> None:
    def refusal(path: Path) -> str:
        try:
            return f"read {len(read(path))}"
        except CorefError as error:
            return str(error).rpartition(": ")[2]

    rows = []
    for path in _too_much(folder):
        seconds, message = timed(partial(refusal, path))
        rows.append((path.name, f"{seconds:.2f}", message))
        path.unlink()
    print_table(["File", "Seconds", "Message"], rows)


if __name__ == "__main__":
    parts = {"speed": speed, "growth": growth, "limits": refusals}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
