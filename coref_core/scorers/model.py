"""A trained model and its file: a zip of JSON and NumPy arrays, in which nothing is executed."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.lang.declaration import Language
from coref_core.lang.telling import language_of
from coref_core.language.encoder.loading import EncoderRecipe, encoder_obstacle, english_recipe
from coref_core.scorers.classic import BoostedClassifier, LearnedRule, RuleClassifier
from coref_core.scorers.classifier import PairClassifier
from coref_core.scorers.conditions import Condition
from coref_core.scorers.detector import Detector
from coref_core.scorers.features import FEATURES
from coref_core.scorers.genre import is_fiction
from coref_core.scorers.lexicon import Lexicon
from coref_core.scorers.multilingual.classifier import MultilingualClassifier
from coref_core.scorers.multilingual.detector import MultilingualDetector
from coref_core.scorers.multilingual.network import OTHER, Network
from coref_core.scorers.neural import storage
from coref_core.scorers.neural.classifier import NeuralClassifier
from coref_core.scorers.neural.spans import NeuralDetector
from coref_core.scorers.neural.tape import Weights
from coref_core.scorers.reading import Reading
from coref_core.scorers.span_features import CONTEXT_FEATURES, HASH_BUCKETS
from coref_core.scorers.trees import Trees
from coref_core.scorers.version_2 import Version2Reading
from coref_core.support.files import read_bytes
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property
from coref_core.support.plugin_code import HOW_TO_LOAD, NAME

FORMAT_VERSION = 3
AUTO, MULTILINGUAL = "auto", "multilingual"
SHIPPED = {
    AUTO: "fiction for an English story, general for other English, and multilingual for the rest. "
    "Keeps people who are named once.",
    "general": "News, speech and essays, under OntoNotes conventions.",
    "fiction": "Novels, under LitBank's conventions: people and places only.",
    MULTILINGUAL: "Trained on Dutch, English, French, German and Norwegian. It needs no parser.",
    "general-light": "As general, but without the encoder: faster and less accurate.",
    "fiction-light": "As fiction, but without the encoder: faster and less accurate.",
    "general-rules": "As general, but scored by readable rules.",
    "fiction-rules": "As fiction, but scored by readable rules.",
}
LIGHTER = {"general": "general-light", "fiction": "fiction-light"}
_SHIPPED_FOLDER = Path(__file__).parents[1] / "models"
_TREE_ARRAYS = {
    "feature": np.int64,
    "threshold": float,
    "left": np.int64,
    "right": np.int64,
    "value": float,
}
_MOST_UNPACKED_BYTES = 500_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A trained model: a detector of mentions, a classifier of pairs, and its defaults.

    `defaults` are the option values that were tuned for it. `about` records its training. One with
    `own_syntax` is for another language than English, and reads a file's UD trees. `version` is
    that of the format in which its training began, and decides how it reads names and quotations.
    `adapters` tune the English encoder.
    """

    detector: Detector | NeuralDetector | MultilingualDetector
    lexicon: Lexicon
    classifier: PairClassifier
    singletons: bool
    defaults: Mapping[str, Any]
    about: Mapping[str, Any]
    own_syntax: bool = False
    version: int = FORMAT_VERSION
    adapters: Weights = field(default_factory=dict)

    @property
    def reading(self) -> type[Reading]:
        return Version2Reading if self.version <= 2 else Reading

    @property
    def knows_offices(self) -> bool:
        """Whether it was fitted, or tuned, on spans that join an office to its holder's name."""
        return self.version > 2 or bool(self.adapters)

    @property
    def network(self) -> Network | None:
        """That of a multilingual model."""
        return self.detector.network if isinstance(self.detector, MultilingualDetector) else None

    def keeps_singletons(self, language: Language) -> bool:
        return (
            self.network.convention(language.code).singletons if self.network else self.singletons
        )

    def defaults_for(self, language: Language) -> Mapping[str, Any]:
        if not self.network:
            return self.defaults
        return {**self.defaults, "threshold": self.network.convention(language.code).threshold}

    @property
    def needs_encoder(self) -> bool:
        return self.classifier.needs_encoder

    @cached_property
    def recipe(self) -> EncoderRecipe:
        """Its encoder, if it needs one."""
        return self.network.recipe if self.network else english_recipe(self.adapters)

    @cached_property
    def digest(self) -> str:
        """Equal for equal models, in any process."""
        digest = hashlib.sha256()
        for data in _members(self).values():
            digest.update(data)
        return digest.hexdigest()


