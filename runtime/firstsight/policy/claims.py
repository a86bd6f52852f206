"""The rules for what the language model offers. A model with no measured trust states nothing."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.bundle.thresholds import Doubts
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.events import Dropped
from firstsight.meaning.queries import Intent
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import (
    Detail,
    Guess,
    Impression,
    ModelStatement,
    Notice,
    Opinion,
    Refusal,
    Remark,
    Sighting,
    Statement,
    Topic,
    YesOrNo,
)
from firstsight.policy.record import Record

_UNMEASURED = Doubts(spoken_probability=0, stated_probability=1, answer_margin=0, least_share=0)


def elaborable(record: Record, sighting: Sighting) -> bool:
    visible = sighting.share >= _doubts(record).least_share or not sighting.boxed
    real = sighting.shown_in is None and not record.catalogue.has(sighting.id, Trait.LANDMARK, Trait.MEDICINE)
    return visible and real and sighting.id != SOMETHING and not (sighting.hedged or record.restricted(sighting.id))


def objection(record: Record, statement: ModelStatement) -> str | None:
    """Why the model's words may not be said, even if it stands by them."""
    claim = statement.claim
    if claim.topics:
        return claim.topics[0].value
    if any(map(record.restricted, [*claim.ids, *filter(None, [claim.about])])):
        return Topic.TRAFFIC.value
    if isinstance(statement, Impression) and any(record.catalogue.has(each, Trait.OFF_ROAD) for each in claim.ids):
        return Topic.ROAD.value
    if isinstance(statement, Detail) and not elaborable(record, statement.of):
        return "may only be named"
    if isinstance(statement, Guess | Impression) and not claim.ids:
        return "nothing known"
    if claim.subject:
        return claim.subject.value
    if claim.least_probability < _doubts(record).spoken_probability:
        return "unsure"
    if statement.unwitnessed:
        return "not seen"
    if not record.shares_tongue:
        return "another language"
    return "not in the pixels" if isinstance(statement, Detail) and statement.in_pixels is False else None


def speakable(record: Record, statement: ModelStatement) -> bool:
    return not isinstance(next(claim(record, statement)), Dropped)


def claim(record: Record, statement: ModelStatement) -> Iterator[Statement | Dropped]:
    said, margin, least = statement.claim, statement.margin, record.trust.margins
    if why_not := objection(record, statement):
        yield Dropped(said.sentence, why_not)
        if isinstance(statement, Opinion):
            yield Refusal(said.subject) if said.subject else Notice(Remark.CANNOT_TELL)
        return
    confirmed = margin is not None and margin >= (least.spoken if least else 0)
    in_pixels = isinstance(statement, Detail) and bool(statement.in_pixels)
    if not (confirmed or in_pixels or isinstance(statement, Opinion)):
        yield Dropped(said.sentence, "not confirmed")
        return
    stated = False
    if confirmed and isinstance(statement, Detail) and least and (doubts := record.trust.doubts):
        firm = (margin or 0) >= least.stated and said.least_probability >= doubts.stated_probability
        stated = firm or in_pixels  # the pixels are a second witness, so with them less is asked of the model
    yield replace(statement, support=Support.SURE if stated else Support.POSSIBLE)


def yes_or_no(record: Record, statement: YesOrNo) -> Iterator[Statement]:
    both = statement.opposite is not None and statement.margin * statement.opposite > 0  # it leans to no
    if record.query.intent is not Intent.VERIFY or both or abs(statement.margin) < _doubts(record).answer_margin:
        yield Notice(Remark.CANNOT_TELL)
    else:
        yield replace(statement, support=Support.POSSIBLE)


def _doubts(record: Record) -> Doubts:
    return record.trust.doubts or _UNMEASURED
