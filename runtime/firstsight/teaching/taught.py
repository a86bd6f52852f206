"""What the modes ask of the user's own things. It costs two `stat`s while nothing is taught."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from firstsight.bundle import Bundle
from firstsight.errors import FirstsightError
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.queries import Intent, Query, Target
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import Remark, Sighting
from firstsight.teaching import store
from firstsight.teaching.lettering import product_in
from firstsight.teaching.look import Look
from firstsight.teaching.matching import Match, Matcher, known_by_barcode
from firstsight.teaching.store import OwnThing
from firstsight.teaching.subject import looks_like_medicine, nameable, subject_of
from firstsight.vision.frame import Frame
from firstsight.vision.sight import Glance, Sight
from firstsight.wearer import COMMAND_LINE, EVERYONE, Owner

if TYPE_CHECKING:
    from firstsight.reading.reader import Reader

_CLOSER_LOOKS = 3  # each is a run of the recogniser
_LEAST_SIDE_PX = 32

log = logging.getLogger(__name__)


class Taught:
    """One owner's things, and everyone's. Where both have a name, it is the owner's."""

    def __init__(
        self, bundle: Bundle, sight: Sight, reader: Callable[[], "Reader"], owner: Owner = COMMAND_LINE
    ) -> None:
        self._bundle, self._sight, self._reader, self._owners = bundle, sight, reader, (EVERYONE, owner)
        self._damaged = self._damage_told = False
        self._lock = threading.Lock()
        self._stamp: tuple[object, ...] = ()
        self._things: Sequence[OwnThing] = ()
        self._matcher: Matcher | None = None

    def troubles(self, query: Query) -> Iterator[Remark]:
        """Why a thing may go unnamed. A search is told every time, and any other request once."""
        things, _ = self._current()
        stale = (each for each in things if each.outdated or each.recogniser != self._sight.embedding_model)
        if query.intent is Intent.FIND and any(_answers(each, target) for each in stale for target in query.targets):
            yield Remark.TEACH_AGAIN
        if self._damaged and (not self._damage_told or query.intent is Intent.FIND):
            self._damage_told = True
            yield Remark.OWN_THINGS_LOST

    def marked(self, query: Query) -> Query:
        """With each thing that is sought by a taught name marked as such."""
        if query.intent is not Intent.FIND:
            return query
        return replace(query, targets=tuple(replace(each, taught=self.answers_to(each)) for each in query.targets))

    def answers_to(self, target: Target) -> bool:
        return any(_answers(thing, target) for thing in self._current()[0])

    def name_of(self, barcode: Barcode) -> str:
        """Empty if it has none."""
        owner = _bearer(barcode.text, self._current()[0]) if barcode.symbol is Symbol.PRODUCT else None
        return owner.name if owner else ""

    def sightings(
        self, glance: Glance, sharp: Callable[[], Frame], target: Target | None = None
    ) -> tuple[Sighting, ...]:
        """Each stands for one thing of the scene, or for a new subject. `sharp` gives the frame for reading."""
        things, matcher = self._current()
        # What is sought still competes with all the rest, so that a look-alike that is also taught is not taken for it.
        wanted = [thing for thing in things if target is None or _answers(thing, target)]
        if not (wanted and matcher):
            return ()
        best: dict[str, tuple[Match, Thing | None]] = {}
        for match, member in self._matches(glance, cache(sharp), things, wanted, matcher):
            name = match.thing.name
            if match.thing in wanted and (name not in best or match.likeness > best[name][0].likeness):
                best[name] = match, member
        return tuple(_sighting(match, member, glance.scene, target) for match, member in best.values())

    def _matches(
        self,
        glance: Glance,
        sharp: Callable[[], Frame],
        things: Sequence[OwnThing],
        wanted: Sequence[OwnThing],
        matcher: Matcher,
    ) -> Iterator[tuple[Match, Thing | None]]:
        scene, catalogue = glance.scene, self._sight.catalogue
        subject = subject_of(scene, catalogue)
        look = Look(glance.frame, glance.embedding, sharp, self._sight, self._reader)
        whole = _by_barcode(sharp, things)
        if not (whole or scene.hopeless):
            whole = matcher.best(look, looks_like_medicine(scene, catalogue))
        if whole:
            yield whole, subject if subject and self._stands_for(subject, whole.thing) else None
        others = [
            each
            for each in scene.boxed
            if not (whole and each is subject)
            and min(each.box.w, each.box.h) >= _LEAST_SIDE_PX
            and nameable(each, catalogue)
            and any(self._akin(each.id, thing.kind) for thing in wanted)
        ]
        for each in others[:_CLOSER_LOOKS]:
            match = matcher.best(look.closer(each.box), catalogue.has(each.id, Trait.MEDICINE))
            if match and self._stands_for(each, match.thing):
                yield match, each

    def _akin(self, name: str, kind: str) -> bool:
        """The detector's cup may be what was taught as a mug."""
        catalogue = self._sight.catalogue
        return catalogue.is_a(name, kind) or catalogue.is_a(kind, name)

    def _stands_for(self, member: Thing, thing: OwnThing) -> bool:
        """A vehicle must still be known as one, and the table that a thing lies on must keep its own name."""
        catalogue = self._sight.catalogue
        vehicle = any(catalogue.has(each, Trait.VEHICLE) for each in (member.id, thing.kind))
        apart = vehicle or catalogue.is_a(member.id, "furniture")
        return not apart or self._akin(member.id, thing.kind)

    def _current(self) -> tuple[Sequence[OwnThing], Matcher | None]:
        """A file that cannot be read teaches nothing: what it held before may since have been forgotten."""
        with self._lock:
            if (stamp := tuple(map(_stamp_of, self._owners))) != self._stamp:
                self._stamp, self._damaged, self._damage_told = stamp, False, False
                things: dict[tuple[str, ...], OwnThing] = {}
                for owner in self._owners:
                    try:
                        things |= {store.key_of(thing.name): thing for thing in store.load(owner)}
                    except (FirstsightError, OSError):  # which may quote the file, and so the names
                        self._damaged = True
                        log.warning("%s is damaged or unreadable. For the cause, run teach.", store.path(owner))
                self._take(list(things.values())[::-1])
            return self._things, self._matcher

    def _take(self, things: Sequence[OwnThing]) -> None:
        usable = [thing for thing in things if thing.recogniser == self._sight.embedding_model]
        if stale := len(things) - len(usable):  # the log outlives a forgetting, so it has no names
            log.warning("Teach these again: the %d things that were taught with another recogniser.", stale)
        self._things = things
        self._matcher = Matcher(usable, self._sight.catalogue, self._bundle.manifest.recogniser.likenesses)


