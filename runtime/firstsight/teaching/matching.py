"""Which taught thing a picture shows, and how surely. Looks propose a name, and the label has the last word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from firstsight.bundle import Likenesses
from firstsight.catalogue import Catalogue, Trait
from firstsight.scene import Support
from firstsight.teaching import labels
from firstsight.teaching.labels import Agreement
from firstsight.teaching.look import Look
from firstsight.teaching.prints import Print
from firstsight.teaching.store import OwnThing

_MIDDLE_GAIN = 0.1  # more than a look at the middle adds to a likeness, so below this it is not taken
_CLOSE_CALL = 0.01  # between two things' likenesses
_MOST_TRIED = 8


@dataclass(frozen=True)
class Match:
    thing: OwnThing
    support: Support
    likeness: float


class Matcher:
    def __init__(self, things: Sequence[OwnThing], catalogue: Catalogue, likenesses: Likenesses) -> None:
        """The things' embeddings must be of the recogniser that the looks come from."""
        self._catalogue, self._likenesses = catalogue, likenesses
        self._photos = [(thing, photo) for thing in things for photo in thing.photos if photo.embedding]
        self._vectors = np.array([photo.vector for _, photo in self._photos])

    def best(self, look: Look, medicine_in_view: bool = False) -> Match | None:
        least = min(self._likenesses.labelled_possible, self._likenesses.plain_possible)
        if not self._photos or (self._vectors @ look.whole).max() < least - _MIDDLE_GAIN:
            return None
        likenesses = self._vectors @ look.vector
        nearest_first: dict[str, tuple[OwnThing, float, list[Print]]] = {}
        for index in np.argsort(-likenesses):
            thing, photo = self._photos[index]
            nearest_first.setdefault(thing.name, (thing, float(likenesses[index]), []))[2].append(photo.label)
        matches = [
            Match(thing, support, likeness)
            for thing, likeness, taught in list(nearest_first.values())[:_MOST_TRIED]
            if likeness >= least and (support := self._support(thing, likeness, taught, look.label, medicine_in_view))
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
        self, thing: OwnThing, likeness: float, taught: Sequence[Print], seen: Print, medicine_in_view: bool
    ) -> Support:
        if thing.medicine or medicine_in_view or labels.is_medicinal(seen):
            return Support.SURE if labels.exactly_the_same(taught, seen) else Support.DOUBTFUL
        agreement, limits = labels.agreement(taught, seen), self._likenesses
        if agreement is Agreement.DIFFERENT:
            return Support.DOUBTFUL
        if self._labelled(thing, taught):
            sure = agreement is Agreement.SAME and likeness >= limits.labelled_sure
            possible = likeness >= limits.labelled_possible
        else:
            sure, possible = likeness >= limits.plain_sure, likeness >= limits.plain_possible
        if sure and not self._catalogue.has(thing.kind, Trait.VEHICLE):  # many share its model and its colour
            return Support.SURE
        return Support.POSSIBLE if possible else Support.DOUBTFUL

    def _labelled(self, thing: OwnThing, taught: Sequence[Print]) -> bool:
        """A word in one photo of several is the background's, unless the thing is of a kind that has print."""
        printed_kind = self._catalogue.has(thing.kind, Trait.PACKAGE, Trait.PAPER)
        return printed_kind or bool(labels.marks_of(taught)) or all(label.main for label in taught)
