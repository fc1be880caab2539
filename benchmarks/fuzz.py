"""Feeds a reader damaged files. The only right outcomes are a document and our own error.

    python -m benchmarks.fuzz FORMAT [SECONDS] [SEED]

What reads is also edited and written in every format, and must then read again.
"""

import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from harness.fuzzing import damaged, seeds_for, try_input


def main(format: str, seconds: float = 600, seed: int = 0) -> int:
    seeds, deadline = seeds_for(format), time.monotonic() + seconds
    findings: dict[object, Path] = {}
    inputs = read = 0
    while time.monotonic() < deadline:
        inputs += 1
        dice = random.Random(f"{seed} {inputs}")
        data = damaged(dice.choice(seeds), dice)
        try:
            read += try_input(format, data, dice)
        except Exception as error:
            place = type(error), traceback.extract_tb(error.__traceback__)[-1][:2], str(error)[-12:]
            if place not in findings and len(findings) < 20:
                findings[place] = Path(tempfile.mkdtemp(prefix="fuzz-"), format)
                findings[place].write_bytes(data)
                print(f"Input {inputs}, kept as {findings[place]}:\n{traceback.format_exc(-3)}")
    print(f"{format}: {inputs:,} inputs, {read:,} read, {len(findings)} findings")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
