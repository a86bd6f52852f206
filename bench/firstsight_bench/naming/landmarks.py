"""Stairs, doors and crossings."""

import io
import re
from collections.abc import Iterator, Sequence

from PIL import Image, ImageOps

from firstsight.meaning.scene import Bearing, Box, Thing, bearing_of
from firstsight.vision.frame import Frame
from firstsight.vision.naming.doors import DOOR
from firstsight.vision.naming.landmarks import CROSSING, STAIRS
from firstsight.vision.salience import angle_deg
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import FIELD_OF_VIEW_DEG
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import key_of


def stairs(asker: Asker) -> Findings:
    tally, photos = Tally(), asker.photos("stairs")
    answers = [asker.heard(photo) for photo in photos]
    first = (any(_names(asker, each.about, STAIRS) for each in heard.headline[:1]) for heard in answers)
    tally.add("Stairs in the first sentence", first, ("at least", 0.9))
    tally.add(
        "Stairs stated", (any(_names(asker, s.about, STAIRS) and not s.hedged for s in a.headline) for a in answers)
    )
    tally.add('Stairs called "up"', (bool(re.search(r"\bup", heard.text)) for heard in answers), ("at most", 0))
    for name in ("rooms", "coco"):
        tally.add(f"Stairs named in {name}", _named_in(asker, asker.photos(name), STAIRS), ("at most", 0.03))
    return _findings("Stairs", "Every photo of rooms and coco counts as having none.", tally, asker, photos)


def crossings(asker: Asker) -> Findings:
    tally = Tally()
    photos = [photo for photo in asker.photos("street") if any(each.category == "crosswalk" for each in photo.boxes)]
    tally.add("Crossings in the headline", _named_in(asker, photos, CROSSING), ("at least", 70 / 79))
    tally.add("Crossings named in coco", _named_in(asker, asker.photos("coco"), CROSSING), ("at most", 3 / 140))
    note = "The goals are what the language model scored. Every COCO photo counts as having none."
    return _findings("Crossings", note, tally, asker, photos)


def doors(asker: Asker) -> Findings:
    tally, photos, samples = Tally(), asker.photos("doors"), {}
    right, wrong = [], []
    for photo in photos:
        for turned, image, true in _off_centre(photo):
            sentences = asker.found(DOOR, image)
            sides = {thing.bearing for sentence in sentences for thing in sentence.about if thing.bearing}
            right.append(bool(sides) and sides <= true)
            wrong.append(not sides <= true)
            samples[key_of(photo) + turned] = {"said": [each.text for each in sentences], "true": sorted(true)}
    tally.add("Off-centre doors found on the right side", right, ("at least", 0.6))
    tally.add("Off-centre doors found on a wrong side", wrong, ("at most", 0.15))
    tally.add("Doors found", (bool(asker.found(DOOR, photo.path)) for photo in photos if _doors(photo)))
    tally.add("Doors in the headline", _named_in(asker, list(filter(_doors, photos)), DOOR))
    without = [photo for photo in photos if not _doors(photo)]
    without += [photo for photo in asker.photos("rooms") if DOOR not in photo.present]
    tally.add("Doors found where none is labelled", (bool(asker.found(DOOR, photo.path)) for photo in without))
    tally.add("Doors in the headline where none is labelled", _named_in(asker, without, DOOR))
    note = 'A photo is off centre if none of its doors is ahead, and is mirrored too. "Ahead" is then a wrong side.'
    return Findings(Figures(title="Doors", note=note, rows=tally.rows), tally.targets, samples)


def _doors(photo: Entry) -> list[Box]:
    return [each.box for each in photo.boxes if each.category == DOOR]


def _off_centre(photo: Entry) -> Iterator[tuple[str, bytes, set[Bearing]]]:
    with Image.open(photo.path) as image:
        angles_deg = [angle_deg(box, Frame(image, *image.size), FIELD_OF_VIEW_DEG) for box in _doors(photo)]
        if not angles_deg or "ahead" in map(bearing_of, angles_deg):
            return
        mirrored = io.BytesIO()
        ImageOps.mirror(image).save(mirrored, "BMP")
    yield "", photo.path.read_bytes(), set(map(bearing_of, angles_deg))
    yield ", mirrored", mirrored.getvalue(), {bearing_of(-angle) for angle in angles_deg}


def _names(asker: Asker, things: Sequence[Thing], name: str) -> bool:
    return any(asker.catalogue.is_a(thing.id, name) for thing in things)


def _named_in(asker: Asker, photos: Sequence[Entry], name: str) -> list[bool]:
    return [_names(asker, asker.heard(photo).things, name) for photo in photos]


def _findings(title: str, note: str, tally: Tally, asker: Asker, photos: Sequence[Entry]) -> Findings:
    samples = {key_of(photo): asker.heard(photo).text for photo in photos}
    return Findings(Figures(title=title, note=note, rows=tally.rows), tally.targets, samples)
