"""Whether the second witness costs COCO's people and vehicles their place in the headline."""

from collections.abc import Sequence

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Thing
from firstsight.modes.sightings import sightings_in
from firstsight.policy import Policy
from firstsight.policy.order import SIZEABLE_SHARE
from firstsight.vision.frame import decode
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import FIELD_OF_VIEW_DEG
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import key_of

_SLACK = 0.02


def measure(asker: Asker) -> Findings:
    tally, catalogue, photos = Tally(), asker.catalogue, asker.photos("coco")

    def named(things: Sequence[Thing], trait: Trait) -> bool:
        return any(catalogue.has(thing.id, trait) and not thing.shown_in for thing in things)

    for title, trait, least_share in (
        ("People", Trait.PERSON, 0.0),
        ("Sizeable vehicles", Trait.VEHICLE, SIZEABLE_SHARE),
    ):
        having = [photo for photo in photos if _has(asker, photo, trait, least_share)]
        alone = tally.add(f"{title} named by the detector alone", (named(_unchecked(asker, p), trait) for p in having))
        now = (named(asker.heard(photo).things, trait) for photo in having)
        tally.add(f"{title} named", now, ("at least", alone - _SLACK))
    scenes = [asker.heard(photo).scene for photo in photos if _has(asker, photo, Trait.VEHICLE, 0.0)]
    pictured = (
        any(each.shown_in and catalogue.has(each.id, Trait.VEHICLE) for each in scene.boxed)
        for scene in scenes
        if scene
    )
    tally.add("Photos whose vehicle is called a picture", pictured, ("at most", 0))
    note = "Of the COCO photos in which people boxed one."
    samples = {key_of(photo): asker.heard(photo).text for photo in photos}
    return Findings(Figures(title="People and vehicles", note=note, rows=tally.rows), tally.targets, samples)


def _has(asker: Asker, photo: Entry, trait: Trait, least_share: float) -> bool:
    width, height = photo.size or (1, 1)
    large = (each for each in photo.boxes if each.box.area >= least_share * width * height)
    return any(asker.catalogue.has(asker.catalogue.id_of(each.category), trait) for each in large)


def _unchecked(asker: Asker, photo: Entry) -> list[Thing]:
    """The headline's things, with no recogniser."""
    catalogue, policy = asker.catalogue, Policy(asker.catalogue)
    scene = asker.pipeline.tools.sight.salience.rank(decode(photo.path), FIELD_OF_VIEW_DEG).scene
    return [thing for sighting in policy.headline(sightings_in(scene, catalogue)) for thing in sighting.things]
