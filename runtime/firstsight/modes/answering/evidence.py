"""What the picture, the boxes and the recogniser make of some words.

All evidence is signed so that more speaks for the answer. No fit may turn it round, however few its photos are.
"""

import math

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.scene import Support, Thing
from firstsight.modes.context import Context
from firstsight.vision.check import Quality, quality_of
from firstsight.vision.naming.evidence import log_odds
from firstsight.vision.naming.lens import nothing_share

DARK_LEVEL, SOFT = 40, 0.3  # nearly every usable photo is lighter, and sharper
_SOMETHING = -4.0  # the log-odds of a blur or a finger, below which they tell no more
_LEAST_LOG, _FITS = -10.0, (-14.0, 2.0)


def quality(context: Context) -> Quality:
    return context.view.once("quality", "frame", lambda: quality_of(context.view.frame().image))


def of_the_picture(context: Context, legible: bool = False) -> Features:
    """A model answers a useless picture as readily as a good one. One whose print tells is good enough."""
    evidence, seen = context.view.glance.evidence, quality(context)
    faults = {
        "nothing": min(_SOMETHING - log_odds(nothing_share(evidence)), 0.0),
        "sharpness": math.log(np.clip(seen.sharpness / SOFT, 0.05, 1)),
        "light": math.log(np.clip(seen.level / DARK_LEVEL, 0.25, 1)),
    }
    return dict.fromkeys(faults, 0.0) if legible else faults


def of_the_looks(context: Context, words: str, thing: str | None) -> Features:
    """`thing` is the id that the words name, if they name one."""
    view, catalogue = context.view, context.policy.catalogue
    windows = view.glance.evidence.windows
    if thing and (not words or context.tools.asking.names.named(words)):
        shares, fits = windows.share(thing), windows.fit(thing)
    else:
        with view.timed("seek"):
            shares, fits = context.tools.sight.likeness(view.glance, words)
    support = max((each.support for each in things_of(context, thing)), default=Support.DOUBTFUL)
    lead = subject(context)
    kin = thing and lead and (thing in catalogue.implied(lead.id) or lead.id in catalogue.implied(thing))
    rival = bool(thing and lead and not kin and not support)
    return {
        "share": log_odds(shares[0]),
        "best share": log_odds(shares.max()),
        "fit": float(np.clip(fits[0], *_FITS)),
        "seen": float(support >= Support.POSSIBLE),
        "surely seen": float(support is Support.SURE),
        "known": float(thing is not None),
        "unknown": float(thing is None),
        "sure rival": -float(rival and lead is not None and lead.support is Support.SURE),
        "rival": -float(rival),
    }


def things_of(context: Context, thing: str | None) -> tuple[Thing, ...]:
    implied = context.policy.catalogue.implied
    return tuple(each for each in context.view.scene.things if thing and thing in implied(each.id))


def subject(context: Context) -> Thing | None:
    """What the picture is of."""
    return next((each for each in context.view.scene.things if each.role == "subject" and each.id != SOMETHING), None)


def labelled(context: Context) -> float:
    """How much it looks like something whose print says what it is."""
    return float(context.view.glance.evidence.whole.share(Trait.PACKAGE, Trait.PAPER)[0])


def in_the_hand(context: Context) -> bool:
    """Or else it is a thing whose print would say what it is."""
    first = context.headline()[:1]
    held = any(each.held or context.policy.catalogue.has(each.id, Trait.PACKAGE, Trait.PAPER) for each in first)
    return held or labelled(context) > 0.5


def bounded(log_chance: float) -> float:
    return max(log_chance, _LEAST_LOG)
