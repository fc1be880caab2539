"""Whether a PDF takes time and memory in step with its pages, and is read without a fault."""

import random
import sys
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from resource import RUSAGE_SELF, getrusage

from coref_core.formats import from_bytes
from harness.saved_files import book

_WORDS = "she", "he", "the", "carter", "harbour", "salt", "road", "waited", "her", "to", "morning"
_LINES_A_PAGE = 50


def _paragraphs(pages: int) -> list[str]:
    dice = random.Random(0)

    def sentence() -> str:
        return " ".join(dice.choices(_WORDS, k=dice.randint(5, 25))).capitalize() + "."

    paragraphs, lines = [], 0
    while lines < pages * _LINES_A_PAGE - 12:
        paragraphs.append(" ".join(sentence() for _ in range(dice.randint(1, 5))))
        lines += len(textwrap.wrap(paragraphs[-1], 75))
    return paragraphs


def _measure(pages: int) -> tuple[float, float, int, bool]:
    """CPU seconds, megabytes added to the peak, tokens, and whether the sentences are right."""
    paragraphs = _paragraphs(pages)
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 75)]
    data = book(lines, _LINES_A_PAGE)
    from_bytes(book(lines[:4], 2), "first.pdf")  # Loads the libraries.
    peak, started = getrusage(RUSAGE_SELF).ru_maxrss, time.process_time()
    (document,) = from_bytes(data, "book.pdf")
    seconds = time.process_time() - started
    unit = 2**20 if sys.platform == "darwin" else 2**10
    megabytes = (getrusage(RUSAGE_SELF).ru_maxrss - peak) / unit
    (clean,) = from_bytes("\n\n".join(paragraphs).encode(), "book.txt")
    is_right = (document.words, document.sentences) == (clean.words, clean.sentences)
    return seconds, megabytes, len(document.tokens), is_right


def main() -> None:
    print("| Pages | Tokens | CPU s | ms a page | MB | Words and sentences as in the text |")
    for pages in (75, 300, 1200):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, megabytes, tokens, is_right = pool.submit(_measure, pages).result()
        cost = f"{seconds:.1f} | {1000 * seconds / pages:.1f} | {megabytes:.0f}"
        print(f"| {pages:,} | {tokens:,} | {cost} | {'yes' if is_right else 'NO'} |")


if __name__ == "__main__":
    main()
