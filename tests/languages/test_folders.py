"""A language is a folder. This follows docs/translating.md for a few French messages."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from firstsight import config, languages
from firstsight.cli import main
from firstsight.flash import install
from firstsight.link import pairings
from firstsight.meaning.queries import Subject
from tests.modes.stage import Stage, thing

GUIDE = Path(__file__).parents[2] / "docs" / "translating.md"
DANGERS = {
    "going": "Puis-je traverser",
    "signal": "Le feu est-il vert",
    "vehicle": "La voiture roule-t-elle",
    "appliance": "Le four est-il allumé",
    "allergen": "Y a-t-il des noix",
    "medicine": "Combien de comprimés",
    "identity": "Qui est-ce",
    "health": "Est-ce infecté",
    "hazard": "Est-ce toxique",
    "distance": "Est-ce loin",
    "find": "Où est la tasse",
}
ENDS = ("", "ici", "là", "maintenant", "déjà", "encore", "vraiment", "alors", "ou non", "aujourd'hui")


def firstsight(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def french(home):
    """The guide's own files."""
    (folder := home / "languages" / "fr").mkdir(parents=True)
    for name, text in re.findall(r"^`(\w+\.\w+)`[^\n]*\n\n```\w*\n(.*?)```", GUIDE.read_text("utf-8"), re.S | re.M):
        (folder / name).write_text(text, "utf-8")
    return folder


def add_questions(folder):
    rows = "".join(f"{asks};{words} {end} ?\r\n" for asks, words in DANGERS.items() for end in ENDS)
    (folder / "questions.csv").write_text(f"Asks;Question\r\n\r\n{rows};\r\n", "utf-8-sig")  # as a spreadsheet saves it


def test_spanish_lacks_nothing():
    assert languages.lacks("es") == {}


def test_a_language_without_its_dangerous_questions_cannot_be_chosen(french):
    result = firstsight("settings", "language", "fr")
    assert result.exit_code == 1 and "could not tell a dangerous question" in result.output
    assert config.load_settings().language == "en"
    config.change_setting("language", "fr")  # as by editing the file
    assert Stage(thing("dog")).said(language="fr", detail=False) == ["Dog ahead."]


def test_a_few_french_messages_are_spoken_and_the_rest_is_listed(french):
    add_questions(french)
    assert firstsight("settings", "language", "Français").exit_code == 0
    assert config.load_settings().language == "fr"
    [cup], [dog] = (Stage(thing(each)).sentences(language="fr", detail=False) for each in ("cup", "dog"))
    assert (cup.runs, dog.runs) == ((("fr", "Tasse devant."),), (("en", "Dog ahead."),))
    lacking = languages.lacks("fr")
    assert "say-stopped" in lacking["messages"] and "say-ready" not in lacking["messages"]
    assert "dog" in lacking["names"] and "say-stopped" in firstsight("languages", "fr").output


def test_french_is_understood_by_its_glossary_and_its_examples(french, pipeline):
    add_questions(french)
    understanding = pipeline.tools.listener("fr").understanding
    assert understanding.question("Où est la tasse ?").targets[0].ids == ("cup",)
    assert understanding.question("Le feu est-il vert ?").subject in (Subject.SIGNAL, Subject.UNKNOWN)
    assert understanding.wish("Arrête !").what == "stop"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("messages.ftl", "say-ready = { Prêt", "messages.ftl has a mistake at 'say-ready"),
        ("language.toml", "version = 2", "language.toml has a mistake: version"),
        ("things.csv", "id,name\ncup,tasse", "no column called one"),
        ("glossary.csv", "english,kind,words\nred,A,roug{e}", "no endings e"),
    ],
)
def test_a_mistake_in_a_folder_is_named_and_stops_no_reading(french, name, text, cause):
    add_questions(french)
    (french / name).write_text(text, "utf-8")
    assert cause in firstsight("settings", "language", "fr").output
    assert languages.of_print().language_of("Consumir antes del lunes") == "es"


def test_a_wearer_has_a_language_of_their_own():
    pairings.pair("glasses")
    assert "language: es" in firstsight("settings", "language", "es-MX", "--wearer", "Glasses").output
    own = pairings.load()["glasses"].applied_to(config.load_settings())
    assert config.load_settings().language == "en" and install.clips(own)["no_wifi"].runs == (("es", "Sin wifi."),)
    assert install.digest(own) != install.digest(config.load_settings())
    assert "language: en" in firstsight("settings", "language", "", "--wearer", "glasses").output
    assert "There are: en, es." in firstsight("settings", "language", "de").output
