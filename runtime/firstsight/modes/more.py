"""Tell me more: a few facts that have not been said of this picture, the surest first. Each request goes on."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.page import PageStart
from firstsight.meaning.queries import Query, Target
from firstsight.meaning.scene import Support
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
    Statement,
    Surroundings,
)
from firstsight.modes.context import Context, Step
from firstsight.modes.describe import is_labelled
from firstsight.modes.find import matches
from firstsight.modes.observing import WORN, aspects_of, observed
from firstsight.modes.read import read
from firstsight.modes.sightings import sightings_in
from firstsight.modes.told import Told
from firstsight.policy.claims import manner
from firstsight.policy.subjects import refusal_of
from firstsight.view import Unusable

FACTS = 5  # in an answer, which ends with the sentence that reaches this many
_IN_A_SENTENCE, _FIRST_THINGS, _SUBJECTS = 3, 2, 3
_IN_WORDS = (Aspect.MATERIAL, Aspect.DOING, Aspect.FACE, Aspect.WHERE)  # the model's own

Angle = tuple[Sighting | None, Aspect]  # None stands for the scene


class _Heard:
    """A page can be longer than all that a conversation keeps."""

    def __init__(self) -> None:
        self.rows: set[tuple[str, int]] = set()  # the text and the block of each


def more(context: Context, query: Query) -> Iterator[Step]:
    """All that is left to tell is lazy, so only what is said is worked out."""
    facts = 0
    for step in _of_targets(context, query) if query.targets else _of_all(context, query):
        if facts >= FACTS and isinstance(step, Handover):
            return
        turning = isinstance(step, PrintNote) and isinstance(step.finding, PageStart)
        runs_on = isinstance(step, Quote) and step.opening is Opening.NONE  # a block is finished, unless it is long
        if (turning or isinstance(step, Quote)) and facts >= FACTS * (2 if runs_on else 1):
            yield Notice(Remark.MORE)
            return
        yield replace(step, again=False) if isinstance(step, Description) and not facts else step
        facts += len(step.observations) if isinstance(step, Description) else 0
        facts += len(step.sightings) if isinstance(step, Further) else isinstance(step, Quote | Surroundings)
        if facts >= FACTS and isinstance(step, Description | Further | Surroundings):
            return


def subjects(context: Context) -> list[Sighting]:
    """The things that are worth a closer look."""
    sightings = sightings_in(context.view.scene, context.policy.catalogue)
    return list(filter(context.policy.elaborable, sightings))[:_SUBJECTS]


def angles(context: Context) -> list[Angle]:
    """The first thing, then what is around it, then the others."""
    catalogue = context.policy.catalogue
    each: list[list[Angle]] = [[(of, aspect) for aspect in aspects_of(of, catalogue)] for of in subjects(context)]
    each.insert(1, [(None, Aspect.PRESENT)])
    return [angle for some in each for angle in some] + [(None, Aspect.COLOUR), (None, Aspect.LIGHT)]


def _of_all(context: Context, query: Query) -> Iterator[Step]:
    view, policy, told = context.view, context.policy, Told(context)
    sightings = sightings_in(view.scene, policy.catalogue, view.own_things())
    headline = policy.headline(sightings)
    if not view.conversation.told:
        yield Headline(headline)
    in_print = bool(told.passages) or not headline or is_labelled(headline, context)
    if in_print:
        yield from _further_print(context, query)
    if view.scene.hopeless and not Told(context).passages:
        raise Unusable("hopeless")
    if not view.scene.hopeless:
        yield from _further_things(context, sightings, _FIRST_THINGS)  # at once, while the model works
        if not (in_print or Told(context).placed):
            yield from [Surroundings(each) for each in view.scene.things if each.role == "setting"][:1]
        yield from _described(context, angles(context), Support.LIKELY)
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
            if Told(context).mentions(target.ids):
                seen = True
                continue
        if not (found := found or _close_up(context, target)):
            yield NotSeen(target)
            continue
        [thing] = found
        if target.qualifiers or not Told(context).names(thing):
            yield thing
        if refusal := refusal_of(catalogue.traits(thing.id)):
            yield refusal
            continue
        seen = True
        if is_labelled(found, context) or catalogue.has(thing.id, Trait.DISPLAY):
            yield from _further_print(context, query)
        if context.policy.elaborable(replace(thing, support=Support.SURE)):
            for least in (Support.LIKELY, Support.POSSIBLE):
                yield from _described(context, [(thing, each) for each in aspects_of(thing, catalogue)], least)
    if seen:
        yield Notice(Remark.NOTHING_MORE)


def _close_up(context: Context, target: Target) -> list[Sighting]:
    """What the picture is of is seldom called by the asker's name for it: their shirt may be seen as a blouse."""
    catalogue = context.policy.catalogue
    families = set(map(catalogue.family, target.ids))
    unboxed = (each for each in context.headline()[:1] if not each.boxed)
    return [replace(each, sought=target) for each in unboxed if catalogue.family(each.id) in families]


