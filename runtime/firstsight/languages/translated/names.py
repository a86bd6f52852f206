"""The catalogue's things, each with its forms and its gender."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from firstsight.languages import Mention
from firstsight.languages.translated.folder import THINGS, Folder, phrases
from firstsight.meaning.catalogue import SOMETHING

_WORD = re.compile(r"[^\W_]+")


class Noun(NamedTuple):
    one: str  # empty if it comes as a plural, as scissors do
    many: str  # empty if it takes no article, as milk does
    gender: str

    @property
    def countable(self) -> bool:
        return bool(self.one and self.many)

    def values(self, many: bool = False) -> dict[str, str]:
        """As messages are given it."""
        number = "stuff" if not self.many else "many" if many or not self.one else "one"
        return {"name": self.many if number == "many" else self.one, "gender": self.gender, "number": number}


class Things:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._rows = [row for row in folder.rows(THINGS, "id", "one", "many", "gender") if row["one"] or row["many"]]
        self.nouns = {row["id"].lower(): Noun(row["one"], row["many"], row["gender"].lower()) for row in self._rows}

    def forms(self) -> Iterator[tuple[str, str, bool]]:
        """Each word for each thing, and whether it is a plural. A thing's own name comes before another's `also`."""
        for thing, noun in self.nouns.items():
            yield from ((words, thing, many) for words, many in ((noun.one, False), (noun.many, True)) if words)
        others = [(words, row["id"].lower()) for row in self._rows for words in phrases(row.get("also", ""))]
        yield from ((words, thing, False) for words, thing in others)
        yield from ((self.plural(words), thing, True) for words, thing in others)

    def plural(self, words: str) -> str:
        first, space, rest = words.partition(" ")
        rules = (pattern.sub(ending, first, 1) for pattern, ending in self._plurals if pattern.search(first))
        return next(rules, first) + space + rest

    @cached_property
    def _plurals(self) -> tuple[tuple[re.Pattern[str], str], ...]:
        return self._folder.about.spelling.plurals


class Names:
    """For a name that a wearer teaches."""

    def __init__(self, folder: Folder, things: Things, suggests_medicine: Callable[[str], bool]) -> None:
        self._folder, self._things, self.suggests_medicine = folder, things, suggests_medicine
        forms = [(folder.words(words), thing) for words, thing, _ in things.forms() if thing != SOMETHING]
        self._ids = dict(reversed(forms))
        self._most_words = max(map(len, self._ids), default=0)

    def name(self, thing: str) -> str:
        noun = self._things.nouns.get(thing)
        return noun.values()["name"] if noun else thing.replace("_", " ")

    def named(self, words: str) -> str | None:
        return self._ids.get(self._folder.words(words))

    def mentions(self, text: str) -> list[Mention]:
        words, found, start = list(_WORD.finditer(text)), [], 0
        while start < len(words):
            ends = range(min(start + self._most_words, len(words)) - 1, start - 1, -1)
            spans = ((end, text[words[start].start() : words[end].end()]) for end in ends)
            end, thing = next(((end, thing) for end, each in spans if (thing := self.named(each))), (start, None))
            found += [Mention(thing, words[start].start(), words[end].end())] if thing else []
            start = end + 1
        return found

    def main_thing(self, phrase: str) -> tuple[str | None, str]:
        return next((each.id for each in self.mentions(phrase)), None), phrase
