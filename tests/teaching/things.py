"""Made-up labels, and a recogniser that says how alike two pictures are."""

from types import SimpleNamespace

import numpy as np
from PIL import Image

from firstsight import languages
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.page import Cell, Page, Row, Word
from firstsight.meaning.scene import Box, Scene
from firstsight.teaching import store
from firstsight.teaching.lettering import lettering_on
from firstsight.teaching.prints import print_of
from firstsight.teaching.store import OwnThing, Photo
from firstsight.teaching.taught import Taught
from firstsight.vision.frame import Frame
from tests.modes import stage

RECOGNISER = "a recogniser@1"


def page(*lines, barcode=""):
    """Lines one under another. A word that ends in "?" was not surely read."""
    words = (tuple(Word(each.rstrip("?"), not each.endswith("?")) for each in line.split()) for line in lines)
    rows = tuple(Row((Cell(each, Box(100, 40 * index, 200, 30)),)) for index, each in enumerate(words))
    return Page(rows, (Barcode(Symbol.PRODUCT, barcode),) if barcode else ())


def label(*lines, barcode="", medicine=False):
    return print_of(lettering_on(page(*lines, barcode=barcode), languages.of_print()), b"salt", medicine)


def vector(likeness=1.0):
    """At this cosine to the first axis."""
    return np.array([likeness, (1 - likeness**2) ** 0.5], np.float32)


def own(name, *lines, kind="carton", barcode="", likeness=1.0, photos=1, **fields):
    seen = label(*lines, barcode=barcode, medicine=fields.get("medicine", False))
    kept = [
        Photo(embedding=vector(likeness - index / 1000).astype("<f2").tobytes(), label=seen) for index in range(photos)
    ]
    return OwnThing(**{"name": name, "kind": stage.id_of(kind), "recogniser": RECOGNISER, "photos": kept} | fields)


def teach(*arguments, **options):
    return store.add(own(*arguments, **options))


class Eyes:
    """It stands for the recogniser and the reader."""

    catalogue, embedding_model, printed = built_in(), RECOGNISER, languages.of_print()

    def __init__(self):
        self.taught = Taught(SimpleNamespace(manifest=SimpleNamespace(recogniser=stage.RECOGNISER)), self, lambda: self)
        self.readings = 0

    def show(self, *lines, likeness=1.0, closer=None, objects=(), unboxed=(), barcode="", image=None):
        """`closer` is the likeness of a part of the picture, where that differs."""
        self._page, self._part = page(*lines, barcode=barcode), vector(closer or likeness)
        frame = Frame(image or Image.new("RGB", (640, 480)), 640, 480)
        self._glance = SimpleNamespace(
            frame=frame, embedding=vector(likeness), scene=Scene(640, 480, (*objects, *unboxed))
        )
        return self

    def sightings(self, target=None):
        return self.taught.sightings(self._glance, lambda: self._glance.frame, target)

    def names(self, target=None):
        return [(each.own_name, each.support.name) for each in self.sightings(target)]

    def see(self, frame, field_of_view_deg):
        return self._glance

    def embed(self, frame):
        return self._part

    def page(self, frame):
        self.readings += 1
        return self._page