def _further_things(context: Context, sightings: Sequence[Sighting], most: int) -> Iterator[Step]:
    told = Told(context)
    if news := [each for each in sightings if not each.hedged and not told.names(each)][:most]:
        yield Further(tuple(news))


def _described(
    context: Context, asked: Sequence[Angle], least: Support, garment: Target | None = None
) -> Iterator[Step]:
    policy = context.policy
    yield Handover()
    for of, aspect in asked:
        if aspect in _IN_WORDS and not policy.hears_english:
            continue
        judged = [replace(each, support=policy.support(each)) for each in observed(context, of, aspect)]
        wanted = [each for each in judged if each.support >= least and _is_of(garment, each, context)]
        news = Told(context).news(sorted(wanted, key=_worth, reverse=True))[:_IN_A_SENTENCE]
        for _, run in groupby(sorted(news, key=manner), manner):
            together, last = tuple(run), context.view.conversation.told[-1:]
            yield Description(together, again=any(_follows(together[0], each) for each in last))


def _follows(observation: Observation, last: Statement) -> bool:
    """Whether the sentence before makes it plain what this one is about."""
    if not isinstance(last, Description):
        return False
    before = last.observations[-1]
    if Aspect.PRESENT in (observation.aspect, before.aspect):
        return observation.aspect is before.aspect and not last.again
    own = observation.of is not None and before.aspect is not Aspect.BEARING
    return own and (observation.of, observation.of_one) == (before.of, before.of_one)


def _is_of(garment: Target | None, observation: Observation, context: Context) -> bool:
    ids = observation.claim.ids
    return garment is None or any(context.policy.catalogue.is_a(each, *garment.ids) for each in ids)


def _worth(observation: Observation) -> tuple[object, ...]:
    """What says more goes first, so that "a red coat" makes "a coat" and "a red top" needless."""
    claim = observation.claim
    if observation.aspect is Aspect.LIGHT:
        return (-observation.evidence["rank"],)
    telling = len(claim.words.split()) if observation.kind == "predicate" else observation.evidence.get("named", 0)
    return observation.support, bool(claim.colours), bool(claim.ids), telling, observation.margin


def _further_print(context: Context, query: Query) -> Iterator[Step]:
    """A reading, less what has been heard of it."""
    heard, policy, told = context.view.conversation.of(_Heard), context.policy, Told(context)
    heard.rows.update((row.text, row.block) for passage in told.passages for row in passage.rows)
    for text, _ in heard.rows:  # a dose needs its caution, though the medicine was named in an earlier answer
        policy.signs |= policy.printed.signs_in(text)
    whole, begun, skipped = copy(context), False, bool(heard.rows)
    whole.request = replace(context.request, brief=False, stream=None)
    for step in read(whole, query):
        if not isinstance(step, Quote):
            if step != Notice(Remark.NO_TEXT) and (begun or not _among(step, context.view.conversation.told)):
                yield step
        elif all((row.text, row.block) in heard.rows or told.began_with(row) for row in step.passage.rows):
            skipped = True
        else:
            yield replace(step, opening=Opening.ALSO) if skipped else step
            begun, skipped = True, False


def _among(step: Step, said: Sequence[object]) -> bool:
    if isinstance(step, PrintNote):
        return any(isinstance(each, PrintNote) and each.finding == step.finding for each in said)
    return isinstance(step, Notice) and any(isinstance(each, Notice) and each.remark is step.remark for each in said)
