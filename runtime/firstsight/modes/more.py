"""Tell me more: a few facts that have not been said of this picture, the surest first. Each request goes on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.queries import Query, Target
from firstsight.meaning.scene import Support, Thing
from firstsight.meaning.statements import (
    Aspect,
    Description,
    Further,
    Headline,
    Notice,
    NotSeen,
    Observation,
    Opening,
    PrintNote,
    Quote,
    Remark,
    Sighting,
    Surroundings,
)
from firstsight.modes.context import Context, Step
from firstsight.modes.describe import is_labelled
from firstsight.modes.find import matches
from firstsight.modes.observing import WORN, aspects_of, observed
from firstsight.modes.read import read
from firstsight.modes.sightings import sightings_in
from firstsight.modes.told import Told
from firstsight.policy.subjects import refusal_of
from firstsight.view import Unusable

FACTS = 4  # in an answer, which ends with the sentence that reaches this many
_IN_A_SENTENCE, _FIRST_THINGS, _SUBJECTS = 3, 2, 3

Angle = tuple[Sighting | None, Aspect]  # None stands for the scene


def more(context: Context, query: Query) -> Iterator[Step]:
    facts, steps = 0, _of_targets(context, query) if query.targets else _of_all(context, query)
    for step in steps:
        if facts >= FACTS and isinstance(step, Quote):
            if step.opening is not Opening.NONE or facts >= 2 * FACTS:  # a block is finished, unless it is long
                yield Notice(Remark.MORE)
                return
        elif facts >= FACTS and isinstance(step, Handover):
            return
        yield step
        facts += len(step.observations) if isinstance(step, Description) else 0
        facts += len(step.sightings) if isinstance(step, Further) else isinstance(step, Quote | Surroundings)
        if facts >= FACTS and not isinstance(step, Quote | PrintNote):
            return


def subjects(context: Context) -> list[Sighting]:
    """The things that are worth a closer look."""
    return list(filter(context.policy.elaborable, sightings_in(context.view.scene, context.policy.catalogue)))[
        :_SUBJECTS
    ]


def angles(context: Context) -> list[Angle]:
    """The first thing, then what is around it, then the others."""
    catalogue = context.policy.catalogue
    each = [[(thing, aspect) for aspect in aspects_of(thing, catalogue)] for thing in subjects(context)]
    scene: list[Angle] = [(None, Aspect.PRESENT)]
    return [angle for some in (*each[:1], scene, *each[1:]) for angle in some] + [(None, Aspect.COLOUR)]


def _of_all(context: Context, query: Query) -> Iterator[Step]:
    view, policy, told = context.view, context.policy, _told(context)
    sightings = sightings_in(view.scene, policy.catalogue, view.own_things())
    headline = policy.headline(sightings)
    if not view.conversation.told:
        yield Headline(headline)
    in_print = bool(told.passages) or not headline or is_labelled(headline, context)
    if in_print:
        yield from _further_print(context, query)
    if view.scene.hopeless and not _told(context).passages:
        raise Unusable("hopeless")
    if not view.scene.hopeless:
        yield from _further_things(context, sightings, _FIRST_THINGS)  # at once, while the model works
        if not (in_print or _told(context).placed):
            yield from [Surroundings(each) for each in view.scene.things if each.role == "setting"][:1]
        yield from _described(context, angles(context), Support.SURE)
        yield from _further_things(context, sightings, FACTS)
        yield from _described(context, angles(context), Support.POSSIBLE)
    if not in_print:
        yield Handover(to_model=False)
        yield from _further_print(context, query) if view.label.passage else ()
    yield Notice(Remark.NOTHING_MORE)


def _of_targets(context: Context, query: Query) -> Iterator[Step]:
    catalogue, seen = context.policy.catalogue, False
    for target in query.targets:
        found, worn = matches(context, target)[:1], any(catalogue.is_a(each, *WORN) for each in target.ids)
        wearers = [each for each in subjects(context) if worn and catalogue.has(each.id, Trait.PERSON)]
        if wearers and not (found and found[0].boxed):
            yield from _described(context, [(wearers[0], Aspect.WEARING)], Support.POSSIBLE, target)
            if _told(context).mentions(target.ids):
                seen = True
                continue
        if not (found := found or _close_up(context, target)):
            yield NotSeen(target)
            continue
        [thing] = found
        if target.qualifiers or not _told(context).names(thing):
            yield thing
        if refusal := refusal_of(catalogue.traits(thing.id)):
            yield refusal
            continue
        seen = True
        if is_labelled(found, context) or catalogue.has(thing.id, Trait.DISPLAY):
            yield from _further_print(context, query)
        if context.policy.elaborable(thing):
            for least in (Support.SURE, Support.POSSIBLE):
                yield from _described(context, [(thing, each) for each in aspects_of(thing, catalogue)], least)
    if seen:
        yield Notice(Remark.NOTHING_MORE)


def _close_up(context: Context, target: Target) -> list[Sighting]:
    """What the picture is of is seldom called by the asker's name for it: their shirt may be seen as a blouse."""
    catalogue, families = context.policy.catalogue, set(map(context.policy.catalogue.family, target.ids))
    unboxed = (each for each in context.headline()[:1] if not each.boxed)
    return [replace(each, sought=target) for each in unboxed if catalogue.family(each.id) in families]


