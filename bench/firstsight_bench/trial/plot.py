"""A measure under each condition, as SVG. A companion has no plotting library, and the browser draws any script."""

import math
import textwrap
import unicodedata

from firstsight.trials.tasks.progress import Progress
from firstsight_bench.intervals import Estimate
from firstsight_bench.page import Plot, drawing
from firstsight_bench.trial.paired import Measure

TOP_PX, LINE_PX, ROW_PX = 30, 15, 54
AXIS_PX = (142, 334)  # the last tick's label needs room on its right
LABEL_EMS = 9.4  # of the 13 px type, left of the axis


def plot(measure: Measure, everyone: list[Progress], means: dict[str, Estimate | None]) -> Plot:
    """A row for each condition, as tall as its name needs, and no wider than a phone."""
    values = [[measure.of(progress, name) for name in means] for progress in everyone]
    shown = [value or 0 for own in values for value in own] + [mean.high or 0 for mean in means.values() if mean]
    ticks = _ticks(measure.lowest, measure.highest if math.isfinite(measure.highest) else max(1, *shown))
    labels = list(map(_wrapped, means))
    heights_px = [max(ROW_PX, LINE_PX * (len(lines) + 1)) for lines in labels]
    rows_px = [TOP_PX + sum(heights_px[:row]) + height / 2 - 6 for row, height in enumerate(heights_px)]

    def x_px(value: float) -> float:
        return round(AXIS_PX[0] + (AXIS_PX[1] - AXIS_PX[0]) * (value - measure.lowest) / (max(ticks) - min(ticks)), 1)

    return drawing(
        "means.svg",
        f"Plot of {measure.name}. " + "; ".join(f"{name}: {mean or 'not measured'}" for name, mean in means.items()),
        title=measure.name,
        left=AXIS_PX[0] - 12,
        bottom=TOP_PX + sum(heights_px),
        ticks=[(x_px(tick), label) for tick, label in ticks.items()],
        labels=zip(rows_px, labels, strict=True),
        people=[[None if v is None else (x_px(v), y) for v, y in zip(own, rows_px, strict=True)] for own in values],
        means=[
            (y, *(x_px(mean.value if each is None else each) for each in (mean.value, mean.low, mean.high)))
            for y, mean in zip(rows_px, means.values(), strict=True)
            if mean
        ],
    )


def _wrapped(name: str) -> list[str]:
    """The reader's font is unknown, so each letter is taken to be as wide as it is in a wide one."""

    def ems(line: str) -> float:
        return sum(
            1.0 if each in "mwMW@%" or unicodedata.east_asian_width(each) in "WF" else 0.8 if each.isupper() else 0.64
            for each in line
        )

    ways = (textwrap.wrap(name, letters) for letters in range(14, 0, -1))
    return next(lines for lines in ways if max(map(ems, lines)) <= LABEL_EMS)


def _ticks(lowest: float, highest: float) -> dict[float, str]:
    """Round numbers that take in the range, with the same decimals, and few enough for their labels to stay apart."""
    least = (highest - lowest) / (5 if highest < 1000 else 3)
    step = next(step for size in (1, 2, 5, 10) if (step := size * 10 ** math.floor(math.log10(least))) >= least)
    ticks = [lowest + step * index for index in range(math.ceil((highest - lowest) / step) + 1)]
    return {tick: f"{tick:.{max(0, -math.floor(math.log10(step)))}f}" for tick in ticks}
