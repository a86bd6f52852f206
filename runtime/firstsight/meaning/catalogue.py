"""Each thing's id, broader kind and traits. Its words are each language's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import tomlkit

SOURCE = Path(__file__).with_name("catalogue.toml")
SOMETHING, PLACE = "something", "place"


class Trait(str, Enum):
    VEHICLE = "vehicle"
    SIGNAL = "signal"
    FOOD = "food"
    MEDICINE = "medicine"
    LANDMARK = "landmark"
    STAIRS = "stairs"
    PERSON = "person"
    ANIMAL = "animal"
    APPLIANCE = "appliance"  # it can be on, off, hot or locked
    PACKAGE = "package"  # its label says what it is
    PAPER = "paper"  # it is there to be read
    DISPLAY = "display"
    SCREEN = "screen"
    PICTURE = "picture"
    PLACE = "place"
    OFF_ROAD = "off road"  # to be told of being there is to be told of not being on the road
    UNKNOWN = "unknown"  # nothing is known of it, so it could be a vehicle or a signal


@dataclass(frozen=True)
class Entry:
    id: str  # for a thing that a user has added, their own words, which every language says as they are
    kind: str | None = None  # the id of the next broader thing
    own_traits: frozenset[Trait] = frozenset()
    contents: str | None = None  # of a package, where its name says so
    rare: bool = False  # beside things that look like it
    broad: bool = False  # it sorts a thing rather than names it
    vague: bool = False  # too broad to be worth saying of a thing
    backdrop: bool = False


class Catalogue:
    def __init__(self, entries: Iterable[Entry], labels: Mapping[str, str]) -> None:
        self._entries = {entry.id: entry for entry in entries}
        self.labels = dict(labels)  # the id of each of COCO's classes
        self._classes = {thing: label for label, thing in labels.items()}

    @classmethod
    def load(cls, path: Path) -> "Catalogue":
        stored = tomlkit.parse(path.read_text(encoding="utf-8")).unwrap()
        narrower = {thing: kind for kind, things in stored["narrower"].items() for thing in things.split()}
        marked = {mark: set(stored[mark].split()) for mark in ("rare", "broad", "vague", "backdrop")}

        def entry(thing: str, kind: str | None, traits: Iterable[str] = ()) -> Entry:
            marks = {mark: thing in things for mark, things in marked.items()}
            contents = stored["contents"].get(thing)
            return Entry(thing, narrower.get(thing, kind), frozenset(map(Trait, traits)), contents, **marks)

        entries = []
        for kind, table in stored["kinds"].items():
            entries.append(entry(kind, table.get("kind"), table.get("traits", ())))
            entries += [entry(thing, kind) for thing in table.get("things", "").split()]
        labels = (each.partition(": ") for each in listed(stored["labels"]))
        return cls(entries, {label: thing or label.replace(" ", "_") for label, _, thing in labels})

    def extended(self, entries: Iterable[Entry]) -> "Catalogue":
        """With a user's things too. They cannot take the traits off one that is already here."""
        return Catalogue([*self, *(entry for entry in entries if entry.id not in self)], self.labels)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, thing: object) -> bool:
        return thing in self._entries

    def __getitem__(self, thing: str) -> Entry:
        return self._entries.get(thing) or Entry(thing, own_traits=frozenset({Trait.UNKNOWN}))

    def id_of(self, label: str) -> str:
        """Of one of a detector's classes."""
        return self.labels.get(label) or next((each for each in [label.replace(" ", "_")] if each in self), label)

    def class_of(self, thing: str) -> str | None:
        """The label of the COCO class that it falls under: a mug is a cup."""
        return next((self._classes[kind] for kind in self.lineage(thing) if kind in self._classes), None)

    def lineage(self, thing: str) -> list[str]:
        """The thing, then each broader kind."""
        kind = self[thing].kind
        return [thing, *self.lineage(kind)] if kind else [thing]

    def is_a(self, thing: str, *kinds: str) -> bool:
        """Any of them."""
        return any(kind in kinds for kind in self.lineage(thing))

    def family(self, thing: str) -> str:
        """The broadest kind within which things are taken for each other."""
        return next(kind for kind in reversed(self.lineage(thing)) if kind != "living_thing" or kind == thing)

    def implied(self, thing: str) -> list[str]:
        """All that is true of such a thing: a milk carton is a carton, and it is milk."""
        contents = self[thing].contents
        return self.lineage(thing) + (self.lineage(contents) if contents else [])

    def traits(self, thing: str) -> frozenset[Trait]:
        return frozenset(trait for each in self.lineage(thing) for trait in self[each].own_traits)

    def has(self, thing: str, *traits: Trait) -> bool:
        """Any of them."""
        return not self.traits(thing).isdisjoint(traits)

    def is_backdrop(self, thing: str) -> bool:
        """What is photographed is often on it or in it."""
        return any(self[each].backdrop for each in self.lineage(thing))

    def is_furnishing(self, thing: str) -> bool:
        """It stays where it is."""
        return self.is_a(thing, "furniture") or self.has(thing, Trait.APPLIANCE, Trait.SCREEN, Trait.PICTURE)


@cache
def built_in() -> Catalogue:
    return Catalogue.load(SOURCE)


def listed(text: str) -> tuple[str, ...]:
    """The items of a data file's list, which has semicolons or new lines between them."""
    return tuple(filter(None, map(str.strip, text.replace("\n", ";").split(";"))))
