"""The questions that a photo's labels can answer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from pydantic import BaseModel, ConfigDict

from firstsight.languages.english.grammar import with_article
from firstsight.meaning.catalogue import Trait, built_in, listed
from firstsight_export import english
from firstsight_export.answers.question import Key, Kind, Question
from firstsight_export.answers.words import WORD, folded, groups, holds, table
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import Truth

_SUBJECT_SHARE = 0.06  # of the photo
_PLAIN_SHARE = 0.015  # a smaller thing is easily overlooked
_LEGIBLE_PX = 28
_UNBRANDED = ("animal", "plant", "greenery", "flower", "nature", "building", "place")


class Text(BaseModel):
    text: str
    bbox: tuple[float, float, float, float]
    ignore: bool = False


class Extras(BaseModel):
    """What some sets say of a photo, beside COCO's fields."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    kind: str = ""
    colours: list[str] = []
    texts: list[Text] = []
    fields: dict[str, str] = {}
    values: list[int] = []


@dataclass(frozen=True)
class Asker:
    photo: Entry
    extras: Extras
    others: Sequence[Entry]  # of its set and split, from which false choices are drawn
    random: Random

    def questions(self) -> list[Question]:
        """The first is the one that most people would ask."""
        photo, extras = self.photo, self.extras
        askers = (
            (photo.product, self._product),
            (photo.label, self._thing),
            (photo.captions, self._scene),
            (photo.present, self._room),
            (extras.kind, self._garment),
            (extras.fields, self._receipt),
            (extras.texts, self._sign),
            (extras.values, self._note),
        )
        return next((list(ask()) for labelled, ask in askers if labelled), [])

    def _product(self) -> Iterator[Question]:
        photo, products = self.photo, table()["products"]
        own, name = _names(_truth().own_ids(photo)), photo.product.replace("-", " ")
        key = Key((*own, photo.label), (*_shown(photo), "hand", "shelf", "supermarket"), narrowest=True)
        package = _truth().is_package(photo)
        rivals = [each for each in self.others if each.product and _truth().is_package(each) == package]
        if not package:
            yield from self._named(key, "thing", rivals)
            if colours := listed(products["colours"].get(photo.product, "")):
                yield self._colour(colours, own[0], key)
            yield self._unseen("date", "print", key)
            yield self._unseen("brand", "brand", key, own[0])
            return
        brands = [brand for brand in listed(products["brands"]) if holds(name, brand)]
        flavoured = f"{name} {own[0]}"
        flavours = tuple(word for group in groups(products["flavours"]) if holds(flavoured, group[0]) for word in group)
        every = [word for part in ("flavours", "other_flavours") for group in groups(products[part]) for word in group]
        false = [word for word in (*every, *listed(products["brands"])) if word not in (*flavours, *brands)]
        key = replace(key, true=(*key.true, *brands, *flavours, *listed(products["printed"])), false=tuple(false))
        yield from self._named(key, "package", rivals)
        thing, key = own[0].split()[-1], replace(key, true=key.right + key.true)
        if brands:
            yield self._ask("brand", "brand", replace(key, right=tuple(brands)), thing=thing)
        if flavours:
            right = (*flavours, *(f"{flavour} {thing}" for flavour in flavours))
            yield self._ask(self.random.choice(["flavour", "kind"]), "flavour", replace(key, right=right), thing=thing)

    def _thing(self) -> Iterator[Question]:
        photo = self.photo
        if own := _names(_truth().own_ids(photo)):
            key = Key((*own, photo.label), _shown(photo))
            yield from self._named(key, "thing", self.others)
            yield self._unseen("date", "print", key)

    def _named(self, key: Key, wording: str, others: Sequence[Entry]) -> Iterator[Question]:
        """What it is, whether it is this, and whether it is this or that."""
        name, catalogue = key.right[0], built_in()
        yield from self._what(key, wording)
        names = sorted({each for other in others for each in _names(_truth().own_ids(other)[:1])})
        apart = [each for each in names if not any(_near(each, true) for true in key.right + key.true)]
        family = catalogue.family(english.id_of(name))
        if rivals := [each for each in apart if catalogue.family(english.id_of(each)) == family] or apart:
            yield self._choice(name, self.random.choice(rivals), key)
            yield self._whether("is", name, self.random.choice(rivals), key)

    def _what(self, key: Key, wording: str) -> Iterator[Question]:
        yield self._ask(wording, "thing", key)
        catalogue = built_in()
        broader = catalogue.lineage(english.id_of(key.right[0]))[1:]
        sort = next((each for each in broader if each == "food" or not catalogue[each].vague), None)
        if sort and wording != "package":
            right = tuple(each for each in key.right if sort in catalogue.lineage(english.id_of(each))[1:])
            key = replace(key, right=right, true=key.right + key.true)
            yield self._ask("kind", "kind", key, thing=english.names().name(sort))

    def _scene(self) -> Iterator[Question]:
        photo, catalogue = self.photo, built_in()
        named = Counter(thing for caption in photo.captions for thing in _mentioned(caption))
        shares = _shares(photo)
        known = Key(true=_names([*named, *shares]), boxed=bool(shares))
        agreed = [thing for thing, number in named.most_common() if 2 * number > len(photo.captions)]
        large = [
            each
            for each in agreed
            if sum(shares.get(catalogue.id_of(catalogue.class_of(each) or ""), [])) > _SUBJECT_SHARE
        ]
        subjects = [
            each
            for each in (large if shares else agreed[:2])
            if _is_subject(each) and not catalogue.has(each, Trait.PLACE)
        ]
        if subjects:
            often = [thing for thing, number in named.items() if number > 1 and _is_subject(thing)]
            yield from self._what(replace(known, right=_names([*subjects, *often])), "scene")
        yield from self._place(named, known)
        yield from self._actor(agreed, shares, known)
        yield from self._colours(known)
        if not shares:
            return
        classes = [name for name in _names(map(catalogue.id_of, catalogue.labels)) if name != "screen"]
        absent = [name for name in classes if not any(_near(name, true) for true in known.true)]
        # What is often seen with these things, or is of their family, is what a guesser would claim.
        beside = {
            thing
            for other in self.others
            if (seen := _shares(other)).keys() & shares.keys() - {"person"}
            for thing in seen
        }
        likely = [name for name in absent if english.id_of(name) in beside] or absent
        if plain := [thing for thing, each in shares.items() if max(each) > _PLAIN_SHARE and thing != "screen"]:
            yield self._whether("there", *_names([self.random.choice(plain)]), self.random.choice(likely), known)
        if subjects:
            family, (name,) = catalogue.family(subjects[0]), _names(subjects[:1])
            if rivals := [each for each in absent if catalogue.family(english.id_of(each)) == family]:
                yield self._choice(name, self.random.choice(rivals), known)
            if catalogue.is_a(subjects[0], *_UNBRANDED):
                yield self._unseen("date", "print", known)
        crowded = {catalogue.id_of(boxed.category) for boxed in photo.boxes if boxed.crowd}
        countable = [
            each for each in agreed if each in shares and each not in crowded and english.names().countable(each)
        ]
        if counted := [each for each in countable if min(shares[each]) > _PLAIN_SHARE and len(shares[each]) <= 5]:
            thing = max(counted, key=lambda each: len(shares[each]))
            if len(shares[thing]) > 1 or self.random.random() < 0.3:
                key = replace(known, right=(str(len(shares[thing])),))
                yield self._ask("count", "count", key, thing=english.names().plural(thing))
        missing = self.random.choice([name for name in likely if name not in ("person", "traffic light")] or ["cat"])
        yield self._unseen("colour", "colour", replace(known, asked=missing), missing)

    def _place(self, named: Counter[str], known: Key) -> Iterator[Question]:
        places = [thing for thing, _ in named.most_common() if built_in().has(thing, Trait.PLACE)]
        if places and named[places[0]] > 1:
            rooms, names = groups(table()["rooms"]), _names(places)
            right = (*names, *(word for group in rooms if group[0] in names for word in group))
            key = replace(known, right=right, true=(*known.true, *listed(table()["settings"])))
            yield self._ask("room" if any(names[0] in group for group in rooms) else "place", "place", key)

    def _actor(self, agreed: Sequence[str], shares: dict[str, list[float]], known: Key) -> Iterator[Question]:
        living = [thing for thing in agreed if built_in().has(thing, Trait.PERSON, Trait.ANIMAL)]
        if len(living) != 1 or sum(share > _PLAIN_SHARE for share in shares.get(living[0], [1])) != 1:
            return
        activities, captions = groups(table()["activities"]), self.photo.captions
        told = Counter(group for group in activities for each in captions if any(holds(each, word) for word in group))
        if max(told.values(), default=0) > 2:
            postures = (word for group in groups(table()["postures"]) for word in group)
            false = tuple(word for group in activities if group not in told for word in group)
            key = Key(tuple(word for group in told for word in group), (*known.true, *postures), false)
            yield self._ask("doing", "doing", key, thing=_names(living)[0])
        worn = Counter(thing for each in captions for thing in _mentioned(each) if built_in().is_a(thing, "clothing"))
        if living == ["person"] and max(worn.values(), default=0) > 1:
            yield self._ask("wearing", "wearing", replace(known, right=_names(worn), boxed=False))

    def _colours(self, known: Key) -> Iterator[Question]:
        """Of a thing that two captions give the same colour."""
        colours = {word: group[0] for group in groups(table()["colours"]) for word in group}
        told: Counter[tuple[str, str]] = Counter()
        for caption in map(folded, self.photo.captions):
            for mention in english.names().mentions(caption):
                for word in reversed(WORD.findall(caption[: mention.start])):
                    if word in colours:
                        told[mention.id, colours[word]] += 1
                    elif word != "and":
                        break
        for (thing, _), number in told.most_common(1):
            if number > 1 and not built_in().has(thing, Trait.PERSON, Trait.SIGNAL, Trait.PLACE):
                yield self._colour([colour for each, colour in told if each == thing], *_names([thing]), known, False)

    def _room(self) -> Iterator[Question]:
        present = [name.replace("_", " ") for name in self.photo.present]
        known = Key(true=(*present, *listed(table()["settings"])))
        signs = {"bathroom": {"toilet", "bathtub"}, "bedroom": {"bed"}, "kitchen": {"refrigerator", "counter"}}
        for group in groups(table()["rooms"]):
            if len(signs.get(group[0], set()) & set(present)) > (group[0] == "kitchen"):
                yield self._ask("room", "place", replace(known, right=group))
                break
        asked = ("bed", "sofa", "toilet", "sink", "refrigerator", "television", "chair", "lamp", "window", "bathtub")
        if (there := [name for name in asked if name in present]) and (
            absent := [name for name in asked[:6] if name not in present]
        ):
            for _ in range(2):
                yield self._whether("there", self.random.choice(there), self.random.choice(absent), known)

    def _garment(self) -> Iterator[Question]:
        garments = table()["garments"]
        if names := listed(garments.get(self.extras.kind, "")):
            key = Key(names, ("clothing", *self.extras.colours))
            yield self._colour(self.extras.colours, names[0], key)
            yield self._ask("thing", "thing", key)
            rivals = [name for name in ("trousers", "shoe", "hat", "jacket", "skirt") if name not in names]
            yield self._choice(names[0], self.random.choice(rivals), key)

    def _receipt(self) -> Iterator[Question]:
        fields, printed = self.extras.fields, tuple(each.text for each in self.extras.texts)
        yield self._ask("thing", "thing", Key(("receipt", "bill", "invoice"), printed))
        if company := fields.get("company"):
            yield self._ask("shop", "print", Key((" ".join(company.split()[:2]),), ("receipt",)))
        if total := ".".join(word for word in WORD.findall(fields.get("total", "")) if word.isdigit()):
            yield self._ask("total", "amount", Key((total, total.removesuffix(".00")), ("receipt",)))

    def _sign(self) -> Iterator[Question]:
        legible = [each for each in self.extras.texts if not each.ignore]
        if large := tuple(each.text for each in legible if each.bbox[3] >= _LEGIBLE_PX and each.text[3:].isalpha()):
            yield self._ask("sign", "print", Key(large, ("sign", *(each.text for each in legible))))

    def _note(self) -> Iterator[Question]:
        if len(self.extras.values) == 1:
            value = str(self.extras.values[0])
            yield self._ask("note", "amount", Key((value,), ("banknote", "bill", "note")))
            yield self._ask("thing", "thing", Key(("banknote", "money", "bill", "note", "currency"), (value,)))

    def _colour(self, colours: Sequence[str], thing: str, known: Key, alone: bool = True) -> Question:
        key = Key(tuple(colours), known.right + known.true)
        return self._ask("own_colour" if alone and self.random.random() < 0.5 else "colour", "colour", key, thing=thing)

    def _choice(self, name: str, rival: str, known: Key) -> Question:
        first, second = self.random.sample([name, rival], 2)
        key = replace(known, right=known.right or (name,), false=(*known.false, rival))
        return self._ask("choice", "choice", key, a=_indefinite(first), b=_indefinite(second))

    def _whether(self, wording: str, name: str, rival: str, known: Key) -> Question:
        yes = self.random.random() < 0.5
        asked = name if yes else rival
        return self._ask(wording, "yes or no", replace(known, yes=yes, asked=asked), a=_indefinite(asked))

    def _unseen(self, wording: str, kind: Kind, known: Key, thing: str = "") -> Question:
        """A question whose answer is not in the photo."""
        key = Key(true=known.right + known.true, asked=known.asked)
        return replace(self._ask(wording, kind, key, thing=thing), answerable=False)

    def _ask(self, wording: str, kind: Kind, key: Key, **names: str) -> Question:
        text = self.random.choice(listed(table()["wordings"][wording])).format(**names)
        return Question(self.photo.path, text, kind, key)


@cache
def _truth() -> Truth:
    return Truth()


def _shown(photo: Entry) -> tuple[str, ...]:
    return _names(_truth().also_ids(photo))


def _names(things: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(english.names().name, things)))


def _indefinite(name: str) -> str:
    thing = english.names().named(name)
    if thing is None:
        return name  # of the labels, only foods lack an entry
    return with_article(name) if english.names().countable(thing) else name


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


@cache
def _near(one: str, other: str) -> bool:
    """Whether a person might call the same thing by both names."""
    first, second = (built_in().implied(english.id_of(name)) for name in (one, other))
    alike = (set(map(english.id_of, group)) for group in groups(table()["alike"]))
    related = first[0] in second or second[0] in first or holds(one, other) or holds(other, one)
    return related or any(group.intersection(first) and group.intersection(second) for group in alike)
