"""One page's connection. Each is a link of its own, so that losing it disturbs no other phone."""

import asyncio
import base64
import time
from contextlib import suppress

from firstsight.link import Receiver, Screened

MAX_UNSENT = 4000  # messages: 8 MB if all are audio, and room for the sentences of a long reading
NUDGE = b":\n\n"  # a comment, among server-sent events


class Line(Screened):
    """Any thread may call `send`. The rest belongs to the server's loop."""

    narrow = False

    def __init__(self, device: str, credential: str) -> None:
        self.device, self.credential = device, credential
        self.heard_s = time.monotonic()
        self.uploads = 0  # under way
        self.open = True
        self._loop = asyncio.get_running_loop()
        self._unsent: list[bytes] = []
        self._changed = asyncio.Event()
        self._receiver: Receiver

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver

    def received(self, channel: str, payload: bytes) -> None:
        self.heard_s = time.monotonic()
        self._receiver.received(self, self.device, channel, payload)

    def send(self, device: str, channel: str, payload: bytes) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._queue, channel, payload)

    def close(self, why: str = "") -> None:
        """`why` is the last that the page is sent, and tells it not to come back by itself."""
        if self.open:
            self.open = False
            self._unsent = [event("bye", why.encode())] if why else []
            self._changed.set()
            self._receiver.lost(self)

    async def take(self, timeout_s: float) -> bytes:
        """What is waiting to go down, as soon as there is any."""
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._changed.wait(), timeout_s)
        self._changed.clear()
        unsent, self._unsent = self._unsent, []
        return b"".join(unsent)

    @property
    def is_spent(self) -> bool:
        return not (self.open or self._unsent)

    def _queue(self, channel: str, payload: bytes) -> None:
        if len(self._unsent) >= MAX_UNSENT:
            self.close()  # leaving one out could lose a sentence's "not"
        elif self.open:
            self._unsent.append(event(channel, payload))
            self._changed.set()


def event(channel: str, payload: bytes) -> bytes:
    """In the form of a server-sent event, which browsers pass on without waiting for more."""
    return b"data: %s %s\n\n" % (channel.encode(), base64.b64encode(payload))
