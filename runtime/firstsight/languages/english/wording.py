"""Statements, as the policy has passed them, put into words."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from firstsight.languages import ENGLISH, quoting, runs
from firstsight.languages.english import (
    answers,
    banknotes,
    barcodes,
    describing,
    garments,
    headline,
    lighting,
    notices,
    numbers,
    panels,
    printed,
    readouts,
    reckonings,
    ways_up,
)
from firstsight.languages.english.grammar import listed, with_article
from firstsight.languages.english.names import Names
from firstsight.languages.english.notices import notice
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.answers import Answer, NoAnswer
from firstsight.meaning.barcode import Barcode
from firstsight.meaning.catalogue import Trait, built_in
from firstsight.meaning.clothes import Garment
from firstsight.meaning.displays import Readout
from firstsight.meaning.events import Sentence
from firstsight.meaning.light import Lighting
from firstsight.meaning.money import Money
from firstsight.meaning.page import Move
from firstsight.meaning.panels import WordPlace
from firstsight.meaning.queries import Target
from firstsight.meaning.reckonings import Reckoning
from firstsight.meaning.statements import (
    Caution,
    Description,
    Detail,
    Guess,
    Impression,
    Naming,
    NothingThere,
    Notice,
    NotPrinted,
    NotSeen,
    Opening,
    Place,
    PrintNote,
    Quote,
    Refusal,
    Remedy,
    Statement,
    Surroundings,
    Unchecked,
    WayUp,
)

_OPENINGS = {
    Opening.FIRST: "It says: ",
    Opening.ALSO: "It also says: ",
    Opening.LARGEST: "The largest print says: ",
    Opening.NONE: "",
}
_OF_A_JOB: dict[type[Statement], Callable[[Any, Names, PrintLanguage], Sentence]] = {
    Money: banknotes.sentence,
    Readout: readouts.sentence,
    WordPlace: panels.sentence,
    Lighting: lighting.sentence,
    Garment: garments.sentence,
    WayUp: ways_up.sentence,
}
_PLACED = re.compile(r"^(?:placed|positioned|located) ")  # "may be placed" would sound like permission


def sentence(statement: Statement, names: Names, of_print: PrintLanguage) -> Sentence:
    match statement:
        case Naming():
            said = headline.sentence(statement, names)
        case Answer() | NoAnswer():
            said = answers.sentence(statement, names, of_print)
        case Reckoning():
            said = reckonings.sentence(statement, of_print)
        case _ if type(statement) in _OF_A_JOB:
            said = _OF_A_JOB[type(statement)](statement, names, of_print)
        case Description():
            said = describing.sentence(statement, names)
        case Detail() | Impression() | Guess():
            said = _of_the_model(statement, names)
        case Quote() | PrintNote() | NotPrinted():
            said = _of_print(statement, of_print)
        case NotSeen() | Surroundings():
            said = _of_the_scene(statement, names)
        case _:
            said = _of_the_answer(statement)
    if runs.has_runs(said.text):
        return runs.finished(said, ENGLISH, numbers.spoken)
    as_spoken = isinstance(statement, Quote | Reckoning) or said.spoken != said.text
    return said if as_spoken else replace(said, spoken=numbers.spoken(said.text))


def _of_the_scene(statement: NotSeen | Surroundings, names: Names) -> Sentence:
    hedged = statement.hedged
    match statement:
        case NotSeen():
            text = f"I don't see {_any(statement.target, names)}{', but I could miss that' * hedged}."
            return Sentence("headline", "template", text, hedged=hedged)
        case Surroundings(place=place):
            return Sentence("detail", "template", _setting(place.id, names), (place,), hedged=True)


def settings() -> list[str]:
    """Each comes before the language model's work, so the voice has them recorded."""
    names = Names(built_in())
    return [_setting(entry.id, names) for entry in names.catalogue if names.catalogue.has(entry.id, Trait.PLACE)]


def _setting(place: str, names: Names) -> str:
    return f"This looks like {names.indefinite(place)}."


def _of_the_model(statement: Detail | Impression | Guess, names: Names) -> Sentence:
    hedged = statement.hedged
    match statement:
        case Detail():
            name, verb = names.subject(statement.of.id, len(statement.of.things))
            text = f"The {name} {'may be' if hedged else verb} {_PLACED.sub('', statement.claim.words)}."
            return Sentence("detail", "model", text, statement.of.things, hedged)
        case Impression() | Guess():
            return Sentence("detail", "model", statement.claim.sentence, hedged=hedged)


def _of_print(statement: Quote | PrintNote | NotPrinted, language: PrintLanguage) -> Sentence:
    match statement:
        case Quote(passage=passage):
            text = _OPENINGS[statement.opening] + quoting.stopped(printed.said(passage, language))
            spoken, runs_on = language.spoken(text), statement.opening is Opening.NONE
            return Sentence("headline", "ocr", text, spoken=spoken, quoted=quoting.quoted(passage), runs_on=runs_on)
        case PrintNote(finding=Move() as move) if move in (Move.LEFT, Move.RIGHT) and statement.in_picture:
            return notice(f"The print runs off the picture's {move.value}.")
        case PrintNote(finding=finding):
            if isinstance(finding, Barcode):
                return barcodes.sentence("headline", finding, headline.own_name(statement.own_name), statement.asked)
            return notice(printed.finding(finding))
        case NotPrinted():
            what = notices.FACTS[statement.fact]
            if sought := [f'"{target.words}"' for target in statement.targets]:
                what = notices.FACTS_FOR.get(statement.fact, "") + listed(sought, "or")
            return notice(f"I didn't find {what} in what I could read, but it may be there.")


def _any(target: Target, names: Names) -> str:
    """As in "I don't see ...". What the asker said is repeated, so that a mishearing cannot pass for an answer."""
    if target.ids == ("person",):
        return "anyone"
    if target.words.split()[0].lower() in ("my", "our"):
        return headline.own_name(target.words)
    if target.own:
        return f"your {target.words}"
    uncounted = target.plural or not names.stuff.isdisjoint(target.ids[:1])
    return f"any {target.words}" if uncounted else with_article(target.words)


def _of_the_answer(statement: Statement) -> Sentence:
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
            where = headline.place(Place((statement.side,)), statement.in_picture)
            return notice(f"I don't recognise anything {where}, but I miss poles, walls and drops.")
        case Unchecked():
            parts = listed([f'"{part}"' for part in statement.parts], "or")
            return notice(f"I haven't checked {parts}.")
    raise TypeError(f"{type(statement).__name__} has no wording")
