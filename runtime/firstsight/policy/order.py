"""The order that things are named in. The ranker and the recogniser give evidence, and it is decided here alone."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Sighting

PLACES = 3  # in a headline
SIZEABLE_SHARE = 0.02  # of the frame. A vehicle this large is never left out
_PROMINENT_SHARE = 0.05
_MOVING = (Trait.PERSON, Trait.ANIMAL, Trait.VEHICLE)
_WORN = ("clothing", "jewelry", "bag", "belongings")


def sizeable_vehicle(thing: str, share: float, catalogue: Catalogue) -> bool:
    return share >= SIZEABLE_SHARE and catalogue.has(thing, Trait.VEHICLE)


def ranked(sightings: Sequence[Sighting], catalogue: Catalogue) -> list[Sighting]:
    """What the picture is of, and then the rest by salience. A sure landmark comes before any furnishing."""
    boxed = sorted((each for each in sightings if each.boxed), key=lambda each: -max(t.salience for t in each.things))
    leading = [each for each in boxed if _leads(each, boxed, catalogue)][:1]
    boxed = leading + [each for each in boxed if each not in leading]
    landmarks = [each for each in sightings if each.things[0].role == "landmark"]
    subjects = [each for each in sightings if not each.boxed and each not in landmarks]
    sure = [each for each in landmarks if each.support is Support.SURE]
    place = next((index for index, each in enumerate(boxed) if catalogue.is_furnishing(each.id)), len(boxed))
    rest = boxed[:place] + sure + boxed[place:]
    before = [index for index, each in enumerate(rest) if any(_precedes(each, one, catalogue) for one in subjects)]
    place = max(before, default=-1) + 1
    return rest[:place] + subjects + rest[place:] + [each for each in landmarks if each not in sure]


def headline(sightings: Sequence[Sighting], catalogue: Catalogue) -> tuple[Sighting, ...]:
    """The top three of those that are ranked: stairs in the way, a thing in the hand, other stairs, and the rest.

    Stairs, sure landmarks and sizeable vehicles always have a place, and the first keeps its.
    """
    ordered = sorted(sightings, key=lambda each: _urgency(each, catalogue))
    placed = [each for each in ordered[1:] if _always_placed(each, catalogue)]
    # Someone who holds a thing up is waiting for its label, which a guess at the background would only delay.
    least = Support.SURE if any(each.held for each in ordered) else Support.DOUBTFUL
    others = [each for each in ordered[1:] if each not in placed and each.support >= least]
    others = others[: max(0, PLACES - 1 - len(placed))]
    return (*ordered[:1], *(each for each in ordered if each in placed or each in others))


def by_sentence(ordered: Sequence[Sighting], manner: Callable[[Sighting], Hashable]) -> Iterator[tuple[Sighting, ...]]:
    """Things that are said in one manner are said together. None may overtake what is held by joining the stairs."""
    for _, run in groupby(ordered, lambda sighting: sighting.held):
        alike: dict[Hashable, list[Sighting]] = {}
        for sighting in run:
            alike.setdefault((manner(sighting), sighting.shown_in, sighting.growing), []).append(sighting)
        yield from map(tuple, alike.values())


def first_news(arrivals: Sequence[Sighting], catalogue: Catalogue) -> Sighting:
    """Of things that have come into view: stairs, a vehicle, another landmark, what is in the path, and the rest."""

    def lateness(each: Sighting) -> tuple[bool, ...]:
        traits = (catalogue.has(each.id, trait) for trait in (Trait.STAIRS, Trait.VEHICLE, Trait.LANDMARK))
        return tuple(not sooner for sooner in (*traits, any(thing.bearing == "ahead" for thing in each.things)))

    return min(arrivals, key=lateness)


def _urgency(sighting: Sighting, catalogue: Catalogue) -> int:
    stairs = catalogue.has(sighting.id, Trait.STAIRS) and sighting.shown_in is None
    if stairs and any(thing.bearing in ("ahead", None) for thing in sighting.things):
        return 0
    return 1 if sighting.held else 2 if stairs else 3


def _leads(sighting: Sighting, boxed: Sequence[Sighting], catalogue: Catalogue) -> bool:
    """The box of what the picture is of leads, unless someone or something that moves is there."""
    if not any(thing.role == "subject" for thing in sighting.things):
        return False
    kin = catalogue.implied(sighting.id)
    others = [each for each in boxed if each.support >= Support.LIKELY and each.id not in kin]
    if any(catalogue.has(each.id, *_MOVING) and not each.shown_in for each in others):
        return False
    alone = all(catalogue.is_backdrop(each.id) for each in others) and not catalogue.is_backdrop(sighting.id)
    return alone or (sighting.share >= _PROMINENT_SHARE and sighting.support is Support.SURE)


def _precedes(other: Sighting, subject: Sighting, catalogue: Catalogue) -> bool:
    """An animal or a vehicle matters more than what the picture is of, and a person more than a guess or a coat."""
    if other.support < Support.LIKELY:
        return False
    if subject.support < Support.SURE and not subject.own_name:
        behind = catalogue.is_backdrop(other.id) and subject.support is Support.LIKELY
        return (other.support is Support.SURE and not behind) or catalogue.has(other.id, Trait.PERSON, Trait.VEHICLE)
    matters = catalogue.has(other.id, Trait.ANIMAL, Trait.VEHICLE, *[Trait.PERSON] * catalogue.is_a(subject.id, *_WORN))
    return matters and not other.shown_in and other.share >= _PROMINENT_SHARE


def _always_placed(sighting: Sighting, catalogue: Catalogue) -> bool:
    landmark = catalogue.has(sighting.id, Trait.LANDMARK) and sighting.support is Support.SURE
    share = sighting.share if sighting.boxed else 1.0  # what has no box is what the whole picture is of
    vehicle = sizeable_vehicle(sighting.id, share, catalogue)
    return sighting.held or landmark or vehicle or catalogue.has(sighting.id, Trait.STAIRS)
