"""What has been said of a picture, as far as it makes something else a repeat."""

from collections.abc import Iterable

from firstsight.languages import Tongue
from firstsight.meaning.answers import Answer
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.page import Passage
from firstsight.meaning.scene import Thing
from firstsight.meaning.statements import (
    Aspect,
    Claim,
    Description,
    Detail,
    ModelStatement,
    Naming,
    Observation,
    Quote,
    Sighting,
    Statement,
    Surroundings,
)

_SAME_THING_IOU = 0.5


class Told:
    def __init__(self, statements: Iterable[Statement], catalogue: Catalogue, tongue: Tongue) -> None:
        self._catalogue, self._tongue = catalogue, tongue
        self.things: list[Thing] = []  # that were named with their direction
        self.passages: list[Passage] = []
        self._claims: list[tuple[str | None, Claim]] = []  # each with the id of what it was said of
        for statement in statements:
            self.note(statement)

    def note(self, statement: Statement) -> None:
        match statement:
            case Naming():
                self.things += [thing for sighting in statement.sightings for thing in sighting.things]
            case Surroundings(place=place):
                self._claims.append((None, Claim("", self._tongue.noun(place.id), ids=frozenset({place.id}))))
            case Answer(yes=None, words=words, colours=colours):
                ids = statement.claim.ids if statement.claim else frozenset(filter(None, [statement.id]))
                claim = Claim("", " ".join([words, *colours]), ids=ids, colours=colours)
                self._claims.append((statement.about[0].id if statement.about else None, claim))
            case Description():
                for each in statement.observations:
                    self.note(each)
            case Detail() | Observation():
                self._claims.append((_subject(statement), statement.claim))
            case ModelStatement():
                self._claims.append((None, statement.claim))
            case Quote():
                self.passages.append(statement.passage)

    @property
    def placed(self) -> bool:
        return any(self._catalogue.has(each, Trait.PLACE) for _, claim in self._claims for each in claim.ids)

    def names(self, sighting: Sighting) -> bool:
        """By any name."""
        boxes = (each.box.iou(sighting.things[0].box) > _SAME_THING_IOU for each in self.things)
        return self._akin([sighting.id], self._ids) or (sighting.hedged and any(boxes))

    def mentions(self, things: Iterable[str]) -> bool:
        return self._akin(things, self._ids)

    def quotes(self, passage: Passage) -> bool:
        """A label's rows are read apart from the page's, so those are known by their words."""
        rows = {(row.text, row.block) for each in self.passages for row in each.rows}
        label = {row.text.casefold() for each in self.passages[:1] for row in each.rows}
        return all((row.text, row.block) in rows or row.text.casefold() in label for row in passage.rows)

    def news(self, observations: Iterable[Observation]) -> list[Observation]:
        """Those that repeat neither what was said nor one another. They then count as said."""
        news = []
        for each in observations:
            if not self._holds(each):
                news.append(each)
                self.note(each)
        return news

    def _holds(self, observation: Observation) -> bool:
        claim, subject, gist = observation.claim, _subject(observation), self._tongue.gist
        of_it = [each for of, each in self._claims if of == subject]
        said = gist(" ".join(each.words for each in of_it))
        if observation.aspect is Aspect.PRESENT:
            return self.names(observation.of) if observation.of else self._akin(claim.ids, self._ids)
        if observation.aspect is Aspect.COLOUR:  # a second colour would contradict the first
            return any(each.colours for each in of_it) or gist(claim.words) <= said
        if observation.aspect is Aspect.HAIR:
            return claim in of_it
        if claim.colours:  # of a garment
            same = (each for each in of_it if self._akin(claim.ids, each.ids) or not (claim.ids and each.ids))
            return gist(" ".join(claim.colours)) <= said or any(each.colours for each in same)
        # "The cup is on the table" and "There is a cup on the table" are one fact.
        related = [of for of, each in self._claims if of and subject and self._akin([subject], each.ids)]
        related += [thing for each in of_it for thing in each.ids]
        if observation.kind == "thing":
            return self._akin(claim.ids, related)
        setting = gist(" ".join(each.words for of, each in self._claims if of is None))
        places = observation.aspect is Aspect.WHERE and self._akin(claim.ids, related)
        return places or gist(claim.words) <= said | setting

    @property
    def _ids(self) -> list[str]:
        return [each.id for each in self.things] + [each for _, claim in self._claims for each in claim.ids]

    def _akin(self, things: Iterable[str], others: Iterable[str]) -> bool:
        """A mug is no news after a cup, nor a cup after a mug."""
        is_a, others = self._catalogue.is_a, list(others)
        return any(is_a(thing, other) or is_a(other, thing) for thing in things for other in others)


def _subject(statement: Detail | Observation) -> str | None:
    if isinstance(statement, Observation) and statement.aspect is Aspect.PRESENT:
        return None
    return statement.of.id if statement.of else statement.claim.about
