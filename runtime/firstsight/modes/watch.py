"""Watch: on a stream of frames, speak only what is new and important, or growing fast in view."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.events import Sentence, Tick
from firstsight.meaning.queries import Query
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import Notice, Remark, Sighting
from firstsight.modes.context import Context, Step
from firstsight.modes.sightings import sightings_in
from firstsight.policy import PLACES, order
from firstsight.vision.tracking import Track, Tracker

_LARGE_SHARE = 0.03  # of the frame: this much is important whatever its rank
_SMALL_SHARE = 0.005  # and a further thing of its kind is not, if it is less
# In frames, of which there are three or four a second.
_GONE_FRAMES = 8  # a landmark that has been out of view for this long is news again
_FURNISHING_FRAMES = 60  # and a second chair is no news for this long


@dataclass
class _Watch:
    frames: int = 0
    tracker: Tracker = field(default_factory=Tracker)
    heard: set[Track] = field(default_factory=set)
    new: set[Track] = field(default_factory=set)  # seen to arrive, and not yet heard
    first_view: set[str] | None = field(default_factory=set)  # the ids heard of it; None once it is told
    seen_at: dict[str, int] = field(default_factory=dict)  # for what has no box, the last frame that had it
    told_at: dict[str, int] = field(default_factory=dict)  # for each id, the frame at which it was last heard
    saying: tuple[Sighting, list[Track]] | None = None

    def untold(self, top: set[str]) -> set[str]:
        """Of the first view, which waits for any news."""
        return top - self.first_view if self.first_view is not None and len(self.first_view) < PLACES else set()

    def note(self, played: Sentence) -> None:
        """A thing counts as announced once its sentence has been played to the end."""
        if self.saying is None or played.about != self.saying[0].things:
            return
        sighting, tracks = self.saying
        self.heard.update(tracks)
        for track in tracks:
            track.boxes.clear()
        self.told_at[sighting.id] = self.frames
        if self.first_view is not None:
            self.first_view.add(sighting.id)


def watch(context: Context, query: Query) -> Iterator[Step]:
    state, scene, policy, stream = context.memory.of(_Watch), context.view.scene, context.policy, context.request.stream
    entering = state.frames == 0
    if entering:
        yield Notice(Remark.WATCHING)
    yield Tick()
    state.frames += 1
    while context.memory.heard:
        state.note(context.memory.heard.popleft())
    tracks = state.tracker.update(context.view.frame(), scene)
    state.heard.intersection_update(state.tracker.tracks)
    state.new = state.new.intersection(state.tracker.tracks) - state.heard
    sightings = [
        each for each in sightings_in(scene, policy.catalogue) if policy.mentionable(each) and not each.shown_in
    ]
    top = {each.id for each in policy.headline(sightings)}
    offers = (
        _of_boxes(each, state, scene, tracks, top, policy.catalogue)
        if each.boxed
        else _without_a_box(each, state, policy.catalogue)
        for each in sightings
    )
    news = [each for each in offers if each]
    if entering or (stream and stream.speaking):  # what is still there when the speech ends is said then
        return
    untold = [each for each in sightings if each.boxed and each.id in state.untold(top)]
    if not (news or untold):
        state.first_view = None
        return
    sighting = order.first_news(news, policy.catalogue) if news else untold[0]
    state.saying = sighting, [tracks[thing] for thing in sighting.boxed]
    yield sighting


def _without_a_box(sighting: Sighting, state: _Watch, catalogue: Catalogue) -> Sighting | None:
    """A landmark, or what may move: the detector has no class for a tractor or a goat."""
    if not catalogue.has(sighting.id, Trait.LANDMARK, Trait.VEHICLE, Trait.ANIMAL):
        return None
    absent_frames = state.frames - state.seen_at.get(sighting.id, -_GONE_FRAMES)
    state.seen_at[sighting.id] = state.frames
    if absent_frames > _GONE_FRAMES:
        state.told_at.pop(sighting.id, None)
    # A doubtful one must last for two frames.
    if sighting.id in state.told_at or (sighting.support < Support.SURE and absent_frames > 1):
        return None
    return sighting


def _of_boxes(
    sighting: Sighting, state: _Watch, scene: Scene, tracks: dict[Thing, Track], top: set[str], catalogue: Catalogue
) -> Sighting | None:
    changed = state.tracker.changed
    important = [thing for thing in sighting.boxed if _important(thing, sighting, top, scene)]
    if catalogue.is_furnishing(sighting.id):
        just_told = state.frames - state.told_at.get(sighting.id, -_FURNISHING_FRAMES) < _FURNISHING_FRAMES
        arriving = [] if just_told else [thing for thing in important if thing.bearing == "ahead"]
    else:
        telling = sighting.support is Support.SURE or catalogue.has(
            sighting.id, Trait.PERSON, Trait.ANIMAL, Trait.VEHICLE
        )
        arriving = [thing for thing in important if telling or thing.bearing == "ahead"]
    state.new.update(tracks[thing] for thing in arriving if tracks[thing] not in state.heard and changed(thing.box))
    # A doubtful name must last for two frames.
    least_sightings = 1 if sighting.support is Support.SURE else 2
    fresh = [thing for thing in arriving if tracks[thing] in state.new and tracks[thing].sightings >= least_sightings]
    if fresh:
        return replace(sighting, things=tuple(fresh))
    if sighting.id in state.untold(top):
        return None
    for thing in important:
        track, passing = tracks[thing], catalogue.is_furnishing(sighting.id) and thing.bearing != "ahead"
        if (
            scene.share(thing) >= _LARGE_SHARE
            and track.growing
            and track in state.heard
            and not passing
            and changed(thing.box)
        ):
            return replace(sighting, things=(thing,), growing=True)
    return None


def _important(thing: Thing, sighting: Sighting, top: set[str], scene: Scene) -> bool:
    share = scene.share(thing)
    return share >= _LARGE_SHARE or (sighting.id in top and (thing is sighting.things[0] or share >= _SMALL_SHARE))
