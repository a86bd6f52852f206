"""The rules for things: which may be named, how surely, how many, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Support, bearing_of
from firstsight.meaning.statements import (
    Amount,
    Further,
    Headline,
    Naming,
    Notice,
    NotSeen,
    Place,
    Remark,
    Sighting,
    Statement,
    Surroundings,
    Unchecked,
)
from firstsight.policy import order
from firstsight.policy.record import Record

SEVERAL = 4  # the detector miscounts from here up


def mentionable(record: Record, sighting: Sighting) -> bool:
    """Doubt never drops a sizeable vehicle, nor what someone has asked for."""
    wanted = sighting.sought is not None or order.sizeable_vehicle(sighting.id, sighting.share, record.catalogue)
    return wanted or sighting.support >= Support.POSSIBLE


def headline(record: Record, statement: Headline) -> Iterator[Statement]:
    chosen = order.headline([each for each in statement.sightings if mentionable(record, each)], record.catalogue)
    return _namings(record, chosen)


def sighting(record: Record, statement: Sighting) -> Iterator[Statement]:
    if mentionable(record, statement):
        yield from _namings(record, [statement])
        yield from _unchecked(record, statement)


def further(record: Record, statement: Further) -> Iterator[Statement]:
    for naming in _namings(record, [each for each in statement.sightings if mentionable(record, each)]):
        yield replace(naming, again=False, further=True)


def not_seen(record: Record, statement: NotSeen) -> Iterator[Statement]:
    """What is not in the catalogue is more easily missed."""
    yield replace(statement, support=Support.SURE if statement.target.ids else Support.POSSIBLE)


def surroundings(record: Record, statement: Surroundings) -> Iterator[Statement]:
    if statement.place.support >= Support.POSSIBLE and not record.catalogue.has(statement.place.id, Trait.OFF_ROAD):
        yield replace(statement, support=Support.POSSIBLE)


def _namings(record: Record, sightings: Sequence[Sighting]) -> Iterator[Naming]:
    """Things that share a direction share a sentence. What is hedged has one of its own."""
    pared = [_pared(record, each) for each in sightings]
    counted = [replace(each, amount=_amount(each)) for each in pared]
    before = None
    for together in order.by_sentence(counted, lambda each: (_place(record, each), each.hedged)):
        place = _place(record, first := together[0])
        # After "Possibly a dog ahead", "Cat too" would sound as doubtful.
        yield Naming(together, place, again=place == before and first.hedged, support=first.support)
        before = place


def _pared(record: Record, sighting: Sighting) -> Sighting:
    if sighting.own_name and record.catalogue.has(sighting.id, Trait.VEHICLE):  # many share its model and its colour
        sighting = replace(sighting, support=min(sighting.support, Support.POSSIBLE))
    return replace(sighting, held=False, growing=False) if record.restricted(sighting.id) else sighting


def _amount(sighting: Sighting) -> Amount:
    if sighting.hedged or (len(sighting.things) == 1 and not (sighting.counting and sighting.number_sure)):
        return Amount.ONE
    if len(sighting.things) >= SEVERAL:
        return Amount.SEVERAL
    return Amount.EXACTLY if sighting.number_sure else Amount.ABOUT if sighting.counting else Amount.SOME


def _place(record: Record, sighting: Sighting) -> Place:
    if sighting.steer:
        return Place(steer=sighting.steer)
    if sighting.held and record.directions != "picture":  # where the hand may be anyone's
        return Place(held=True)
    angles_deg = sighting.angles_deg
    if record.directions == "clock":
        return Place(hours=tuple(dict.fromkeys(round(angle / 30) for angle in angles_deg)))
    sides = tuple(dict.fromkeys(map(bearing_of, angles_deg)))
    # A crowd is placed by its middle. Every side is given for vehicles, for what is sought, and with an exact number.
    numbered = sighting.number_sure and len(sighting.things) < SEVERAL and not sighting.hedged
    crowd = not (numbered or sighting.sought or record.catalogue.has(sighting.id, Trait.VEHICLE))
    return Place(sides=("ahead",) if crowd and "ahead" in sides and bearing_of(fmean(angles_deg)) == "ahead" else sides)


def _unchecked(record: Record, sighting: Sighting) -> Iterator[Statement]:
    if (target := sighting.sought) and not sighting.own_name:
        # A broader thing is offered to someone who wants a narrower, but it is not passed off as one.
        broader = target.ids and not record.catalogue.is_a(sighting.id, *target.ids)
        if target.taught:
            yield from record.once(Notice(Remark.MAY_NOT_BE_OWN))
        elif parts := (*[target.words] * bool(broader), *target.qualifiers):
            yield from record.once(Unchecked(parts))
