"""How far one participant has come."""

import time
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Json

from firstsight.trials.records import Record, seconds_since
from firstsight.trials.tasks.plan import Condition, Plan, Task
from firstsight.trials.tasks.results import Questionnaire, Result

Stage = Literal["waiting", "running", "ended", "done"]
CLOCKS_AGREE_S = 2.0


class Attempt(BaseModel):
    """One participant at one task under one condition."""

    id: int
    condition: str
    task: str
    running: bool
    started_at: str | None  # None if it was skipped or imported
    started_s: float | None  # on the monotonic clock
    resumed_at: str | None  # when its end was last undone
    counted_presses: int | None  # by `serve`
    uncounted: bool  # some may be missing, since the recording was paused or cut, or the wearable was away
    result: Json[Result]

    @property
    def elapsed_s(self) -> float | None:
        """The clocks part if the computer slept or restarted, or its time was set. It is then unknown."""
        assert self.started_at and self.started_s is not None
        elapsed_s = time.monotonic() - self.started_s
        return elapsed_s if abs(elapsed_s - seconds_since(self.started_at)) <= CLOCKS_AGREE_S else None

    def holds(self, record: Record) -> bool:
        if record.attempt_id is None and self.started_at and self.resumed_at:
            return self.started_at <= record.at <= self.resumed_at
        return record.attempt_id == self.id


@dataclass(frozen=True)
class Step:
    """A task, or the questionnaire that ends a condition."""

    number: int  # from 1, in this participant's order
    part: int  # the same for the condition
    condition: Condition
    task: Task | None
    attempt: Attempt | None = None
    questionnaire: Questionnaire | None = None

    @property
    def result(self) -> Result:
        return self.attempt.result if self.attempt else Result()

    @property
    def stage(self) -> Stage:
        if self.attempt and self.attempt.running:
            return "running"
        if self.questionnaire or self.result.outcome:
            return "done"
        return "ended" if self.attempt else "waiting"

    @property
    def counted_presses(self) -> int | None:
        """A count of the wearable's button says nothing of the participant's own app."""
        if not self.attempt or self.attempt.uncounted or self.condition.own_app:
            return None
        return self.attempt.counted_presses

    @property
    def presses(self) -> int | None:
        return self.counted_presses if self.result.presses is None else self.result.presses


@dataclass(frozen=True)
class Progress:
    id: int
    participant: str
    place: int  # in the counterbalancing, from 0
    plan: Plan
    steps: list[Step]

    @property
    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.steps if step.task is None]

    @property
    def current(self) -> Step | None:
        running = [step for step in self.steps if step.stage == "running"]
        return next(iter(running or [step for step in self.steps if step.stage != "done"]), None)

    @property
    def to_rate(self) -> Step | None:
        """The task that was done last, until it is rated or the next one starts."""
        tried = [step for step in self.steps if step.attempt and step.attempt.started_at]
        last = max(tried, key=lambda step: step.attempt.id if step.attempt else 0, default=None)
        if last is None or last.stage == "running" or last.result.rated_by or last.result.outcome == "skipped":
            return None
        return last

    @property
    def running_id(self) -> int | None:
        return next((step.attempt.id for step in self.steps if step.attempt and step.attempt.running), None)

    def step_during(self, record: Record) -> Step | None:
        """None for a request between tasks, or during an attempt that was discarded."""
        return next((step for step in self.steps if step.attempt and step.attempt.holds(record)), None)
