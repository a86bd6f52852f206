"""What came back for one request."""

import threading
import time
import wave
from collections.abc import Callable
from pathlib import Path

from firstsight.errors import FirstsightError
from firstsight.protocol import Chunk, End, Text


class Answer:
    """Filled in as messages arrive. Times are in milliseconds since the request was published."""

    def __init__(self, request: int) -> None:
        self.request = request
        self.sent_s = time.perf_counter()
        self.chunks: list[tuple[float, Chunk]] = []
        self.texts: list[tuple[float, Text]] = []
        self.heard = ""  # the words of a spoken request
        self.end: End | None = None
        self.end_ms: float | None = None
        self._changed = threading.Condition()

    @property
    def sentences(self) -> list[str]:
        return [text.text for _, text in self.texts]

    @property
    def pcm(self) -> bytes:
        """Of speech."""
        return b"".join(chunk.pcm for _, chunk in self.chunks if not chunk.tone)

    @property
    def first_audio_ms(self) -> float | None:
        """Of speech: ticks don't count."""
        return next((at_ms for at_ms, chunk in self.chunks if not chunk.tone), None)

    def add(self, message: Chunk | Text | End) -> None:
        at_ms = (time.perf_counter() - self.sent_s) * 1000
        with self._changed:
            if isinstance(message, Chunk):
                self.chunks.append((at_ms, message))
            elif isinstance(message, Text):
                self.texts.append((at_ms, message))
            elif self.end is None:
                self.end, self.end_ms = message, at_ms
            self._changed.notify_all()

    def wait_until(self, condition: Callable[["Answer"], object], timeout_s: float = 120) -> "Answer":
        with self._changed:
            if not self._changed.wait_for(lambda: condition(self), timeout_s):
                raise FirstsightError(f"The companion did not answer within {timeout_s:g} seconds.")
        return self

    def wait_for_audio(self, timeout_s: float = 120) -> "Answer":
        return self.wait_until(lambda answer: answer.first_audio_ms is not None, timeout_s)

    def wait(self, timeout_s: float = 120) -> "Answer":
        """For the end, which comes once the audio has had time to play."""
        return self.wait_until(lambda answer: answer.end, timeout_s)

    def save_wav(self, path: Path) -> None:
        with path.open("wb") as file, wave.open(file, "wb") as recording:
            recording.setparams((1, 2, self.chunks[-1][1].rate_hz, 0, "NONE", ""))
            recording.writeframes(self.pcm)
