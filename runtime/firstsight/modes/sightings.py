"""From a scene's things to what could be said of it: one sighting for each id."""

from collections.abc import Sequence
from dataclasses import replace

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import Sighting
from firstsight.policy import order

_SAME_THING_IOU = 0.75
_NESTED_SHARE = 0.9  # of the smaller box


def sightings_in(scene: Scene, catalogue: Catalogue, own: Sequence[Sighting] = ()) -> list[Sighting]:
    """In their order. Each taught thing takes the place of what it was seen as."""
    things = [each for each in scene.things if each.role != "setting" and not _echo(each, scene, catalogue)]
    taught = {each.things[0] for each in own}
    seen = (replace(each, things=_without(each.things, taught)) for each in grouped(things, scene, catalogue))
    sightings = [*own, *(each for each in seen if each.things)]
    if any(each.shown_in == "screen" and each.support is Support.SURE for each in sightings):  # which names it too
        sightings = [each for each in sightings if each.own_name or not (each.boxed and each.id == "screen")]
    return order.ranked(sightings, catalogue)


def grouped(things: Sequence[Thing], scene: Scene, catalogue: Catalogue) -> list[Sighting]:
    kin: dict[tuple[object, ...], list[Thing]] = {}
    for thing in things:
        kin.setdefault((thing.id, thing.held, thing.shown_in, thing.boxed or thing), []).append(thing)
    return [_sighting(each, scene, catalogue) for each in kin.values()]


def _without(things: Sequence[Thing], others: set[Thing]) -> tuple[Thing, ...]:
    return tuple(thing for thing in things if thing not in others)


def _sighting(kin: Sequence[Thing], scene: Scene, catalogue: Catalogue) -> Sighting:
    best = max(kin, key=lambda thing: (thing.support, thing.confidence))
    sizeable = [thing for thing in kin if order.sizeable_vehicle(thing.id, scene.share(thing), catalogue)]
    if best.support is Support.SURE:
        members = [thing for thing in kin if thing in sizeable or _counts(thing, kin)]
    else:
        members = sizeable or [best]
    return Sighting(
        best.id,
        tuple(members),
        share=max(map(scene.share, members)),
        number_sure=all(thing.support is Support.SURE for thing in kin),
        held=best.held,
        shown_in=best.shown_in,
        support=best.support,
    )


def _counts(thing: Thing, kin: Sequence[Thing]) -> bool:
    """A doubtful box inside or around a surer one of its kind is mostly a part of that thing."""
    nested = any(
        other.confidence > thing.confidence
        and other.box.shared_area(thing.box) > _NESTED_SHARE * min(other.box.area, thing.box.area)
        for other in kin
    )
    return thing.support >= (Support.SURE if nested else Support.LIKELY)


def _echo(thing: Thing, scene: Scene, catalogue: Catalogue) -> bool:
    """A second, weaker box on the same thing, such as a van that is both a car and a truck.

    Across kinds, only a doubtful box gives way, and never one of something that moves: a person can fill a couch.
    """
    yields = thing.support < Support.SURE and not catalogue.has(thing.id, Trait.PERSON, Trait.ANIMAL, Trait.VEHICLE)
    return any(
        (other.support, other.confidence) > (thing.support, thing.confidence)
        and other.box.iou(thing.box) > _SAME_THING_IOU
        and (yields or catalogue.family(other.id) == catalogue.family(thing.id))
        for other in scene.things
    )
