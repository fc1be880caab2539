"""Fit the shipped JSON models: python -m coref_core.training.small_models DATA OUT"""

import json
from argparse import ArgumentParser
from pathlib import Path

from coref_core.entities import types
from coref_core.language.speech import weights
from coref_core.scorers import genre
from coref_core.support.files import write_folder
from coref_core.training.corpora import attributed, plain_corpus, typed_entities
from coref_core.training.entity_types import fit_types
from coref_core.training.genre import fit_genre
from coref_core.training.speakers import fit_speakers


def speakers_file(data: Path) -> str:
    speakers, addressees = fit_speakers(list(attributed(data, "train")))
    return json.dumps({"speakers": speakers, "addressees": addressees}, indent=1) + "\n"


def types_file(data: Path) -> str:
    """JSON with a line for each feature."""
    entities = [*typed_entities(data, "litbank", "train"), *typed_entities(data, "gum", "train")]
    lines = (
        f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in fit_types(entities).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def genre_file(data: Path) -> str:
    corpora = (plain_corpus(data / name / "train") for name in ("litbank", "gum"))
    return json.dumps(fit_genre(*corpora), indent=1) + "\n"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with litbank, litbank-layers and gum")
    parser.add_argument("out", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    files = {
        weights.PATH.name: speakers_file,
        types.PATH.name: types_file,
        genre.PATH.name: genre_file,
    }
    write_folder(arguments.out, {name: fit(arguments.data).encode() for name, fit in files.items()})


if __name__ == "__main__":
    main()
