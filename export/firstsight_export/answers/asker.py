"""The wording of questions about one photo."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from firstsight.languages.english.grammar import with_article
from firstsight.meaning.catalogue import built_in, listed
from firstsight_export import english
from firstsight_export.answers.question import Key, Kind, Question
from firstsight_export.answers.words import groups, holds, table
from firstsight_export.coco import Entry


@dataclass(frozen=True)
class Asker:
    photo: Entry
    others: Sequence[Entry]  # of its set and split, from which false choices are drawn
    random: Random

    def what(self, key: Key, wording: str) -> Iterator[Question]:
        yield self.worded(wording, "thing", key)
        catalogue = built_in()
        broader = catalogue.lineage(english.id_of(key.right[0]))[1:]
        sort = next((each for each in broader if each == "food" or not catalogue[each].vague), None)
        if sort and wording != "package":
            right = tuple(each for each in key.right if sort in catalogue.lineage(english.id_of(each))[1:])
            key = replace(key, right=right, true=key.right + key.true)
            yield self.worded("kind", "kind", key, thing=english.names().name(sort))

    def colour(self, colours: Sequence[str], thing: str, known: Key, alone: bool = True) -> Question:
        key = Key(tuple(colours), known.right + known.true)
        return self.worded(
            "own_colour" if alone and self.random.random() < 0.5 else "colour", "colour", key, thing=thing
        )

    def choice(self, name: str, rival: str, known: Key) -> Question:
        first, second = self.random.sample([name, rival], 2)
        key = replace(known, right=known.right or (name,), false=(*known.false, rival))
        return self.worded("choice", "choice", key, a=_indefinite(first), b=_indefinite(second))

    def whether(self, wording: str, name: str, rival: str, known: Key) -> Question:
        yes = self.random.random() < 0.5
        asked = name if yes else rival
        return self.worded(wording, "yes or no", replace(known, yes=yes, asked=asked), a=_indefinite(asked))

    def unseen(self, wording: str, kind: Kind, known: Key, thing: str = "") -> Question:
        """A question whose answer is not in the photo."""
        key = Key(true=known.right + known.true, asked=known.asked)
        return replace(self.worded(wording, kind, key, thing=thing), answerable=False)

    def worded(self, wording: str, kind: Kind, key: Key, **names: str) -> Question:
        text = self.random.choice(listed(table()["wordings"][wording])).format(**names)
        return Question(self.photo.path, text, kind, key)


def names(things: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(english.names().name, things)))


def _indefinite(name: str) -> str:
    thing = english.names().named(name)
    if thing is None:
        return name  # of the labels, only foods lack an entry
    return with_article(name) if english.names().countable(thing) else name


@cache
def near(one: str, other: str) -> bool:
    """Whether a person might call the same thing by both names."""
    first, second = (built_in().implied(english.id_of(name)) for name in (one, other))
    alike = (set(map(english.id_of, group)) for group in groups(table()["alike"]))
    related = first[0] in second or second[0] in first or holds(one, other) or holds(other, one)
    return related or any(group.intersection(first) and group.intersection(second) for group in alike)
