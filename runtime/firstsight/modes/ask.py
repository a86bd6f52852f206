"""Ask: the questions that are not a description, a reading or a search. The model's answers are marked as guesses."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.meaning.events import Handover
from firstsight.meaning.queries import Query
from firstsight.meaning.scene import Bearing, Support, Thing
from firstsight.meaning.statements import Headline, NothingThere, Notice, Opening, Opinion, Quote, Remark, YesOrNo
from firstsight.modes.context import Context, Step
from firstsight.modes.detail import offered
from firstsight.modes.find import find, matches
from firstsight.modes.sightings import sightings_in


def count(context: Context, query: Query) -> Iterator[Step]:
    """Numbers come from boxes alone."""
    catalogue = context.policy.catalogue
    boxed = [catalogue.id_of(label) for label in context.tools.bundle.manifest.detector.labels]
    countable = (any(catalogue.is_a(each, *target.ids) for each in boxed) for target in query.targets)
    yield from find(context, query) if query.targets and all(countable) else [Notice(Remark.CANNOT_COUNT)]


def sides(context: Context, query: Query) -> Iterator[Step]:
    if query.targets:
        yield from find(context, query)
        return
    scene, own = context.view.scene, context.view.own_things()
    told: set[Thing] = set()
    for side in query.sides or ("left", "ahead", "right"):
        there = replace(scene, things=tuple(thing for thing in scene.things if _may_be_at(side, thing)))
        theirs = [each for each in own if _may_be_at(side, each.things[0])]
        headline = context.policy.headline(sightings_in(there, context.policy.catalogue, theirs))
        news = tuple(each for each in headline if each.things[0] not in told)
        told.update(each.things[0] for each in news)
        yield Headline(news) if headline else NothingThere(side)


def _may_be_at(side: Bearing, thing: Thing) -> bool:
    """What has no direction is in view, and so is denied on no side. What is held is ahead."""
    return side == (thing.bearing or ("ahead" if thing.held else side))


def verify(context: Context, query: Query) -> Iterator[Step]:
    """Whether this is a certain thing is better told by its label, or by its name, than by the model's yes or no."""
    if query.fact:
        yield Handover(to_model=False)
        wanted = [each for target in query.targets for each in matches(context, target)]
        if named := [each for each in wanted if each.support is Support.SURE][:1]:
            yield from named
            return
        if passage := context.view.label.passage:
            yield Headline(context.headline()[:1])
            yield Quote(passage, Opening.LARGEST)
            return
    if not (questions := context.tools.prompts.yes_or_no(query)):
        yield Notice(Remark.CANNOT_TELL)
        return
    yield Handover()
    yield YesOrNo(*context.view.margins(questions))


def opine(context: Context, query: Query) -> Iterator[Step]:
    yield Handover()
    opinion = offered(context, context.tools.prompts.answering(query), Opinion)
    yield opinion
    if not context.policy.speakable(opinion):  # the next best answer is what the thing is, and what it says
        yield Headline(context.headline()[:1])
        if passage := context.view.label.passage:
            yield Quote(passage, Opening.LARGEST)
