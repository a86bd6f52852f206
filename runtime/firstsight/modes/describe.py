"""Describe: the headline at once, then the label of what is held, then detail while those play."""

from collections.abc import Iterator, Sequence

from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.page import Label
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.statements import Headline, Notice, Opening, Quote, Remark, Sighting, Surroundings
from firstsight.modes.context import Context, Step
from firstsight.modes.detail import details
from firstsight.modes.sightings import sightings_in
from firstsight.view import Unusable


def describe(context: Context, query: Query) -> Iterator[Step]:
    scene, policy = context.view.scene, context.policy
    asked, more = query.intent is Intent.IDENTIFY, context.request.settings.detail
    headline = policy.headline(sightings_in(scene, policy.catalogue, context.view.own_things()))
    labelled = is_labelled(headline, context)
    yield Headline(headline)
    if scene.finger:
        yield Notice(Remark.FINGER)
    if not headline and (more or asked) and not scene.hopeless:
        yield Notice(Remark.LOOKING_CLOSER)

    label = None
    if asked or scene.hopeless or (more and (labelled or not headline)):
        yield Handover(to_model=False)
        label = context.view.label
        if label.passage:
            yield Quote(label.passage, Opening.FIRST if labelled or not headline else Opening.LARGEST)
            if labelled or not headline:  # the label says what it is, better than the language model could
                return
    if scene.hopeless:
        raise Unusable("hopeless")

    said = any(each.id != SOMETHING for each in headline)
    if more:
        close_up = labelled or any(not each.boxed and each.things[0].role == "subject" for each in headline[:1])
        settings = [] if close_up else [Surroundings(each) for each in scene.things if each.role == "setting"][:1]
        yield from settings
        said |= bool(settings)
        yield Handover()
        in_order = policy.headline(sightings_in(context.view.handle.scene or scene, policy.catalogue))
        said |= yield from details(context, in_order, placed=bool(settings or close_up))
        if label is None:
            yield Handover()  # others' first sentences matter more
            yield from _text_in(context.view.label)
    if label and label.has_print and not label.passage and (labelled or not said):
        yield Notice(Remark.UNREADABLE_TEXT)
    elif not said:
        yield Notice(Remark.NOTHING_NAMED)


def is_labelled(headline: Sequence[Sighting], context: Context) -> bool:
    """Whether the picture is of something that its print would tell more about."""
    catalogue = context.policy.catalogue

    def printed(thing: str) -> bool:
        packed = catalogue.is_a(thing, "drink", "dairy_product")
        return packed or catalogue.has(thing, Trait.PACKAGE, Trait.PAPER)

    return any(printed(each.id) for each in headline[:1]) or any(each.held for each in headline)


def _text_in(label: Label) -> Iterator[Step]:
    if label.passage:
        yield Notice(Remark.THERE_IS_TEXT)
