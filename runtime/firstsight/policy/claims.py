"""The rules for what the language model offers. A model with no measured trust states nothing."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from firstsight.bundle.thresholds import Doubts
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.events import Dropped
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import (
    Aspect,
    Description,
    Detail,
    Further,
    Guess,
    Impression,
    ModelStatement,
    Observation,
    Sighting,
    Statement,
    Topic,
)
from firstsight.policy import things
from firstsight.policy.record import Record

_UNMEASURED = Doubts(spoken_probability=0, stated_probability=1, answer_margin=0, least_share=0)
LEAST_MARGIN = 0.5  # of an observation that is put to a judge
_UNJUDGED_PROBABILITY, _UNJUDGED_MARGIN = 0.5, 2.0


def elaborable(record: Record, sighting: Sighting) -> bool:
    visible = sighting.share >= _doubts(record).least_share or not sighting.boxed
    real = sighting.shown_in is None and not record.catalogue.has(sighting.id, Trait.LANDMARK, Trait.MEDICINE)
    return visible and real and sighting.id != SOMETHING and not (sighting.hedged or record.restricted(sighting.id))


def observable(record: Record, thing: str) -> bool:
    """Whether a thing may be named on the evidence of an observation. Someone may act on these, so they may not."""
    weighty = (Trait.LANDMARK, Trait.MEDICINE, Trait.PERSON, Trait.OFF_ROAD)
    paved = thing in ("road", "street")  # which are the model's words for a pavement too
    catalogue = record.catalogue
    return not (paved or record.restricted(thing) or catalogue.has(thing, *weighty) or catalogue[thing].rare)


def objection(record: Record, statement: ModelStatement) -> str | None:
    """Why the model's words may not be said, even if it stands by them."""
    claim = statement.claim
    if claim.topics:
        return claim.topics[0].value
    if any(map(record.restricted, [*claim.ids, *filter(None, [claim.about])])):
        return Topic.TRAFFIC.value
    if isinstance(statement, Impression | Observation) and any(
        record.catalogue.has(each, Trait.OFF_ROAD) for each in claim.ids
    ):
        return Topic.ROAD.value
    if isinstance(statement, Detail) and not elaborable(record, statement.of):
        return "may only be named"
    if isinstance(statement, Observation) and not _may_be_observed(record, statement):
        return "may only be named"
    if isinstance(statement, Guess | Impression) and not claim.ids:
        return "nothing known"
    if claim.subject:
        return claim.subject.value
    if claim.least_probability < _doubts(record).spoken_probability and not isinstance(statement, Observation):
        return "unsure"
    if statement.unwitnessed:
        return "not seen"
    if not (record.hears_english or _is_typed(record, statement)):
        return "another language"
    return "not in the pixels" if isinstance(statement, Detail) and statement.in_pixels is False else None


def _is_typed(record: Record, statement: ModelStatement) -> bool:
    """Whether it can be told with none of the model's words, and so in any language."""
    claim = statement.claim
    if isinstance(statement, Observation):
        return statement.kind != "predicate" and bool(claim.ids or claim.colours or statement.kind == "light")
    if isinstance(statement, Impression):
        return len(claim.ids) == 1 and record.catalogue.has(min(claim.ids), Trait.PLACE)
    return isinstance(statement, Detail) and bool(claim.colours)


def speakable(record: Record, statement: ModelStatement) -> bool:
    return not isinstance(next(claim(record, statement)), Dropped)


def claim(record: Record, statement: ModelStatement) -> Iterator[Statement | Dropped]:
    said, margin, least = statement.claim, statement.margin, record.trust.margins
    if why_not := objection(record, statement):
        yield Dropped(said.sentence, why_not)
        return
    confirmed = margin is not None and margin >= (least.spoken if least else 0)
    in_pixels = isinstance(statement, Detail) and bool(statement.in_pixels)
    if not (confirmed or in_pixels):
        yield Dropped(said.sentence, "not confirmed")
        return
    stated = False
    if confirmed and isinstance(statement, Detail) and least and (doubts := record.trust.doubts):
        firm = (margin or 0) >= least.stated and said.least_probability >= doubts.stated_probability
        stated = firm or in_pixels  # the pixels are a second witness, so with them less is asked of the model
    yield replace(statement, support=Support.SURE if stated else Support.POSSIBLE)


def support(record: Record, observation: Observation) -> Support:
    """With no judge, what the model proposes and then stands by is hedged."""
    if objection(record, observation) or observation.margin is None or observation.margin < LEAST_MARGIN:
        return Support.DOUBTFUL
    evidence, judges = observation.evidence, record.trust.description
    if judge := judges and judges.judges.get(observation.kind):
        chance = judge.chance(dict.fromkeys(judge.weights, 0.0) | dict(evidence))
        level = Support(sum(chance >= each for each in (judge.possible, judge.likely, judge.sure)))
        of = None if observation.aspect is Aspect.PRESENT else observation.of
        return min(level, of.support) if of else level  # nothing is surer than the thing that it is said of
    agreed = evidence.get("probability", 0) >= _UNJUDGED_PROBABILITY and observation.margin >= _UNJUDGED_MARGIN
    return Support.POSSIBLE if agreed else Support.DOUBTFUL


def description(record: Record, statement: Description) -> Iterator[Statement | Dropped]:
    judged = [replace(each, support=support(record, each)) for each in statement.observations]
    for each in (each for each in judged if each.support is Support.DOUBTFUL):
        yield Dropped(each.claim.sentence, objection(record, each) or "not confirmed")
    spoken = sorted((each for each in judged if each.support > Support.DOUBTFUL), key=manner)
    for _, run in groupby(spoken, manner):
        together = tuple(sorted(run, key=lambda each: list(Aspect).index(each.aspect)))
        least = min(each.support for each in together)
        if together[0].aspect is Aspect.PRESENT and together[0].of:  # a box gives it a direction
            boxed = (replace(each.of, support=each.support) for each in together if each.of)
            yield from things.further(record, Further(tuple(boxed)))
        else:
            yield replace(statement, observations=together, support=least)


def manner(observation: Observation) -> tuple[object, ...]:
    """What is said in one manner can share a sentence."""
    aspect, of = observation.aspect, observation.of
    apart = aspect.value if aspect in (Aspect.BEARING, Aspect.PRESENT, Aspect.LIGHT) else ""
    return observation.hedged, apart, bool(of), "" if aspect is Aspect.PRESENT or not of else of.id, observation.of_one


def _may_be_observed(record: Record, observation: Observation) -> bool:
    of, ids = observation.of, observation.claim.ids
    if observation.kind in ("thing", "scenery"):
        seen = observation.evidence.get("box", 0) > 0  # a food with no box of its own is an ingredient, or an allergen
        if not all(observable(record, each) and (seen or not _is_food(record, each)) for each in ids):
            return False
    if of is None or observation.aspect is Aspect.PRESENT:
        return True
    lit = observation.kind == "colour" and record.catalogue.is_a(of.id, "light_fitting")  # which would tell its state
    return not lit and elaborable(record, replace(of, support=Support.SURE) if of.sought else of)


def _is_food(record: Record, thing: str) -> bool:
    return record.catalogue.has(thing, Trait.FOOD) and thing != "water"  # which is mostly a lake or the sea


def _doubts(record: Record) -> Doubts:
    return record.trust.doubts or _UNMEASURED
