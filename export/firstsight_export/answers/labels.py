"""The questions that a photo's labels can answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from pydantic import BaseModel, ConfigDict

from firstsight.meaning.catalogue import built_in, listed
from firstsight_export import english
from firstsight_export.answers import scenes
from firstsight_export.answers.asker import Asker, names, near
from firstsight_export.answers.question import Key, Question
from firstsight_export.answers.words import WORD, groups, holds, table
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import Truth

_LEGIBLE_PX = 28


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


def questions(ask: Asker, extras: Extras) -> list[Question]:
    """The first is the one that most people would ask."""
    photo = ask.photo
    by_label = (
        (photo.product, _product(ask)),
        (photo.label, _thing(ask)),
        (photo.captions, scenes.questions(ask)),
        (photo.present, _room(ask)),
        (extras.kind, _garment(ask, extras)),
        (extras.fields, _receipt(ask, extras)),
        (extras.texts, _sign(ask, extras)),
        (extras.values, _note(ask, extras)),
    )
    return next((list(asked) for label, asked in by_label if label), [])


def _product(ask: Asker) -> Iterator[Question]:
    photo, products = ask.photo, table()["products"]
    own, name = names(_truth().own_ids(photo)), photo.product.replace("-", " ")
    key = Key((*own, photo.label), (*_shown(photo), "hand", "shelf", "supermarket"), narrowest=True)
    package = _truth().is_package(photo)
    rivals = [each for each in ask.others if each.product and _truth().is_package(each) == package]
    if not package:
        yield from _named(ask, key, "thing", rivals)
        if colours := listed(products["colours"].get(photo.product, "")):
            yield ask.colour(colours, own[0], key)
        yield ask.unseen("date", "print", key)
        yield ask.unseen("brand", "brand", key, own[0])
        return
    brands = [brand for brand in listed(products["brands"]) if holds(name, brand)]
    flavoured = f"{name} {own[0]}"
    flavours = tuple(word for group in groups(products["flavours"]) if holds(flavoured, group[0]) for word in group)
    every = [word for part in ("flavours", "other_flavours") for group in groups(products[part]) for word in group]
    false = [word for word in (*every, *listed(products["brands"])) if word not in (*flavours, *brands)]
    key = replace(key, true=(*key.true, *brands, *flavours, *listed(products["printed"])), false=tuple(false))
    yield from _named(ask, key, "package", rivals)
    thing, key = own[0].split()[-1], replace(key, true=key.right + key.true)
    if brands:
        yield ask.worded("brand", "brand", replace(key, right=tuple(brands)), thing=thing)
    if flavours:
        right = (*flavours, *(f"{flavour} {thing}" for flavour in flavours))
        yield ask.worded(ask.random.choice(["flavour", "kind"]), "flavour", replace(key, right=right), thing=thing)


def _thing(ask: Asker) -> Iterator[Question]:
    photo = ask.photo
    if own := names(_truth().own_ids(photo)):
        key = Key((*own, photo.label), _shown(photo))
        yield from _named(ask, key, "thing", ask.others)
        yield ask.unseen("date", "print", key)


def _named(ask: Asker, key: Key, wording: str, others: Sequence[Entry]) -> Iterator[Question]:
    """What it is, whether it is this, and whether it is this or that."""
    name, catalogue = key.right[0], built_in()
    yield from ask.what(key, wording)
    labels = sorted({each for other in others for each in names(_truth().own_ids(other)[:1])})
    apart = [each for each in labels if not any(near(each, true) for true in key.right + key.true)]
    family = catalogue.family(english.id_of(name))
    if rivals := [each for each in apart if catalogue.family(english.id_of(each)) == family] or apart:
        yield ask.choice(name, ask.random.choice(rivals), key)
        yield ask.whether("is", name, ask.random.choice(rivals), key)


def _room(ask: Asker) -> Iterator[Question]:
    present = [name.replace("_", " ") for name in ask.photo.present]
    known = Key(true=(*present, *listed(table()["settings"])))
    signs = {"bathroom": {"toilet", "bathtub"}, "bedroom": {"bed"}, "kitchen": {"refrigerator", "counter"}}
    for group in groups(table()["rooms"]):
        if len(signs.get(group[0], set()) & set(present)) > (group[0] == "kitchen"):
            yield ask.worded("room", "place", replace(known, right=group))
            break
    asked = ("bed", "sofa", "toilet", "sink", "refrigerator", "television", "chair", "lamp", "window", "bathtub")
    if (there := [name for name in asked if name in present]) and (
        absent := [name for name in asked[:6] if name not in present]
    ):
        for _ in range(2):
            yield ask.whether("there", ask.random.choice(there), ask.random.choice(absent), known)


def _garment(ask: Asker, extras: Extras) -> Iterator[Question]:
    garments = table()["garments"]
    if called := listed(garments.get(extras.kind, "")):
        key = Key(called, ("clothing", *extras.colours))
        yield ask.colour(extras.colours, called[0], key)
        yield ask.worded("thing", "thing", key)
        rivals = [name for name in ("trousers", "shoe", "hat", "jacket", "skirt") if name not in called]
        yield ask.choice(called[0], ask.random.choice(rivals), key)


def _receipt(ask: Asker, extras: Extras) -> Iterator[Question]:
    fields, printed = extras.fields, tuple(each.text for each in extras.texts)
    yield ask.worded("thing", "thing", Key(("receipt", "bill", "invoice"), printed))
    if company := fields.get("company"):
        yield ask.worded("shop", "print", Key((" ".join(company.split()[:2]),), ("receipt",)))
    if total := ".".join(word for word in WORD.findall(fields.get("total", "")) if word.isdigit()):
        yield ask.worded("total", "amount", Key((total, total.removesuffix(".00")), ("receipt",)))


def _sign(ask: Asker, extras: Extras) -> Iterator[Question]:
    legible = [each for each in extras.texts if not each.ignore]
    if large := tuple(each.text for each in legible if each.bbox[3] >= _LEGIBLE_PX and each.text[3:].isalpha()):
        yield ask.worded("sign", "print", Key(large, ("sign", *(each.text for each in legible))))


def _note(ask: Asker, extras: Extras) -> Iterator[Question]:
    if len(extras.values) == 1:
        value = str(extras.values[0])
        yield ask.worded("note", "amount", Key((value,), ("banknote", "bill", "note")))
        yield ask.worded("thing", "thing", Key(("banknote", "money", "bill", "note", "currency"), (value,)))


@cache
def _truth() -> Truth:
    return Truth()


def _shown(photo: Entry) -> tuple[str, ...]:
    return names(_truth().also_ids(photo))
