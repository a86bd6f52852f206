"""Stairs, crossings and doors, and what kind of place this is."""

from collections.abc import Iterator

import numpy as np

from firstsight.bundle.thresholds import Features, NamingThresholds
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Support, Thing
from firstsight.vision.naming import doors
from firstsight.vision.naming.evidence import Evidence, log_odds
from firstsight.vision.naming.witness import support_of

STAIRS, CROSSING = "stairs", "pedestrian_crossing"


def presence_features(shares: np.ndarray, fits: np.ndarray) -> Features:
    """Of anything, from its share of each window and its fit with each. The first window is the whole frame."""
    return {
        "share": log_odds(shares.max()),
        "fit": float(fits.max()),
        "frame share": log_odds(shares[0]),
        "frame fit": float(fits[0]),
    }


def features_of(thing: str, evidence: Evidence) -> Features:
    return presence_features(evidence.windows.share(thing), evidence.windows.fit(thing))


def landmarks_in(evidence: Evidence, thresholds: NamingThresholds) -> Iterator[Thing]:
    """Doubtful ones too, for someone who is looking for one."""
    for landmark, judge in ((STAIRS, thresholds.stairs), (CROSSING, thresholds.crossing)):
        features = features_of(landmark, evidence)
        direction_deg = evidence.direction_deg(evidence.windows.share(landmark))
        yield Thing(landmark, "landmark", support_of(judge, features), judge.chance(features), direction_deg)
    heat = doors.heat_of(evidence.patches, np.array(thresholds.door_probe, np.float32))
    features, judge = doors.door_features(heat, evidence), thresholds.door
    yield Thing(
        doors.DOOR, "landmark", support_of(judge, features), judge.chance(features), doors.direction_deg(heat, evidence)
    )


def setting_of(evidence: Evidence, thresholds: NamingThresholds) -> Thing | None:
    """The likeliest place, if the frame looks like a place at all."""
    lexicon, shares = evidence.lexicon, evidence.whole.shares[0]
    places = np.setdiff1d(lexicon.implying(Trait.PLACE), lexicon.implying(Trait.OFF_ROAD))
    place = lexicon.looks[places[int(shares[places].argmax())]].id
    share = float(evidence.whole.share(place)[0])
    among_places = share / max(float(shares[places].sum()), 1e-9)
    if share < thresholds.setting_share or among_places < thresholds.setting_possible:
        return None
    return Thing(place, "setting", Support.POSSIBLE, share)
