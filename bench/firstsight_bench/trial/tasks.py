"""The report's sections on a trial of tasks."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from firstsight.trials.tasks.plan import Condition
from firstsight.trials.tasks.progress import Progress
from firstsight_bench.page import Block, Heading, Table
from firstsight_bench.trial.paired import MEASURES, MIN_PARTICIPANTS, average, difference, verdict
from firstsight_bench.trial.plot import plot

METHOD = [
    "Each participant's value for a condition is the mean over their tasks, leaving out those that were skipped or "
    "are not marked. A condition's figure is the mean over participants. A difference is worked out within each "
    "participant, over the tasks that they have in both conditions, and then averaged.",
    "Intervals for tasks are 95% Student's t intervals over participants, cut to what the measure can be. There is "
    f"none if everyone has the same value. With fewer than {MIN_PARTICIPANTS} participants no difference is called. "
    "The intervals are not corrected for the number of measures, so name your main one before the study.",
    "Time on task runs from Start to End on the researcher's page, unless it was typed in. A press is one gesture on "
    "the wearable. With the participant's own app, or where the recording was paused or cut or the wearable was "
    "away, only presses that the researcher counted are used. Success, help and wrong statements are as the researcher "
    "last marked them.",
    "SUS is the System Usability Scale (Brooke, 1996), answered after each condition's last task.",
]


def findings(everyone: list[Progress]) -> Iterator[Block]:
    plan = everyone[0].plan
    names = [condition.name for condition in plan.conditions]
    yield Heading("Tasks")
    yield from _cautions(everyone)
    yield "Under each mean is its 95% interval."
    rows: list[list[object]]
    rows = [[measure.name, *(average(measure, everyone, name) for name in names)] for measure in MEASURES]
    yield Table("Each condition", ["Measure", *names], rows)
    for first, second in combinations(names, 2):
        differences = {measure.name: difference(measure, everyone, first, second) for measure in MEASURES}
        rows = [[name, each.n if each else 0, each, verdict(each, first, second)] for name, each in differences.items()]
        yield Table(
            f"Paired differences: {second} minus {first}", ["Measure", "Participants", "Difference", "Reading"], rows
        )
    yield "In each plot a thin line is one participant, and a dot with a bar is the mean with its interval."
    for measure in MEASURES:
        means = {name: average(measure, everyone, name) for name in names}
        if measure.plotted and any(means.values()):
            yield plot(measure, everyone, means)
    yield Table(
        "Successes in each task",
        ["Task", *names],
        [[task.name, *(_successes(everyone, name, task.name) for name in names)] for task in plan.tasks],
    )


def listings(everyone: list[Progress]) -> Iterator[Block]:
    conditions = everyone[0].plan.conditions
    yield Table("Conditions", ["Condition", "Uses"], [[each.name, _setup(each)] for each in conditions])
    yield Table(
        "Order of conditions",
        ["Participant", "Order", "Steps done"],
        [[each.participant, ", then ".join(_order(each)), f"{_done(each)} of {len(each.steps)}"] for each in everyone],
    )
    notes = [
        [
            progress.participant,
            step.condition.name,
            step.task.name,
            step.result.wrong_statements,
            step.result.note or "",
        ]
        for progress in everyone
        for step in progress.steps
        if step.task and (step.result.wrong_statements or step.result.note)
    ]
    if notes:
        yield Table(
            "Wrong statements and notes", ["Participant", "Condition", "Task", "Wrong statements", "Note"], notes
        )


def _cautions(everyone: list[Progress]) -> Iterator[str]:
    plan = everyone[0].plan
    begun = [progress for progress in everyone if _done(progress)]
    if len(begun) < MIN_PARTICIPANTS:
        yield (
            f"There are too few participants to tell conditions apart: {len(begun)}, where {MIN_PARTICIPANTS} is the "
            "least. The figures describe only these people."
        )
    if unfinished := [progress.participant for progress in everyone if progress.current]:
        yield f"These have steps left, and count only as far as they got: {', '.join(unfinished)}."
    orders = Counter(map(_order, begun))
    if orders and (len(orders) < plan.condition_orders or len(set(orders.values())) > 1):
        yield (
            "The order of conditions is not fully balanced, so practice may favour one of them. "
            f"It balances with every {plan.condition_orders} participants."
        )


def _order(progress: Progress) -> tuple[str, ...]:
    return tuple(condition.name for condition in progress.conditions)


def _done(progress: Progress) -> int:
    return sum(step.stage == "done" for step in progress.steps)


def _setup(condition: Condition) -> str:
    if condition.own_app:
        return "The participant's own app"
    return "; ".join(filter(None, ["Firstsight", condition.bundle_identity, condition.written_settings]))


def _successes(everyone: list[Progress], condition: str, task: str) -> str:
    outcomes = Counter(
        step.result.outcome
        for progress in everyone
        for step in progress.steps
        if step.task and (step.condition.name, step.task.name) == (condition, task)
    )
    return f"{outcomes['success']} of {outcomes['success'] + outcomes['failure']}"
