"""The kind of object that a participant's words, or a spoken name, stand for. A trial keeps names in English."""

from functools import cache

from firstsight import languages
from firstsight.meaning.catalogue import built_in


@cache
def _names() -> languages.Names:
    return languages.load(languages.ENGLISH).names(built_in())


@cache
def _ids() -> dict[str, str]:
    """Version 0.1.0 named a thing by its COCO class."""
    return {name_of(entry.id): entry.id for entry in built_in()} | built_in().labels


def name_of(thing: str) -> str:
    return _names().name(thing)


def id_of(name: str) -> str:
    """A name that the wearer gave stays as it is, even if it is another word for one of ours."""
    return _ids().get(name, name)


def name_in(typed: str) -> str | None:
    thing, _ = _names().main_thing(typed)
    return thing and name_of(thing)


def kind_of_words(typed: str) -> str:
    thing, bare = _names().main_thing(typed)
    return kind_of_name(name_of(thing)) if thing else bare


def kind_of_name(name: str) -> str:
    """Its COCO class if it falls under one, so that trials agree with the data sets."""
    return built_in().class_of(id_of(name)) or name


def falls_under(name: str, kind: str) -> bool:
    """To say "car" is to name a vehicle, and "milk carton" names milk. To say "vehicle" is not to name a car."""
    return kind == kind_of_name(name) or kind in map(name_of, built_in().implied(id_of(name)))
