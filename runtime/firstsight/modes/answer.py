"""The short answer. Every witness proposes one, the likeliest is said first, and the label may add to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firstsight.meaning.answers import Answer, Hindrance, Kind, Lead, NoAnswer
from firstsight.meaning.catalogue import PLACE, SOMETHING, Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.page import Row
from firstsight.meaning.queries import Fact, Intent, Query
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Headline, Notice, NotSeen, Opening, Quote, Remark, Surroundings
from firstsight.model.asking import Wanted
from firstsight.modes.answering import choosing, colours, evidence, naming
from firstsight.modes.answering.declining import no_answer
from firstsight.modes.answering.lettering import lettering_of
from firstsight.modes.context import Context, Step
from firstsight.policy.answers import FOREIGN

_OPEN_TO_ALL = (Intent.DESCRIBE, Intent.IDENTIFY, Intent.OPEN, Intent.VERIFY, Intent.COLOUR)
_PRINT_WORTH = 1.3  # since print that does not answer is still true
_BROAD_WORTH = 0.6  # of a narrow name's. "Fruit" is surer than "a mango", and tells less


def takes(query: Query) -> bool:
    """On a dangerous subject only print may answer, and it is quoted."""
    of_a_name = query.intent is Intent.LOOK_UP and (bool(query.choices) or query.fact in (Fact.TITLE, Fact.FLAVOUR))
    return query.subject is None and (of_a_name or query.intent in _OPEN_TO_ALL)


def only_print(query: Query) -> bool:
    """A choice that might be dangerous is looked for on the label, and put to no other witness."""
    return query.implied and bool(query.choices)


def proposals(context: Context, query: Query) -> list[Answer]:
    if meant := next((each.among for each in query.targets if each.among and each.among[0].boxed), None):
        # The model takes no notice of "on the left", so it is shown nothing else.
        alone = replace(query, targets=tuple(replace(each, among=()) for each in query.targets))
        return [replace(each, about=meant) for each in proposals(context.closer(meant[0].box), alone)]
    if query.intent is Intent.COLOUR and not query.choices:  # which the pixels check
        return colours.proposals(context, query)
    if lettering_of(context).gives_orders or only_print(query):
        return []
    if query.choices:
        return choosing.choices(context, query)
    if query.intent is not Intent.VERIFY:
        return naming.proposals(context, query)
    return choosing.yes_or_no(context, query)


def best(context: Context, answers: Sequence[Answer]) -> Answer | None:
    """Of those that may be said. Of equals, the first."""
    policy = context.policy

    def worth(answer: Answer) -> float:
        entry = policy.catalogue[answer.id] if answer.id and answer.kind is Kind.NAME else None
        broad = entry and (entry.broad or entry.vague or policy.catalogue.has(entry.id, Trait.PERSON))
        return policy.chance(answer) * (_PRINT_WORTH if answer.passage else _BROAD_WORTH if broad else 1)

    return max((each for each in answers if policy.trust_in(each) >= Support.POSSIBLE), key=worth, default=None)


def answer(context: Context, query: Query) -> Iterator[Step]:
    yield Handover()
    proposed = proposals(context, query)
    if refusal := next(filter(None, map(context.policy.refusal, proposed)), None):
        yield refusal
    elif (chosen := best(context, proposed)) is None:
        yield from _unanswered(context, query, proposed)
    elif chosen.kind in (Kind.NAME, Kind.PRINTED):
        yield from _named(context, query, chosen)
    else:
        yield chosen
        if chosen.kind is Kind.IS_IT and not (chosen.yes and context.policy.trust_in(chosen) is Support.SURE):
            yield from _what_it_is(context)


def colour(context: Context, query: Query) -> Iterator[Step]:
    """Of each thing that is asked about."""
    if not query.targets:
        yield from answer(context, query)
    for target in query.targets:
        alone = query if len(query.targets) == 1 else replace(query, targets=(target,), question="", pointing=True)
        if colours.meant(context, alone):
            yield from answer(context, alone)
        else:
            yield from (NotSeen(target), replace(no_answer(context, by_label=False), lead=None))


def rest_of_label(context: Context, query: Query, said: str, rows: Sequence[Row] = ()) -> Iterator[Step]:
    """What is left of a product's brand, kind and flavour, after the question and the answer."""
    yield Handover(to_model=False)
    lettering, telling = lettering_of(context), context.tools.asking.telling
    known = telling(f"{said} {query.question}")
    news = (line for line in lettering.name() if not set(telling(line.row.text)) <= set(known))
    rest = lettering.passage(line for line in news if all(line.row.box.y != row.box.y for row in rows))
    if rest := rest if rows or lettering.name() else lettering.label.passage:
        held = rows or evidence.in_the_hand(context)
        yield Quote(rest, Opening.ALSO if context.policy.quoting else Opening.FIRST if held else Opening.LARGEST)


