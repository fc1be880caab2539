from pathlib import Path

import pytest

from harness.browser import choose, expect, new_page, settle


@pytest.fixture
def learn(page):
    page.get_by_role("link", name="Learn").click()
    return page


def predict(page, title, guess, right=True):
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.get_by_text("Make your prediction")).to_be_visible()
    expect(page.locator(".outcome")).to_have_count(0)
    page.get_by_role("main").locator("label").get_by_text(guess, exact=True).click()
    expect(page.locator(".st-key-answer")).to_contain_text("Right." if right else "The answer is")
    settle(page)


def shows(page, text):
    expect(page.locator(".st-key-result")).to_contain_text(text)


def slide(page, name, key):
    settle(page)
    page.get_by_role("slider", name=name).press(key)


def onwards(page):
    page.get_by_role("button", name="Next").click()


def test_every_lesson_shows_what_it_claims(learn):
    page = learn
    predict(page, "Pairs and entities", "Two", right=False)
    shows(page, "{Ida, Ruth, she}. Contradiction")
    slide(page, "Ruth – she", "Home")
    shows(page, "{Ida, she} {Ruth}. The decisions agree")
    onwards(page)

    predict(page, "Who cannot corefer", "She – her")
    expect(page.locator("tr:has(.bad)")).to_contain_text(["Only Lena"])
    page.get_by_text("Allow “X is Y”").click()
    expect(page.locator("tr:has(.bad)")).to_contain_text(["Vera is the captain", "Only Lena"])
    onwards(page)

    predict(page, "Transitivity", "Tom – he")
    page.get_by_role("button", name="Karl – his").click()
    shows(page, "still joined")
    page.locator(".picture text", has_text="0.60").click()
    shows(page, "You keep 1.80; the optimum keeps 2.10")
    for pair in ("Tom – he", "Karl – his"):
        page.get_by_role("button", name=pair).click()
        settle(page)
    shows(page, "Karl – he is cut in vain")
    expect(page.locator(".katex-html")).to_contain_text("1+1−0=2")
    onwards(page)

    predict(page, "The integer program", "29,640")
    shows(page, "The optimum is 2.10")
    expect(page.locator(".katex .fbox")).to_have_count(10)
    slide(page, "he – his", "Home")
    shows(page, "The optimum is 1.40")
    page.get_by_text("On demand", exact=True).click()
    shows(page, "1 inequality instead of 12, for the same optimum of 1.40")
    onwards(page)

    predict(page, "Relaxation labelling", "With Mia")
    slide(page, "Step", "ArrowRight")
    expect(page.get_by_role("img", name="{Mia, She} {Rosa, her}")).to_be_visible()
    page.get_by_role("radio", name="Rosa", exact=True).click()
    expect(page.locator(".st-key-arithmetic")).to_contain_text("÷ -0.45 (the worst)")
    expect(page.locator(".st-key-arithmetic")).not_to_contain_text("÷ 0.00")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("img", name="{Mia, She, her} {Rosa}")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    onwards(page)

    predict(page, "Pruning and order", "With Ben")
    shows(page, "goes with Ben")
    for said in (
        "Ben. Ben's side has 3 × 0.12",
        "Carl. Ben's side has 2 ×",
        "Carl. Ben's side has 1",
    ):
        slide(page, "Links that each mention keeps", "ArrowLeft")
        shows(page, f"goes with {said}")
    page.get_by_role("radio", name="An initial").click()
    shows(page, "{R. Okafor, he} {a clerk} {Rita Okafor}")
    page.get_by_role("radio", name="a clerk").press("Space")
    expect(page.get_by_label("Take names first")).to_be_enabled()
    page.get_by_text("Take names first").click()
    shows(page, "{R. Okafor, Rita Okafor} {a clerk, he}. Right.")
    onwards(page)

    predict(page, "Metrics disagree", "MUC falls and CEAF rises")
    muc_and_ceaf = page.locator(".working tr:is(:nth-child(2), :nth-child(5)) b")
    expect(muc_and_ceaf).to_have_text(["0.86", "0.60"])
    page.get_by_role("button", name="Repaired").click()
    expect(muc_and_ceaf).to_have_text(["0.67", "0.80"])
    page.get_by_role("button", name="CEAF-m").click()
    expect(page.locator(".steps-of")).to_contain_text("{Ann, hers} with {She, Ann, hers} earns 2")
    choose(page, "She", "A")
    expect(muc_and_ceaf).to_have_text(["1.00", "1.00"])


def test_a_teacher_hands_out_a_sandbox_as_a_link(learn, browser):
    page = learn
    page.get_by_text("Sandbox", exact=True).click()
    settle(page)
    page.get_by_role("textbox").fill("So long. " * 80)
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_role("alert")).to_contain_text("719 characters")
    settle(page)
    page.get_by_role("textbox").fill("[Mary] thanked [him] for [her] ![x](/x.png) <b>book</b>.")
    page.get_by_role("button", name="Score it").click()
    expect(page.locator(".passage")).to_contain_text("<b>book</b>", timeout=60_000)
    settle(page)
    choose(page, "Pair (or click its arc)", "Mary – her")
    settle(page)
    page.get_by_role("radio", name="forced").click()
    expect(page.locator(".picture")).to_contain_text("forced")
    page.get_by_role("button", name="relax", exact=True).click()
    expect(page.locator(".picked")).to_have_text("relax")
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert ">forced</text>" in Path(download.value.path()).read_text()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("link", name="Inspect")).to_be_hidden()
    settle(page)

    student = new_page(browser)
    student.goto(page.url)
    expect(student.locator(".picked")).to_have_text("relax")
    expect(student.locator(".picture")).to_have_text(page.locator(".picture").text_content())
    assert student.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 18
    student.context.close()


def test_the_first_run_hint_explains_its_terms_and_stays_dismissed(page):
    hint = page.locator(".st-key-first_run")
    expect(hint).to_contain_text("Corefscope finds the mentions")
    term = hint.locator(".term").first
    term.focus()
    assert "A phrase that refers" in term.evaluate("e => getComputedStyle(e, '::after').content")
    page.get_by_role("button", name="Got it").click()
    expect(hint).to_have_count(0)
    page.wait_for_function("document.cookie.includes('corefscope_hint')")
    page.reload()
    page.locator(".mention.selected").first.wait_for()
    expect(hint).to_have_count(0)
