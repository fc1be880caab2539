"""Whether any label overlaps another or is cut off: python -m benchmarks.figures

It draws every violation of the dev documents, and each whole text, at all three stages, and
measures the labels' boxes in Chromium. It prints each fault, and fails if there is one.
"""

import sys
from itertools import product

from benchmarks.common import corpus, print_table
from coref_core.explain.figures import STAGES
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from harness.browser import chromium
from harness.figures import figures_of
from harness.geometry import faults_of

_MODELS = {"litbank": "fiction", "gum": "general"}


def main() -> None:
    rows = []
    with chromium() as browser:
        page = browser.new_page()
        for (name, model), mentions in product(_MODELS.items(), ("detect", "given")):
            documents, figures, faulty = corpus(name), 0, 0
            for document in documents:
                run = run_pipeline(document, Settings(model=model, mentions=mentions))
                for stages in figures_of(run):
                    figures += len(stages)
                    for faults in filter(None, faults_of(page, stages)):
                        faulty += 1
                        print(document.id, *faults, sep="\n  ")
            violations = figures // len(STAGES) - len(documents)
            rows.append([name, mentions, len(documents), violations, figures, faulty])
    print_table(["Dev set", "Mentions", "Documents", "Violations", "Figures", "With a fault"], rows)
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main()