def _stamp_of(owner: Owner) -> tuple[object, ...]:
    path = store.path(owner)
    try:
        status = path.stat()
    except OSError as error:
        return path, error.errno
    return path, status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _answers(thing: OwnThing, target: Target) -> bool:
    """To all of the request, so that "the cake with no nuts" is not answered by "my cake"."""
    names = (" ".join((target.words, *target.qualifiers)), *target.other_names)
    return any(sorted(store.key_of(name)) == sorted(store.key_of(thing.name)) for name in names)


def _bearer(number: str, things: Sequence[OwnThing]) -> OwnThing | None:
    return next((thing for thing in things if number in thing.barcodes and known_by_barcode(thing)), None)


def _by_barcode(sharp: Callable[[], Frame], things: Sequence[OwnThing]) -> Match | None:
    if not any(thing.barcodes for thing in things):
        return None
    from firstsight.reading.barcodes import barcodes  # slow to import

    owner = _bearer(product_in(barcodes(sharp().image)), things)
    return Match(owner, Support.SURE, 1.0) if owner else None


def _sighting(match: Match, member: Thing | None, scene: Scene, target: Target | None) -> Sighting:
    member = member or Thing(match.thing.kind, "subject", match.support, match.likeness)
    return Sighting(
        member.id,
        (member,),
        share=scene.share(member),
        sought=target,
        own_name=match.thing.name,
        held=member.held,
        shown_in=member.shown_in,
        support=match.support,
    )
