"""Find: where a thing is, from its box or its region. A stream guides until it is centred."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from firstsight.meaning.events import Tick
from firstsight.meaning.queries import Intent, Query, Target
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import Notice, NotSeen, Remark, Sighting, Statement, Steer
from firstsight.modes.answering.declining import no_answer
from firstsight.modes.context import Context, Step, StreamOver
from firstsight.modes.sightings import grouped
from firstsight.policy import PLACES

_RIVAL_IOU = 0.85
_CENTRED_DEG = 6.0
_CENTRED_SHARE = 0.2  # of the frame's height, either side of its middle
_REMIND_FRAMES = 10
_LOST_FRAMES = 3  # a thing is often missed for a frame while the wearer turns


def find(context: Context, query: Query) -> Iterator[Step]:
    if context.request.stream and len(query.targets) == 1:
        yield from _guide(context, query.targets[0])
        return
    if not query.targets:
        yield Notice(Remark.NOTHING_WANTED)
    for target in query.targets:
        found = matches(context, target, counting=query.intent is Intent.COUNT)
        yield from found
        if not found:  # which tells nothing, if the picture shows nothing
            yield no_answer(context, by_label=False) if context.view.scene.hopeless else NotSeen(target)
    yield StreamOver()


def matches(context: Context, target: Target, counting: bool = False) -> list[Sighting]:
    """What answers to a target, best first. Failing that, a box of the next broader kind."""
    scene, catalogue = context.view.scene, context.policy.catalogue
    if target.taught and ((own := context.view.own_things(target)) or not target.ids):
        return list(own)
    kinds = {catalogue[thing].kind for thing in target.ids}
    broader = [each for each in scene.boxed if each.id in kinds and each.support is Support.SURE]
    found = [_doubted(each, scene) for each in target.among or context.view.seek(target) or broader]
    sightings = sorted(grouped(found, scene, catalogue), key=lambda each: (not each.boxed, -each.things[0].salience))
    # A hand goes where it is sent, so a doubtful box adds no direction to those of sure ones.
    sightings = sightings if counting else list(map(_sure_part, sightings))
    return [replace(each, sought=target, counting=counting) for each in (sightings if counting else sightings[:PLACES])]


def _doubted(thing: Thing, scene: Scene) -> Thing:
    """No more than possible, if the detector would rather call it something else."""
    rivalled = any(
        other.confidence > thing.confidence and other.id != thing.id and other.box.iou(thing.box) > _RIVAL_IOU
        for other in scene.boxed
    )
    return replace(thing, support=min(thing.support, Support.POSSIBLE)) if rivalled else thing


def _sure_part(sighting: Sighting) -> Sighting:
    sure = tuple(thing for thing in sighting.things if thing.support is Support.SURE)
    return replace(sighting, things=sure or sighting.things)


@dataclass
class _Search:
    said: tuple[object, ...] = ()
    quiet_frames: int = 0
    missed_frames: int = _LOST_FRAMES
    last: Thing | None = None


def _guide(context: Context, target: Target) -> Iterator[Step]:
    search = context.memory.of(_Search)
    found = [replace(each, things=(thing,)) for each in matches(context, target) for thing in each.things]
    yield Tick()
    search.missed_frames = 0 if found else search.missed_frames + 1
    statement: Statement
    gist: tuple[object, ...]
    if found:
        # Of several, stay with the one that the wearer is already turning to.
        near_deg = (search.last.angle_deg if search.last else None) or 0.0
        nearest = min(found, key=lambda each: abs((each.things[0].angle_deg or 0.0) - near_deg))
        [thing] = nearest.things
        statement = nearest = replace(nearest, held=False, steer=_steer(thing, context.view.scene))
        arrived = nearest.steer is Steer.CENTRED
        # A doubtful thing must be there in two frames running.
        premature, search.last = arrived and nearest.support < Support.SURE and search.last is None, thing
        if premature:
            return
        hour = round((thing.angle_deg or 0) / 30) if context.request.settings.directions == "clock" else None
        gist = (nearest.id, nearest.support is Support.SURE, nearest.steer or (thing.bearing, hour))
    elif search.missed_frames >= _LOST_FRAMES:
        statement, gist, arrived, search.last = NotSeen(target), (NotSeen,), False, None
    else:
        return
    if context.request.stream and context.request.stream.speaking:  # by the time that is over, this frame is old
        return
    search.quiet_frames += 1
    if gist != search.said or search.quiet_frames >= _REMIND_FRAMES * (1 if found else 3):
        search.said, search.quiet_frames = gist, 0
        yield statement
    if arrived:
        yield StreamOver()


def _steer(thing: Thing, scene: Scene) -> Steer | None:
    """None until it is nearly ahead, when a side is no longer fine enough."""
    if thing.angle_deg is None or thing.bearing != "ahead":
        return None
    if not thing.boxed:  # a region is too coarse to steer by
        return Steer.CENTRED
    x, y, width, height = thing.box
    if abs(thing.angle_deg) > _CENTRED_DEG and abs(x + width / 2 - scene.width / 2) > width / 4:
        return Steer.SLIGHTLY_LEFT if thing.angle_deg < 0 else Steer.SLIGHTLY_RIGHT
    below = y + height / 2 - scene.height / 2
    if abs(below) > max(_CENTRED_SHARE * scene.height, height / 2):
        return Steer.LOWER if below > 0 else Steer.HIGHER
    return Steer.CENTRED
