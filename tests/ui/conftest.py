import json
from pathlib import Path

import pytest

from coref_ui.cli import main
from harness.helpers import CAR


@pytest.fixture
def corefscope(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("car.jsonl").write_text(json.dumps(CAR | {"cannot_link": [[0, 1]]}))

    def call(line):
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        return ended.value.code, *capfd.readouterr()

    return call
