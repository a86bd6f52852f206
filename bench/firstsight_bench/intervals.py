"""Figures with 95% percentile-bootstrap intervals. The unit that is resampled is one row: a photo, or a request."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

RESAMPLES = 2000


class Estimate(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    value: float
    low: float | None = None
    high: float | None = None
    n: int | None = None

    def shown(self, value: float) -> str:
        return number(value)

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return self.shown(self.value)
        return f"{self.shown(self.value)} ({self.shown(self.low)} to {self.shown(self.high)})"


class Rounded(Estimate):
    """For figures that stand side by side, and so need the same decimals."""

    decimals: int

    def shown(self, value: float) -> str:
        return f"{round(value, self.decimals) + 0.0:,.{self.decimals}f}"  # the sum has no minus zero


def rounded(estimate: Estimate | None, decimals: int) -> Rounded | None:
    return Rounded(**estimate.model_dump(), decimals=decimals) if estimate else None


def number(value: float) -> str:
    if abs(value) >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3f}"


def bootstrap(
    rows: Sequence[Any], statistic: Callable[[np.ndarray], Any] = np.mean, resamples: int = RESAMPLES
) -> Estimate | None:
    """Seeded, so the same rows give the same interval. None where the statistic is undefined."""
    data = np.asarray(rows, dtype=float)
    if not len(data):
        return None
    random = np.random.default_rng(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(data))
        if not np.isfinite(value):
            return None
        if len(data) == 1:
            return Estimate(value=value, n=1)
        draws = np.array([statistic(data[random.integers(len(data), size=len(data))]) for _ in range(resamples)])
    low, high = np.percentile(draws[np.isfinite(draws)], [2.5, 97.5])
    return Estimate(value=value, low=low, high=high, n=len(data))


def mean(values: Iterable[float | None]) -> Estimate | None:
    """Of the rows for which the measure is defined."""
    return bootstrap([value for value in values if value is not None])


def share(parts_and_wholes: Iterable[tuple[float, float]]) -> Estimate | None:
    """All the parts over all the wholes, such as right names over names, where one photo gives several."""
    return bootstrap(list(parts_and_wholes), lambda rows: rows[:, 0].sum() / rows[:, 1].sum())


def percentile(values: Iterable[float | None], rank: float) -> Estimate | None:
    return bootstrap([value for value in values if value is not None], lambda rows: np.percentile(rows, rank))
