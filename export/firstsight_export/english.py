"""The data sets, their labels and the recogniser's prompts are in English."""

from functools import cache

from firstsight.languages.english.names import Names
from firstsight.meaning.catalogue import built_in


@cache
def names() -> Names:
    return Names(built_in())


def id_of(name: str) -> str:
    """The name itself, if the catalogue does not have it."""
    return names().named(name) or name
