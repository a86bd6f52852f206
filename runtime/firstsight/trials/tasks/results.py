"""What is noted of a task and of a condition, and how it is read from a form or a sheet."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from firstsight.errors import FirstsightError
from firstsight.trials.changes import Who
from firstsight.trials.records import make_note

Outcome = Literal["success", "failure", "skipped"]

SCALE = range(1, 6)
MAX_COUNT = 999
MAX_TIME_S = 86_400

# Each question, and the words for the two ends of its scale.
RATINGS = {
    "usefulness": ("How useful was it for this task?", "not at all useful", "very useful"),
    "trust": ("How much did you trust what it told you?", "not at all", "completely"),
}

# The System Usability Scale, by John Brooke (1996). Copyright Digital Equipment Corporation, 1986.
SUS_ENDS = ("strongly disagree", "strongly agree")
SUS_STATEMENTS = {
    "q1": "I think that I would like to use this system frequently.",
    "q2": "I found the system unnecessarily complex.",
    "q3": "I thought the system was easy to use.",
    "q4": "I think that I would need the support of a technical person to be able to use this system.",
    "q5": "I found the various functions in this system were well integrated.",
    "q6": "I thought there was too much inconsistency in this system.",
    "q7": "I would imagine that most people would learn to use this system very quickly.",
    "q8": "I found the system very cumbersome to use.",
    "q9": "I felt very confident using the system.",
    "q10": "I needed to learn a lot of things before I could get going with this system.",
}

_OUTCOMES: dict[str, Outcome] = {
    **dict.fromkeys(("success", "succeeded", "yes", "y", "true", "pass", "1"), "success"),
    **dict.fromkeys(("failure", "failed", "fail", "no", "n", "false", "0"), "failure"),
    **dict.fromkeys(("skipped", "skip"), "skipped"),
}
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
# Three decimals are refused, since 1,200 and 1.200 mean different things in different countries.
_DECIMALS = r"(?:[.,]\d\d?)?"
_TIMES = (
    rf"(?:(?P<h>\d\d?):(?=[0-5]\d:))?(?P<m>\d{{0,4}}):(?P<s>[0-5]\d{_DECIMALS})",
    rf"\+?(?=\d)(?:(?P<m>\d+{_DECIMALS}) ?m(?:in(?:ute)?s?)? ?)?(?:(?P<s>\d+{_DECIMALS}) ?(?:s|sec(?:ond)?s?)?)?",
)


class Result(BaseModel):
    """Of one task. None is a value that nobody has given."""

    outcome: Outcome | None = None
    time_s: float | None = None
    helped: bool | None = None
    wrong_statements: int | None = None
    presses: int | None = None  # as the researcher counted them
    note: str | None = None
    usefulness: int | None = None
    trust: int | None = None
    rated_by: Who | None = None


class Questionnaire(BaseModel):
    answers: list[int]  # to the ten statements; none if it was declined
    source: Who

    @property
    def score(self) -> float | None:
        """From 0 to 100. The odd statements are for the system, and the even ones against it."""
        points = [5 - answer if index % 2 else answer - 1 for index, answer in enumerate(self.answers)]
        return 2.5 * sum(points) if points else None


def read_result(typed: Mapping[str, str]) -> Result:
    def cell(name: str) -> str:
        return typed.get(name, "").strip().casefold()

    if cell("outcome") and cell("outcome") not in _OUTCOMES:
        raise FirstsightError(f'The outcome must be success, failure or skipped, not "{typed["outcome"]}".')
    if cell("helped") and cell("helped") not in _YES_OR_NO:
        raise FirstsightError(f'Helped must be yes or no, not "{typed["helped"]}".')
    return Result(
        outcome=_OUTCOMES.get(cell("outcome")),
        time_s=_seconds(cell("time_s")),
        helped=_YES_OR_NO.get(cell("helped")),
        wrong_statements=_whole(cell("wrong_statements"), "The number of wrong statements", range(MAX_COUNT + 1)),
        presses=_whole(cell("presses"), "The number of presses", range(MAX_COUNT + 1)),
        note=make_note(typed.get("note", "")) or None,
        usefulness=_whole(cell("usefulness"), "Usefulness", SCALE),
        trust=_whole(cell("trust"), "Trust", SCALE),
    )


def read_answers(typed: Mapping[str, str]) -> list[int]:
    """All ten answers, or none."""
    answers = {name[1:]: _whole(typed.get(name, "").strip(), f"Answer {name[1:]}", SCALE) for name in SUS_STATEMENTS}
    given = [answer for answer in answers.values() if answer is not None]
    if given and (missing := [number for number, answer in answers.items() if answer is None]):
        raise FirstsightError(
            f"These statements have no answer: {', '.join(missing)}. Give 3 to any that cannot be answered."
        )
    return given


def _whole(cell: str, what: str, allowed: range) -> int | None:
    if not cell:
        return None
    if not (whole := re.fullmatch(r"\+?(\d{1,9})([.,]00?)?", cell)) or int(whole[1]) not in allowed:
        raise FirstsightError(f'{what} must be a whole number from {allowed[0]} to {allowed[-1]}, not "{cell}".')
    return int(whole[1])


def _seconds(cell: str) -> float | None:
    if not cell:
        return None
    if re.fullmatch(r"\d+:\d\d:00", cell):
        raise FirstsightError(f'A spreadsheet turns 1:15 into 1:15:00, so "{cell}" is unclear. Give it in seconds.')
    if found := next(filter(None, (re.fullmatch(form, cell) for form in _TIMES)), None):
        parts = {unit: float((amount or "0").replace(",", ".")) for unit, amount in found.groupdict().items()}
        if (seconds := round(3600 * parts.get("h", 0) + 60 * parts["m"] + parts["s"], 2)) <= MAX_TIME_S:
            return seconds
    raise FirstsightError(f'The time must be such as 75, 75.5 or 1:15, up to {MAX_TIME_S} seconds, not "{cell}".')
