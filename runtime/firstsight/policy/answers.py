"""The rule for short answers: a judge that was fitted to this bundle weighs the evidence of all the witnesses."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Dropped
from firstsight.meaning.queries import Subject
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Quote, Refusal, Statement, Topic
from firstsight.policy.quotes import quote
from firstsight.policy.record import Record
from firstsight.policy.subjects import refusal_of

# Print may hold these, and a model's own words may not.
_OF_PRINT = frozenset({Topic.NAME, Topic.PRINT, Topic.COUNT, Topic.PERSONAL, Topic.DIRECTION, Topic.DISTANCE})
_EVEN = 0.5
FOREIGN = "another language"


def chance(record: Record, statement: Answer) -> float:
    """That it is true. With no judge, whatever is proposed is as likely as not."""
    judge = record.trust.answers and record.trust.answers.judges.get(statement.kind)
    return judge.chance(statement.evidence) if judge else _EVEN


def support(record: Record, statement: Answer) -> Support:
    judge = record.trust.answers and record.trust.answers.judges.get(statement.kind)
    levels = (judge.possible, judge.likely, judge.sure) if judge else (_EVEN,)
    level = Support(sum(chance(record, statement) >= each for each in levels))
    if forbidden(record, statement):
        return min(level, Support.POSSIBLE if statement.passage else Support.DOUBTFUL)
    return min(level, statement.support)


def forbidden(record: Record, statement: Answer) -> str | None:
    """Why it may not be said in our own voice, however likely it is. Print can still be quoted."""
    claim, printed = statement.claim, statement.passage is not None
    things = [*filter(None, [statement.id]), *(claim.ids if claim else ()), *(each.id for each in statement.about)]
    asked = (each for target in record.query.targets for each in target.ids)
    if statement.kind is not Kind.PRINTED and any(map(record.restricted, (*things, *asked))):
        return Topic.TRAFFIC.value
    if statement.by == "model" and not all(target.ids or target.taught for target in record.query.targets):
        return "nothing known"  # it could be a vehicle, or a signal
    if statement.kind is not Kind.PRINTED and any(record.catalogue.has(each, Trait.OFF_ROAD) for each in things):
        return Topic.ROAD.value
    if statement.by == "model" and any(record.catalogue.has(each, Trait.STAIRS) for each in things):
        return Subject.GOING.value  # it may say that they go up
    if (
        statement.id
        and record.catalogue.has(statement.id, Trait.PERSON)
        and statement.by == "model"
        and not statement.about
    ):
        return "not seen"  # it takes the wearer's hand for a person
    if claim and (topics := [each for each in claim.topics if not (printed and each in _OF_PRINT)]):
        return topics[0].value
    if claim and claim.subject:
        return claim.subject.value
    if statement.passage and (
        record.printed.signs_in(text := statement.passage.text) or record.printed.is_signal(text)
    ):
        return "print that needs its caution"
    typed = statement.id or not statement.words
    return FOREIGN if _is_foreign(record, statement) and not typed else None


def _is_foreign(record: Record, statement: Answer) -> bool:
    return statement.by == "model" and not (record.shares_tongue and (statement.own_words or record.hears_english))


def refusal(record: Record, statement: Answer) -> Refusal | None:
    """A colour can tell the state of a signal, or of a lamp."""
    if statement.kind is not Kind.COLOUR:
        return None
    if any(record.catalogue.is_a(each.id, "light_fitting") for each in statement.about):
        return Refusal(Subject.APPLIANCE)
    traits = {trait for each in statement.about for trait in record.catalogue.traits(each.id)}
    return refusal_of(traits if statement.about else record.in_view)


def answer(record: Record, statement: Answer) -> Iterator[Statement | Dropped]:
    if refused := refusal(record, statement):
        yield refused
    elif (level := support(record, statement)) < Support.POSSIBLE:
        yield Dropped(statement.words, forbidden(record, statement) or "not borne out")
    elif statement.passage and level is not Support.SURE:  # what is in doubt is whether it answers
        yield from quote(record, Quote(statement.passage))
    else:
        by_its_id = _is_foreign(record, statement)
        yield (
            replace(statement, support=level, words="", own_words="")
            if by_its_id
            else replace(statement, support=level)
        )
