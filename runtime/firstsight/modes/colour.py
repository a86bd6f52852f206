"""Colour: from the pixels of the thing meant. Where they are mixed, the model may choose among those that are there."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.queries import Query, Target
from firstsight.meaning.scene import Box, Support, Thing
from firstsight.meaning.statements import Colouring, NotSeen, Opinion, Sighting
from firstsight.modes.context import Context, Step
from firstsight.modes.detail import offered
from firstsight.modes.find import matches
from firstsight.vision import colour

_CLOTH = frozenset({"clothing", "fabric"})
_CLOSE_UP_SHARE = 0.2  # of the frame. "This" is a boxed thing only if it is that large, and in the middle
_WORN_SHARE = 0.12  # of a person's box, that a garment's colour must have


def colours(context: Context, query: Query) -> Iterator[Step]:
    if not query.targets:
        yield from _coloured(context, _pointed_at(context))
    for target in query.targets:
        sighting = _meant(context, target)
        # From close up, a shirt is only cloth.
        cloth = target is query.targets[0] and not _CLOTH.isdisjoint(context.policy.catalogue.lineage(target.ids[0]))
        yield from _coloured(context, sighting) if sighting or cloth else [NotSeen(target)]


def _pointed_at(context: Context) -> Sighting | None:
    scene, catalogue = context.view.scene, context.policy.catalogue
    middle = Box(scene.width / 2, scene.height / 2, 1, 1)
    for sighting in context.headline()[:1]:
        close = sighting.share >= _CLOSE_UP_SHARE and any(each.box.shared_area(middle) for each in sighting.boxed)
        # "What colour is this?" of a person is about their clothes, and of a table about what lies on it.
        bearer = catalogue.has(sighting.id, Trait.PERSON) or catalogue.is_a(sighting.id, "furniture")
        if sighting.support is Support.SURE and (close or not sighting.boxed) and not bearer:
            return sighting
    return None


def _meant(context: Context, target: Target) -> Sighting | None:
    if found := matches(context, target):
        return found[0]
    thing = Thing(target.ids[0], "subject", Support.POSSIBLE, 0.0)
    return (
        Sighting(thing.id, (thing,), sought=target, support=thing.support) if context.view.bears_out(thing.id) else None
    )


def _coloured(context: Context, sighting: Sighting | None) -> Iterator[Step]:
    if sighting:
        sighting = replace(sighting, things=sighting.things[:1])  # two of a kind may differ, so the most salient
    box = sighting.boxed[0].box if sighting and sighting.boxed else None
    wearer = None if box or not sighting else _wearer(context, sighting)
    seen = colour.named(context.view.frame(), box or wearer)
    if seen.plain and not wearer:
        yield Colouring(seen.names, sighting, support=Support.POSSIBLE)
        return
    yield Handover()
    chosen = offered(context, context.tools.prompts.colour(sighting), Opinion).claim.colours
    region = box or wearer or colour.middle(context.view.frame())
    if colour.shows(context.view.frame(), region, chosen, _WORN_SHARE if wearer else None):
        agreed = any(name.endswith(chosen[0].replace("gray", "grey")) for name in seen.names[:1])
        yield Colouring(chosen, sighting, support=Support.SURE if agreed else Support.POSSIBLE)
    else:
        # With no box, all that is known is the colour of the middle.
        names = seen.names if box else colour.named(context.view.frame()).names
        yield Colouring(names, sighting if box else None, support=Support.POSSIBLE)


def _wearer(context: Context, sighting: Sighting) -> Box | None:
    catalogue = context.policy.catalogue
    people = (each for each in context.view.scene.boxed if catalogue.has(each.id, Trait.PERSON))
    worn = catalogue.is_a(sighting.id, "clothing")
    return next((each.box for each in people if worn and each.support is Support.SURE), None)
