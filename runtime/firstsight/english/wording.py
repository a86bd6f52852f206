"""Statements, as the policy has passed them, put into words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from firstsight.barcode import Barcode
from firstsight.english import barcodes, headline, notices, numbers, printed, prompts
from firstsight.english.grammar import listed, with_article
from firstsight.english.names import Names
from firstsight.english.notices import notice
from firstsight.events import Kind, Sentence
from firstsight.meaning import (
    Caution,
    Colouring,
    Detail,
    Guess,
    Headline,
    Impression,
    NothingThere,
    Notice,
    NotPrinted,
    NotSeen,
    Opening,
    Opinion,
    PrintNote,
    Quote,
    Refusal,
    Remedy,
    Ruling,
    Sighting,
    Statement,
    Surroundings,
    Target,
    Unchecked,
    WayUp,
    YesOrNo,
)
from firstsight.page import Edge, Move
from firstsight.scene import Support

_GUESS = "My best guess:"
_OPENINGS = {
    Opening.FIRST: "It says: ",
    Opening.ALSO: "It also says: ",
    Opening.LARGEST: "The largest print says: ",
    Opening.NONE: "",
}
_WAYS_UP = {
    Edge.TOP: "The print is the right way up.",
    Edge.BOTTOM: "The print is upside down.",
    Edge.LEFT: "The print is on its side, with its top to the picture's left.",
    Edge.RIGHT: "The print is on its side, with its top to the picture's right.",
}
_PLACED = re.compile(r"^(?:placed|positioned|located) ")  # "may be placed" would sound like permission


class Wording:
    """For one answer: whatever answers first is its headline, and the rest is detail."""

    def __init__(self, names: Names, style: headline.Style) -> None:
        self._names, self._style = names, style
        self._kind: Kind = "headline"

    def sentences(self, ruling: Ruling) -> Iterator[Sentence]:
        for sentence in self._worded(ruling.statement):
            if sentence.kind == "headline":
                self._kind = "detail"
            spelt = sentence.spoken != sentence.text
            yield sentence if spelt else replace(sentence, spoken=numbers.spoken(sentence.text))

    def _worded(self, statement: Statement) -> Iterator[Sentence]:
        match statement:
            case Headline():
                yield from headline.sentences(statement.sightings, self._names, self._style)
            case Sighting():
                yield from headline.sentences([statement], self._names, self._style)
            case Detail() | Impression() | Guess() | Opinion() | YesOrNo():
                yield self._of_the_model(statement)
            case Quote() | PrintNote() | NotPrinted() | WayUp():
                yield self._of_print(statement)
            case NotSeen() | Surroundings() | Colouring():
                yield self._of_the_scene(statement)
            case _:
                yield _of_the_answer(statement, self._style)

    def _of_the_scene(self, statement: NotSeen | Surroundings | Colouring) -> Sentence:
        hedged = statement.support < Support.SURE
        match statement:
            case NotSeen():
                text = f"I don't see {self._any(statement.target)}{', but I could miss that' * hedged}."
                return Sentence("headline", "template", text, hedged=hedged)
            case Surroundings(place=place):
                text = f"This looks like {self._names.indefinite(place.name)}."
                return Sentence("detail", "template", text, (place,), hedged=True)
            case Colouring(of=of):
                name, verb = prompts.subject_of(of, self._names) if of else ("middle of the picture", "is")
                hedged = hedged or bool(of and of.support < Support.SURE)
                verb = ("look" if verb == "are" else "looks") if hedged else verb
                text = f"The {name} {verb} {listed(statement.colours)}."
                return Sentence("headline", "template", text, of.things if of else (), hedged)

    def _of_the_model(self, statement: Detail | Impression | Guess | Opinion | YesOrNo) -> Sentence:
        hedged = statement.support < Support.SURE
        match statement:
            case Detail():
                name, verb = prompts.subject_of(statement.of, self._names)
                text = f"The {name} {'may be' if hedged else verb} {_PLACED.sub('', statement.claim.words)}."
                return Sentence("detail", "model", text, statement.of.things, hedged)
            case Impression() | Guess():
                return Sentence("detail", "model", statement.claim.sentence, hedged=hedged)
            case Opinion(claim=claim):
                text = f"{_GUESS} {claim.sentence[0].lower()}{claim.sentence[1:]}"
            case YesOrNo():
                text = f"{_GUESS} {'yes' if statement.margin > 0 else 'probably not'}."
        return Sentence("headline", "model", text, hedged=hedged)

    def _of_print(self, statement: Quote | PrintNote | NotPrinted | WayUp) -> Sentence:
        match statement:
            case Quote(passage=passage):
                words = printed.words(passage)
                text = _OPENINGS[statement.opening] + words + "." * words[-1:].isalnum()
                runs_on = statement.opening is Opening.NONE
                return Sentence(self._kind, "ocr", text, quoted=printed.quoted(passage), runs_on=runs_on)
            case PrintNote(finding=Move() as move) if move in (Move.LEFT, Move.RIGHT) and self._style == "picture":
                return notice(f"The print runs off the picture's {move.value}.")
            case PrintNote(finding=finding):
                if isinstance(finding, Barcode):
                    return barcodes.sentence(
                        self._kind, finding, headline.own_name(statement.own_name), statement.asked
                    )
                return notice(printed.finding(finding))
            case WayUp():
                return Sentence(self._kind, "template", _WAYS_UP[statement.top])
            case NotPrinted():
                what = notices.FACTS[statement.fact]
                if sought := [f'"{target.words}"' for target in statement.targets]:
                    what = notices.FACTS_FOR.get(statement.fact, "") + listed(sought, "or")
                return notice(f"I didn't find {what} in what I could read, but it may be there.")

    def _any(self, target: Target) -> str:
        """As in "I don't see ...". What the asker said is repeated, so that a mishearing cannot pass for an answer."""
        if target.names == ("person",):
            return "anyone"
        if target.words.split()[0].lower() in ("my", "our"):
            return headline.own_name(target.words)
        if target.own:
            return f"your {target.words}"
        uncounted = target.plural or any(self._names.catalogue[name].form == "stuff" for name in target.names[:1])
        return f"any {target.words}" if uncounted else with_article(target.words)


def _of_the_answer(statement: Statement, style: headline.Style) -> Sentence:
    match statement:
        case Notice():
            return notice(notices.REMARKS[statement.remark])
        case Remedy():
            return notice(notices.REMEDIES[statement.flaw])
        case Refusal():
            return replace(notice(notices.REFUSALS[statement.subject]), refused=statement.subject.value)
        case Caution():
            return notice(notices.CAUTIONS[statement.subject])
        case NothingThere():
            where = headline.side(statement.side, style)
            return notice(f"I don't recognise anything {where}, but I miss poles, walls and drops.")
        case Unchecked():
            parts = listed([f'"{part}"' for part in statement.parts], "or")
            return notice(f"I haven't checked {parts}.")
    raise TypeError(f"{type(statement).__name__} has no wording")
