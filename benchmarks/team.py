"""Ten annotators edit LitBank documents on one server for five minutes, about once a second each.

Also counts the decisions that the three annotations of the play leave to an adjudicator.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from benchmarks.wire import Tab
from coref_core import read
from coref_core.agreement.measures import labels_of, measure
from coref_core.agreement.proposal import Proposal
from coref_core.workspace import Workspace, team
from coref_core.workspace.readings import bare
from harness.browser import server
from harness.corpora import DATA

ANNOTATORS = 10


async def annotate(
    url: str, token: str, layer: int, ids: list[str], seconds: float, ready: asyncio.Barrier
) -> tuple[list[float], list[str]]:
    """Gives each save's time, and the origin of each edit that was acknowledged."""
    chance, times, saved = random.Random(layer), [], []
    async with Tab(url, "Annotate", f"document={layer}", f"corefscope_session={token}") as tab:
        address = {name: tab.data("editor")[name] for name in ("workspace", "layer")}
        message = address | {"tab": "bench", "base": None, "position": None}

        async def send(requests: list[dict], cursor: str) -> float:
            outbox = message | {"requests": requests, "cursor": cursor}
            taken = await tab.change("editor", json_value=json.dumps({"outbox": outbox}))
            message.update(base=tab.data("editor")["base"])
            return taken

        await send([], ids[0])
        await ready.wait()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            await asyncio.sleep(chance.uniform(0.5, 1.5))
            seq, base, (id, partner) = len(times) + 1, message["base"], chance.sample(ids, 2)
            edit = (
                {"op": "note", "text": str(seq)}
                if seq % 3 == 0
                else {"op": "move", "partner": partner}
            )
            origin = f"bench {seq}"
            times.append(await send([edit | {"ids": [id], "id": origin, "base": base}], id))
            assert tab.data("editor")["answers"][origin]["kind"] == "done", tab.errors
            if message["base"] != base:
                saved.append(origin)
    return times, saved


def editing(seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        workspace, seats = Workspace(Path(scratch, "workspace")), []
        for number, file in enumerate(sorted(DATA.glob("litbank/dev/*.conll"))[:ANNOTATORS], 1):
            token = team.sign_in(workspace.folder, team.add(workspace.folder, f"a{number}"))
            (source,) = workspace.add(file.name, file.read_bytes())
            start = bare(workspace.imported(source), mentions=True)
            layer = workspace.start_layer(
                source, start, mode="manual", model="fiction", member=number
            )
            seats.append((token, layer, [mention.id for mention in start.mentions]))

        async def session(url: str) -> list[tuple[list[float], list[str]]]:
            ready = asyncio.Barrier(ANNOTATORS)
            return await asyncio.gather(*(annotate(url, *seat, seconds, ready) for seat in seats))

        with server(Path(scratch), "--allow-host", "corefscope.test") as url:
            results = asyncio.run(session(url))
        lost = sum(
            len(set(saved) - {edit.origin for edit in workspace.edits.history(layer)})
            for (_, layer, _), (_, saved) in zip(seats, results, strict=True)
        )
    times = [1000 * taken for own, _ in results for taken in own]
    print_table(
        ["Edits", "Lost", "Median (ms)", "95% (ms)", "Slowest (ms)"],
        [[sum(len(saved) for _, saved in results), lost, *np.quantile(times, [0.5, 0.95, 1])]],
    )


def adjudicating() -> None:
    agreement = measure({file.name: read(file) for file in sorted(DATA.glob("parallel/*.conll"))})
    (votes,), (panel,) = agreement.votes, agreement.panels
    labels = labels_of(panel, 0)
    unlike = sum(len(own) < len(votes.annotators) or len(set(own)) > 1 for own in labels)
    print(
        f"\nAlpha {agreement.alpha:.3f}. {len(votes.differing)} of {len(votes.items)} mentions "
        f"differ in span or antecedent; {unlike} of {len(labels)} spans differ in their entity."
    )
    rows = []
    for habit in ("The proposal", "A random annotator"):
        chance, proposal = random.Random(0), Proposal(votes)
        clear = len(proposal.clear_majorities)
        while proposal.questions:
            options = proposal.questions[0].options
            chosen = options[0]
            if habit != "The proposal":
                (chosen,) = chance.choices(options, [len(o.annotators) for o in options])
            proposal = Proposal(votes, (*proposal.decisions, chosen.decision))
        kinds = Counter(decision.kind for decision in proposal.decisions)
        rows.append([habit, kinds["link"], kinds["span"], clear, kinds.total() - clear + 1])
    print_table(
        ["Follows", "On entities", "On spans", "Of those with a majority", "Keys with M"], rows
    )


if __name__ == "__main__":
    adjudicating()
    editing(float(sys.argv[1]) if sys.argv[1:] else 300)
