"""The questions that a photo's captions and boxes can answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from firstsight.meaning.catalogue import Trait, built_in, listed
from firstsight_export import english
from firstsight_export.answers.asker import Asker, names, near
from firstsight_export.answers.question import Key, Question
from firstsight_export.answers.words import WORD, folded, groups, holds, table
from firstsight_export.coco import Entry

_SUBJECT_SHARE = 0.06  # of the photo
_PLAIN_SHARE = 0.015  # a smaller thing is easily overlooked
_UNDATED = ("animal", "plant", "greenery", "flower", "nature", "building", "place")


def questions(ask: Asker) -> Iterator[Question]:
    photo, catalogue = ask.photo, built_in()
    named = Counter(thing for caption in photo.captions for thing in _mentioned(caption))
    shares = _shares(photo)
    known = Key(true=names([*named, *shares]), boxed=bool(shares))
    agreed = [thing for thing, number in named.most_common() if 2 * number > len(photo.captions)]
    large = [each for each in agreed if _share_of(each, shares) > _SUBJECT_SHARE] if shares else agreed[:2]
    subjects = [each for each in large if _is_subject(each) and not catalogue.has(each, Trait.PLACE)]
    if subjects:
        often = [thing for thing, number in named.items() if number > 1 and _is_subject(thing)]
        yield from ask.what(replace(known, right=names([*subjects, *often])), "scene")
    yield from _place(ask, named, known)
    yield from _actor(ask, agreed, shares, known)
    yield from _colours(ask, known)
    if shares:
        yield from _of_boxes(ask, subjects[:1], agreed, known)


def _of_boxes(ask: Asker, subjects: Sequence[str], agreed: Sequence[str], known: Key) -> Iterator[Question]:
    """Only boxes can say that a thing is not there, or how many there are."""
    photo, catalogue, shares = ask.photo, built_in(), _shares(ask.photo)
    classes = [name for name in names(map(catalogue.id_of, catalogue.labels)) if name != "screen"]
    absent = [name for name in classes if not any(near(name, true) for true in known.true)]
    # What is often seen with these things, or is of their family, is what a guesser would claim.
    beside = {
        thing for other in ask.others if (seen := _shares(other)).keys() & shares.keys() - {"person"} for thing in seen
    }
    likely = [name for name in absent if english.id_of(name) in beside] or absent
    if plain := [thing for thing, each in shares.items() if max(each) > _PLAIN_SHARE and thing != "screen"]:
        yield ask.whether("there", english.names().name(ask.random.choice(plain)), ask.random.choice(likely), known)
    if subjects:
        family, (name,) = catalogue.family(subjects[0]), names(subjects[:1])
        if rivals := [each for each in absent if catalogue.family(english.id_of(each)) == family]:
            yield ask.choice(name, ask.random.choice(rivals), known)
        if catalogue.is_a(subjects[0], *_UNDATED):
            yield ask.unseen("date", "print", known)
    crowded = {catalogue.id_of(boxed.category) for boxed in photo.boxes if boxed.crowd}
    countable = [each for each in agreed if each in shares and each not in crowded and english.names().countable(each)]
    if counted := [each for each in countable if min(shares[each]) > _PLAIN_SHARE and len(shares[each]) <= 5]:
        thing = max(counted, key=lambda each: len(shares[each]))
        if len(shares[thing]) > 1 or ask.random.random() < 0.3:
            key = replace(known, right=(str(len(shares[thing])),))
            yield ask.worded("count", "count", key, thing=english.names().plural(thing))
    missing = ask.random.choice([name for name in likely if name not in ("person", "traffic light")] or ["cat"])
    yield ask.unseen("colour", "colour", replace(known, asked=missing), missing)


def _place(ask: Asker, named: Counter[str], known: Key) -> Iterator[Question]:
    places = [thing for thing, _ in named.most_common() if built_in().has(thing, Trait.PLACE)]
    if places and named[places[0]] > 1:
        rooms, called = groups(table()["rooms"]), names(places)
        right = (*called, *(word for group in rooms if group[0] in called for word in group))
        key = replace(known, right=right, true=(*known.true, *listed(table()["settings"])))
        yield ask.worded("room" if any(called[0] in group for group in rooms) else "place", "place", key)


def _actor(ask: Asker, agreed: Sequence[str], shares: dict[str, list[float]], known: Key) -> Iterator[Question]:
    living = [thing for thing in agreed if built_in().has(thing, Trait.PERSON, Trait.ANIMAL)]
    if len(living) != 1 or sum(share > _PLAIN_SHARE for share in shares.get(living[0], [1])) != 1:
        return
    activities, captions = groups(table()["activities"]), ask.photo.captions
    told = Counter(group for group in activities for each in captions if any(holds(each, word) for word in group))
    if max(told.values(), default=0) > 2:
        postures = (word for group in groups(table()["postures"]) for word in group)
        false = tuple(word for group in activities if group not in told for word in group)
        key = Key(tuple(word for group in told for word in group), (*known.true, *postures), false)
        yield ask.worded("doing", "doing", key, thing=names(living)[0])
    worn = Counter(thing for each in captions for thing in _mentioned(each) if built_in().is_a(thing, "clothing"))
    if living == ["person"] and max(worn.values(), default=0) > 1:
        yield ask.worded("wearing", "wearing", replace(known, right=names(worn), boxed=False))


def _colours(ask: Asker, known: Key) -> Iterator[Question]:
    """Of a thing that two captions give the same colour."""
    colours = {word: group[0] for group in groups(table()["colours"]) for word in group}
    told: Counter[tuple[str, str]] = Counter()
    for caption in map(folded, ask.photo.captions):
        for mention in english.names().mentions(caption):
            for word in reversed(WORD.findall(caption[: mention.start])):
                if word in colours:
                    told[mention.id, colours[word]] += 1
                elif word != "and":
                    break
    for (thing, _), number in told.most_common(1):
        if number > 1 and not built_in().has(thing, Trait.PERSON, Trait.SIGNAL, Trait.PLACE):
            yield ask.colour(
                [colour for each, colour in told if each == thing], english.names().name(thing), known, alone=False
            )


def _is_subject(thing: str) -> bool:
    """Whether to name it is to say what a photo is of."""
    entry = built_in()[thing]
    return not (entry.vague or entry.broad or built_in().is_a(thing, "person", "body_part", "picture", "nature"))


def _mentioned(caption: str) -> list[str]:
    return list(dict.fromkeys(mention.id for mention in english.names().mentions(caption)))


def _shares(photo: Entry) -> dict[str, list[float]]:
    """How much of the photo each box takes, by its thing."""
    shares: dict[str, list[float]] = {}
    for boxed in photo.boxes:
        if photo.size and boxed.category:
            share = boxed.box.area / (photo.size[0] * photo.size[1])
            shares.setdefault(built_in().id_of(boxed.category), []).append(share)
    return shares


def _share_of(thing: str, shares: dict[str, list[float]]) -> float:
    """That of its class's boxes."""
    label = built_in().class_of(thing)
    return sum(shares.get(built_in().id_of(label), [])) if label else 0
