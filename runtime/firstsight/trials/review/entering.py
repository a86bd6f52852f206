"""What the researcher and the participant can both enter, and the taking back of it. Each holds a transaction."""

from collections.abc import Mapping, Sequence

from firstsight.errors import FirstsightError
from firstsight.trials.changes import Change, Way, Who
from firstsight.trials.review import forms
from firstsight.trials.review.visit import Visit, abort
from firstsight.trials.tasks.progress import Progress, Step
from firstsight.trials.tasks.results import RATINGS, Questionnaire, Result, read_answers


def rated(old: Result, new: Result, who: Who) -> Result:
    """`new`, noting who last changed its ratings."""
    before, after = ([getattr(each, name) for name in RATINGS] for each in (old, new))
    return new.model_copy(update={"rated_by": old.rated_by if after == before else who if any(after) else None})


def save_answers(visit: Visit, progress: Progress, step: Step, who: Who) -> None:
    """With every answer cleared, the questionnaire is still to do."""
    saved = step.questionnaire.answers if step.questionnaire else []
    answers = read_answers(visit.form.over(forms.answers_of(step.questionnaire)))
    if answers and answers != saved:
        visit.store.tasks.save_questionnaire(progress, step, Questionnaire(answers=answers, source=who))
    elif saved and not answers:
        visit.store.tasks.clear_questionnaire(progress, step, who)
    elif not answers and not any(value for name, value in visit.form.items() if name.startswith("was.")):
        raise FirstsightError("No statement has an answer yet.")


def to_reverse(visit: Visit, reversible: Mapping[Way, Change], history: Sequence[Change]) -> Change | None:
    """The change that an Undo or a Redo button named. None after a double tap, when it is reversed already."""
    uid = visit.form.get("change")
    if history and history[-1].way and history[-1].reverses == uid:
        return None
    found = next((change for change in reversible.values() if change.uid == uid), None)
    return found or abort(409, "That has been changed again since, so nothing was undone.")
