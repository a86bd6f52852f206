"""The wearer's own hand, which the detector takes for a person."""

from firstsight.bundle.thresholds import Features
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Scene, Thing
from firstsight.vision.naming.evidence import Evidence, log_odds
from firstsight.vision.naming.lexicon import Cue, Readings

HANDS = (Cue.HOLDING.value, "hand", "finger", "arm")

_EDGE_SHARE = 0.03  # of the frame's side


def hand_features(person: Thing, region: Readings, evidence: Evidence) -> Features:
    """A wearer's hand reaches in from outside, and nothing else in the frame looks like a person."""
    return {
        "hand": log_odds(region.share(*HANDS)[0]),
        "hand fit": float(region.fit(*HANDS)[0]),
        "person": log_odds(region.share(Trait.PERSON)[0]),
        "person in frame": log_odds(evidence.windows.share(Trait.PERSON).max()),
    }


def could_be_own(thing: Thing, scene: Scene, evidence: Evidence) -> bool:
    x, y, width, height = thing.box
    across, down = min(x, scene.width - x - width), min(y, scene.height - y - height)
    reaches_in = min(across / scene.width, down / scene.height) < _EDGE_SHARE
    return reaches_in and evidence.catalogue.has(thing.id, Trait.PERSON)


def holding_features(detected: Scene, evidence: Evidence) -> Features:
    boxed = [thing.confidence for thing in detected.boxed if could_be_own(thing, detected, evidence)]
    return {
        "hand": log_odds(evidence.windows.share(*HANDS).max()),
        "holding fit": float(evidence.windows.fit(Cue.HOLDING.value).max()),
        "holding in frame": float(evidence.whole.fit(Cue.HOLDING.value)[0]),
        "boxed": max(boxed, default=0.0),
    }
