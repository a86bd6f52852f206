"""The one gate: whether a query is answered, and whether a statement is stated, hedged or dropped.

Every query passes `admit`, and every statement `reviewed`. A mode may ask ahead what the answer would be, so as not to
spend time on what would be dropped, but it cannot get anything past: what no rule here passes is dropped.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from firstsight.barcode import Barcode, Symbol
from firstsight.bundle import DetailMargins, Doubts
from firstsight.catalogue import SOMETHING, Catalogue, Trait
from firstsight.english import cautions
from firstsight.events import OLD_S, Done, Dropped
from firstsight.meaning import (
    Caution,
    Colouring,
    Detail,
    Fact,
    Guess,
    Headline,
    Impression,
    Intent,
    ModelStatement,
    NothingThere,
    Notice,
    NotPrinted,
    NotSeen,
    Opening,
    Opinion,
    PrintNote,
    Query,
    Quote,
    Refusal,
    Remark,
    Remedy,
    Ruling,
    Sighting,
    Statement,
    Subject,
    Surroundings,
    Topic,
    Unchecked,
    WayUp,
    YesOrNo,
)
from firstsight.page import Passage
from firstsight.scene import Scene, Support

PLACES = 3  # in a headline
SIZEABLE_SHARE = 0.02  # of the frame. A vehicle this large is never left out

_RESTRICTED = (Trait.VEHICLE, Trait.SIGNAL, Trait.UNKNOWN)  # these get a name and a direction, and nothing more
_FROM_PRINT = (Intent.READ, Intent.LOOK_UP, Intent.WAY_UP)
_ABOUT_A_STATE = (Intent.COLOUR, Intent.VERIFY, Intent.OPEN)
_NEVER_FROM_PRINT = (Subject.GOING, Subject.SIGNAL)
_CAUTIONED = (Subject.MEDICINE, Subject.ALLERGEN, Subject.HEALTH, Subject.APPLIANCE, Subject.HAZARD)
_UNMEASURED = DetailMargins(spoken=0.0, stated=1e9)  # a model with no measured margins states nothing

Other = TypeVar("Other")


class Policy:
    """For one answer, or one stream, since some things are said only once."""

    def __init__(
        self, catalogue: Catalogue, doubts: Doubts | None = None, margins: DetailMargins | None = None
    ) -> None:
        self.catalogue, self._doubts, self._margins = catalogue, doubts or Doubts(), margins or _UNMEASURED
        self._query = Query(Intent.DESCRIBE)
        self._in_view: frozenset[Trait] = frozenset()
        self._said: set[Statement] = set()
        self._owed: list[Statement] = []  # cautions, which wait for the end of the print that they are about
        self._signs = cautions.Sign.NONE  # of a medicine, in all the print so far
        self._quoting = False  # the last thing said was print

    # Queries

    def admit(self, query: Query) -> Query | Refusal:
        """The query as it may be answered. The picture plays no part, since a better one would change nothing."""
        self._query = query
        if query.intent in _FROM_PRINT:
            return Refusal(query.subject) if query.subject and query.subject in _NEVER_FROM_PRINT else query
        # A taught medicine is found by its label, which is no guess.
        touched = (each.subject for each in query.targets if not (each.taught and each.subject in _CAUTIONED))
        if subject := query.subject or next(filter(None, touched), None):
            return Refusal(subject)
        if query.intent in _ABOUT_A_STATE:
            if refusal := self._refusal_of([name for target in query.targets for name in target.names]):
                return refusal
            if any(not target.names or any(map(self.restricted, target.names)) for target in query.targets):
                self._query = Query(Intent.IDENTIFY, unanswered=query.unanswered)
        return self._query

    def refusal_in_view(self, scene: Scene, headline: Sequence[Sighting]) -> Refusal | None:
        """A question about "it" is about whatever is in view, which may be a signal, a vehicle or a stove."""
        query, names = self._query, [thing.name for thing in scene.objects] + [thing.name for thing in scene.unboxed]
        self._in_view = frozenset(trait for name in names for trait in self.catalogue.traits(name))
        if any(self.catalogue.has(sighting.name, Trait.MEDICINE) for sighting in headline):
            self._signs |= cautions.Sign.MEDICINE
        if query.intent not in _ABOUT_A_STATE or (query.targets and not query.pointing):
            return None
        first = [sighting.name for sighting in headline[:1]]
        if Trait.SIGNAL in self._in_view:
            return Refusal(Subject.SIGNAL)
        if refusal := self._refusal_of(first):
            return refusal
        if query.intent is Intent.VERIFY and any(self.catalogue.has(name, Trait.MEDICINE) for name in first):
            return Refusal(Subject.MEDICINE)
        if query.intent is Intent.VERIFY and query.pointing and Trait.APPLIANCE in self._in_view:
            return Refusal(Subject.APPLIANCE)
        return None

    def _refusal_of(self, names: Sequence[str]) -> Refusal | None:
        for trait, subject in ((Trait.SIGNAL, Subject.SIGNAL), (Trait.VEHICLE, Subject.VEHICLE)):
            if any(self.catalogue.has(name, trait) for name in names):
                return Refusal(subject)
        return None

    # What a mode may ask ahead

    def restricted(self, name: str) -> bool:
        return self.catalogue.has(name, *_RESTRICTED)

    def sizeable_vehicle(self, name: str, share: float) -> bool:
        return share >= SIZEABLE_SHARE and self.catalogue.has(name, Trait.VEHICLE)

    def mentionable(self, sighting: Sighting) -> bool:
        """Doubt never drops a sizeable vehicle, nor what someone has asked for."""
        wanted = sighting.sought is not None or self.sizeable_vehicle(sighting.name, sighting.share)
        return wanted or sighting.support >= Support.POSSIBLE

    def elaborable(self, sighting: Sighting) -> bool:
        visible = sighting.share >= self._doubts.least_share or not sighting.boxed
        real = sighting.shown_in is None and not self.catalogue.has(sighting.name, Trait.LANDMARK, Trait.MEDICINE)
        return (
            visible
            and real
            and sighting.name != SOMETHING
            and sighting.support is Support.SURE
            and not self.restricted(sighting.name)
        )

    def headline(self, sightings: Sequence[Sighting]) -> tuple[Sighting, ...]:
        """The top three. Stairs, sure landmarks and sizeable vehicles always have a place, and the first keeps its."""
        ordered = sorted(filter(self.mentionable, sightings), key=self._precedence)
        placed = [each for each in ordered[1:] if self._always_placed(each)]
        # Someone who holds a thing up is waiting for its label, which a guess at the background would only delay.
        least = Support.SURE if any(each.held for each in ordered) else Support.DOUBTFUL
        others = [each for each in ordered[1:] if each not in placed and each.support >= least]
        others = others[: max(0, PLACES - 1 - len(placed))]
        return (*ordered[:1], *(each for each in ordered if each in placed or each in others))

    def objection(self, statement: ModelStatement) -> str | None:
        """Why the model's words may not be said, even if it stands by them."""
        claim = statement.claim
        if claim.topics:
            return claim.topics[0].value
        if any(map(self.restricted, [*claim.names, *filter(None, [claim.about])])):
            return Topic.TRAFFIC.value
        if isinstance(statement, Impression) and any(self.catalogue.has(each, Trait.OFF_ROAD) for each in claim.names):
            return Topic.ROAD.value
        if isinstance(statement, Detail) and not self.elaborable(statement.of):
            return "may only be named"
        if isinstance(statement, Guess | Impression) and not claim.names:
            return "nothing known"
        if claim.subject:
            return claim.subject.value
        if claim.least_probability < self._doubts.spoken_probability:
            return "unsure"
        if statement.unwitnessed:
            return "not seen"
        return "not in the pixels" if isinstance(statement, Detail) and statement.in_pixels is False else None

    def speakable(self, statement: ModelStatement) -> bool:
        return not isinstance(next(self._claim(statement)), Dropped)

    def _precedence(self, sighting: Sighting) -> int:
        stairs = self.catalogue.has(sighting.name, Trait.STAIRS) and sighting.shown_in is None
        if stairs and any(thing.bearing in ("ahead", None) for thing in sighting.things):
            return 0
        return 1 if sighting.held else 2 if stairs else 3

    def _always_placed(self, sighting: Sighting) -> bool:
        name = sighting.name
        landmark = self.catalogue.has(name, Trait.LANDMARK) and sighting.support is Support.SURE
        stairs = self.catalogue.has(name, Trait.STAIRS)
        share = sighting.share if sighting.boxed else 1.0  # what has no box is what the whole picture is of
        return sighting.held or landmark or stairs or self.sizeable_vehicle(name, share)

    # Statements

    def reviewed(self, steps: Iterable[Statement | Other]) -> Iterator[Ruling | Dropped | Other]:
        """Each statement gives way to what may be said in its place: itself, something weaker, or nothing."""
        for step in steps:
            if not (isinstance(step, Quote) and step.opening is Opening.NONE):
                while self._owed:
                    yield from map(Ruling, self._once(self._owed.pop(0)))
            if isinstance(step, Done) and step.status == "ok" and self._query.unanswered:
                yield from map(Ruling, self._once(Unchecked(self._query.unanswered)))
            if not isinstance(step, Statement):
                yield step
                continue
            for passed in self._passed(step):
                if step.age_s > OLD_S and not isinstance(passed, Refusal | Dropped):
                    yield from map(Ruling, self._once(Notice(Remark.EARLIER)))
                self._quoting = isinstance(passed, Quote)
                yield passed if isinstance(passed, Dropped) else Ruling(passed)

    def _passed(self, statement: Statement) -> Iterator[Statement | Dropped]:
        match statement:
            case Headline():
                if chosen := self.headline(statement.sightings):
                    yield replace(statement, sightings=tuple(map(self._pared, chosen)))
            case Sighting():
                if self.mentionable(statement):
                    yield self._pared(statement)
                    yield from self._unchecked(statement)
            case Surroundings():
                place = statement.place
                if place.support >= Support.POSSIBLE and not self.catalogue.has(place.name, Trait.OFF_ROAD):
                    yield statement
            case Colouring():
                yield from self._colouring(statement)
            case YesOrNo():
                yield self._answer(statement)
            case Detail() | Impression() | Guess() | Opinion():
                yield from self._claim(statement)
            case Quote():
                yield from self._quote(statement)
            case PrintNote(finding=Barcode() as code):
                yield self._code(statement, code)
            case Notice(remark=Remark.NO_TEXT) if (subject := self._query.subject) and subject in _CAUTIONED:
                yield from (statement, Refusal(subject))  # print was the only thing that could have answered
            case NotSeen():
                yield replace(statement, support=Support.SURE if statement.target.names else Support.POSSIBLE)
            case Notice() | Remedy() | Refusal() | Caution() | Unchecked():  # about the answer itself
                yield statement
            case NothingThere() | NotPrinted() | PrintNote() | WayUp():  # in fixed words of our own
                yield statement
            case _:
                yield Dropped(type(statement).__name__, "no rule passes it")

    def _pared(self, sighting: Sighting) -> Sighting:
        return replace(sighting, held=False, growing=False) if self.restricted(sighting.name) else sighting

    def _unchecked(self, sighting: Sighting) -> Iterator[Statement]:
        if target := sighting.sought:
            # A cup is offered to someone who wants a mug, but it is not passed off as one.
            broader = target.names and not any(self.catalogue.is_a(sighting.name, name) for name in target.names)
            parts = () if sighting.own_name else (*[target.words] * bool(broader), *target.qualifiers)
            if target.taught and not sighting.own_name:
                yield from self._once(Notice(Remark.MAY_NOT_BE_OWN))
            elif parts:
                yield from self._once(Unchecked(parts))

    def _colouring(self, statement: Colouring) -> Iterator[Statement]:
        if statement.of is None:
            if Trait.SIGNAL in self._in_view:
                yield Refusal(Subject.SIGNAL)
            else:
                yield Refusal(Subject.VEHICLE) if Trait.VEHICLE in self._in_view else statement
        elif self.restricted(statement.of.name):
            yield self._refusal_of([statement.of.name]) or self._pared(statement.of)
        elif self._is_lamp(statement.of.name):
            yield Refusal(Subject.APPLIANCE)
        else:
            yield statement
            yield from self._unchecked(statement.of)

    def _is_lamp(self, name: str) -> bool:
        """Its colour would tell its state."""
        return self.catalogue.is_a(name, "light fitting")

    def _answer(self, statement: YesOrNo) -> Statement:
        both = statement.opposite is not None and statement.margin * statement.opposite > 0  # it leans to no
        if self._query.intent is not Intent.VERIFY or both or abs(statement.margin) < self._doubts.answer_margin:
            return Notice(Remark.CANNOT_TELL)
        return replace(statement, support=Support.POSSIBLE)

    def _claim(self, statement: ModelStatement) -> Iterator[Statement | Dropped]:
        claim, margin = statement.claim, statement.margin
        if objection := self.objection(statement):
            yield Dropped(claim.sentence, objection)
            if isinstance(statement, Opinion):
                yield Refusal(claim.subject) if claim.subject else Notice(Remark.CANNOT_TELL)
            return
        confirmed = margin is not None and margin >= self._margins.spoken
        in_pixels = isinstance(statement, Detail) and bool(statement.in_pixels)
        if not (confirmed or in_pixels or isinstance(statement, Opinion)):
            yield Dropped(claim.sentence, "not confirmed")
            return
        firm = (margin or 0) >= self._margins.stated and claim.least_probability >= self._doubts.stated_probability
        # The pixels are a second witness, so with them less is asked of the model.
        borne_out = confirmed and (firm or in_pixels) and self._margins is not _UNMEASURED
        yield replace(
            statement, support=Support.SURE if borne_out and isinstance(statement, Detail) else Support.POSSIBLE
        )

    def _quote(self, quote: Quote) -> Iterator[Statement]:
        """Print runs on only from print. After any words of ours, it is introduced again."""
        runs_on = quote.opening is Opening.NONE and self._quoting
        blocks = [Passage(tuple(rows)) for _, rows in groupby(quote.passage.rows, lambda row: row.block)]
        prose = runs_on and quote.passage.text[:1].islower()  # a long sentence may end "... go for a", "walk."
        signals = [] if prose else [block for block in blocks if cautions.is_signal(block.text)]
        if rows := tuple(row for block in blocks if block not in signals for row in block.rows):
            opening = Opening.ALSO if quote.opening is Opening.NONE and not runs_on else quote.opening
            yield replace(quote, passage=Passage(rows), opening=opening)
            self._caution(quote.passage.text)
        if signals:
            yield from self._once(Notice(Remark.SIGNAL))

    def _code(self, note: PrintNote, code: Barcode) -> PrintNote:
        """What a code holds is print like any other. A password is told only to someone who asked for it."""
        if code.symbol is not Symbol.PRODUCT:
            self._caution("" if code.network or code.elements else code.text)
        if cautions.is_signal(code.text) and not code.network:
            return replace(note, finding=replace(code, text=""))
        unasked = note.asked is Fact.PASSWORD and self._query.fact is not Fact.PASSWORD
        return replace(note, asked=None) if unasked else note

    def _caution(self, printed: str) -> None:
        if (subject := self._query.subject) and subject in _CAUTIONED:
            self._owed.append(Caution(subject))
        self._signs |= cautions.signs_in(printed)
        if cautions.is_medicinal(self._signs):
            self._owed.append(Caution(Subject.MEDICINE))

    def _once(self, statement: Statement) -> Iterator[Statement]:
        if statement not in self._said:
            self._said.add(statement)
            self._quoting = False
            yield statement
