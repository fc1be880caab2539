"""Whether a figure's labels overlap or are cut off, by their boxes in a real browser."""

from collections.abc import Sequence

from playwright.sync_api import Page

# A plate is the box, pill or disc of a mention, a pair or an entity.
FAULTS = """
(picture) => {
  const frame = picture.getBoundingClientRect(), faults = [];
  const parts = [...picture.querySelectorAll("text, .plate")]
    .map((part) => ({ part, box: part.getBoundingClientRect(), isText: part.matches("text") }))
    .filter(({ box }) => box.width > 0);
  const name = ({ part, isText }) =>
    (isText ? part : part.parentNode.querySelector("text")).textContent;
  const holds = (outer, inner) => inner.left > outer.left - 0.5 && inner.right < outer.right + 0.5
    && inner.top > outer.top - 0.5 && inner.bottom < outer.bottom + 0.5;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  parts.forEach((a, at) => {
    if (!holds(frame, a.box)) faults.push(`cut off: ${name(a)}`);
    for (const b of parts.slice(0, at)) {
      const isOnItsPlate = a.isText && !b.isText && a.part.parentNode === b.part.parentNode;
      if (isOnItsPlate && holds(b.box, a.box)) continue;
      if (meet(a.box, b.box)) faults.push(`overlap: ${name(a)} / ${name(b)}`);
    }
  });
  return faults;
}
"""


def faults_of(page: Page, svgs: Sequence[str]) -> list[list[str]]:
    """Those of each SVG file, as it would be downloaded."""
    page.set_content("".join(f"<div>{svg}</div>" for svg in svgs))
    return page.evaluate(f"[...document.querySelectorAll('svg')].map({FAULTS})")