def multilingual_model(
    network: Network, defaults: Mapping[str, Any], about: Mapping[str, Any]
) -> Model:
    return Model(
        detector=MultilingualDetector(network),
        lexicon=Lexicon({}),
        classifier=MultilingualClassifier(network),
        singletons=network.conventions[OTHER].singletons,
        defaults={**defaults, "threshold": network.conventions[OTHER].threshold},
        about=about,
    )


def model_for(name: str, document: Document, limit: int, job: Job | None) -> tuple[str, str]:
    """The model that will serve a text and, if another was named, a notice that says why.

    Without a `job` the encoder is not fetched, and counts as present unless that has failed.
    """
    if name in SHIPPED and not (language := language_of(document)).has_parser:
        why = f"the text is {language.name}, and {name} knows only English"
        is_named = name in (AUTO, MULTILINGUAL)
        return MULTILINGUAL, "" if is_named else f"the model {MULTILINGUAL} is used, because {why}."
    if name == AUTO:
        name = "fiction" if is_fiction(document) else "general"
    if name not in LIGHTER:
        return name, ""
    reason = f"the text has over {limit:,} tokens (the option encoder_limit)"
    is_short = len(document.tokens) <= limit
    if is_short and not (reason := encoder_obstacle(job, load_model(name).recipe)):
        return name, ""
    return LIGHTER[name], f"the lighter model {LIGHTER[name]} is used, because {reason}."


def load_model(name: str) -> Model:
    """A shipped model by name, or any other by path. Without a text to follow, auto is general."""
    name = "general" if name == AUTO else name
    path = _SHIPPED_FOLDER / f"{name}.model" if name in SHIPPED else Path(name).expanduser()
    if not path.is_file():
        hint = f" {HOW_TO_LOAD}" if NAME.fullmatch(name) else ""
        raise CorefError(
            f"There is no model “{name}”. Name {', '.join(SHIPPED)} or a model file.{hint}"
        )
    return _load(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _load(path: Path, modified: int) -> Model:
    try:
        return _from_zip(zipfile.ZipFile(io.BytesIO(read_bytes(path))))
    except CorefError as error:
        raise CorefError(f"{path}: {error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        EOFError,
        MemoryError,
    ):
        raise CorefError(
            f"{path}: not a model file, or a damaged one. `corefscope train` writes them."
        ) from None


def _from_zip(archive: zipfile.ZipFile) -> Model:
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
        raise CorefError(f"a model may unpack to at most {_MOST_UNPACKED_BYTES:,} bytes.")
    header = json.loads(archive.read("model.json"))
    if header["version"] > FORMAT_VERSION:
        raise CorefError(f"model format {header['version']} needs a newer Corefscope.")

    def array(name: str, dtype: Any) -> Any:
        return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False).astype(dtype)

    if "conventions" in header:
        network = Network.read(header, array)
        return multilingual_model(network, dict(header["defaults"]), dict(header["about"]))
    detector, classifier = (storage.read if "networks" in header else _read_classic)(header, array)
    return Model(
        detector=detector,
        lexicon=Lexicon({str(key): int(count) for key, count in dict(header["lexicon"]).items()}),
        classifier=classifier,
        singletons=bool(header["singletons"]),
        defaults=dict(header["defaults"]),
        about=dict(header["about"]),
        own_syntax=bool(header.get("own_syntax")),
        version=max(int(header["version"]), 2),  # Version 2 only added to version 1.
        adapters=storage.read_adapters(header, array),
    )


