"""When to ask for a stream's next frame, and when to admit that none is coming."""

import math
from collections import deque
from enum import Enum, auto

from firstsight.dialogue.answer import Picture
from firstsight.meaning.events import Mode, StreamId

FRAME_INTERVAL_S = 0.25
STALL_S = 2.0  # the least time without a fresh frame that is announced
FIRST_STALL_S = 5.0  # the same, until the link's pace is known
MAX_STALL_S = 15.0
GIVE_UP_S = 30.0
MAX_ERRORS = 3  # in a row
NARROW_BYTES_PER_S = 6000  # a serial link at its slowest


class FeedState(Enum):
    RESTING = auto()  # the last frame is dealt with, and no other has been asked for
    AWAITING = auto()
    ANALYSING = auto()
    STUDYING = auto()  # past a Handover, so seconds are expected. The scheduler reports a stage that hangs


class FeedChange(Enum):
    ASK = auto()
    TAKE = auto()
    HAND_OVER = auto()
    FINISH = auto()


class Due(Enum):
    ASK = auto()
    STALL = auto()
    GIVE_UP = auto()


# One frame is analysed at a time, and the next is asked for only afterwards, so that it is fresh. A change that a
# state does not list is not allowed in it.
_NEXT: dict[FeedState, dict[FeedChange, FeedState]] = {
    FeedState.RESTING: {FeedChange.ASK: FeedState.AWAITING, FeedChange.TAKE: FeedState.ANALYSING},
    FeedState.AWAITING: {FeedChange.ASK: FeedState.AWAITING, FeedChange.TAKE: FeedState.ANALYSING},
    FeedState.ANALYSING: {FeedChange.HAND_OVER: FeedState.STUDYING, FeedChange.FINISH: FeedState.RESTING},
    FeedState.STUDYING: {FeedChange.HAND_OVER: FeedState.STUDYING, FeedChange.FINISH: FeedState.RESTING},
}


class Feed:
    """The dialogue alone touches this. The pipeline is sent a frozen `Stream` with each frame."""

    def __init__(self, mode: Mode, words: str, first: Picture, narrow: bool, now_s: float) -> None:
        """A first picture that is older than `now_s` is passed over, and a fresh one is asked for."""
        self.id = StreamId()
        self.mode, self.words = mode, words
        self._state = FeedState.RESTING
        self._waiting: Picture | None = first if first.taken_s >= now_s else None
        self._asked_s, self._fresh_s = first.taken_s, now_s
        self._first_stall_s = FIRST_STALL_S + (len(first.image) / NARROW_BYTES_PER_S if narrow else 0)
        self._rounds_s: deque[float] = deque(maxlen=4)  # from one analysed frame to the next
        self._begun = self._stall_told = False
        self._errors = 0

    def resumed(self, now_s: float) -> "Feed":
        """The same stream after a break, which begins by asking for a fresh frame."""
        feed = Feed(self.mode, self.words, Picture(b"", -math.inf), False, now_s)
        feed.id, feed._first_stall_s = self.id, max(self._first_stall_s, self._stall_s)
        return feed

    def arrived(self, picture: Picture) -> None:
        self._waiting = picture

    def take(self) -> Picture | None:
        """The frame to analyse now, if any."""
        if self._waiting is None or not self._allows(FeedChange.TAKE):
            return None
        picture, self._waiting = self._waiting, None
        self._change(FeedChange.TAKE)
        return picture

    def handed_over(self) -> None:
        self._change(FeedChange.HAND_OVER)

    def analysed(self, failed: bool, now_s: float) -> None:
        self._change(FeedChange.FINISH)
        if self._begun:  # the first frame's time on the link is not known
            self._rounds_s.append(now_s - self._fresh_s)
        self._begun, self._stall_told, self._fresh_s = True, False, now_s
        self._errors = self._errors + 1 if failed else 0

    def due(self, now_s: float) -> Due | None:
        if self._state is FeedState.STUDYING:
            return None
        blind_s = now_s - self._fresh_s
        if self._errors >= MAX_ERRORS or blind_s >= GIVE_UP_S:
            return Due.GIVE_UP
        if blind_s >= self._stall_s and not self._stall_told:
            self._stall_told = True
            return Due.STALL
        pause_s = self._stall_s if self._state is FeedState.AWAITING else FRAME_INTERVAL_S
        if self._allows(FeedChange.ASK) and now_s - self._asked_s >= pause_s:
            self._change(FeedChange.ASK)
            self._asked_s = now_s
            return Due.ASK
        return None

    @property
    def _stall_s(self) -> float:
        """A slow link is not a stalled one."""
        expected_s = 2 * max(self._rounds_s) if self._rounds_s else self._first_stall_s
        return min(max(expected_s, STALL_S), MAX_STALL_S)

    def _allows(self, change: FeedChange) -> bool:
        return change in _NEXT[self._state]

    def _change(self, change: FeedChange) -> None:
        self._state = _NEXT[self._state][change]
