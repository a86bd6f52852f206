"""Things, where they are, and what the language model tells of them where that is a type and not its own words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby

from firstsight.languages.translated.messages import Lacking
from firstsight.languages.translated.phrasing import UNMARKED, Phrasing
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Sentence
from firstsight.meaning.scene import Bearing
from firstsight.meaning.statements import (
    Amount,
    Aspect,
    Description,
    Detail,
    Impression,
    Naming,
    NothingThere,
    NotSeen,
    Observation,
    Place,
    Sighting,
    Steer,
    Surroundings,
)

_SIDES: tuple[Bearing, ...] = ("left", "ahead", "right")


def naming(words: Phrasing, statement: Naming) -> Sentence:
    first, hedged, say = statement.sightings[0], statement.hedged, words.say
    holding = statement.place.held and not (hedged or statement.further)
    led = hedged or holding or statement.further
    parts = [subject(words, each, article=led or bool(each.shown_in)) for each in statement.sightings]
    if first.shown_in:
        parts[0] = say("medium", first.shown_in, thing=parts[0], article=led)
    where = say("place-again") if statement.again else place(words, statement.place, statement.in_picture)
    where = say("place-growing", place=where) if first.growing and not statement.further else where
    form = "further" if statement.further else "holding" if holding else "headline"
    text = say(form, things=words.listed(parts), place=where, hedged=hedged)
    about = tuple(thing for sighting in statement.sightings for thing in sighting.things)
    said = words.sentence("detail" if statement.further else "headline", "template", text)
    if statement.further:
        return replace(said, about=about, hedged=hedged)
    phrases = _phrases(said.spoken, [*parts, where])
    return replace(said, about=about, hedged=hedged or first.amount is Amount.ABOUT, phrases=phrases)


def _phrases(spoken: str, parts: Sequence[str]) -> tuple[str, ...]:
    """The sentence, cut after each of its parts. What comes before a part leads into it."""
    found, start = [], 0
    for part in parts:
        if (place := spoken.lower().find(part.lower(), start)) >= 0:
            found.append(spoken[start : place + len(part)].strip(", "))
            start = place + len(part)
    return (*found, *filter(None, [spoken[start:].strip(". ")]))


def subject(words: Phrasing, sighting: Sighting, article: bool) -> str:
    if sighting.own_name:
        return words.own_name(sighting.own_name)
    if sighting.id not in built_in() and sighting.sought:
        return sighting.sought.words
    noun, amount = words.noun(sighting.id), sighting.amount
    if amount is Amount.ONE:
        return words.thing("a", sighting.id) if article else noun.values()["name"]
    if amount is Amount.SOME or not noun.countable:
        return noun.values(many=True)["name"]
    count = len(sighting.things)
    return words.say("things", amount, count=count, **noun.values(many=count > 1))


def place(words: Phrasing, where: Place, in_picture: bool) -> str:
    frame = "picture" if in_picture else "place"
    if where.steer or where.sides:
        return words.say(frame, *([where.steer] if where.steer else where.sides))
    if where.hours and not where.held:
        hours = [words.say("hour", hour=hour % 12 or 12) for hour in where.hours]
        return words.say("place-hours", hours=words.listed(hours))
    return words.say("place-held" if where.held else "place-anywhere")


def not_seen(words: Phrasing, statement: NotSeen) -> Sentence:
    """A thing of the catalogue goes by its name there, which shows what was understood and has a gender."""
    target, say = statement.target, words.say
    if target.taught or not target.ids:
        what = say("quoted", words=words.theirs(target.words))
    elif target.ids == ("person",):
        what = say("anyone")
    else:
        what = words.thing("your" if target.own else "any", target.ids[0], target.plural)
    said = words.sentence("headline", "template", say("not-seen", what=what, hedged=statement.hedged))
    return replace(said, hedged=statement.hedged)


def nothing_there(words: Phrasing, statement: NothingThere) -> Sentence:
    return words.notice("nothing-there", place=place(words, Place((statement.side,)), statement.in_picture))


def surroundings(words: Phrasing, statement: Surroundings) -> Sentence:
    said = words.sentence("detail", "template", words.say("setting", place=words.thing("a", statement.place.id)))
    return replace(said, about=(statement.place,), hedged=True)


def impression(words: Phrasing, statement: Impression) -> Sentence:
    text = words.say("setting", place=words.thing("a", min(statement.claim.ids)))
    return replace(words.sentence("detail", "model", text), hedged=statement.hedged)


def detail(words: Phrasing, statement: Detail) -> Sentence:
    of = statement.of
    text = coloured(words, of.id, len(of.things) > 1, statement.claim.colours, statement.hedged)
    return replace(words.sentence("detail", "model", text), about=of.things, hedged=statement.hedged)


def coloured(words: Phrasing, thing: str, many: bool, colours: Sequence[str], hedged: bool) -> str:
    values = words.noun(thing).values(many)
    told = {"thing": words.thing("the", thing, many), "colours": words.colours(colours, values)}
    return words.say("is-coloured", hedged=hedged, **told, **values)


def description(words: Phrasing, statement: Description) -> Sentence:
    of, hedged, sentences = statement.of, statement.hedged, []
    for aspect, run in groupby(statement.observations, lambda each: each.aspect):
        first, *_ = together = list(run)
        thing, many = (of.id, len(of.things) > 1) if of else (first.claim.about or "", False)
        colours = [colour for each in together for colour in each.claim.colours]
        if aspect is Aspect.COLOUR:
            sentences.append(coloured(words, thing, many, colours, hedged))
            continue
        if aspect is Aspect.HAIR:
            what = words.colours(colours, UNMARKED)
        else:
            what = words.listed([_observed(words, each) for each in together])
        who = words.say("someone") if first.of_one else words.thing("the", thing, many) if of else ""
        plural = bool(of) and not first.of_one and words.noun(thing).values(many)["number"] == "many"
        sentences.append(words.say("aspect", aspect, who=who, what=what, hedged=hedged, plural=plural))
    said = words.sentence("detail", "model", " ".join(each[:1].upper() + each[1:] for each in sentences))
    return replace(said, about=of.things if of else (), hedged=hedged)


def _observed(words: Phrasing, observation: Observation) -> str:
    claim = observation.claim
    if observation.aspect is Aspect.LIGHT:
        return words.say("condition", claim.words)
    if not claim.ids:  # what is worn on top, whatever it is
        return words.say("top", colours=words.colours(claim.colours, UNMARKED))
    many = claim.words.split()[0] not in ("a", "an")
    values = words.noun(thing := min(claim.ids)).values(many)
    name = values["name"] if many else words.thing("a", thing)
    return words.say("coloured", thing=name, colours=words.colours(claim.colours, values)) if claim.colours else name


def recorded(words: Phrasing, labels: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """What a voice records, so that no headline waits for it."""
    catalogue, say = built_in(), words.say
    names = {noun.values()["name"] for noun in words.pack.things.nouns.values()}
    leads = set()
    for thing in (*map(catalogue.id_of, labels), "stairs", "door", "pedestrian_crossing"):
        try:
            noun = words.noun(thing)
        except Lacking:
            continue
        names.add(noun.values(many=True)["name"])
        counts = [(amount, n) for amount in (Amount.EXACTLY, Amount.SEVERAL) for n in (2, 3)] * noun.countable
        counted = [say("things", amount, count=count, **noun.values(many=True)) for amount, count in counts]
        led = [say(form, things=words.thing("a", thing), place="", hedged=True) for form in ("headline", "holding")]
        for text in (*counted, *led, words.thing("a", thing)):
            name = next((each for each in (noun.many, noun.one) if each and f" {each}" in text), "")
            leads.add(text.partition(f" {name}")[0].strip() if name else "")
    for name in {each[:3]: each for each in sorted(names)}.values():  # "and" may change with what follows it
        leads.add(words.sentence("headline", "template", words.listed(["-", name])).text[1:].removesuffix(name).strip())
    ahead, person = say("place-ahead"), words.noun("person").one
    yield from (("lead", each, person) for each in sorted(filter(None, leads)))
    yield from (("name", each, ahead) for each in sorted(names))
    places = [Place(sides) for count in (1, 2, 3) for sides in combinations(_SIDES, count)]
    places += [Place(steer=each) for each in Steer] + [Place(), Place(held=True)]
    places += [Place(hours=hours) for count in (1, 2, 3) for hours in combinations((-1, 0, 1), count)]
    wheres = {place(words, each, in_picture) for each in places for in_picture in (False, True)} | {say("place-again")}
    yield from (("place", each, person) for each in sorted(wheres))
