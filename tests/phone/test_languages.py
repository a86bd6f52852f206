"""The page is in its wearer's language."""

from firstsight.link import pairings
from tests.phone.user import link_for


def test_the_page_follows_its_wearer_s_language(companion, user, violations):
    link = link_for("mine")
    pairings.set_language("mine", "es")
    user.page.goto(link)
    user.page.get_by_role("button", name="Buscarlo").wait_for()
    user.reads("Listo.")
    assert user.page.get_attribute("html", "lang") == "es" and user.state == "Pulsa"
    assert violations() == []
    user.click("Buscarlo")
    user.reads("Escribe antes una pregunta")
    pairings.set_language("mine", None)
    user.page.get_by_role("button", name="Find it").wait_for()
    user.reads("Ready.")