def _named(context: Context, query: Query, chosen: Answer) -> Iterator[Step]:
    catalogue = context.policy.catalogue
    pictured = tuple(each for each in context.headline() if each.shown_in and each.things[0] in chosen.about)
    yield Headline(pictured) if pictured else chosen
    words = chosen.words or context.tools.asking.names.name(chosen.id or "")
    yield from rest_of_label(context, query, words, chosen.passage.rows if chosen.passage else ())
    closed = chosen.id and catalogue.has(chosen.id, Trait.PACKAGE) and catalogue[chosen.id].broad
    only_a_brand = chosen.passage and context.tools.asking.wanted(query) is Wanted.VARIETY
    if (closed or only_a_brand) and not any(line.naming > 0.5 for line in lettering_of(context).name()):
        yield replace(no_answer(context, by_label=True), lead=Lead.NO_MORE)


def _unanswered(context: Context, query: Query, proposed: Sequence[Answer]) -> Iterator[Step]:
    """Print that may hold the answer is true all the same, so it is quoted before the remedy."""
    if query.intent is not Intent.COLOUR and lettering_of(context).gives_orders:
        yield from (NoAnswer(Hindrance.VIEW), Notice(Remark.THERE_IS_TEXT))
        return
    settings = [each for each in context.view.scene.things if each.role == "setting"][:1]
    off_road = settings and context.policy.catalogue.has(settings[0].id, Trait.OFF_ROAD)
    if settings and not off_road and any(PLACE in each.ids for each in query.targets):
        yield Surroundings(settings[0])
        return
    if query.intent is Intent.COLOUR:
        yield no_answer(context, by_label=False)
        return
    if query.intent is Intent.VERIFY and not query.pointing:
        unseen = [NotSeen(each) for each in query.targets[:1] if each.ids and not context.view.bears_out(each.ids[0])]
        yield from (*unseen, replace(no_answer(context, by_label=False), lead=None if unseen else Lead.CANNOT_TELL))
        return
    lettering, wanted = lettering_of(context), context.tools.asking.wanted(query)
    offered = [lettering.found(context.tools.asking.telling(each), exactly=True) for each in query.choices]
    if passage := lettering.passage(line for each in offered if each.share == 1 for line in each.lines):
        yield Quote(passage)
        return
    of_print = wanted is Wanted.BRAND or query.fact is Fact.FLAVOUR or (wanted is Wanted.VARIETY and lettering.lines)
    by_label = bool(of_print) or evidence.in_the_hand(context)
    agreed = (each.passage for each in proposed if each.passage and each.evidence["the model agrees"] == 1)
    of_its_name = wanted is not Wanted.OTHER or query.choices or query.intent is Intent.VERIFY
    name = lettering.passage(lettering.name()) or (lettering.label.passage if wanted is Wanted.THING else None)
    if passage := name if of_its_name else next(agreed, None):
        yield Quote(passage, Opening.FIRST if by_label else Opening.LARGEST)
    if not passage and wanted is Wanted.OTHER and FOREIGN in map(context.policy.forbidden, proposed):
        yield Notice(Remark.CANNOT_WORD)  # no better picture would help
    elif not context.policy.signs.dose_of_medicine:  # a medicine's label ends with its caution
        yield replace(no_answer(context, by_label), lead=Lead.NO_MORE if passage else Lead.CANNOT_TELL)


def _what_it_is(context: Context) -> Iterator[Step]:
    lettering = lettering_of(context)
    if evidence.in_the_hand(context) and (passage := lettering.passage(lettering.name())):
        yield Quote(passage)
    else:
        yield Headline(tuple(each for each in context.headline()[:1] if each.id != SOMETHING and not each.hedged))
