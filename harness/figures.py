"""Every figure that Inspect can draw of a run."""

from collections.abc import Iterator
from functools import partial

from coref_core.drawing.arcs import drawn
from coref_core.drawing.network import as_svg
from coref_core.explain.excerpt import Excerpt
from coref_core.explain.figures import STAGES, Figures
from coref_core.explain.overview import overview
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run
from coref_ui.render.entity_numbers import EntityNumbers


def figures_of(run: Run) -> Iterator[list[str]]:
    """The stages of the whole text, and then those of each violation."""
    violations, numbers = Violations(run, run.before), EntityNumbers()
    numbers.of(run.partition(run.after), remember=True, split_from=run.partition(run.before))
    numbering = partial(numbers.by_place, run)
    yield list(map(as_svg, overview(run, numbering, violations).values()))
    for pair in violations.pairs.tolist():
        figures = Figures(Excerpt(run, pair, [run.after]), numbering)
        yield drawn([figures.at(stage) for stage in STAGES])
