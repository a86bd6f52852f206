"""The words that the recogniser is shown for each of the catalogue's names."""

from collections.abc import Iterator
from pathlib import Path

import tomlkit

from firstsight.languages.english.grammar import with_article
from firstsight.languages.english.names import Names
from firstsight.meaning.catalogue import Catalogue, listed
from firstsight.vision.naming.lexicon import Cue, Look, prompt_for
from firstsight_export.english import id_of

SOURCE = Path(__file__).with_name("looks.toml")


def prompts(catalogue: Catalogue) -> list[tuple[Look, str]]:
    return [(look, prompt_for(words)) for look, words in _phrases(catalogue)]


def _phrases(catalogue: Catalogue) -> Iterator[tuple[Look, str]]:
    stored, names = tomlkit.parse(SOURCE.read_text(encoding="utf-8")).unwrap(), Names(catalogue)
    instead, heaped = {id_of(name): phrases for name, phrases in stored["instead"].items()}, listed(stored["heaped"])
    for entry in catalogue:
        if entry.id in instead:
            yield from ((Look(entry.id), words) for words in listed(instead[entry.id]))
        elif not entry.vague:
            yield Look(entry.id), names.indefinite(entry.id)
        if names.countable(entry.id) and catalogue.is_a(entry.id, *map(id_of, heaped)):
            yield Look(entry.id), f"a pile of {names.plural(entry.id)}"
    for name, phrases in stored["more"].items():
        yield from ((Look(id_of(name)), words) for words in listed(phrases))
    for package, contents in stored["packed"].items():
        for thing in map(id_of, listed(contents)):
            yield Look(thing, id_of(package)), f"{with_article(package)} of {names.plural(thing)}"
    for cue, phrases in stored["cues"].items():
        yield from ((Look(Cue[cue.upper()].value), words) for words in listed(phrases))
