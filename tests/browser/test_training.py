from coref_ui.paths import SAMPLES
from harness.browser import expect, settle, unfold


def test_a_model_is_adapted_in_the_library_and_switched_to(page, served):
    models = served[1].parent / "workspace" / "models"
    page.get_by_role("link", name="Library").click()
    page.locator(".st-key-files_0 input[type=file]").set_input_files(
        [SAMPLES / "bridge.conllu", SAMPLES / "island.conllu"]
    )
    expect(page.get_by_text("Imported 2 documents.")).to_be_visible()
    unfold(page, "Train a model on these documents")
    expect(page.get_by_text("Imported with entities (2)")).to_be_visible()

    def train(name):
        settle(page)
        page.get_by_role("textbox", name="Name").fill(name)
        page.get_by_role("textbox", name="Name").press("Enter")
        page.get_by_role("button", name="Train", exact=True).click()

    train("../outside")
    expect(page.get_by_role("alert")).to_contain_text("A model's name")
    train("harbour")
    expect(page.get_by_text("Training “harbour” on 2 documents")).to_be_visible()
    switch = page.get_by_role("button", name="Switch to it")
    expect(switch).to_be_visible(timeout=180_000)
    scores = page.locator(".st-key-own_models")
    expect(scores).to_contain_text("Before: general")
    expect(scores).to_contain_text("After: harbour")
    assert [file.name for file in models.parent.rglob("*.model")] == ["harbour.model"]

    train("Harbour")
    expect(page.get_by_role("alert")).to_contain_text("already")
    switch.click()
    expect(page.get_by_role("button", name="In use")).to_be_disabled()
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator(".facts")).to_contain_text("Model harbour")
    page.locator(".mention").first.wait_for()

    page.get_by_role("link", name="Library").click()
    page.get_by_role("button", name="Delete model").click()
    page.get_by_role("button", name="Delete it").click()
    expect(scores).to_have_count(0)
    assert list(models.iterdir()) == []
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator(".facts")).to_contain_text("Model general")
    page.locator(".mention").first.wait_for()
