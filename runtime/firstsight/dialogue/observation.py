"""One device's books for its observer, so that the dialogue need not keep them."""

import math
from collections import deque
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from firstsight.config import Settings
from firstsight.dialogue.answer import KeptAnswer
from firstsight.dialogue.numbering import Numbers, Recent
from firstsight.dialogue.observer import ObservedTake, Observer, Recording
from firstsight.meaning.events import Request
from firstsight.meaning.messages import Message
from firstsight.protocol import Control, Vitals
from firstsight.wearer import Wearer

GESTURE_S = 1.0  # the next message of a gesture that began with a stop comes within this
MAX_TAKES = 16  # of one stream, which a longer gesture may yet cancel


class Observation:
    def __init__(self, device: str, observer: Observer) -> None:
        self._device, self._observer = device, observer
        self._era = observer.era(device)
        self.participant: Wearer | None = observer.participant(device)
        self._health: dict[str, Any] = {}
        self._by_request: Recent[deque[ObservedTake]] = Recent()
        self._by_answer: WeakKeyDictionary[KeptAnswer, ObservedTake] = WeakKeyDictionary()
        self._first_press: Numbers | None = None  # of the latest gesture that began with a capture
        self._last_action, self._last_action_s = "", -math.inf

    @property
    def recording(self) -> Recording:
        return self._observer.state(self._device)

    @property
    def bundle(self) -> Path | None:
        return self._observer.override(self._device).bundle

    def applied_to(self, settings: Settings) -> Settings:
        return settings.model_copy(update=self._observer.override(self._device).settings)

    def notices(self) -> list[Message]:
        return self._observer.notices(self._device)

    def era_ended(self) -> bool:
        """True once for each change of era."""
        before, self._era = self._era, self._observer.era(self._device)
        if ended := self._era != before:
            self.participant = self._observer.participant(self._device)
        return ended

    def heard_from(self) -> None:
        self._observer.heard_from(self._device)

    def vitals(self, vitals: Vitals) -> None:
        self._health = vitals.model_dump(exclude={"boot", "request"}, exclude_none=True)

    def captured(self, numbers: Numbers) -> None:
        self._first_press, self._last_action = numbers, "capture"
        self._observer.pressed(self._device, "capture")

    def adjusted(self) -> None:
        self._observer.pressed(self._device, "set")

    def controlled(self, control: Control, now_s: float) -> None:
        if not self._continues_gesture(control, now_s):
            self._observer.pressed(self._device, control.action)
        self._last_action, self._last_action_s = control.action, now_s
        if control.cancels is not None:
            self._first_press = Numbers(control.boot, control.cancels)
            for take in self._by_request.pop(self._first_press) or ():
                take.end("cancelled")

    def begin(self, numbers: Numbers, request: Request, answer: KeptAnswer) -> ObservedTake | None:
        if not answer.picture.on_record:
            return None
        take = self._observer.begin(self._device, request, self._health)
        if take is None:
            answer.picture.on_record = False
            return None
        takes = self._by_request.pop(numbers) or deque(maxlen=MAX_TAKES)
        takes.append(take)
        self._by_request.put(numbers, takes)
        self._by_answer[answer] = take
        return take

    def flag(self, answer: KeptAnswer | None) -> Message:
        return self._observer.flag(self._by_answer.get(answer) if answer else None)

    def pause(self, paused: bool) -> Message:
        return self._observer.pause(self._device, paused)

    def clear(self) -> None:
        self._by_request = Recent()
        self._by_answer.clear()

    def _continues_gesture(self, control: Control, now_s: float) -> bool:
        if control.cancels is not None:
            return Numbers(control.boot, control.cancels) == self._first_press
        if self._last_action == "menu":
            return control.action == "choose" or (control.action == "menu" and control.step > 0)
        return self._last_action == "stop" and now_s - self._last_action_s < GESTURE_S
