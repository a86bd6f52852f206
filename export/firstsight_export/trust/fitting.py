"""A judge for each kind of answer, and the chances from which it hedges and states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from firstsight.bundle.thresholds import Features, Judge
from firstsight.meaning.answers import Kind

STATED, HEDGED = 0.98, 0.78  # the shares that must be true here, with a little in hand for other photos
_FOLDS, _FEWEST_EACH = 5, 10
_SHRINKAGE, _LEAST_SPREAD = 1.0, 0.4  # so that evidence which is seldom seen gets no great weight
_FEWEST_STATED = 30  # with fewer, a run of luck would pass for certainty
_LEAST_SURE, _LEAST_POSSIBLE, _NEVER = 0.9, 0.5, 1.01


class Claim(NamedTuple):
    kind: str
    evidence: Features
    true: bool


class Asked(NamedTuple):
    """One question."""

    picture: str
    claims: list[Claim]


class Fit(NamedTuple):
    judge: Judge
    counts: list[tuple[int, int]]  # true, and all: of what it states, hedges and drops, for pictures that it never saw


def fits(asked: Sequence[Asked]) -> dict[str, Fit]:
    """A kind with too few true or false answers gets no judge, and so stays hedged."""
    return {kind.value: fit for kind in Kind if (fit := _fit(kind, asked))}


def _fit(kind: Kind, asked: Sequence[Asked]) -> Fit | None:
    own = [(number, claim) for number, each in enumerate(asked) for claim in each.claims if claim.kind == kind]
    truths, pictures = np.array([claim.true for _, claim in own], bool), [asked[number].picture for number, _ in own]
    if min(truths.sum(), (~truths).sum(), len(set(pictures))) < _FEWEST_EACH:
        return None
    names = list(own[0][1].evidence)
    rows = np.array([[claim.evidence[name] for name in names] for _, claim in own])
    chances = np.empty(len(rows))
    for seen, unseen in GroupKFold(_FOLDS).split(rows, groups=pictures):
        weights, bias = _logistic(rows[seen], truths[seen])
        chances[unseen] = expit(rows[unseen] @ weights + bias)
    likeliest = list({own[index][0]: index for index in np.argsort(chances)}.values())  # of each question
    possible, sure = levels(chances[likeliest], truths[likeliest])
    bands = np.digitize(chances[likeliest], (possible, sure))
    counts = [(int(truths[likeliest][bands == band].sum()), int((bands == band).sum())) for band in (2, 1, 0)]
    weights, bias = _logistic(rows, truths)
    named = dict(zip(names, weights.round(4).tolist(), strict=True))
    return Fit(Judge(weights=named, bias=round(bias, 4), possible=possible, likely=possible, sure=sure), counts)


def _logistic(rows: np.ndarray, truths: np.ndarray) -> tuple[np.ndarray, float]:
    """With no weight below zero, which scikit-learn's cannot promise."""
    means, spreads = rows.mean(axis=0), rows.std(axis=0).clip(_LEAST_SPREAD)
    inputs = np.column_stack([(rows - means) / spreads, np.ones(len(rows))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, shrunk = inputs @ weights, _SHRINKAGE * np.append(weights[:-1], 0)
        cost = np.sum(np.logaddexp(0, odds) - truths * odds) + shrunk @ weights / 2
        return cost, inputs.T @ (expit(odds) - truths) + shrunk

    bounds = [*[(0, None)] * len(means), (None, None)]
    *scaled, bias = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return scaled / spreads, float(bias - scaled / spreads @ means)


def levels(chances: np.ndarray, truths: np.ndarray) -> tuple[float, float]:
    """The lowest from which answers are true often enough to hedge, and to state."""
    order = np.argsort(-chances)
    chances, truths = chances[order], truths[order]
    stated = _longest(truths[chances >= _LEAST_SURE], STATED)
    stated *= stated >= _FEWEST_STATED
    hedged = _longest(truths[stated:][chances[stated:] >= _LEAST_POSSIBLE], HEDGED)
    sure = round(float(chances[stated - 1]), 4) if stated else _NEVER
    return round(float(chances[stated + hedged - 1]), 4) if hedged else min(sure, _LEAST_SURE), sure


def _longest(truths: np.ndarray, share: float) -> int:
    """The longest start of which this share is true."""
    enough = np.flatnonzero(np.cumsum(truths) >= share * np.arange(1, len(truths) + 1))
    return int(enough[-1]) + 1 if len(enough) else 0
