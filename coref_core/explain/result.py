"""What `resolve` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coref_core.data.display import as_html
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.explain.recall import Recipe
from coref_core.explain.references import MentionFinder, Reference
from coref_core.explain.repairs import repairs
from coref_core.explain.result_parts import Repair, Violation
from coref_core.explain.telling import told
from coref_core.explain.violations import Violations
from coref_core.lang.telling import language_of
from coref_core.pipeline.run import Run
from coref_core.rewriting.pronouns import resolved_text

if TYPE_CHECKING:
    from pandas import DataFrame

_REPORTED_STAGES = {
    "parse": ("parse", "own parse", "foreign parse"),
    "score": ("encode", "mentions", "traits", "features", "score"),
    "solve": ("rules", "solve"),
}


@dataclass(frozen=True, kw_only=True)
class Result:
    """What `resolve` found in one document, and how the solver ended.

    `document` is the input with the entities that were found. `status` is optimal, time_limit,
    converged, iteration_limit or done. `gap` is the share of the best objective that may be
    missing, or None for a solver that cannot know it. `model` is the model or plug-in that gave
    the scores, which may be a lighter one than was asked for, or None if the file gave them.
    """

    document: Document
    model: str | None
    status: str
    gap: float | None
    violations_before: int
    violations_after: int
    seconds: Mapping[str, float]
    warnings: tuple[str, ...]
    _recipe: Recipe | None = field(default=None, repr=False, compare=False)

    @property
    def language(self) -> str:
        """The code in ISO 639-1 of the language in which the text was read."""
        return language_of(self.document).code

    @property
    def entities(self) -> list[list[str]]:
        """The words of each entity's mentions."""
        return self.document.entities

    def mention_table(self) -> "DataFrame":
        """A row for each mention, in reading order, with its entity and character offsets."""
        from coref_core.explain import frames  # pandas is slow to import.

        return frames.mention_table(self.document)

    def entity_table(self) -> "DataFrame":
        """A row for each entity, in order of first mention."""
        from coref_core.explain import frames

        return frames.entity_table(self.document)

    def pair_table(self) -> "DataFrame":
        """A row for each pair that was scored, with what the solver was given and what it did."""
        from coref_core.explain import frames

        return frames.pair_table(self._run())

    def why(self, a: Reference, b: Reference) -> str:
        """Why two mentions are one entity or are not, in a few lines.

        Each is a `Mention`, its id, its words, `(words, occurrence)` counted from 1, or its
        character offsets `(start, end)`.
        """
        run = self._run()
        return told(run, *MentionFinder(run.source, run.mentions).pair((a, b)))

    @property
    def violations(self) -> tuple[Violation, ...]:
        """The forbidden pairs that the links put in one entity, before the solver.

        Those that are linked directly come first, then the closest. Where a rule has over 400
        mentions in one entity, only such pairs are listed, but `violations_before` counts all.
        """
        run = self._run()
        found = Violations(run, run.before)
        return tuple(Violation(found, i, j) for i, j in found.pairs.tolist())

    def repairs(self, violation: Violation, limit: int = 3) -> tuple[Repair, ...]:
        """Up to `limit` partitions that mend a violation: this result, then the best others."""
        run = self._run()
        if not isinstance(violation, Violation) or not run.places.keys() >= {*violation.mentions}:
            raise CorefError("`repairs` takes one of this result's `violations`.")
        if not isinstance(limit, int) or limit < 1:
            raise CorefError(f"The limit is a number of repairs, at least 1, and not {limit!r}.")
        first, second = (run.places[id] for id in violation.mentions)
        return tuple(Repair.of(run, found) for found in repairs(run, first, second, limit))

    def to_svg(self, focus: Violation | Reference | None = None) -> str:
        """The arc diagram around a violation, or around a mention that is given as for `why`.

        The default is the first violation or, without any, the largest entity.
        """
        from coref_core.explain.result_figure import figure_of

        return figure_of(self._run(), self.document, focus)

    def resolved_text(self) -> str:
        """The text with its third-person pronouns replaced by names or descriptions."""
        return resolved_text(self.document)

    def _run(self) -> Run:
        if self._recipe is None:
            raise CorefError("Only a result that `resolve` returned has pairs to explain.")
        run = self._recipe.run()
        if run.document().partition != self.document.partition:
            raise CorefError(
                f"{self.document.id}: resolving it again gave other entities than this result's, "
                "as a time limit or a changed model can. Call `resolve` again and ask its result."
            )
        return run

    def _repr_html_(self) -> str:
        return as_html(self.document)


def result_of(run: Run) -> Result:
    remaining = Violations(run, run.after)
    return Result(
        document=run.document(),
        model=run.scored.model,
        status=run.solution.status,
        gap=run.solution.gap,
        violations_before=len(Violations(run, run.before)),
        violations_after=len(remaining),
        seconds={
            name: sum(run.seconds.get(stage, 0.0) for stage in stages)
            for name, stages in _REPORTED_STAGES.items()
        },
        warnings=run.warnings + _unmet_warnings(remaining),
    )


def _unmet_warnings(violations: Violations) -> tuple[str, ...]:
    rules = [unmet.rule for unmet in violations.unmet if unmet.partner is None]
    return tuple(
        f"{violations.run.source.id}: {rule} is unmet in {rules.count(rule)} of the entities."
        for rule in dict.fromkeys(rules)
    )


def report_entry(result: Result) -> dict[str, Any]:
    return {
        "id": result.document.id,
        "model": result.model,
        "language": result.language,
        "mentions": len(result.document.mentions),
        "violations_before": result.violations_before,
        "violations_after": result.violations_after,
        "status": result.status,
        "gap": result.gap,
        "seconds": dict(result.seconds),
    }
