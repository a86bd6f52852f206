"""Fitting a judge to claims whose truth is known, and finding the chances from which it can be believed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from firstsight.bundle.thresholds import Features, Judge
from firstsight.errors import FirstsightError

Levels = tuple[float, float, float]  # possible, likely and sure


class Claim(NamedTuple):
    features: Features
    true: bool


def fitted(claims: Sequence[Claim], levels: Levels) -> Judge:
    if len({claim.true for claim in claims}) < 2:
        raise FirstsightError("There are too few train photos to fit the thresholds to.")
    names = list(claims[0].features)
    rows = np.array([[claim.features[name] for name in names] for claim in claims])
    means, spreads = rows.mean(axis=0), rows.std(axis=0).clip(1e-3)
    model = LogisticRegression(max_iter=1000).fit((rows - means) / spreads, [claim.true for claim in claims])
    weights = model.coef_[0] / spreads
    possible, likely, sure = levels
    return Judge(
        weights=dict(zip(names, weights.round(4).tolist(), strict=True)),
        bias=round(float(model.intercept_[0] - weights @ means), 4),
        possible=possible,
        likely=likely,
        sure=sure,
    )


def by_false_alarms(judge: Judge, claims: Sequence[Claim], rates: Levels) -> Judge:
    """With its levels where these shares of the false claims pass. That holds however rare the true ones are."""
    possible, likely, sure = (passing(judge, claims, rate) for rate in rates)
    return judge.model_copy(update={"possible": possible, "likely": likely, "sure": sure})


def passing(judge: Judge, claims: Sequence[Claim], rate: float) -> float:
    return round(float(np.quantile([judge.chance(claim.features) for claim in claims if not claim.true], 1 - rate)), 5)
