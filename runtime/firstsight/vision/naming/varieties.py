"""The detector knows a few foods of each kind, so its confidence says nothing of which variety a thing is."""

import math
from dataclasses import replace

from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.vision.naming.evidence import Evidence, Regions
from firstsight.vision.naming.lexicon import Readings

# A food's part of what it and its rivals share. In training photos of one fruit, a false name had 0.57 at most.
_LEAST_PART = 0.7
_GROWN = ("fruit", "vegetable")  # the other kinds of food overlap: a cheesecake is no rival to a cake
_NOTABLE_SHARE = 0.1  # of a region. With less for all the rivals, it is of something else


def with_varieties_doubted(scene: Scene, regions: Regions, evidence: Evidence) -> Scene:
    """A food is stated only if both the frame and its box look far more like it than like all others of its kind."""
    return replace(scene, things=tuple(_weighed(thing, scene, regions, evidence) for thing in scene.things))


def _weighed(thing: Thing, scene: Scene, regions: Regions, evidence: Evidence) -> Thing:
    catalogue = evidence.catalogue
    if thing.support < Support.SURE or not catalogue.is_a(thing.id, *_GROWN) or not catalogue.class_of(thing.id):
        return thing
    views = [evidence.whole, *([regions[thing.box]] if thing.boxed else [])]
    rivals = _rivals(thing, scene, evidence)
    if all(_tells_apart(view, thing.id, rivals) for view in views):
        return thing
    likeliest = max([thing.id, *rivals], key=lambda each: math.prod(view.share(each)[0] for view in views))
    return replace(thing, id=likeliest, support=Support.LIKELY)


def _rivals(thing: Thing, scene: Scene, evidence: Evidence) -> list[str]:
    """The others of its kind, but for those that the detector has a class for and is sure of."""
    catalogue, lexicon = evidence.catalogue, evidence.lexicon
    found = {catalogue.class_of(each.id) for each in (thing, *scene.boxed) if each.support is Support.SURE} - {None}
    kin = dict.fromkeys(lexicon.looks[index].id for index in lexicon.implying(catalogue[thing.id].kind or thing.id))
    return [each for each in kin if not catalogue[each].broad and catalogue.class_of(each) not in found]


def _tells_apart(view: Readings, food: str, rivals: list[str]) -> bool:
    own, theirs = view.share(food)[0], view.shares[0, view.lexicon.own(*rivals)].sum()
    return theirs < _NOTABLE_SHARE or own >= _LEAST_PART * (own + theirs)
