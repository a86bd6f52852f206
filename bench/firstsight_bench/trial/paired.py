"""The figures of a trial of tasks. The unit is the participant, since one person's tasks are not independent."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firstsight.trials.tasks.progress import Progress, Step
from firstsight_bench.intervals import Estimate, rounded

MIN_PARTICIPANTS = 5  # with fewer, nothing shows whether a t interval suits the data


@dataclass(frozen=True)
class Measure:
    name: str
    read: Callable[[Step], float | None]
    lowest: float = 0
    highest: float = math.inf
    plotted: bool = True
    decimals: int = 1

    def by_task(self, progress: Progress, condition: str) -> dict[str, float]:
        """Of the tasks that were tried and marked. The questionnaire goes by no name."""
        steps = [step for step in progress.steps if step.condition.name == condition and step.stage == "done"]
        return {
            step.task.name if step.task else "": value
            for step in steps
            if step.result.outcome != "skipped" and (value := self.read(step)) is not None
        }

    def of(self, progress: Progress, condition: str) -> float | None:
        values = self.by_task(progress, condition).values()
        return statistics.fmean(values) if values else None


def _success(step: Step) -> float | None:
    return 100.0 * (step.result.outcome == "success") if step.task else None


def _unhelped_success(step: Step) -> float | None:
    if step.result.outcome != "success":
        return _success(step)
    return None if step.result.helped is None else 100.0 * (not step.result.helped)


MEASURES = (
    Measure("Success, %", _success, highest=100),
    Measure("Success without help, %", _unhelped_success, highest=100, plotted=False),
    Measure("Time on task, s", lambda step: step.result.time_s),
    Measure("Time on successful tasks, s", lambda step: step.result.time_s if _success(step) else None, plotted=False),
    Measure("Presses per task", lambda step: step.presses),
    Measure("Wrong statements per task", lambda step: step.result.wrong_statements, decimals=2),
    Measure("Usefulness, 1 to 5", lambda step: step.result.usefulness, 1, 5),
    Measure("Trust, 1 to 5", lambda step: step.result.trust, 1, 5),
    Measure("SUS score, 0 to 100", lambda step: step.questionnaire.score if step.questionnaire else None, highest=100),
)


def average(measure: Measure, everyone: Sequence[Progress], condition: str) -> Estimate | None:
    values = [value for progress in everyone if (value := measure.of(progress, condition)) is not None]
    return rounded(_interval(values, measure.lowest, measure.highest), measure.decimals)


def difference(measure: Measure, everyone: Sequence[Progress], first: str, second: str) -> Estimate | None:
    """The second condition less the first. Tasks differ in difficulty, so only those measured in both count."""
    differences = []
    for progress in everyone:
        before, after = measure.by_task(progress, first), measure.by_task(progress, second)
        if shared := [task for task in before if task in after]:
            differences.append(statistics.fmean(after[task] - before[task] for task in shared))
    span = measure.highest - measure.lowest
    return rounded(_interval(differences, -span, span), measure.decimals)


def verdict(estimate: Estimate | None, first: str, second: str) -> str:
    if estimate is None:
        return "Nobody has this in both"
    if (estimate.n or 0) < MIN_PARTICIPANTS:
        return "Too few participants to tell"
    if estimate.low is None or estimate.high is None:
        return "The same for everyone, so there is no interval"
    if estimate.low <= 0 <= estimate.high:
        return "Cannot tell: the interval includes 0"
    return f"Higher with {second if estimate.value > 0 else first}"


def student_t(freedom: int) -> float:
    """The t that 95% of the distribution is within. A companion has no SciPy.

    With t as the square root of `freedom` times tan(a), the density of a is cos(a) ** (freedom - 1).
    """
    angles = np.linspace(0, math.pi / 2, 20_001)
    density = np.cos(angles) ** (freedom - 1)
    mass = np.cumsum(density[:-1] + density[1:])
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, angles[1:]))


def _interval(values: list[float], lowest: float, highest: float) -> Estimate | None:
    """Student's t, since a bootstrap of a handful of people is far too narrow. Equal values give no interval."""
    if not values:
        return None
    mean, count = statistics.fmean(values), len(values)
    if math.isclose(min(values), max(values), abs_tol=1e-9):
        return Estimate(value=mean, n=count)
    half = student_t(count - 1) * statistics.stdev(values) / math.sqrt(count)
    return Estimate(value=mean, low=max(lowest, mean - half), high=min(highest, mean + half), n=count)
