"""All the changes that people made in one trial, for its export and its report."""

from collections.abc import Iterator
from dataclasses import dataclass

from firstsight.trials.changes import Change
from firstsight.trials.store import Store


@dataclass(frozen=True)
class Made:
    participant: str
    change: Change
    scene_id: int | None = None
    condition: str | None = None
    task: str | None = None  # None for a questionnaire too


def history(store: Store, trial: str) -> list[Made]:
    """By the clock, since their order in the store depends on the order of merges."""
    return sorted(_all(store, trial), key=lambda made: made.change.at)


def _all(store: Store, trial: str) -> Iterator[Made]:
    for progress in store.tasks.everyone(trial):
        for step in progress.steps:
            task = step.task.name if step.task else None
            for change in store.tasks.history(progress, step):
                yield Made(progress.participant, change, None, step.condition.name, task)
    for entry in store.entries(trial):
        for change in store.rankings.history(entry.record.id or 0):
            yield Made(entry.session.participant, change, entry.record.id)
