"""Thirty visitors to a demo, each changing a control every five seconds, and three who do more.

Ten study samples in Inspect, ten a text of their own, and ten play in the sandbox. After 40
seconds, three heavy visitors start to paste one new text of nearly the greatest length after
another, each for another solver.
"""

import asyncio
import random
import re
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from benchmarks.wire import Tab
from coref_ui.samples import samples
from harness.browser import server
from harness.corpora import DATA

VISITORS, EVERY, SECONDS = 30, 5, 40
RULES = ("clause", "noun-phrase", "gender", "number", "person")
HEAVY_SOLVERS = ("ilp", "ilp-all-pairs", "relax")
WORDS = max(DATA.glob("books/*.txt"), key=lambda file: file.stat().st_size).read_text().split()


def unfold(tab: Tab) -> None:
    """From the next page run on, Inspect shows the threshold and all the solvers."""
    tab.put("model_and_options", bool_value=True)


async def paste(tab: Tab, chance: random.Random, words: int) -> float:
    start = chance.randrange(len(WORDS) - words)
    tab.put("pasted", string_value=" ".join(WORDS[start : start + words]))
    seconds = await tab.change("Open it", trigger_value=True)
    tab.forget()
    unfold(tab)
    return seconds


async def visit(url: str, number: int, ready: asyncio.Barrier) -> tuple[list[float], list[str]]:
    chance, kind, times = random.Random(number), number % 3, []
    query = "lesson=sandbox" if kind == 2 else f"document={chance.choice(list(samples())[:-3])}"
    await asyncio.sleep(number / 2)
    async with Tab(url, "Learn" if kind == 2 else "Inspect", query) as tab:
        if kind == 1:
            await paste(tab, chance, 300)
        if kind != 2:
            unfold(tab)
            await tab.run()
        await ready.wait()
        start = time.monotonic() + chance.uniform(0, EVERY)
        for turn in range(2 * SECONDS // EVERY):
            await asyncio.sleep(start + turn * EVERY - time.monotonic())
            slider = {"double_array_value": {"data": [round(chance.uniform(0.2, 0.8), 2)]}}
            if kind == 2:
                times.append(await tab.change("sandbox_score", **slider))
            elif turn % 2:
                times.append(await tab.change("option_threshold", **slider))
            else:
                rule = f"rule_{chance.choice(RULES)}"
                times.append(await tab.change(rule, bool_value=chance.random() < 0.5))
    return times, tab.errors


async def burden(url: str, solver: str, ready: asyncio.Barrier) -> tuple[list[float], list[str]]:
    chance, times = random.Random(solver), []
    async with Tab(url, "Inspect") as tab:
        unfold(tab)
        await tab.run()
        await tab.change("solver", string_value=solver)
        await ready.wait()
        await asyncio.sleep(SECONDS + EVERY)
        end = time.monotonic() + SECONDS - EVERY
        while time.monotonic() < end and len(times) < 20:
            times.append(await paste(tab, chance, 2300))
    return times, tab.errors


async def lesson(url: str) -> list[tuple[list[float], list[str]]]:
    ready = asyncio.Barrier(VISITORS + len(HEAVY_SOLVERS))
    return await asyncio.gather(
        *(visit(url, n, ready) for n in range(VISITORS)),
        *(burden(url, solver, ready) for solver in HEAVY_SOLVERS),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch), "--demo") as url:
        results = asyncio.run(lesson(url))
        status = Path(f"/proc/{Path(scratch, 'server.pid').read_text()}/status").read_text()
        crashes = Path(scratch, "server.log").read_text().count("Traceback")
    visitors, heavy = results[:VISITORS], results[VISITORS:]
    errors = [error for _, own in results for error in own]
    print_table(
        ["Who", "Answers", "Median (s)", "95% (s)", "Slowest (s)"],
        [
            [who, len(times), *(f"{q:.2f}" for q in np.quantile(times, [0.5, 0.95, 1]))]
            for who, times in {
                "The class alone": [s for own, _ in visitors for s in own[: SECONDS // EVERY]],
                "With the heavy ones": [s for own, _ in visitors for s in own[SECONDS // EVERY :]],
                "The heavy visitors": [s for own, _ in heavy for s in own],
            }.items()
        ],
    )
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
    print(f"\n{len(errors) + crashes} errors; the server's peak memory was {peak} MB.", *errors[:3])


if __name__ == "__main__":
    main()
