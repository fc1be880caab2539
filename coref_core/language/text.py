"""A document with what is worked out about it: its parse, its encoding and its mentions' traits."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from coref_core.data.document import Document, Mention
from coref_core.lang.declaration import Language
from coref_core.lang.telling import language_of
from coref_core.language.analysis import Analysis
from coref_core.language.encoder.encoding import Encoding, encode
from coref_core.language.encoder.loading import EncoderRecipe
from coref_core.language.encoder.multilingual import encode_with
from coref_core.language.long_texts import Stored, recalled
from coref_core.language.parse import Parse, parse
from coref_core.language.shallow import plain_parse
from coref_core.language.spacy_model import is_installed
from coref_core.language.universal import own_parse, without_english
from coref_core.support.cache import Cached, StageCache
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

Result = TypeVar("Result")

# Measured. A parse counts its document, and the candidate spans that are later found in it.
_BYTES_A_PARSED_TOKEN, _BYTES_AN_ANALYSED_MENTION = 1200, 800


class Text:
    """One run's view of a document. A stage runs only if it is asked for and the cache lacks it.

    It also gathers the run's `warnings`, and the `seconds` of each stage that was worked out.
    """

    def __init__(
        self, document: Document, cache: StageCache | None = None, job: Job | None = None
    ) -> None:
        self.document, self.job = document, job or Job()
        self.seconds: dict[str, float] = {}
        self.warnings: list[str] = []
        self.cache = cache or StageCache()
        self._results = self.cache.results_of(document.text_digest)

    def again(self, job: Job | None) -> "Text":
        """The same text for more work, which starts with the warnings and seconds so far."""
        text = Text(self.document, self.cache, job)
        text.seconds, text.warnings = dict(self.seconds), list(self.warnings)
        return text

    def stage(
        self,
        name: str,
        key: Hashable,
        compute: Callable[[], Result],
        size: Callable[[Result], int],
        stored: Stored[Result] | None = None,
    ) -> Result:
        """Recall or compute. `key` has all that the result depends on, beside the text itself.

        A long text's result is kept on disk too, if `stored` says how.
        """
        if cached := self.cache.get(self._results, name, key):
            result: Result = cached.value
            return result
        started, before = time.perf_counter(), sum(self.seconds.values())
        result = recalled(self.document, name, stored, compute) if stored else compute()
        inner = sum(self.seconds.values()) - before
        self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - started - inner
        if not self.job.stop.is_set():  # A stopped solver returns early.
            self.cache.put(self._results, name, key, Cached(result, size(result)))
        return result

    @cached_property
    def language(self) -> Language:
        """The one that the user gave for the document, or else the one that its text is in."""
        return language_of(self.document)

    @cached_property
    def parse(self) -> Parse:
        """spaCy's."""
        document = self.document
        stored = Stored(Parse.as_arrays, partial(Parse.from_arrays, document))
        return self.stage("parse", None, lambda: parse(document, self.job), _size_of_parse, stored)

    @cached_property
    def own_parse(self) -> Parse | None:
        """The file's own trees, if it has any."""
        if not any(token.syntax for token in self.document.tokens):
            return None
        key = self.document.links, self.language
        return self.stage("own parse", key, lambda: own_parse(self.document), _size_of_parse)

    @cached_property
    def plain_parse(self) -> Parse:
        """For a language without a parser: the file's own trees, or else only its word lists."""
        key = self.document.links, self.language
        compute = partial(plain_parse, self.document, self.language, self.own_parse)
        return self.stage("plain parse", key, compute, _size_of_parse)

    @property
    def usual_parse(self) -> Parse:
        """spaCy's for English, and the plain one for any other language."""
        return self.parse if self.language.has_parser else self.plain_parse

    @property
    def parse_at_hand(self) -> Parse | None:
        """The usual one if that needs no download, or else the file's own."""
        is_missing = self.language.has_parser and not is_installed()
        return self.own_parse if is_missing else self.usual_parse

    @cached_property
    def foreign_parse(self) -> Parse | None:
        """The file's own trees, read without any knowledge of English."""
        if (own := self.own_parse) is None:
            return None
        return self.stage("foreign parse", own, lambda: without_english(own), _size_of_parse)

    def encoding(
        self, recipe: EncoderRecipe, meanwhile: Callable[[], object] = lambda: None
    ) -> Encoding:
        """An English encoder's output. If it has to run, this thread calls `meanwhile`."""
        return self._encoded(
            recipe.graph, lambda: encode(recipe, self.document, self.job, meanwhile)
        )

    def multilingual_encoding(self, recipe: EncoderRecipe) -> Encoding:
        return self._encoded(recipe.graph, lambda: encode_with(recipe, self.document, self.job))

    def _encoded(self, key: str, compute: Callable[[], Encoding]) -> Encoding:
        return self.stage(
            "encode",
            key,
            compute,
            lambda encoding: encoding.states.nbytes + encoding.attention.nbytes,
            Stored(
                vars, lambda arrays: Encoding(arrays["states"], arrays["attention"]), lambda: key
            ),
        )

    def analysis(
        self, parse: Parse, mentions: tuple[Mention, ...], unsure: frozenset[int] = frozenset()
    ) -> Analysis:
        return self.stage(
            "traits",
            (parse, mentions, unsure),
            lambda: Analysis(parse, mentions, unsure),
            lambda _: _BYTES_AN_ANALYSED_MENTION * len(mentions),
        )


def _size_of_parse(parse: Parse | None) -> int:
    return _BYTES_A_PARSED_TOKEN * len(parse) if parse else 0
