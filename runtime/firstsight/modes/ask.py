"""Ask: the questions that are not a description, a reading or a search. The model's answers are marked as guesses."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.english import prompts
from firstsight.events import Handover
from firstsight.meaning import Headline, NothingThere, Notice, Opening, Opinion, Query, Quote, Remark, YesOrNo
from firstsight.modes.context import Context, Step
from firstsight.modes.detail import offered
from firstsight.modes.find import find, matches
from firstsight.modes.sightings import sightings_in, with_own
from firstsight.scene import Bearing, Support, Thing, Unboxed
from firstsight.vision.sight import Glance


def count(context: Context, query: Query, glance: Glance) -> Iterator[Step]:
    """Numbers come from boxes alone."""
    catalogue = context.policy.catalogue
    boxed = [catalogue.name_of(label) for label in context.tools.bundle.manifest.detector.labels]
    countable = (any(catalogue.is_a(each, name) for each in boxed for name in target.names) for target in query.targets)
    yield from find(context, query, glance) if query.targets and all(countable) else [Notice(Remark.CANNOT_COUNT)]


def sides(context: Context, query: Query, glance: Glance) -> Iterator[Step]:
    if query.targets:
        yield from find(context, query, glance)
        return
    scene, own = glance.scene, context.own_things(glance)
    told: set[Thing | Unboxed] = set()
    for side in query.sides or ("left", "ahead", "right"):
        there = replace(
            scene,
            objects=tuple(thing for thing in scene.objects if _may_be_at(side, thing)),
            unboxed=tuple(thing for thing in scene.unboxed if _may_be_at(side, thing)),
        )
        theirs = [each for each in own if _may_be_at(side, each.things[0])]
        headline = context.policy.headline(with_own(sightings_in(there, context.policy), theirs))
        news = tuple(each for each in headline if each.things[0] not in told)
        told.update(each.things[0] for each in news)
        yield Headline(news) if headline else NothingThere(side)


def _may_be_at(side: Bearing, thing: Thing | Unboxed) -> bool:
    """What has no direction is in view, and so is denied on no side. What is held is ahead."""
    return side == (thing.bearing or ("ahead" if thing.held else side))


def verify(context: Context, query: Query, glance: Glance) -> Iterator[Step]:
    """Whether this is a certain thing is better told by its label, or by its name, than by the model's yes or no."""
    if query.fact:
        yield Handover(to_model=False)
        headline = context.policy.headline(sightings_in(glance.scene, context.policy))
        wanted = [each for target in query.targets for each in matches(context, target, glance)]
        if named := [each for each in wanted if each.support is Support.SURE][:1]:
            yield from named
            return
        if passage := context.label(glance.frame).passage:
            yield Headline(headline[:1])
            yield Quote(passage, Opening.LARGEST)
            return
    if not (questions := prompts.yes_or_no(query)):
        yield Notice(Remark.CANNOT_TELL)
        return
    yield Handover()
    context.look(glance)
    yield YesOrNo(*context.probe(questions))


def opine(context: Context, query: Query, glance: Glance) -> Iterator[Step]:
    yield Handover()
    context.look(glance)
    opinion = offered(context, glance, prompts.answering(query), Opinion)
    yield opinion
    if not context.policy.speakable(opinion):  # the next best answer is what the thing is, and what it says
        yield Headline(context.policy.headline(sightings_in(glance.scene, context.policy))[:1])
        if passage := context.label(glance.frame).passage:
            yield Quote(passage, Opening.LARGEST)
