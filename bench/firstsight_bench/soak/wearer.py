"""One simulated wearer: what they do, and what became of each request."""

import contextlib
import logging
import socket
import threading
from collections import Counter
from collections.abc import Callable

from firstsight import protocol
from firstsight.errors import FirstsightError
from firstsight.link.pairings import Credentials
from firstsight.wearable import Answer, Wearable

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
PATIENCE_S = 300  # a request that brings nothing in this time is lost

# Every request ends as one of these.
OUTCOMES = ("answered", "superseded", "refused aloud", "failed", "lost")


def spoke(answer: Answer) -> bool:
    return bool(answer.texts and answer.first_audio_ms is not None)


def has(answer: Answer, kind: str) -> bool:
    return any(text.kind == kind for _, text in answer.texts)


def from_the_model(answer: Answer) -> bool:
    return any(text.kind == "detail" and text.source == "model" for _, text in answer.texts)


def arrives(answer: Answer, condition: Callable[[Answer], object]) -> bool:
    with contextlib.suppress(FirstsightError):
        answer.wait_until(lambda each: condition(each) or each.end, PATIENCE_S)
    return bool(condition(answer))


class Wearer(Wearable):
    def __init__(self, credentials: Credentials, port: int, own_frame: bytes) -> None:
        self.counts: Counter[str] = Counter()
        self.waits_ms: dict[str, list[float]] = {"headline": [], "detail": []}
        self.reading = threading.Event()  # clear it to stall: nothing more is taken from the socket
        self.reading.set()
        self.own_frame, self._own_words = own_frame, ""
        super().__init__(credentials, LOOPBACK, port)

    def glance(self, frame: bytes) -> bool:
        """Listen to the first words only."""
        answer = self.send(frame)
        return self._judge(answer, frame, arrives(answer, spoke))

    def listen(self, frame: bytes) -> bool:
        answer = self.send(frame)
        good = self._judge(answer, frame, arrives(answer, lambda each: each.end and spoke(each)))
        self.counts["full answers"] += good and has(answer, "detail")
        return good

    def send_bad(self, frame: bytes) -> None:
        answer = self.send(frame)
        ended = arrives(answer, lambda each: each.end and spoke(each))
        refused = answer.end and answer.end.status != "ok" and all(text.kind == "notice" for _, text in answer.texts)
        self.counts["lost" if not ended else "refused aloud" if refused else "failed"] += 1

    def fumble(self, frame: bytes) -> None:
        """A press whose answer is not waited for. What comes next supersedes it."""
        self.send(frame)
        self.counts["superseded"] += 1

    def cancel(self, frame: bytes) -> None:
        self.send(frame)
        self.counts["superseded" if self.hush() else "lost"] += 1

    def hush(self) -> bool:
        return arrives(self.stop(), lambda each: each.end)

    def drop_link(self) -> None:
        if isinstance(line := self._connection._client.socket(), socket.socket):
            socket.socket.shutdown(line, socket.SHUT_RDWR)  # beneath TLS, with no goodbye

    def close(self) -> None:
        self.reading.set()
        super().close()

    def _judge(self, answer: Answer, frame: bytes, arrived: bool) -> bool:
        good = arrived and not (answer.end and answer.end.status == "error")
        self.counts["answered" if good else "failed" if arrived else "lost"] += 1
        if not good:
            log.warning("A request of %s failed: %s", self.name, answer.end.error if answer.end else "no answer came")
        self.counts["headlines"] += good and has(answer, "headline")
        for kind, waits_ms in self.waits_ms.items():
            waits_ms += [at_ms for at_ms, text in answer.texts if text.kind == kind][:1]
        if good and frame is self.own_frame:
            # Its first answer came with nobody else pressing. Other words now would be about another's picture.
            self._own_words = self._own_words or answer.sentences[0]
            self.counts["strays"] += answer.sentences[0] != self._own_words
        return good

    def _received(self, device: str, channel: str, payload: bytes) -> None:
        self.reading.wait()
        self.counts["strays"] += device != self.name or protocol.decode(channel, payload).boot not in (0, self.boot)
        super()._received(device, channel, payload)
