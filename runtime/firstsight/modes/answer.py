"""The short answer. Every witness proposes one, the likeliest is said first, and the label may add to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firstsight.meaning.answers import Answer, Hindrance, Kind, NoAnswer
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.page import Row
from firstsight.meaning.queries import Fact, Intent, Query
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Headline, NotSeen, Opening, Quote
from firstsight.model.asking import Wanted
from firstsight.modes.answering import choosing, colours, evidence, naming
from firstsight.modes.answering.lettering import lettering_of
from firstsight.modes.context import Context, Step
from firstsight.view import Unusable

_OPEN_TO_ALL = (Intent.DESCRIBE, Intent.IDENTIFY, Intent.OPEN, Intent.VERIFY, Intent.COLOUR)
_BROAD_WORTH = 0.6  # of a narrow name's. "Fruit" is surer than "a mango", and tells less
_DARK_LEVEL, _SOFT = 40, 0.12
_PACKAGES = ("can", "jar", "bottle", "box", "carton", "packet", "tub")


def takes(query: Query) -> bool:
    """On a dangerous subject only print may answer, and it is quoted."""
    of_a_name = query.intent is Intent.LOOK_UP and (bool(query.choices) or query.fact in (Fact.TITLE, Fact.FLAVOUR))
    return query.subject is None and (of_a_name or query.intent in _OPEN_TO_ALL)


def proposals(context: Context, query: Query) -> list[Answer]:
    if query.choices:
        return choosing.choices(context, query)
    if query.intent is Intent.COLOUR:
        return colours.proposals(context, query)
    if query.intent is not Intent.VERIFY:
        return naming.proposals(context, query)
    if query.pointing and len(query.targets) == 1 and (query.fact or not query.targets[0].ids):
        return choosing.is_it(context, query, query.targets[0])
    return choosing.whether(context, query)


def best(context: Context, answers: Sequence[Answer]) -> Answer | None:
    """Of those that may be said. Of equals, the first."""
    policy = context.policy

    def worth(answer: Answer) -> float:
        entry = policy.catalogue[answer.id] if answer.id and answer.kind is Kind.NAME else None
        return policy.chance(answer) * (_BROAD_WORTH if entry and (entry.broad or entry.vague) else 1)

    return max((each for each in answers if policy.trust_in(each) >= Support.POSSIBLE), key=worth, default=None)


def answer(context: Context, query: Query) -> Iterator[Step]:
    yield Handover()
    proposed = proposals(context, query)
    if refusal := next(filter(None, map(context.policy.refusal, proposed)), None):
        yield refusal
    elif (chosen := best(context, proposed)) is None:
        yield from _unanswered(context, query)
    elif chosen.kind in (Kind.NAME, Kind.PRINTED):
        yield from _named(context, query, chosen)
    else:
        yield chosen
        if chosen.kind is Kind.IS_IT and not chosen.yes:
            yield from _what_it_is(context)


def colour(context: Context, query: Query) -> Iterator[Step]:
    """Of each thing that is asked about."""
    if len(query.targets) < 2:
        yield from answer(context, query)
        return
    yield Handover()
    for target in query.targets:
        proposed = colours.proposals(context, replace(query, targets=(target,), question=""))
        chosen = best(context, proposed) if proposed[0].about else None
        refusal = context.policy.refusal(proposed[0])
        yield refusal or (replace(chosen, named=True) if chosen else NotSeen(target))


def _named(context: Context, query: Query, chosen: Answer) -> Iterator[Step]:
    """A product goes by its brand, kind and flavour, so the rest of those follows."""
    lettering = lettering_of(context)
    name = lettering.name()
    whole, rows = lettering.passage(name), chosen.passage.rows if chosen.passage else ()
    within = whole is not None and bool(rows) and set(rows) <= set(whole.rows)
    if whole and within and context.tools.asking.wanted(query) is Wanted.THING:
        full = replace(naming.printed(context, whole), evidence=chosen.evidence)
        if context.policy.trust_in(full) is Support.SURE:
            yield full
            return
    yield chosen
    yield from rest_of_label(context, query, chosen.words, rows)


def rest_of_label(context: Context, query: Query, said: str, rows: Sequence[Row] = ()) -> Iterator[Step]:
    """The rows of its name that are neither in the answer nor in the question."""
    yield Handover(to_model=False)
    lettering, telling = lettering_of(context), context.tools.asking.telling
    known = telling(f"{said} {query.question}")
    news = (line for line in lettering.name() if not set(telling(line.row.text)) <= set(known))
    if rest := lettering.passage(line for line in news if all(line.row.box.y != row.box.y for row in rows)):
        yield Quote(rest, Opening.FIRST if rows or in_the_hand(context) else Opening.LARGEST)


def _unanswered(context: Context, query: Query) -> Iterator[Step]:
    """A label that names the thing may hold the answer all the same. Otherwise the remedy comes first."""
    wanted = context.tools.asking.wanted(query)
    if query.intent is Intent.COLOUR or (query.intent is Intent.VERIFY and not query.pointing):
        yield _no_answer(context, by_label=False)
        return
    lettering = lettering_of(context)
    name = lettering.name()
    passage = lettering.passage(name)
    telling = wanted in (Wanted.THING, Wanted.BRAND) or any(line.naming > 0.5 for line in name)
    if passage and telling and (wanted is not Wanted.OTHER or query.choices or query.intent is Intent.VERIFY):
        yield Quote(passage)
        return
    if context.view.scene.hopeless:
        raise Unusable("hopeless")
    yield _no_answer(context, by_label=wanted in (Wanted.VARIETY, Wanted.BRAND) or in_the_hand(context))
    if passage:
        yield Quote(passage, Opening.LARGEST)


def _what_it_is(context: Context) -> Iterator[Step]:
    lettering = lettering_of(context)
    if in_the_hand(context) and (passage := lettering.passage(lettering.name())):
        yield Quote(passage)
    else:
        yield Headline(tuple(each for each in context.headline()[:1] if each.id != SOMETHING and not each.hedged))


def _no_answer(context: Context, by_label: bool) -> NoAnswer:
    scene, quality = context.view.scene, evidence.quality(context)
    if scene.finger:
        return NoAnswer(Hindrance.FINGER)
    if quality.level < _DARK_LEVEL:
        return NoAnswer(Hindrance.DARK)
    if scene.hopeless or quality.sharpness < _SOFT:
        return NoAnswer(Hindrance.BLUR)
    if not by_label:
        return NoAnswer(Hindrance.VIEW)
    label, whole = lettering_of(context).label, context.view.glance.evidence.whole
    if label.has_print and not label.passage:
        return NoAnswer(Hindrance.UNREADABLE)
    return NoAnswer(Hindrance.OTHER_SIDE, next((each for each in _PACKAGES if whole.share(each)[0] > 0.8), None))


def in_the_hand(context: Context) -> bool:
    first = context.headline()[:1]
    held = any(each.held or context.policy.catalogue.has(each.id, Trait.PACKAGE, Trait.PAPER) for each in first)
    return held or evidence.labelled(context) > 0.5