def _read_classic(header: Any, array: Callable[[str, Any], Any]) -> tuple[Detector, PairClassifier]:
    """The trees or rules in a model file. Raises ValueError or LookupError if it is damaged."""

    def trees(part: str, features: int) -> Trees:
        arrays = {name: array(f"{part}/{name}", dtype) for name, dtype in _TREE_ARRAYS.items()}
        result = Trees(**arrays, baseline=float(header[part]["baseline"]))
        if not result.is_sound(features):
            raise ValueError(part)
        return result

    pairs = header["pairs"]
    classifier: PairClassifier
    if "rules" in pairs:
        rules = (
            LearnedRule(
                tuple(map(Condition.parse, r["when"])),
                float(r["weight"]),
                float(r["precision"]),
                int(r["coverage"]),
            )
            for r in pairs["rules"]
        )
        classifier = RuleClassifier(
            tuple(rules), pairs["slope"] and float(pairs["slope"]), float(pairs["intercept"])
        )
    elif unknown := set(pairs["features"]) - FEATURES.keys():
        raise CorefError(f"the feature {min(unknown)} needs a newer Corefscope.")
    else:
        classifier = BoostedClassifier(
            tuple(pairs["features"]), trees("pairs", len(pairs["features"]))
        )
    weights = array("mentions/weights", float).reshape(HASH_BUCKETS)
    threshold = float(header["mentions"]["threshold"])
    return Detector(weights, trees("mentions", CONTEXT_FEATURES), threshold), classifier


def _classic_parts(
    detector: Detector, classifier: BoostedClassifier | RuleClassifier
) -> tuple[dict[str, Any], dict[str, Any]]:
    arrays: dict[str, Any] = {"mentions/weights": detector.weights.astype(np.float16)}
    arrays |= {f"mentions/{name}": getattr(detector.trees, name) for name in _TREE_ARRAYS}
    pairs: dict[str, Any]
    if isinstance(classifier, BoostedClassifier):
        arrays |= {f"pairs/{name}": getattr(classifier.trees, name) for name in _TREE_ARRAYS}
        pairs = {"features": classifier.features, "baseline": classifier.trees.baseline}
    else:
        rules = [
            {
                "when": list(map(str, r.conditions)),
                "weight": r.weight,
                "precision": r.precision,
                "coverage": r.coverage,
            }
            for r in classifier.rules
        ]
        pairs = {"rules": rules, "slope": classifier.slope, "intercept": classifier.intercept}
    mentions = {"threshold": detector.threshold, "baseline": detector.trees.baseline}
    return {"mentions": mentions, "pairs": pairs}, arrays


def to_bytes(model: Model) -> bytes:
    """The contents of a model's file."""
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for name, data in _members(model).items():
            # A ZipInfo has a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return result.getvalue()


def _members(model: Model) -> dict[str, bytes]:
    detector, classifier = model.detector, model.classifier
    if model.network:
        parts, arrays = model.network.parts()
    elif isinstance(classifier, NeuralClassifier):
        assert isinstance(detector, NeuralDetector)
        parts, arrays = storage.parts(detector, classifier, model.adapters)
    else:
        assert isinstance(detector, Detector)
        assert isinstance(classifier, BoostedClassifier | RuleClassifier)
        parts, arrays = _classic_parts(detector, classifier)
    if model.own_syntax:
        parts["own_syntax"] = True
    header = {
        "version": model.version,
        "about": dict(model.about),
        "singletons": model.singletons,
        "defaults": dict(model.defaults),
        **parts,
        "lexicon": dict(sorted(model.lexicon.counts.items())),
    }
    members = {"model.json": json.dumps(header, indent=1).encode()}
    for name, array in arrays.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    return members
