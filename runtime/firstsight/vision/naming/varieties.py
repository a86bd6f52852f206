"""The detector knows one food of each kind, so its confidence says nothing of which variety a thing is."""

from dataclasses import replace

from firstsight.catalogue import Trait
from firstsight.scene import Scene, Support, Thing
from firstsight.vision.naming.evidence import Evidence, Regions

# Of the name's own share. In the training photos, a true name's nearest rival had a third at most.
_CLOSE_IN_FRAME, _CLOSE_IN_BOX = 0.5, 0.1


def with_varieties_doubted(scene: Scene, regions: Regions, evidence: Evidence) -> Scene:
    """A food is not stated while another of its kind, which no sure box accounts for, fits nearly as well."""
    return replace(scene, objects=tuple(_weighed(thing, scene, regions, evidence) for thing in scene.objects))


def _weighed(thing: Thing, scene: Scene, regions: Regions, evidence: Evidence) -> Thing:
    catalogue, name = evidence.catalogue, thing.name
    if thing.support < Support.SURE or not catalogue.has(name, Trait.FOOD):
        return thing
    boxed = {each.name for each in scene.objects if each.support is Support.SURE}
    siblings = [each.name for each in catalogue if each.kind == catalogue[name].kind and not each.broad]
    in_frame, in_box = evidence.whole.share, regions[thing.box].share
    rivals = [
        other
        for other in siblings
        if other not in boxed
        and in_frame(other)[0] >= _CLOSE_IN_FRAME * in_frame(name)[0]
        and in_box(other)[0] >= _CLOSE_IN_BOX * in_box(name)[0]
    ]
    if not rivals:
        return thing
    likeliest = max([name, *rivals], key=lambda each: in_frame(each)[0] * in_box(each)[0])
    return replace(thing, name=likeliest, support=Support.LIKELY)
