"""The main subject among the boxes: it corrects their names, and then has a box of its own or stands without one."""

from dataclasses import replace

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.vision.naming.evidence import Evidence, Regions
from firstsight.vision.naming.subject import Named

_LARGE_SHARE = 0.05  # of the frame
_CORRECTING_SHARE = 0.2  # of a box's region


def with_subject(scene: Scene, subject: Named | None, held: bool, regions: Regions, evidence: Evidence) -> Scene:
    catalogue = evidence.catalogue
    prominent = [thing for thing in scene.boxed if _prominent(thing, scene)]
    in_a_scene = not held and any(not catalogue.is_backdrop(thing.id) for thing in prominent)
    if subject is None or (in_a_scene and catalogue[subject.id].broad):
        return scene
    subject = _with_its_package(subject, prominent, catalogue)
    things = [_corrected(thing, scene, subject, regions, evidence) for thing in scene.boxed]
    kin = [thing for thing in things if _akin(thing, subject.id, catalogue)]
    if held:  # boxes of its kind are the thing itself, the shelf that it came from, or the fruit on its label
        printed = (Trait.FOOD, Trait.PACKAGE) if catalogue.has(subject.id, Trait.FOOD, Trait.PACKAGE) else ()
        things = [_doubted(each) if each in kin or catalogue.has(each.id, *printed) else each for each in things]
    parts = [each for each in things if each not in kin and _part_of(subject.id, each, things, catalogue)]
    if subject.support is Support.SURE or all(each in parts or catalogue.is_backdrop(each.id) for each in prominent):
        things, in_a_scene = [_doubted(each) if each in parts else each for each in things], False
    scene = scene.with_boxed(things)
    if kin and not held:
        return _as_subject(kin, subject, scene)
    if not in_a_scene:  # among sure things, a guess would add little
        direction_deg = None if held else evidence.direction_deg(evidence.windows.share(subject.id))
        unboxed = Thing(subject.id, "subject", subject.support, subject.chance, direction_deg, held)
        scene = replace(scene, things=(*things, unboxed, *scene.things[len(things) :]))
    return scene


def _part_of(subject: str, thing: Thing, things: list[Thing], catalogue: Catalogue) -> bool:
    """The one bottle is the pill bottle, and the doubtful dog is on the book's cover."""
    if catalogue.has(thing.id, Trait.PACKAGE):
        alike = [each for each in things if each.id == thing.id and each.support >= Support.LIKELY]
        return catalogue.has(subject, Trait.PACKAGE) and alike == [thing]
    printable = thing.support < Support.SURE and catalogue.has(thing.id, Trait.ANIMAL, Trait.FOOD)
    return printable and catalogue.has(subject, Trait.PACKAGE, Trait.PAPER)


def _prominent(thing: Thing, scene: Scene) -> bool:
    return thing.support is Support.SURE and scene.share(thing) >= _LARGE_SHARE


def _with_its_package(subject: Named, prominent: list[Thing], catalogue: Catalogue) -> Named:
    """The recogniser's beer and the detector's bottle are one beer bottle."""
    boxed = {thing.id for thing in prominent}
    packaged = (entry.id for entry in catalogue if entry.contents == subject.id and entry.kind in boxed)
    return replace(subject, id=next(packaged, subject.id))


def _akin(thing: Thing, subject: str, catalogue: Catalogue) -> bool:
    related = thing.id in catalogue.implied(subject) or catalogue.is_a(thing.id, subject)
    return thing.id == subject or (related and thing.support >= Support.POSSIBLE)


def _doubted(thing: Thing) -> Thing:
    return replace(thing, support=Support.DOUBTFUL)


def _corrected(thing: Thing, scene: Scene, subject: Named, regions: Regions, evidence: Evidence) -> Thing:
    """A box takes the name that both it and the whole frame look like, if that is narrower or its own is in doubt."""
    catalogue, region = evidence.catalogue, regions[thing.box]
    share, own_share = region.share(subject.id)[0], region.share(thing.id)[0]
    if catalogue.has(thing.id, Trait.PERSON) or catalogue.is_a(thing.id, subject.id):
        return thing
    if catalogue.is_a(subject.id, thing.id):
        share = region.share(catalogue[subject.id].contents or subject.id)[0]
        narrower = subject.support is Support.SURE and share >= _CORRECTING_SHARE * own_share
        return replace(thing, id=subject.id) if narrower else thing
    if catalogue.has(thing.id, Trait.VEHICLE) and not catalogue.has(subject.id, Trait.VEHICLE):
        return thing
    alike = catalogue.family(thing.id) == catalogue.family(subject.id)
    if not alike and catalogue.is_a(thing.id, "furniture"):  # its box looks like what is on it
        return thing
    if thing.support is Support.SURE:  # the detector is sure that every citrus fruit is an orange
        doubted = alike and (subject.support is Support.SURE or catalogue.has(thing.id, Trait.FOOD))
    else:
        # A small box looks like whatever is beside it, so among sure things a guess corrects only its own family.
        alone = not any(_prominent(each, scene) and not catalogue.is_backdrop(each.id) for each in scene.boxed)
        boxed = any(each.id == subject.id and each.support is Support.SURE for each in scene.boxed)
        unplaced = not boxed and (alone or subject.support is Support.SURE)
        doubted = alike or (unplaced and scene.share(thing) >= _LARGE_SHARE)
    if doubted and share > max(own_share, _CORRECTING_SHARE):
        # The detector counts lemons well enough when it calls them oranges, but not a stir fry from its carrots.
        countable = alike and catalogue[thing.id].kind in catalogue.lineage(subject.id)[1:3]
        return replace(
            thing, id=subject.id, support=min(subject.support, Support.LIKELY if countable else Support.DOUBTFUL)
        )
    return thing


def _as_subject(kin: list[Thing], subject: Named, scene: Scene) -> Scene:
    """The subject's best box has both witnesses."""
    best = max(kin, key=lambda thing: (thing.id == subject.id, thing.support, thing.box.area))
    support = max(best.support, subject.support) if best.id == subject.id else best.support
    return scene.with_boxed(replace(best, role="subject", support=support) if t is best else t for t in scene.boxed)
