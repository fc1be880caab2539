"""Pasting language models' answers into Inspect and Errors, and combining them."""

from harness.browser import expect, open_add_menu, settle, upload_corpus

MARKED = "[Ann](1) met [Mr Lee](2) in Rome. [She]({}) smiled, and [he](2) bowed to [her]({})."
RIGHT, WRONG = MARKED.format(1, 1), MARKED.format(2, 1)


def paste(page, answer, button, *, is_refused=False):
    settle(page)
    box = page.get_by_role("textbox", name="A language model's answer")
    if not box.is_visible():
        page.get_by_role("button", name="Paste a model's answer").click()
    box.fill(answer)
    page.get_by_role("button", name=button).click()
    if not is_refused:
        box.wait_for(state="detached")
        settle(page)
    return box


def test_inspect_lists_an_answers_violations_and_who_voted_how(page):
    open_add_menu(page)
    page.get_by_role("textbox", name="Or paste a text").fill(
        "Ann met Mr Lee in Rome. She smiled, and he bowed to her."
    )
    page.get_by_role("button", name="Open it").click()
    expect(page.locator(".mention").first).to_have_text("Ann")
    box = paste(page, "I cannot help.", "Check it", is_refused=True)
    expect(page.get_by_text("has no mentions")).to_be_visible()
    expect(box).to_have_value("I cannot help.")
    paste(page, f"Sure:\n```\n{WRONG.replace('Rome', 'Paris')}\n```", "Check it")
    page.reload()
    expect(page.get_by_text("Rome → Paris")).to_be_visible()
    expect(page.locator(".mention.selected").last).to_have_text("She")
    paste(page, WRONG, "Check it")
    paste(page, '[["Ann", "She", "her"], ["Mr Lee", "he"]]', "Check it")
    page.get_by_role("button", name="Combine the 3 answers").click()
    expect(page.get_by_text("Together: answer 1, answer 2. Apart: answer 3.").first).to_be_visible()


def test_errors_scores_pasted_answers_and_their_vote(page, tmp_path):
    page.get_by_role("link", name="Errors").click()
    (tmp_path / "key.txt").write_text(RIGHT)
    upload_corpus(page, "Key (gold)", tmp_path / "key.txt")
    paste(page, WRONG.partition(" to ")[0], "Score it")
    expect(page.get_by_text("Dropped: the answer leaves out")).to_be_visible()
    paste(page, RIGHT, "Score it")
    paste(page, '[["Ann", "She", "her"], ["Mr Lee", "he"]]', "Score it")
    page.get_by_text("Also combine them by vote").click()
    settle(page)
    page.get_by_role("tab", name="Compare").click()
    expect(page.locator("tr", has_text="Combined by vote").first).to_contain_text("100.00")
    page.locator(".example").first.get_by_role("button", name="Inspect").click()
    expect(page.get_by_text("The answer leaves out words")).to_be_visible()
