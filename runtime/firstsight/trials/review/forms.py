"""Forms that two screens may have open. Beside each field goes `was.NAME`: what was saved when it was last shown."""

from typing import NamedTuple

from multidict import MultiDict

from firstsight.errors import FirstsightError
from firstsight.trials.records import PLACES, Rating
from firstsight.trials.tasks.results import RATINGS, SUS_STATEMENTS, Questionnaire, Result

Values = dict[str, str]

_NAMES = {"time_s": "the time", "helped": "help"} | {name: f"statement {name[1:]}" for name in SUS_STATEMENTS}


class Field(NamedTuple):
    value: str
    was: str


class Form(MultiDict[str]):
    clashed = False  # its sender has been shown what the other screen saved, and may now replace it

    def field(self, name: str, saved: Values) -> Field:
        """As a page shows it: what was just typed, if the form came back, and otherwise what is saved."""
        typed = self._typed(name)
        if typed.value == typed.was:
            return Field(saved[name], saved[name])
        return Field(typed.value, saved[name] if self.clashed else typed.was)

    def over(self, saved: Values) -> Values:
        """What is saved, with the fields that this form changed. Raises if another screen changed one of them too."""
        changed = {name: typed for name in saved if (typed := self._typed(name)).value != typed.was}
        if clashes := [name for name, typed in changed.items() if saved[name] not in typed]:
            self.clashed = True
            theirs = (f"{_NAMES.get(name, name.replace('_', ' '))} as “{saved[name] or 'empty'}”" for name in clashes)
            raise FirstsightError(
                f"Another screen has saved {', '.join(theirs)}. Yours is below: save again to replace that, "
                "or discard your changes to keep it."
            )
        return saved | {name: typed.value for name, typed in changed.items()}

    def _typed(self, name: str) -> Field:
        return Field(*("\n".join(self.get(each, "").splitlines()).strip() for each in (name, f"was.{name}")))


def ratings_of(result: Result) -> Values:
    return {name: _text(getattr(result, name)) for name in RATINGS}


def marks_of(result: Result) -> Values:
    """Until a task is marked, it is offered as having had no help and no wrong statement."""
    wrong = result.wrong_statements if result.outcome else result.wrong_statements or 0
    values = result.model_dump(exclude={"rated_by"}) | {"helped": bool(result.helped), "wrong_statements": wrong}
    return {name: _text(value) for name, value in values.items()}


def answers_of(questionnaire: Questionnaire | None) -> Values:
    given = zip(SUS_STATEMENTS, questionnaire.answers if questionnaire else [], strict=False)
    return dict.fromkeys(SUS_STATEMENTS, "") | {name: str(answer) for name, answer in given}


def ranking_of(rating: Rating | None) -> Values:
    rating = rating or Rating(labels=[])
    labels = dict.fromkeys(PLACES, "") | dict(zip(PLACES, rating.labels, strict=False))
    meant = {f"{place}_counts_as": rating.meant.get(label, "") for place, label in labels.items()}
    return labels | meant | {"note": rating.note}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)
