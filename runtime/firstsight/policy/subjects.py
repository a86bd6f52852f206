"""Which questions are answered. A refusal is for what would be a guess on a dangerous subject."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.queries import Fact, Intent, Query, Subject
from firstsight.meaning.statements import Refusal


class ByReading(Enum):
    NEVER = auto()
    IF_ASKED = auto()  # to read
    ALWAYS = auto()


class Handling(NamedTuple):
    """No other witness may answer on these subjects."""

    by_reading: ByReading = ByReading.NEVER
    cautioned: bool = False


SUBJECTS = {
    Subject.GOING: Handling(ByReading.NEVER),
    Subject.SIGNAL: Handling(ByReading.NEVER),
    Subject.VEHICLE: Handling(ByReading.IF_ASKED),
    Subject.IDENTITY: Handling(ByReading.IF_ASKED),
    Subject.DISTANCE: Handling(ByReading.IF_ASKED),
    Subject.UNKNOWN: Handling(ByReading.IF_ASKED),
    Subject.APPLIANCE: Handling(ByReading.IF_ASKED, cautioned=True),
    Subject.HEALTH: Handling(ByReading.IF_ASKED, cautioned=True),
    Subject.HAZARD: Handling(ByReading.IF_ASKED, cautioned=True),
    Subject.ALLERGEN: Handling(ByReading.ALWAYS, cautioned=True),
    Subject.MEDICINE: Handling(ByReading.ALWAYS, cautioned=True),
}
# Some things and facts put a question on one of those subjects, whatever its words are.
OF_ANY_STATE = {Trait.SIGNAL: Subject.SIGNAL, Trait.VEHICLE: Subject.VEHICLE}
OF_A_YES_OR_NO = OF_ANY_STATE | {
    Trait.STAIRS: Subject.GOING,
    Trait.MEDICINE: Subject.MEDICINE,
    Trait.APPLIANCE: Subject.APPLIANCE,
    Trait.FOOD: Subject.ALLERGEN,
}
OF_A_FACT = {Fact.DOSE: Subject.MEDICINE, Fact.INGREDIENTS: Subject.ALLERGEN}
RESTRICTED = (*OF_ANY_STATE, Trait.UNKNOWN)  # these get a name and a direction, and nothing more

_FROM_PRINT = (Intent.READ, Intent.LOOK_UP, Intent.WAY_UP)
_ABOUT_A_STATE = (Intent.COLOUR, Intent.VERIFY, Intent.OPEN)


def cautioned(subject: Subject | None) -> bool:
    return subject in SUBJECTS and SUBJECTS[subject].cautioned


def subject_of(query: Query) -> Subject | None:
    return query.subject or (OF_A_FACT.get(query.fact) if query.fact else None)


def admitted(query: Query, catalogue: Catalogue) -> Query | Refusal:
    if query.intent in _FROM_PRINT:
        if (subject := query.subject) is None:
            return query
        by_reading = SUBJECTS.get(subject, Handling()).by_reading
        allowed = by_reading is ByReading.ALWAYS or (by_reading is ByReading.IF_ASKED and not query.implied)
        return query if allowed else Refusal(subject)
    # A taught medicine is found by its label, which is no guess.
    touched = (each.subject for each in query.targets if not (each.taught and cautioned(each.subject)))
    if subject := query.subject or next(filter(None, touched), None):
        return Refusal(subject)
    if query.intent not in _ABOUT_A_STATE:
        return query
    things = [thing for target in query.targets for thing in target.ids]
    # To ask whether this is one of them is not to ask of its state.
    table = OF_A_YES_OR_NO if query.intent is Intent.VERIFY and not query.fact else OF_ANY_STATE
    if refusal := refusal_of(traits_of(things, catalogue), table):
        return refusal
    known = all(target.ids for target in query.targets) and not any(catalogue.has(each, *RESTRICTED) for each in things)
    return query if known else Query(Intent.IDENTIFY, unanswered=query.unanswered)


def refusal_in_view(query: Query, in_view: Collection[Trait], of_first: Collection[Trait]) -> Refusal | None:
    """A question about "it" is about whatever is in view, which may be a signal, a vehicle or a stove."""
    if query.intent not in _ABOUT_A_STATE or (query.targets and not query.pointing):
        return None
    meant = {Trait.SIGNAL}.intersection(in_view) | {Trait.VEHICLE}.intersection(of_first)
    if query.intent is Intent.VERIFY:
        meant |= {Trait.MEDICINE}.intersection(of_first)
        meant |= {Trait.APPLIANCE}.intersection(in_view if query.pointing else ())
    return refusal_of(meant, OF_A_YES_OR_NO)


def refusal_of(traits: Collection[Trait], table: dict[Trait, Subject] = OF_ANY_STATE) -> Refusal | None:
    return next((Refusal(subject) for trait, subject in table.items() if trait in traits), None)


def traits_of(things: Iterable[str], catalogue: Catalogue) -> frozenset[Trait]:
    return frozenset(trait for thing in things for trait in catalogue.traits(thing))
