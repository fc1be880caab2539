"""The spaCy component `corefscope`.

spaCy imports this module whenever it builds any pipeline, so the resolver is imported only later.
"""

from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from coref_core.errors import CorefError

PREFIX = "coref_clusters_"
_SETTINGS = ("config", "model", "solver", "rules", "time_limit", "options")


@dataclass(frozen=True)
class Component:
    """Puts each entity of two or more mentions into `doc.spans`. `arguments` go to `resolve`."""

    arguments: dict[str, Any]

    def __call__(self, doc: Doc) -> Doc:
        from coref_core.api import resolve

        document = resolve(doc, **self.arguments).document
        for key in [key for key in doc.spans if key.startswith(PREFIX)]:
            del doc.spans[key]
        places = [token.i for token in doc if not token.is_space]  # We have no tokens of space.
        entities = document.partition.entities if document.partition else ()
        for number, entity in enumerate((entity for entity in entities if len(entity) > 1), 1):
            doc.spans[f"{PREFIX}{number}"] = [
                Span(doc, places[mention.start], places[mention.end - 1] + 1)
                for mention in map(document.mention, entity)
            ]
        return doc


@Language.factory("corefscope", default_config=dict.fromkeys(_SETTINGS), assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    config: str | None,
    model: str | None,
    solver: str | None,
    rules: str | list[str] | None,
    time_limit: float | None,
    options: dict[str, Any] | None,
) -> Component:
    """Build the component. Bad settings are refused here, not at the first text."""
    from coref_core.api import settings_of

    arguments: dict[str, Any] = dict(
        zip(_SETTINGS, (config, model, solver, rules, time_limit, options), strict=True)
    )
    if settings_of(**arguments).mentions == "given":
        raise CorefError(f'{config}: mentions = "given" cannot be used, as a Doc brings none.')
    return Component(arguments)
