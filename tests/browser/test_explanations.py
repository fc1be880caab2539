"""Inspect's reasons: the verdict, the folds, the closest calls and the solvers side by side."""

import highspy
import pytest

from harness.browser import choose, expect, settle, switch_rule, unfold
from harness.inspecting import open_umbrella


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_conflict_from_its_verdict_to_its_program_and_the_other_solver(page, tmp_path):
    open_umbrella(page)
    expect(page.locator(".st-key-verdict")).to_contain_text("A chain of 2 links had joined them.")
    expect(page.locator(".inequality")).to_have_count(0)
    unfold(page, "This conflict as an integer program")
    expect(page.locator(".inequality .binds")).to_have_text(["xbd + xcd ≤ 1"])
    expect(page.locator(".st-key-program")).to_contain_text("The optimum is 1.68.")

    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="as .lp").click()
    download.value.save_as(path := tmp_path / "umbrella.lp")
    page.keyboard.press("Escape")
    assert "m2_A_neighbour__m4_his" in path.read_text()
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(path))
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(1.68)

    open_tab(page, "Solvers side by side")
    choose(page, "Compare with", "ILP beside closure (every link)")
    rows = page.locator(".st-key-comparison tr")
    expect(rows).to_have_count(4)
    expect(rows.last).to_contain_text("2.29")
    assert rows.nth(1).locator("td").all_inner_texts()[:2] == ["1.68", "0"]
    assert rows.nth(3).locator("td").all_inner_texts()[:2] == ["2.29", "1"]
    expect(page.locator(".st-key-comparison")).to_contain_text("The two differ on 2 mentions.")
    expect(page.locator(".picture")).to_have_count(2)

    settle(page)
    switch_rule(page, "clause")
    open_tab(page, "Conflicts")
    closest = page.locator(".violation").first
    expect(closest).to_contain_text("but could")
    closest.click(position={"x": 4, "y": 4})
    expect(page.locator(".st-key-what_if")).to_contain_text("Forced apart")
