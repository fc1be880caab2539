"""Whether a server's memory levels off: python -m benchmarks.memory

One tab pastes 600 different passages of a novel into Inspect, which resolves each with the default
model. Memory is the server's resident set, as Linux reports it.
"""

import asyncio
import re
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from benchmarks.wire import Tab
from harness.browser import server
from harness.corpora import DATA

DOCUMENTS, WORDS = 600, 270
SHOWN = (0, 25, 50, 100, 200, 300, 400, 500, 600)
NOVEL = DATA / "books" / "105_persuasion.txt"


def resident_megabytes(pid: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


async def paste_all(url: str, pid: str) -> list[float]:
    """The server's memory with the first sample open, and then after each document."""
    words = NOVEL.read_text(encoding="utf-8").split()
    async with Tab(url, "Inspect") as tab:
        sizes = [resident_megabytes(pid)]
        for number in range(DOCUMENTS):
            # The second time through the novel, the passages are cut at other places.
            start, earlier = number * WORDS % (len(words) - WORDS), tab.query
            tab.put("pasted", string_value=" ".join(words[start : start + WORDS]))
            await tab.change("Open it", trigger_value=True)
            tab.forget()
            if tab.errors or tab.query == earlier:
                raise RuntimeError(f"Document {len(sizes)} did not open: {tab.errors}")
            sizes.append(resident_megabytes(pid))
    return sizes


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)) as url:
        sizes = asyncio.run(paste_all(url, Path(scratch, "server.pid").read_text()))
    print_table(["Documents", *map(str, SHOWN)], [["MB", *(round(sizes[n]) for n in SHOWN)]])
    print()
    for first, last in ((0, 50), (100, 300), (300, 600)):
        slope = np.polyfit(range(first, last + 1), sizes[first : last + 1], 1)[0]
        print(f"From {first} to {last}: {slope:+.2f} MB a document")


if __name__ == "__main__":
    main()
