"""How well a picture bears out each taught thing. Looks propose a name, and the label has the last word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from firstsight.bundle.thresholds import Likenesses
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Support
from firstsight.teaching import labels
from firstsight.teaching.labels import Agreement
from firstsight.teaching.look import Look
from firstsight.teaching.prints import Print
from firstsight.teaching.store import OwnThing

_MIDDLE_GAIN = 0.1  # more than a look at the middle adds to a likeness, so below this it is not taken
_CLOSE_CALL = 0.01  # between two things' likenesses
_MOST_TRIED = 8  # besides medicines: one pharmacy's labels all look alike
_MEDICINE_SLACK = 0.06  # every word of its label must agree, so its looks need say less


@dataclass(frozen=True)
class Match:
    thing: OwnThing
    support: Support
    likeness: float


class Matcher:
    def __init__(self, things: Sequence[OwnThing], catalogue: Catalogue, likenesses: Likenesses | None) -> None:
        """The things' embeddings must be of the recogniser that the looks come from."""
        self._catalogue, self._likenesses = catalogue, likenesses
        self._photos = [(thing, photo) for thing in things for photo in thing.photos if photo.embedding]
        self._vectors = np.array([photo.vector for _, photo in self._photos])

    def best(self, look: Look, medicine_in_view: bool = False) -> Match | None:
        limits = self._likenesses
        least = min(limits.labelled_possible, limits.plain_possible) if limits else -1.0
        if not self._photos or (self._vectors @ look.whole).max() < least - _MIDDLE_GAIN:
            return None
        likenesses = self._vectors @ look.vector
        nearest_first: dict[str, tuple[OwnThing, float, list[Print]]] = {}
        for index in np.argsort(-likenesses):
            thing, photo = self._photos[index]
            nearest_first.setdefault(thing.name, (thing, float(likenesses[index]), []))[2].append(photo.label)
        matches = [
            Match(thing, support, likeness)
            for place, (thing, likeness, taught) in enumerate(nearest_first.values())
            if (likeness >= least - _MEDICINE_SLACK if thing.medicine else likeness >= least and place < _MOST_TRIED)
            if (support := self._support(thing, likeness, taught, look, medicine_in_view))
        ]
        if not matches:
            return None
        best, *others = sorted(matches, key=lambda match: (-match.support, -match.likeness))
        twins = [
            each for each in others if each.support is best.support and best.likeness - each.likeness < _CLOSE_CALL
        ]
        if best.thing.medicine and any(each.thing.medicine for each in others):
            return None
        return replace(best, support=Support.POSSIBLE) if twins and not best.thing.medicine else best

    def _support(
        self, thing: OwnThing, likeness: float, taught: Sequence[Print], look: Look, medicine_in_view: bool
    ) -> Support:
        if thing.medicine or medicine_in_view or look.label.medicinal or any(label.outdated for label in taught):
            return Support.SURE if _is_exactly(thing, look) else Support.DOUBTFUL
        agreement, limits = labels.agreement(taught, look.label), self._likenesses
        if agreement is Agreement.DIFFERENT:
            return Support.DOUBTFUL
        if limits is None:
            sure, possible = False, agreement is Agreement.SAME
        elif self._labelled(thing, taught):
            sure = agreement is Agreement.SAME and likeness >= limits.labelled_sure
            possible = likeness >= limits.labelled_possible
        else:
            sure, possible = likeness >= limits.plain_sure, likeness >= limits.plain_possible
        return Support.SURE if sure else Support.POSSIBLE if possible else Support.DOUBTFUL

    def _labelled(self, thing: OwnThing, taught: Sequence[Print]) -> bool:
        """A word in one photo of several is the background's, unless the thing is of a kind that has print."""
        printed_kind = self._catalogue.has(thing.kind, Trait.PACKAGE, Trait.PAPER)
        return printed_kind or bool(labels.marks_of(taught)) or all(label.main for label in taught)


def _is_exactly(thing: OwnThing, look: Look) -> bool:
    """A medicine has one label, the first that was taught. A later photo that reads otherwise may be a sibling's."""
    taught = [photo.label for photo in thing.photos if photo.label.verbatim]
    same = [label for label in taught if labels.exactly_the_same(label, look.label)]
    if not same or (thing.medicine and same[0] is not taught[0]):
        return False
    return any(labels.as_unobstructed(label.obstacles, look.obstacles) for label in same)


def known_by_barcode(thing: OwnThing) -> bool:
    """Whether its barcode is enough. A medicine's is also on every other patient's pack, whatever the directions."""
    worded = any(photo.label.worded for photo in thing.photos)
    return not (worded and (thing.medicine or thing.outdated))
