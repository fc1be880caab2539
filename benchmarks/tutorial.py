"""Makes the tutorial's pictures and the README's again: python -m benchmarks.tutorial"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from harness.browser import chromium, new_page, server, settle
from harness.tutorial import TUTORIAL, follow

FOLDER = TUTORIAL.with_suffix("")
WIDTH, HEIGHT, SIDEBAR = 1440, 960, 300
_FILES = {"sample": TUTORIAL.with_name("inspect.png")}
# Left, top, right and bottom, for those that do not show the whole window.
_CROPS = {
    "sample": (0, 0, WIDTH, 949),
    "repairs": (SIDEBAR, 110, WIDTH, HEIGHT),
    "corrected": (0, 40, WIDTH, 745),
}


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
            if name != "repairs":  # That shows what hovering does.
                page.mouse.move(WIDTH - 1, HEIGHT - 1)
            page.wait_for_timeout(1000)  # The graph is drawn, and hover effects fade.
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop(_CROPS.get(name))
            file = _FILES.get(name, FOLDER / f"{name}.png")
            image.save(file, optimize=True)
            print(file)

        follow(page, url, picture)


if __name__ == "__main__":
    main()
