"""Makes the tutorial's pictures again: python -m benchmarks.tutorial"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from harness.browser import chromium, new_page, server, settle
from harness.tutorial import TUTORIAL, follow

FOLDER = TUTORIAL.with_suffix("")
WIDTH, HEIGHT, SIDEBAR = 1280, 720, 300
# Left, top, right and bottom, for those that do not show the whole window.
_CROPS = {
    "paste": (0, 0, SIDEBAR, 596),
    "violation": (SIDEBAR, 0, WIDTH, 370),
    "why": (SIDEBAR, 60, WIDTH, 592),
    "candidates": (SIDEBAR, 0, WIDTH, 330),
    "corrected": (SIDEBAR, 0, WIDTH, 330),
    "export": (0, 300, 750, 612),
}


def _with_palette(image: Image.Image) -> Image.Image:
    """With 256 colours, each the commonest of those that it replaces, so that white stays white."""
    small = image.quantize(256, Image.Quantize.FASTOCTREE)
    entries, colours = np.asarray(small).ravel(), np.asarray(image).reshape(-1, 3)
    pairs, counts = np.unique(np.column_stack([entries, colours]), axis=0, return_counts=True)
    palette = np.zeros((256, 3), np.uint8)
    for entry, *colour in pairs[counts.argsort()]:
        palette[entry] = colour
    small.putpalette(palette.tobytes())
    return small


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder)) as url,
        chromium() as browser,
    ):
        page = new_page(browser, viewport={"width": WIDTH, "height": HEIGHT})

        def picture(name: str) -> None:
            settle(page)
            page.mouse.move(WIDTH - 1, HEIGHT - 1)
            page.wait_for_timeout(1000)  # The graph is drawn, and hover effects fade.
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop(_CROPS.get(name))
            _with_palette(image).save(FOLDER / f"{name}.png", optimize=True)
            print(FOLDER / f"{name}.png")

        follow(page, url, picture)


if __name__ == "__main__":
    main()
