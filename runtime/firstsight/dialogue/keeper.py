"""All that is kept between requests: the last picture and the last answer that was heard, with its conversation."""

from firstsight.dialogue.answer import AnswerChange, KeptAnswer, Picture
from firstsight.dialogue.effects import Job
from firstsight.dialogue.numbering import Numbers, Recent

PICTURE_KEPT_S = 300.0


class Keeper:
    def __init__(self) -> None:
        self._pictures: Recent[Picture] = Recent()
        self._answers: Recent[KeptAnswer] = Recent()

    @property
    def picture(self) -> Picture | None:
        last = self._pictures.last
        return last if last and last.image else None

    @property
    def answer(self) -> KeptAnswer | None:
        return self._answers.last

    @property
    def spoken_of(self) -> Picture | None:
        """That of the last answer which was heard."""
        return self.answer.picture if self.answer and self.answer.picture.image else None

    def made_by(self, job: Job) -> KeptAnswer | None:
        return next((answer for answer in self._answers if answer.job is job), None)

    def saw(self, numbers: Numbers, picture: Picture) -> None:
        self._pictures.put(numbers, picture)

    def heard(self, numbers: Numbers, answer: KeptAnswer) -> None:
        if displaced := self._answers.put(numbers, answer):
            displaced.change(AnswerChange.ABANDON)

    def withdraw(self, numbers: Numbers) -> Picture | None:
        """Undo a capture that was only the start of a longer gesture. Returns its picture, if that had come."""
        if answer := self._answers.pop(numbers):
            answer.change(AnswerChange.ABANDON)
        return self._pictures.pop(numbers)

    def expire(self, now_s: float, in_use: list[Picture]) -> bool:
        """Drop the pictures that are too old, and the paused readings of them. Returns whether there were any."""
        kept = [
            *self._pictures,
            *(each for answer in self._answers for each in (answer.picture, answer.earlier) if each),
        ]
        idle = [picture for picture in kept if picture.image and picture not in in_use]
        old = [picture for picture in idle if now_s - picture.taken_s >= PICTURE_KEPT_S]
        for picture in old:
            picture.drop()
        for answer in self._answers:
            if answer.picture in old:
                answer.change(AnswerChange.ABANDON)
        return bool(old)

    def clear(self) -> None:
        for answer in self._answers:
            answer.change(AnswerChange.ABANDON)
        self._pictures, self._answers = Recent(), Recent()
