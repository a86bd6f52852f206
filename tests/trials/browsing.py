"""What the tests of the pages do with a browser."""

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
ZOOMED = {"width": 640, "height": 400}  # 1280 by 800 at 200%


def heading(page):
    return expect(page.get_by_role("heading", level=1))


def shows(page, words):
    expect(page.get_by_role("main")).to_contain_text(words, use_inner_text=True)


def press(page, name):
    """And wait for the page that follows, or for the form to come back."""
    button = page.get_by_role("button", name=name)
    button.evaluate(
        """(button) => {
          document.querySelector("h1").dataset.old = "";
          for (const pause of button.getAnimations()) pause.finish(); // against double taps
        }"""
    )
    button.click()
    page.wait_for_selector("h1:not([data-old])")
    page.wait_for_load_state()


def fill(page, *words):
    for place, word in zip(("First", "Second", "Third"), words, strict=False):
        page.get_by_label(f"{place} object").fill(word)


def choose(page, **values):
    page.evaluate(
        "(values) => Object.entries(values).forEach(([name, value]) =>"
        ' document.querySelector(`[name="${name}"][value="${value}"]`).click())',
        values,
    )
