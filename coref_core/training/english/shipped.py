"""Tune one encoder for the fitted models general and fiction, and add its adapters to both.

Their networks stay as they are. Only the encoder learns, from both models' corpora together.
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open

from coref_core.data.document import Document
from coref_core.formats import read
from coref_core.formats.losses import flatten
from coref_core.language.analysis import Analysis
from coref_core.language.encoder.encoding import overlapping_windows
from coref_core.language.encoder.loading import ADAPTERS, UNTUNED, load_encoder
from coref_core.language.encoder.pretrained import ROBERTA, WEIGHTS
from coref_core.language.text import Text
from coref_core.scorers.model import Model, load_model, to_bytes
from coref_core.scorers.neural.states import stored
from coref_core.scorers.neural.tape import Weights
from coref_core.support.files import write_folder
from coref_core.support.job import Job
from coref_core.training import texts
from coref_core.training.english.corpora import read_gap, read_short_texts
from coref_core.training.english.losses import Exercise, Lesson
from coref_core.training.examples import held_out_lexicons
from coref_core.training.multilingual.checkpoints import remove_checkpoints
from coref_core.training.neural.descent import idle_adapters
from coref_core.training.torch_encoder import TorchEncoder

CORPORA = {"general": "ontogum", "fiction": "litbank"}
COURSES = ((2, 3e-4), (2, 6e-4), (1, 3e-4))
"""The passes and the rate of each. Each starts from the average at the end of the one before."""

_WARM_UP_STEPS = 50
_PIECES_A_STEP = 900
_OPEN_TEXTS = 6
_AVERAGED_STEPS, _AVERAGED_PASSES = 300, 3


def exercise(model: Model, document: Document) -> Exercise:
    text = Text(document)
    windows = list(overlapping_windows(document, load_encoder(text.job, UNTUNED).tokenizer))
    return Exercise(model, text.parse, text.encoding(UNTUNED), windows, model.lexicon)


def corpus_exercises(model: Model, documents: Sequence[Document]) -> list[Exercise]:
    """For the documents that a model was fitted on, in the same order."""
    own = [exercise(model, flatten(document, [])) for document in texts.annotated(documents)]
    gold = [Analysis(each.parse, each.parse.document.mentions) for each in own]
    _, lexicons = held_out_lexicons(gold, model.reading)
    return [
        replace(each, lexicon=lexicon, fold=place % texts.FOLDS)
        for place, (each, lexicon) in enumerate(zip(own, lexicons, strict=True))
    ]


def torch_encoder(adapters: Weights, folder: Path) -> TorchEncoder:
    write_folder(folder, {})
    with safe_open(ROBERTA.files()[WEIGHTS], "np") as weights:
        vocabulary = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
        return TorchEncoder(weights.get_tensor, vocabulary, adapters, folder)


def tuned(
    start: Weights, exercises: Sequence[Exercise], rate: float, folder: Path, job: Job
) -> Iterator[Weights]:
    """The adapters after each pass without end, as a moving average over the last steps."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    average = {name: array.copy() for name, array in start.items()}
    encoder, steps, pieces = torch_encoder(average, folder), 0, 0
    while True:
        for size, loss in _shuffled(exercises, encoder, random, job):
            loss.backward()
            if (pieces := pieces + size) >= _PIECES_A_STEP:
                steps, pieces = steps + 1, 0
                encoder.step(rate * min(steps / _WARM_UP_STEPS, 1))
                for name, array in encoder.adapters.items():
                    average[name] += (array - average[name]) / min(steps, _AVERAGED_STEPS)
        yield {name: stored(array) for name, array in average.items()}


def _shuffled(
    exercises: Sequence[Exercise], encoder: TorchEncoder, random: np.random.Generator, job: Job
) -> Iterator[Lesson]:
    """One pass. It takes windows from a few texts in turn, so that each step has several."""
    waiting = random.permutation(len(exercises)).tolist()
    opened: list[Iterator[Lesson]] = []
    while waiting or opened:
        job.checkpoint("Tuning the encoder", 1 - len(waiting) / len(exercises))
        if waiting and len(opened) < _OPEN_TEXTS:
            opened.append(exercises[waiting.pop()].lessons(encoder, random))
        elif lesson := next(text := opened.pop(0), None):
            opened.append(text)
            yield lesson


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with litbank, ontogum and gap")
    parser.add_argument("everyday", type=Path, help="the folder with our own training texts")
    parser.add_argument("models", type=Path, help="the folder with the two models")
    parser.add_argument("work", type=Path, help="a folder for encoded windows")
    arguments = parser.parse_args()
    job = Job(lambda step, share: print(f"\r{step:70}{share:4.0%}", end="", flush=True))

    models = {name: load_model(str(arguments.models / f"{name}.model")) for name in CORPORA}
    general, exercises = models["general"], []
    for name, corpus in CORPORA.items():
        exercises += corpus_exercises(models[name], read(arguments.data / corpus / "train"))
    for puzzle in read_gap(arguments.data / "gap" / "train.tsv"):
        exercises.append(replace(exercise(general, puzzle.document), puzzle=puzzle))
    for path in sorted(arguments.everyday.glob("*.txt")):
        exercises += [exercise(general, document) for document in read_short_texts(path)]

    passed: list[Weights] = [idle_adapters(ADAPTERS)]
    for passes, rate in COURSES:
        passed += islice(tuned(passed[-1], exercises, rate, arguments.work, job), passes)
    last = passed[-_AVERAGED_PASSES:]
    adapters = {name: stored(np.mean([each[name] for each in last], axis=0)) for name in ADAPTERS}
    files = {f"{name}.model": to_bytes(replace(m, adapters=adapters)) for name, m in models.items()}
    write_folder(arguments.models, files)
    remove_checkpoints(arguments.work)


if __name__ == "__main__":
    main()
