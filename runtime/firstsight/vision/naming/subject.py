"""What a picture is of, by the narrowest name that the evidence bears."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firstsight.bundle.thresholds import Features, Judge
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Support, Thing
from firstsight.vision.naming.evidence import Evidence, log_odds
from firstsight.vision.naming.hands import HANDS
from firstsight.vision.naming.lexicon import Cue
from firstsight.vision.naming.witness import support_of

# Other parts of the scene answer for these.
_NO_SUBJECT = (Trait.PLACE, Trait.LANDMARK, Trait.PERSON, "body_part", *(cue.value for cue in Cue))
_LEADING_LOOKS = 8
_BROAD_WEIGHT = 0.25  # "fruit" fits any fruit, so it must beat the narrower names by far


@dataclass(frozen=True)
class Named:
    id: str
    support: Support
    chance: float


def candidates(evidence: Evidence, boxed: Sequence[Thing]) -> dict[str, Features]:
    """The likeliest name, and then whatever else would be true of such a thing, from the narrowest."""
    whole, lexicon, catalogue = evidence.whole, evidence.lexicon, evidence.catalogue
    shares = whole.shares[0].copy()
    shares[lexicon.implying(*_NO_SUBJECT)] = 0
    leading = [lexicon.looks[index] for index in np.argsort(-shares)[:_LEADING_LOOKS]]
    best = max(leading, key=lambda look: shares[lexicon.own(look.id)].sum() * _BROAD_WEIGHT ** catalogue[look.id].broad)
    best = next((look for look in leading if look.id == best.id and look.package), best)
    broader = sorted(lexicon.implied(best)[1:], key=lambda each: shares[lexicon.implying(each)].sum())
    packed = bool(best.package or catalogue[best.id].contents)

    def features(candidate: str) -> Features:
        # That it is held, or is some sort of bird, does not speak against its being a duck.
        kinds = lexicon.own(*catalogue.lineage(candidate)[1:])
        neutral = whole.share(*HANDS)[0] + shares[kinds].sum()
        rivals = np.delete(shares, [*lexicon.implying(candidate), *kinds])
        witnesses = [thing.confidence for thing in boxed if catalogue.is_a(thing.id, candidate)]
        return {
            "share": log_odds(whole.share(candidate)[0] / max(1 - neutral, 1e-3)),
            "rival": log_odds(rivals.max()),
            "fit": float(whole.fit(candidate)[0]),
            "windows": log_odds(evidence.windows.share(candidate).mean()),
            "broad": float(catalogue[candidate].broad),
            "inside a package": float(packed and not catalogue[candidate].broad),
            "detector": max(log_odds(max(witnesses, default=0)), 0.0) if candidate == best.id else 0.0,
        }

    def telling(candidate: str) -> bool:
        """Of a package whose contents are in doubt, it is no help to hear that they are "a snack"."""
        entry = catalogue[candidate]
        return not (entry.vague or (packed and entry.broad and catalogue.has(candidate, Trait.FOOD)))

    return {each: features(each) for each in filter(telling, (best.id, *broader))}


def subject_of(evidence: Evidence, boxed: Sequence[Thing], judge: Judge) -> Named | None:
    """A name that is sure, or a common one that is likely. Then a kind that is sure, and last a possibility."""
    found = candidates(evidence, boxed)
    named = [Named(each, support_of(judge, features), judge.chance(features)) for each, features in found.items()]
    narrow = [each for each in named if not evidence.catalogue[each.id].broad]
    common = [each for each in narrow if not evidence.catalogue[each.id].rare]
    tiers = ((narrow, Support.SURE), (common, Support.LIKELY), (named, Support.SURE), (named, Support.POSSIBLE))
    return next((each for choices, least in tiers for each in choices if each.support >= least), None)
