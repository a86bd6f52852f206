import pytest

from firstsight import modes
from firstsight.meaning.statements import Headline
from tests.questions.conftest import understanding  # noqa: F401


@pytest.fixture
def plain_modes(monkeypatch):
    """Every question but a search is answered with what is in the picture, which shows which picture that was."""

    def headline(context, query):
        yield Headline(context.headline())

    def no_page(*_):
        yield from ()
        return False

    monkeypatch.setattr(modes.page, "answered", no_page)
    for table in (modes.OF_PRINT, modes.OF_A_SCENE):
        for intent, mode in table.items():
            if mode is not modes.find.find:
                monkeypatch.setitem(table, intent, headline)
