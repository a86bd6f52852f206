"""The second witness: what the recogniser makes of each of the detector's boxes."""

import math
from dataclasses import replace

import numpy as np

from firstsight.bundle.thresholds import Features, Judge
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.vision.naming.evidence import Evidence, Regions, log_odds

_LARGE_SHARE = 0.25  # of the frame
_LEAST_REST = 0.001
_PATCH_SHARE = 0.005  # of the frame. The recogniser can tell little of a box as small as one patch
_SAME_THING_IOU = 0.5
_BORNE_OUT_SHARE = 0.5  # of a neighbour's region, for its own name
_NOTABLE_SHARE = 0.01  # of a neighbour's region, for a look


def box_features(thing: Thing, regions: Regions, scene: Scene, evidence: Evidence) -> Features:
    catalogue, region = evidence.catalogue, regions[thing.box]
    size = math.log(max(scene.share(thing) / _PATCH_SHARE, 1))
    share, kind_share = region.share(thing.id)[0], region.share(catalogue.family(thing.id))[0]
    rival = max(0.0, log_odds(kind_share - share) - max(log_odds(share), -3))
    share = min(share / max(1 - _neighbours_share(thing, regions, scene, evidence), _LEAST_REST), 1)
    person, furniture = catalogue.has(thing.id, Trait.PERSON), catalogue.is_a(thing.id, "furniture")
    large = (not person and not furniture) * min(scene.share(thing) / _LARGE_SHARE, 1)
    return {
        "confidence": log_odds(thing.confidence),
        "size": size,
        "share": log_odds(share),
        # A box that fills the frame is where the recogniser is best, and the detector forces a name.
        "large": large,
        "share, if large": large * log_odds(share),
        "confidence, if large": large * log_odds(thing.confidence),
        "fit": float(region.fit(thing.id)[0]),
        # How much rather it is another thing of the same kind, as a donkey is no horse.
        "rival": rival,
        "frame": log_odds(evidence.whole.share(thing.id)[0]),
        # The recogniser sees what is on a table, and what a person wears.
        "furniture": size * furniture,
        "person": float(person),
        "person in frame": person * size * log_odds(evidence.windows.share(Trait.PERSON).max()),
    }


def _neighbours_share(thing: Thing, regions: Regions, scene: Scene, evidence: Evidence) -> float:
    """How much of a box's region looks as the surer things that overlap it do, which says nothing against it.

    A look of its own family does count against it, and so does another name for the same box.
    """
    family = evidence.catalogue.family(thing.id)
    theirs = np.zeros(len(evidence.lexicon.looks), bool)
    for other in scene.boxed:
        surer = other.support is Support.SURE and other.confidence > thing.confidence
        if surer and 0 < other.box.iou(thing.box) < _SAME_THING_IOU and evidence.catalogue.family(other.id) != family:
            region = regions[other.box]
            theirs |= (region.shares[0] >= _NOTABLE_SHARE) & (region.share(other.id)[0] >= _BORNE_OUT_SHARE)
    theirs[evidence.lexicon.implying(family)] = False
    return float(regions[thing.box].shares[0, theirs].sum())


def weighed(scene: Scene, regions: Regions, evidence: Evidence, judge: Judge) -> list[Thing]:
    """Each box with the support that both witnesses give it."""
    both = {each: support_of(judge, box_features(each, regions, scene, evidence)) for each in scene.boxed}
    things = []
    for thing, support in both.items():
        surer = [both[other] for other in both if other.id == thing.id and other.confidence > thing.confidence]
        if not surer and evidence.catalogue.has(thing.id, Trait.PERSON):  # doubt hedges the only person
            support = max(support, min(thing.support, Support.POSSIBLE))
        if Support.SURE in surer:  # the recogniser can't tell a second dog from half of the first
            support = min(support, max(thing.support, Support.LIKELY))
        things.append(replace(thing, support=support))
    return things


def support_of(judge: Judge, features: Features) -> Support:
    chance = judge.chance(features)
    return Support(sum(chance >= level for level in (judge.possible, judge.likely, judge.sure)))
