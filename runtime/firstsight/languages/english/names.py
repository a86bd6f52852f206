"""Which of the catalogue's things some words name, and how a thing is said."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit

from firstsight.languages import Mention
from firstsight.languages.english.grammar import plural, with_article
from firstsight.languages.english.subjects import PATTERNS
from firstsight.meaning.catalogue import SOMETHING, Catalogue, listed
from firstsight.meaning.queries import Subject

_WORD = re.compile(r"[^\W_]+")
# Phrases that hold a thing's name without meaning the thing.
_OTHER_MEANINGS = re.compile(
    r"""\b(?:train\ (?:station|track|platform|yard)s? | bus\ (?:stop|station|lane)s? | car\ park
    | bike\ (?:lane|path|rack)s? | ski\ (?:slope|resort|lift|pole|jacket|suit|run|trail|gear|boot)s? | toilet\ paper
    | table\ ?cloths? | ball\ (?:park|game|field) | football\ (?:field|game|stadium|pitch)
    | pedestrian\ (?:crossing|signal)s? | o'clock | zebra\ crossings? | dog\ park | couple\ of | computer\ (?:room|lab)
    | baby(?=\ (?:elephant|giraffe|zebra|sheep|cow|bear|bird|horse)) | adult(?=\ (?:elephant|giraffe|zebra))
    | passenger(?=\ (?:train|jet|plane|bus|airplane)) | (?<=\ban\ )orange(?=\ and\ (?!an?\b)\w)
    | orange(?=\ (?!(?:is|on|in|ahead|at|sits?|and)\b)\w) | (?<=\bis\ )orange | (?<=\band\ )orange\b(?!s)
    | can(?=\ (?:be|see|i|you|we)\b) | (?<=\b(?:is|be)\ )\w+ing | (?<=\bare\ )\w+ing
    | (?:light|cream|lime|olive)(?=[ -](?:blue|green|brown|gr[ae]y|pink|yellow|purple|colou?r\w*)\b))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNT = re.compile(r"^(an?|the|my|some|one|two|three|four|\d+) ")
# A phrase's main noun comes before these: "a man on a bench" is a man.
_AFTER_THE_NOUN = re.compile(
    r" (?:of|on|in|at|by|to|for|with|near|next|under|over|behind|beside|ahead|outside|that|who|which)\b| ?[,(]"
)
# Some of a thing, or a part of it: "a slice of pizza" is pizza, where "a cup of tea" is a cup.
_PORTION = re.compile(
    r"""(?:\w+\ ){0,2}?(?:group|crowd|couple|pair|bunch|lot|load|plenty|number|pile|heap|stack|row|line|queue|set|herd
    |flock|team|family|fleet|collection|variety|assortment|cluster|slice|piece|bit|chunk|lump|loaf|loaves|half|part
    |portion|serving|flight|kind|sort|type|front|back|side|top|bottom|edge|end|corner)(?:e?s)?\ of\ """,
    re.VERBOSE,
)
# What a thing is doing, or what was done to it, comes after its noun: "boys wearing shorts" are boys.
_PARTICIPLE = re.compile(r" (?:is |are )?(?:\w{2,}ing|\w{3,}ed$|held|hung|holds|wears|rides|carries|has)\b")


class Names:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, stored = catalogue, _stored()
        self._spelt: dict[str, str] = stored["names"]
        self.stuff, self.plurals = set(stored["stuff"].split()), set(stored["plurals"].split())
        also = (each.split(": ") for each in listed(stored["also"]))
        # Of two things that one word could mean, the later here wins.
        words = [(word, thing) for thing, more in also for word in more.split("/") if thing in catalogue]
        words += [(self.name(entry.id), entry.id) for entry in catalogue if entry.id != SOMETHING]
        singulars = [(word[:-1], thing) for word, thing in words if thing in self.plurals and word[-1] == "s"]
        plurals = [(plural(word), thing) for word, thing in words]
        self._ids = {_key(word): thing for word, thing in (*singulars, *plurals, *words)}
        self._most_words = max(map(len, self._ids))

    def name(self, thing: str) -> str:
        return self._spelt.get(thing) or thing.replace("_", " ")

    def countable(self, thing: str) -> bool:
        return thing not in self.stuff and thing not in self.plurals

    def indefinite(self, thing: str) -> str:
        """As in "a carton", "milk" and "scissors"."""
        return with_article(self.name(thing)) if self.countable(thing) else self.name(thing)

    def plural(self, thing: str) -> str:
        return plural(self.name(thing)) if self.countable(thing) else self.name(thing)

    def subject(self, thing: str, count: int) -> tuple[str, str]:
        """As in "dog" and "is", or "dogs" and "are"."""
        many = thing in self.plurals or (count > 1 and self.countable(thing))
        return (self.plural(thing), "are") if many else (self.name(thing), "is")

    def named(self, words: str) -> str | None:
        return self._ids.get(_key(words))

    def mentions(self, text: str) -> list[Mention]:
        """The longest name wins, so a hot dog is no dog."""
        words, found, index = list(_WORD.finditer(text)), [], 0
        others = [other.span() for other in _OTHER_MEANINGS.finditer(text)]
        while index < len(words):
            mention, length = self._first(words[index : index + self._most_words])
            if mention and not any(_misleads(mention, start, end, length) for start, end in others):
                found.append(mention)
            index += length
        return found

    def main_thing(self, phrase: str) -> tuple[str | None, str]:
        """ "Old man" is a person, and "bus driver" is no bus."""
        words = _COUNT.sub("", phrase.lower()).strip(".,")
        if whole := self.named(phrase) or self.named(words):
            return whole, words
        if portion := _PORTION.match(words):
            return self.main_thing(words[portion.end() :])[0], words
        head = _AFTER_THE_NOUN.split(words)[0]
        # A name may run on past the head, as in "old chest of drawers".
        mentions = [each for each in self.mentions(words) if each.start < len(head)]
        starts = {each.start for each in mentions}  # a participle may begin a name, as in "kitchen cutting board"
        for each in mentions:
            rest = head[each.end :]
            if re.fullmatch(r"\W*", rest) or (_PARTICIPLE.match(rest) and each.end + 1 not in starts):
                return each.id, words
        return None, words

    def suggests_medicine(self, words: str) -> bool:
        return bool(PATTERNS[Subject.MEDICINE].search(words.lower()))

    def _first(self, words: list[re.Match[str]]) -> tuple[Mention | None, int]:
        """The longest name that these words begin with, and how many of them it takes."""
        for length in range(len(words), 0, -1):
            if thing := self._ids.get(tuple(word[0].lower() for word in words[:length])):
                return Mention(thing, words[0].start(), words[length - 1].end()), length
        return None, 1


@cache
def _stored() -> dict[str, Any]:
    return tomlkit.parse(Path(__file__).with_name("things.toml").read_text(encoding="utf-8")).unwrap()


def _key(words: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(words.lower()))


def _misleads(mention: Mention, start: int, end: int, length: int) -> bool:
    """A "bus lane" holds no bus. But "bus stop" is a name of its own, and "orange juice" runs past the colour."""
    inside = start <= mention.start and mention.end <= end
    return inside and (length == 1 or (start, end) != (mention.start, mention.end))
