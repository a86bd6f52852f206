"""The researcher's page for a trial of tasks: start a task, end it, mark it, and take any of that back."""

import time

from firstsight.errors import FirstsightError
from firstsight.trials.records import Session
from firstsight.trials.review import entering, forms
from firstsight.trials.review.visit import Page, Visit, abort, refuse_stale_form, step_of
from firstsight.trials.serving import is_serving
from firstsight.trials.tasks.progress import Progress, Step
from firstsight.trials.tasks.results import Questionnaire, Result, read_result

RECORDER_WAIT_S = 1.0


def tasks(visit: Visit, session_id: int, number: int | None = None, error: FirstsightError | None = None) -> Page:
    """One step, which by default is the one that is due, above the list of them all."""
    session = _latest_session(visit, session_id)
    progress = visit.progress(session)
    step = progress.current if number is None else step_of(progress, number)
    newest = [entry for entry in visit.store.newest(session.id, 1) if progress.step_during(entry.record) is step]
    return visit.render(
        "tasks.html", 422 if error else 200, session=session, progress=progress, step=step, newest=newest, error=error
    )


def act(visit: Visit, session_id: int, number: int) -> Page:
    try:
        with visit.store.transaction():
            session = _latest_session(visit, session_id)
            progress = visit.progress(session)
            _act(visit, session, progress, step_of(progress, number))
    except FirstsightError as error:
        return tasks(visit, session_id, number, error)
    _wait_for_recorder(visit, session.id)
    due = visit.progress(session).current
    stays = visit.form.get("action") == "reverse" and not (due and due.number == number)
    return visit.redirect(f"sessions/{session.id}/tasks" + f"/{number}" * stays)


def _latest_session(visit: Visit, session_id: int) -> Session:
    """A participant who was stopped and started again carries on with the same tasks."""
    session = visit.session(session_id)
    own = [each for each in visit.store.sessions(session.trial) if each.participant == session.participant]
    return max(own, key=lambda each: (not each.stopped_at, each.id))  # a merge may have added to them meanwhile


def _act(visit: Visit, session: Session, progress: Progress, step: Step) -> None:
    action, ledger, attempt = visit.form.get("action", ""), visit.store.tasks, step.attempt
    history = ledger.history(progress, step)
    if action == "reverse":
        if change := entering.to_reverse(visit, ledger.reversible(progress, step), history):
            ledger.reverse(progress, step, change)
        return
    if _is_done_already(action, step):
        return  # a double tap, or a second screen
    if visit.form.get("attempt", "") != str(attempt.id if attempt else ""):
        refuse_stale_form()
    match action:
        case "start" if step.task and step is progress.current and step.stage == "waiting":
            if session.stopped_at:
                abort(409, "This session is over. To go on, run firstsight trial start for this participant again.")
            ledger.start(progress, step)
        case "skip" if step.task and step.stage == "waiting":
            ledger.save_result(progress, step, Result(outcome="skipped"))
        case "end" if attempt and attempt.running:
            ledger.end(progress, step, counted=is_serving())
        case "mark" if attempt and not attempt.running:
            ledger.save_result(progress, step, _marked(visit, step.result))
        case "discard" if attempt and not attempt.running:
            ledger.discard(progress, step)
        case "answer" if step.task is None:
            entering.save_answers(visit, progress, step, "researcher")
        case "decline" if step.task is None and step.questionnaire is None:
            ledger.save_questionnaire(progress, step, Questionnaire(answers=[], source="researcher"))
        case _:
            refuse_stale_form()


def _is_done_already(action: str, step: Step) -> bool:
    return {
        "start": step.stage == "running",
        "end": step.stage in ("ended", "done"),
        "skip": step.result.outcome == "skipped",
        "discard": step.attempt is None,
        "decline": step.questionnaire is not None and not step.questionnaire.answers,
    }.get(action, False)


def _marked(visit: Visit, old: Result) -> Result:
    new = read_result(visit.form.over(forms.marks_of(old)))
    if new.outcome is None:
        raise FirstsightError("Choose success, failure or skipped.")
    return entering.rated(old, new, "researcher")


def _wait_for_recorder(visit: Visit, session_id: int) -> None:
    """Once the page shows a task as running or ended, `serve` files requests accordingly."""
    deadline_s = time.monotonic() + RECORDER_WAIT_S
    while time.monotonic() < deadline_s:
        session = visit.session(session_id)
        if session.attempt_id == visit.progress(session).running_id or session.stopped_at:
            return
        if not (session.announced_at and is_serving()):
            return
        time.sleep(0.02)
