"""What the links have brought and the hub has not yet read. It is all that the links' threads touch."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from firstsight import protocol
from firstsight.link import Link

MAX_UNREAD = 16  # messages of one device, of which one at most is a frame
MAX_UNREAD_VOICE = 1024  # besides those, and no more bytes of them than one frame may have
# Each answer opens with half a second of audio, on a link that all devices share. Past this, a device's mail waits.
REQUESTS_A_SECOND, BURST_REQUESTS = 5, 20


@dataclass(frozen=True)
class Arrival:
    link: Link
    channel: str
    payload: bytes
    arrived_s: float


@dataclass
class Mail:
    messages: dict[str, deque[Arrival]] = field(default_factory=dict)  # by device
    lost_links: set[Link] = field(default_factory=set)


class _Pace:
    """Of one device's requests. The frames of a numbered stream are one request."""

    def __init__(self) -> None:
        self._spent_until_s = 0.0
        self._numbers: tuple[int, int] | None = None

    def admits(self, messages: Iterable[Arrival], now_s: float) -> bool:
        if self._spent_until_s - now_s >= BURST_REQUESTS / REQUESTS_A_SECOND:
            return False
        if asking := [each.payload for each in messages if each.channel in ("frame", "control")]:
            before, self._numbers = self._numbers, protocol.numbers_in(asking[-1])  # only the last is answered
            if self._numbers is None or self._numbers != before:
                self._spent_until_s = max(self._spent_until_s, now_s) + 1 / REQUESTS_A_SECOND
        return True


class Inbox:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arrived = threading.Event()
        self._mail = Mail()
        self._paces: dict[str, _Pace] = defaultdict(_Pace)

    def put(self, link: Link, device: str, channel: str, payload: bytes) -> None:
        message = Arrival(link, channel, payload[: protocol.MAX_PAYLOAD_BYTES], time.monotonic())
        with self._lock:
            waiting = list(self._mail.messages.get(device, ()))
            if channel == "frame":  # the newest wins
                waiting = [each for each in waiting if each.channel != "frame"]
            self._mail.messages[device] = _within_limits([*waiting, message])
        self._arrived.set()

    def put_loss(self, link: Link) -> None:
        with self._lock:
            self._mail.lost_links.add(link)
        self._arrived.set()

    def take(self) -> Mail:
        with self._lock:
            self._arrived.clear()
            mail, self._mail, now_s = self._mail, Mail(), time.monotonic()
            for device in [name for name, each in mail.messages.items() if not self._paces[name].admits(each, now_s)]:
                self._mail.messages[device] = mail.messages.pop(device)
        return mail

    def wait(self, timeout_s: float) -> None:
        self._arrived.wait(timeout_s)


def _within_limits(messages: list[Arrival]) -> deque[Arrival]:
    """The newest. Voice is counted apart, since a burst of it must not push out the `listen` that it follows."""
    kept: deque[Arrival] = deque()
    others = voices = voice_bytes = 0
    for message in reversed(messages):
        if message.channel == "voice":
            voices, voice_bytes = voices + 1, voice_bytes + len(message.payload)
            fits = voices <= MAX_UNREAD_VOICE and voice_bytes <= protocol.MAX_PAYLOAD_BYTES
        else:
            others += 1
            fits = others <= MAX_UNREAD
        if fits:
            kept.appendleft(message)
    return kept
