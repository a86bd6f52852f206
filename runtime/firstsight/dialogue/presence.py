"""Whether the wearer is there, and what is waiting to be said to them."""

import math
from collections import deque
from collections.abc import Sequence

from firstsight.meaning.messages import Message
from firstsight.protocol import BEAT_S, SILENT_S

MENU_QUIET_S = 3.0  # announcements wait this long after a step of the menu
MAX_WAITING = 8


class Presence:
    def __init__(self) -> None:
        self.beating = False  # the device sends heartbeats, so its silence means something
        self._heard_s: float | None = None  # None: not since its link was last lost
        self._beat_s = -math.inf

    @property
    def linked(self) -> bool:
        return self._heard_s is not None

    def heard(self, now_s: float) -> None:
        if not self.is_near(now_s):
            self.greet()
        self._heard_s = now_s

    def lost(self) -> None:
        self.beating, self._heard_s = False, None

    def is_near(self, now_s: float) -> bool:
        return self._heard_s is not None and now_s - self._heard_s < SILENT_S

    def greet(self) -> None:
        """Send our heartbeat now, out of turn."""
        self._beat_s = -math.inf

    def take_beat(self, now_s: float) -> bool:
        due = now_s - self._beat_s >= BEAT_S
        if due:
            self._beat_s = now_s
        return due


class Announcements:
    """Speech that nobody asked for."""

    def __init__(self) -> None:
        self._waiting: deque[Message] = deque(maxlen=MAX_WAITING)
        self._quiet_until_s = -math.inf

    def add(self, *messages: Message) -> None:
        self._waiting.extend(messages)

    def put_back(self, messages: Sequence[Message]) -> None:
        self._waiting.extendleft(reversed(messages))

    def menu_stepped(self, now_s: float) -> None:
        self._quiet_until_s = now_s + MENU_QUIET_S

    def menu_closed(self) -> None:
        self._quiet_until_s = -math.inf

    def are_welcome(self, now_s: float) -> bool:
        return now_s >= self._quiet_until_s

    def take(self) -> tuple[Message, ...]:
        """All of them, each once."""
        messages = tuple(dict.fromkeys(self._waiting))
        self._waiting.clear()
        return messages
