"""The figure that `Result.to_svg` gives."""

import numpy as np

from coref_core.data.document import Document
from coref_core.drawing.arcs import drawn
from coref_core.errors import CorefError
from coref_core.explain.excerpt import Excerpt
from coref_core.explain.figures import Figures
from coref_core.explain.references import MentionFinder, Reference
from coref_core.explain.result_parts import Violation
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run


class Svg(str):
    """The text of an SVG file, which a notebook draws."""

    def _repr_svg_(self) -> str:
        return str(self)


def figure_of(run: Run, document: Document, focus: Violation | Reference | None) -> Svg:
    """Its entities have the numbers and colours with which a notebook shows `document`."""
    if not run.mentions:
        raise CorefError(f"{document.id} has no mentions, so there is no graph to draw.")
    numbers = np.array([document.entity_of.get(mention.id, -1) + 1 for mention in run.mentions])
    numbers[np.bincount(run.after)[run.after] == 1] = 0
    figures = Figures(Excerpt(run, _places(run, focus), [run.after]), lambda _: numbers)
    return Svg(*drawn([figures.at("after")]))


def _places(run: Run, focus: Violation | Reference | None) -> list[int]:
    finder = MentionFinder(run.source, run.mentions)
    if isinstance(focus, Violation):
        return list(map(finder.place, focus.mentions))
    if focus is not None:
        return [finder.place(focus)]
    if len(violated := Violations(run, run.before).pairs):
        return list(violated[0].tolist())
    return [int(np.flatnonzero(run.after == np.bincount(run.after).argmax())[:2][-1])]