def _further_things(context: Context, sightings: Sequence[Sighting], most: int) -> Iterator[Step]:
    told = _told(context)
    if news := [each for each in sightings if not each.hedged and not told.names(each)][:most]:
        yield Further(tuple(news))


def _described(
    context: Context, asked: Sequence[Angle], least: Support, garment: Target | None = None
) -> Iterator[Step]:
    policy = context.policy
    if not policy.shares_tongue:
        return
    yield Handover()
    before: tuple[Thing, ...] = ()
    for of, aspect in asked:
        judged = [replace(each, support=policy.support(each)) for each in observed(context, of, aspect)]
        wanted = [each for each in judged if each.support >= least and _is_of(garment, each, context)]
        if news := _told(context).news(sorted(wanted, key=_worth, reverse=True))[:_IN_A_SENTENCE]:
            yield Description(tuple(news), again=of is not None and of.things == before)
            last = context.view.conversation.told[-1]
            named = isinstance(last, Description) and last.observations[-1].aspect is not Aspect.BEARING
            before = of.things if of and named and not news[-1].of_one else ()


def _is_of(garment: Target | None, observation: Observation, context: Context) -> bool:
    ids = observation.claim.ids
    return garment is None or any(context.policy.catalogue.is_a(each, *garment.ids) for each in ids)


def _worth(observation: Observation) -> tuple[object, ...]:
    """What says more goes first, so that "a red coat" makes "a coat" and "a red top" needless."""
    claim = observation.claim
    return not observation.hedged, bool(claim.colours), bool(claim.ids), observation.margin


def _further_print(context: Context, query: Query) -> Iterator[Step]:
    """A reading, less what has been heard of it."""
    told, policy, said, skipped = _told(context), context.policy, context.view.conversation.told, False
    for passage in told.passages:  # a dose needs its caution, though the medicine was named in an earlier answer
        policy.signs |= policy.printed.signs_in(passage.text)
    for step in read(context, query):
        if isinstance(step, Quote):
            if not (heard := told.quotes(step.passage)):
                yield (
                    replace(step, opening=Opening.ALSO)
                    if skipped or (told.passages and step.opening is Opening.FIRST)
                    else step
                )
            skipped = heard
        elif step != Notice(Remark.NO_TEXT) and not _among(step, said):
            yield step


def _among(step: Step, said: Sequence[object]) -> bool:
    if isinstance(step, PrintNote):
        return any(isinstance(each, PrintNote) and each.finding == step.finding for each in said)
    return isinstance(step, Notice) and any(isinstance(each, Notice) and each.remark is step.remark for each in said)


def _told(context: Context) -> Told:
    return Told(context.view.conversation.told, context.policy.catalogue, context.tools.prompts.tongue)
