"""The examples of docs/extending.md as files, and a document to try them on."""

import json
import re
from pathlib import Path

ROOMS = {
    "doc_key": "rooms",
    "sentences": [
        ["Room", "4", "is", "shut", "."],
        ["Try", "Room", "5", "."],
        ["It", "is", "free", "."],
    ],
    "clusters": [[[0, 1]], [[6, 7], [9, 9]]],
    "mentions": [[0, 1], [6, 7], [9, 9]],
    "scores": [[0, 1, 0.8], [0, 2, 0.6], [1, 2, 0.9]],
}


def write_examples(folder):
    guide = (Path(__file__).parents[1] / "docs/extending.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", guide, re.S):
        (folder / name).write_text(code, encoding="utf-8")
    (folder / "rooms.jsonl").write_text(json.dumps(ROOMS))
