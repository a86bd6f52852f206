"""The sheets of tasks' results and of questionnaires. What `trial export` writes, `trial import` reads back."""

from collections.abc import Mapping
from pathlib import Path

from firstsight.errors import FirstsightError
from firstsight.trials.records import known_time, one_line
from firstsight.trials.sheets import Layout, Sheet, blaming, same_code, write_sheet
from firstsight.trials.store import Store
from firstsight.trials.tasks.progress import Progress, Step
from firstsight.trials.tasks.results import RATINGS, SUS_STATEMENTS, Questionnaire, read_answers, read_result

RESULTS = Layout(
    required=("participant", "condition", "task"),
    optional=("outcome", "time_s", "helped", "wrong_statements", "presses", *RATINGS, "note"),
    aliases={"success": "outcome", "time": "time_s", "seconds": "time_s", "notes": "note"}
    | {"help": "helped", "helpgiven": "helped", "participantcode": "participant"},
)
QUESTIONNAIRES = Layout(
    required=("participant", "condition", *SUS_STATEMENTS),
    aliases={f"sus{name[1:]}": name for name in SUS_STATEMENTS} | {"participantcode": "participant"},
)


def write_results(path: Path, everyone: list[Progress]) -> None:
    """Tasks that are still to do have a row too, so that the sheet can be printed and filled in."""
    rows = []
    for progress in everyone:
        for step in progress.steps:
            if step.task:
                values = _values(step)
                started_at = known_time(step.attempt.started_at) if step.attempt else None
                rows.append(
                    [
                        *(progress.participant, step.condition.name, step.task.name),
                        *map(values.get, RESULTS.optional),
                        *(step.result.rated_by, step.part, step.number, started_at),
                    ]
                )
    write_sheet(path, (*RESULTS.columns, "rated_by", "part", "step", "started_utc"), rows)


def write_questionnaires(path: Path, everyone: list[Progress]) -> None:
    rows = []
    for progress in everyone:
        for step in progress.steps:
            if step.task is None:
                given = step.questionnaire
                answers = given.answers if given and given.answers else [""] * len(SUS_STATEMENTS)
                more = [given.score, given.source] if given else [None, None]
                rows.append([progress.participant, step.condition.name, *answers, *more])
    write_sheet(path, (*QUESTIONNAIRES.columns, "score", "entered_by"), rows)


def import_results(store: Store, trial: str, sheet: Sheet, replace: bool) -> tuple[int, int]:
    """Store every row, or none. Returns how many were stored, and how many were there already."""
    import_row = _import_result if sheet.layout is RESULTS else _import_questionnaire
    seen: dict[tuple[int, int], tuple[int, Mapping[str, str]]] = {}
    stored = 0
    sheet.refuse_misspelt_columns()
    with store.transaction():
        if not (everyone := store.tasks.everyone(store.sessions(trial)[0].trial)):
            raise FirstsightError(f"{sheet.path} holds the results of tasks, and {trial} was started without any.")
        for line, row in sheet.rows:
            if not any(value for name, value in row.items() if name not in RESULTS.required):
                continue
            with blaming(sheet.path, line):
                progress, step = _find(everyone, row)
                first_line, first = seen.setdefault((progress.id, step.number), (line, row))
                if first != row:
                    raise FirstsightError(f"Line {first_line} gives other values for the same thing.")
                stored += first_line == line and import_row(store, progress, step, row, replace)
    return stored, len(seen) - stored


def _values(step: Step) -> dict[str, object]:
    return step.result.model_dump() | {"presses": step.presses}


def _find(everyone: list[Progress], row: Mapping[str, str]) -> tuple[Progress, Step]:
    exact = [each for each in everyone if each.participant.casefold() == row["participant"].casefold()]
    found = exact or [each for each in everyone if same_code(row["participant"], each.participant)]
    if len(found) != 1:
        codes = ", ".join(each.participant for each in everyone)
        raise FirstsightError(f'The participant must be one of {codes}, not "{row["participant"]}".')
    steps = [step for step in found[0].steps if _same(step.condition.name, row["condition"])]
    if not steps:
        raise FirstsightError(f'The trial has no condition named "{row["condition"]}".')
    if "task" not in row:
        return found[0], steps[-1]
    for step in steps:
        if step.task and _same(step.task.name, row["task"]):
            return found[0], step
    raise FirstsightError(f'The trial has no task named "{row["task"]}".')


def _same(name: str, typed: str) -> bool:
    return name.casefold() == one_line(typed).casefold()


def _import_result(store: Store, progress: Progress, step: Step, row: Mapping[str, str], replace: bool) -> bool:
    old = _values(step)
    new = {name: value for name, value in read_result(row).model_dump(exclude_none=True).items() if value != old[name]}
    if new and step.stage == "running":
        raise FirstsightError("That task is running. End it first.")
    if not replace and (lost := [name for name in new if old[name] is not None]):
        raise FirstsightError(f"That task already has another {lost[0]}. To change it, add --replace.")
    if new:
        source = {"rated_by": "csv"} if new.keys() & RATINGS.keys() else {}
        store.tasks.save_result(progress, step, step.result.model_copy(update=new | source), "csv")
    return bool(new)


def _import_questionnaire(store: Store, progress: Progress, step: Step, row: Mapping[str, str], replace: bool) -> bool:
    answers, old = read_answers(row), step.questionnaire.answers if step.questionnaire else []
    if answers == old:
        return False
    if old and not replace:
        raise FirstsightError("That questionnaire already has other answers. To change them, add --replace.")
    store.tasks.save_questionnaire(progress, step, Questionnaire(answers=answers, source="csv"))
    return True
