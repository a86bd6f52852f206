"""What "it", "he" and "the other one" can stand for: what was asked about or told of, the latest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from firstsight.languages.english.names import Names
from firstsight.meaning.answers import Answer
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.conversation import Exchange, History
from firstsight.meaning.queries import Fact, Intent, Query, Subject
from firstsight.meaning.scene import Support, Thing
from firstsight.meaning.statements import Naming, Refusal, Sighting, Statement

DETERMINER = r"(?:the|an?|any|some|my|our|his|her|its|their|this|that|these|those)"
OF_PRINT = (Intent.READ, Intent.LOOK_UP, Intent.WAY_UP)
# What a determiner leads to, less its noun: "the" and "big red" of "the big red cup".
_LEAD = re.compile(
    rf"\b(?P<determiner>{DETERMINER}) (?:(?!(?:{DETERMINER}|is|are|of|on|in|at|for|say|have)\b)[\w']+ ){{0,2}}$"
)
_UNKNOWN_THING = re.compile(r"\b(?:the|my) (?!(?:\w+ )?(?:colou?r|left|right|picture|photo|image|one)\b)(\w+)")
_ON_OFFER = re.compile(r"\b(?:is|are) there|^(?:do|did) (?:they|i|we|you)|^any\b")
_OF_ITSELF = re.compile(r"\b(?:does|is|in) (?:it|this)\b(?! \w+$)")
_NO_NEW_THING = re.compile(r"\b(?:made|material|kind|type|sort|flavou?r|doing|like|colou?r|shape|pattern)\b")


@dataclass(frozen=True)
class Phrase:
    """A noun phrase of a question."""

    start: int
    end: int
    determiner: str
    words: str  # the rest
    id: str | None = None


@dataclass(frozen=True)
class Referent:
    noun: str
    id: str | None = None
    determiner: str = "the"
    plural: bool = False
    person: bool = False
    printed: bool = False  # it is an item of a page
    theirs: bool = False  # the asker brought it up, so it is surely what they mean
    among: tuple[Thing, ...] = ()  # the very ones, of several
    refused: Subject | None = None  # what was asked of it was refused as this

    @property
    def said(self) -> str:
        return f"{self.determiner} {self.noun}"


def is_plural(words: str) -> bool:
    return bool(re.search(r"(?:[^sui']s|skis|people|children|men|feet|mice)$", words))


def of_print(query: Query) -> bool:
    """Not if print was only the last resort for a question about a thing."""
    return query.intent in OF_PRINT and (not query.implied or query.subject in (Subject.ALLERGEN, Subject.MEDICINE))


def phrases(query: Query, names: Names) -> list[Phrase]:
    """Those that name what it asks about, in order. An owner is left out: "the man's hat" is about a hat."""
    question = query.question
    spans: dict[tuple[int, int], str | None] = {}
    printed = of_print(query)
    if not (printed and query.targets):
        spans = {(each.start, each.end): each.id for each in names.mentions(question)}
    for target in query.targets if printed or not query.implied else ():
        found = re.search(rf"\b{re.escape(target.words)}\b", question)
        if found and not any(start < found.end() and found.start() < end for start, end in spans):
            spans[found.span()] = next(iter(target.ids), None)
    if not (spans or printed) and (found := _UNKNOWN_THING.search(question)):
        spans[found.span(1)] = None
    listed = []
    for (start, end), thing in sorted(spans.items()):
        lead = _LEAD.search(question[:start])
        begins = lead.end("determiner") + 1 if lead else start
        if not question[end:].startswith("'s"):
            determiner = lead["determiner"] if lead else ""
            listed.append(Phrase(lead.start() if lead else start, end, determiner, question[begins:end], thing))
    return listed


def refused_as(exchange: Exchange) -> Subject | None:
    return next((each.subject for each in exchange.told if isinstance(each, Refusal)), None)


def referents(history: History, names: Names) -> Iterator[Referent | None]:
    """None stands for the page, or whatever "this" was. "It" looks no further back than that, though "he" does."""
    asides: list[Referent] = []
    for exchange in reversed(history.exchanges):
        query = exchange.query
        if query.intent is Intent.MORE and not query.targets:  # it adds to the subject, and does not change it
            asides += _told(exchange, names)
            continue
        found = [*_answered(exchange, names), *_asked(query, names), *_told(exchange, names)]
        yield from (replace(each, refused=refused_as(exchange)) for each in found)
        if not found:
            yield None
    yield from asides


def picked(which: str, referent: Referent, history: History, names: Names) -> Thing | None:
    """The "other" or the "left" one of its kind, by their boxes."""
    boxed = (each for each in history.things if each.boxed and each.support >= Support.LIKELY)
    kin = [each for each in boxed if referent.id and names.catalogue.is_a(each.id, referent.id)]
    if len(kin) < 2 or (which == "middle" and len(kin) != 3):
        return None
    across = sorted(kin, key=lambda each: each.box.x + each.box.w / 2)
    by_size = sorted(kin, key=lambda each: each.box.area)
    last = history.exchanges[-1]
    spoken_of = [*(each for target in last.query.targets for each in target.among), *chain(*map(_things, last.told))]
    # A question about "the dog" is answered of the most salient, which comes first.
    meant = next((each.box for each in spoken_of if any(each.box == other.box for other in kin)), kin[0].box)
    other = next((each for each in kin if each.box != meant), kin[1])
    ones = {"left": across[0], "middle": across[1], "right": across[-1], "smaller": by_size[0]}
    return other if which in ("other", "second") else ones.get(which, by_size[-1])


def of_thing(thing: str, names: Names, count: int = 1) -> Referent:
    """A person is only ever "the person", whatever they were called."""
    person = names.catalogue.has(thing, Trait.PERSON)
    noun, verb = names.subject("person" if person else thing, count)
    return Referent(noun, "person" if person else thing, plural=verb == "are", person=person)


def _asked(query: Query, names: Names) -> Iterator[Referent]:
    if of_print(query):
        item = query.fact is Fact.PRICE or _ON_OFFER.search(query.question)
        for each in phrases(query, names) if item and not _OF_ITSELF.search(query.question) else ():
            if each.determiner not in ("this", "these"):  # which is the page itself
                yield Referent(each.words, each.id, printed=True, theirs=True)
        return
    if query.fact is Fact.TITLE or (query.choices and query.pointing):  # "is this a cat?" does not make it one
        return
    for phrase in phrases(query, names):
        among = next((each.among for each in query.targets if phrase.id in each.ids), ())
        noun = phrase.words.rpartition("'s ")[2]
        plural = is_plural(noun)
        referent = Referent(noun, phrase.id, "my" if phrase.determiner == "my" else "the", plural)
        if phrase.id and names.catalogue.has(phrase.id, Trait.PERSON):
            referent = of_thing(phrase.id, names, 1 + plural)
        yield replace(referent, theirs=not query.pointing, among=among)


def _answered(exchange: Exchange, names: Names) -> Iterator[Referent]:
    """ "What is he holding?" brings a new thing up."""
    query = exchange.query
    if query.intent in (Intent.OPEN, Intent.IDENTIFY) and not _NO_NEW_THING.search(query.question):
        answers = (each for each in exchange.told if isinstance(each, Answer))
        things = (each.id or names.main_thing(each.words)[0] for each in answers)
        yield from (of_thing(thing, names) for thing in things if thing and thing != SOMETHING)


def _told(exchange: Exchange, names: Names) -> Iterator[Referent]:
    for statement in exchange.told:
        things = _things(statement)
        for thing in dict.fromkeys(each.id for each in things if each.id != SOMETHING and each.role != "setting"):
            yield of_thing(thing, names, sum(each.id == thing for each in things))


def _things(statement: Statement) -> tuple[Thing, ...]:
    if isinstance(statement, Naming):
        return tuple(thing for sighting in statement.sightings for thing in sighting.things)
    if isinstance(statement, Answer):
        return statement.about
    return of.things if isinstance(of := getattr(statement, "of", None), Sighting) else ()
