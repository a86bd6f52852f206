"""Speech on this computer's own sound output."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Audio
from firstsight.speech.cards import Card, CardError, Device
from firstsight.speech.pulse import PulseStream

VOICE_RATE_HZ = 22050
BLOCK_S = 0.02
LATENCY_S = 0.08
WAKE_S = 0.6  # Bluetooth and HDMI outputs swallow up to half a second when they wake
STALL_S = 5.0
NO_OUTPUT = "This computer has no sound output."


class OutputError(FirstsightError):
    """There is no sound output, or the one in use went away."""


class Player:
    """Plays audio in order on one output, from any thread. Open it early: the first WAKE_S only wakes the output.

    Once the output has gone away the player stays lost: `on_lost` is called, and `play` and `wait` raise OutputError.
    Callbacks run on the player's thread and must not block.
    """

    def __init__(self, device: str = "", on_lost: Callable[[OutputError], None] | None = None) -> None:
        """`device` is part of an output's name, or empty for the default. `self.name` opens the same output again."""
        self._stream, self.name = _open_on_server(device) or _open_card(device)
        self._rate_hz = int(self._stream.samplerate)
        self._on_lost = on_lost
        self._changed = threading.Condition()
        self._queue: deque[tuple[memoryview, Callable[[], None] | None]] = deque()
        self._in_output: deque[tuple[int, Callable[[], None] | None]] = deque()  # heard once this much is written
        self._written_bytes = 0
        self._written_s = time.monotonic()  # when the output last took a block
        self._closed = False
        self.lost: OutputError | None = None
        self._thread = threading.Thread(target=self._feed, name="player", daemon=True)
        self._thread.start()

    def __enter__(self) -> "Player":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._in_output)

    def play(self, audio: Audio, on_played: Callable[[], None] | None = None) -> None:
        """Queue `audio` and return at once. `on_played` is called when all of it has been heard, unless stopped."""
        pcm = _resample(audio, self._rate_hz)
        self.check()
        with self._changed:
            if self.lost:
                raise self.lost
            self._queue.append((memoryview(pcm), on_played))

    def check(self) -> None:
        """Count the output as lost if it has stopped taking sound. A driver can block for ever without an error."""
        if time.monotonic() - self._written_s > STALL_S:
            self._lose("it takes no more sound")

    def wait(self) -> None:
        """Block until everything queued has been heard or stopped."""
        with self._changed:
            while self.busy:
                if not self._changed.wait(STALL_S):
                    self._lose("it takes no more sound")
            if self.lost:
                raise self.lost

    def stop(self) -> None:
        """Drop everything queued. Only what the output already holds, about LATENCY_S, is still heard."""
        with self._changed:
            self._queue.clear()
            self._in_output.clear()
            self._changed.notify_all()

    def close(self) -> None:
        self._closed = True
        self.stop()
        self._thread.join(STALL_S)

    def _feed(self) -> None:
        # Some outputs sleep through digital silence, so idle time is filled with noise of one bit.
        hiss = np.random.default_rng(0).integers(-1, 2, self._bytes(BLOCK_S) // 2, dtype="<i2").tobytes()
        try:
            while not self._closed and not self.lost:
                try:
                    self._stream.write(self._next_block(hiss))
                    self._written_s = time.monotonic()
                except Exception as error:  # each driver has its own kind
                    self._lose(str(error))
                self._report_heard()
        finally:
            self._stream.close()

    def _next_block(self, hiss: bytes) -> bytes:
        with self._changed:
            if not self._queue or self._written_bytes < self._bytes(WAKE_S):
                self._written_bytes += len(hiss)
                return hiss
            pcm, on_played = self._queue[0]
            block, rest = pcm[: len(hiss)], pcm[len(hiss) :]
            self._written_bytes += len(block)
            if rest:
                self._queue[0] = (rest, on_played)
            else:
                self._in_output.append((self._written_bytes + self._bytes(self._stream.latency), on_played))
                self._queue.popleft()
            return bytes(block)

    def _report_heard(self) -> None:
        with self._changed:
            while self._in_output and self._in_output[0][0] <= self._written_bytes:
                if on_played := self._in_output.popleft()[1]:
                    on_played()
            self._changed.notify_all()

    def _lose(self, cause: str) -> None:
        with self._changed:
            if self.lost or self._closed:
                return
            self.lost = OutputError(f"Speech stopped: the sound output {self.name} went away ({cause}).")
            self.stop()
        if self._on_lost:
            self._on_lost(self.lost)

    def _bytes(self, seconds: float) -> int:
        return 2 * round(seconds * self._rate_hz)


def _open_on_server(device: str) -> tuple[Any, str] | None:
    try:
        stream = PulseStream(VOICE_RATE_HZ, LATENCY_S, STALL_S)
    except TimeoutError as error:  # a card would be the loudspeaker, in place of that server's earphones
        raise OutputError(f"The sound output did not open: {error}.") from error
    except OSError:
        return None
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(stream.close)
        try:
            outputs = stream.outputs()
        except OSError as error:
            raise OutputError(f"The sound output did not open: {error}.") from error
        if not outputs:
            raise OutputError(NO_OUTPUT)
        wanted = device.strip().casefold()
        exact = [name for name, shown in outputs.items() if wanted in (name.casefold(), shown.casefold())]
        matches = exact or [name for name, shown in outputs.items() if wanted in f"{name} {shown}".casefold()]
        if wanted and len(matches) != 1:
            count = "Several sound outputs match" if matches else "No sound output matches"
            raise OutputError(f"{count} {device!r}. The sound outputs are: {', '.join(outputs.values())}")
        try:
            name = stream.start(matches[0] if wanted else None)
        except OSError as error:
            raise OutputError(f"The sound output did not open: {error}.") from error
        on_failure.pop_all()
    return stream, outputs.get(name, name)


def _open_card(device: str) -> tuple[Any, str]:
    try:
        card = Card("output", device, _start)
    except CardError as error:
        raise OutputError(str(error)) from error
    return card, card.name


def _start(sounddevice: Any, found: Device) -> Any:
    form = {"device": found["index"], "channels": 1, "dtype": "int16"}
    rate_hz = found["default_samplerate"]
    with contextlib.suppress(sounddevice.PortAudioError):
        sounddevice.check_output_settings(samplerate=VOICE_RATE_HZ, **form)
        rate_hz = VOICE_RATE_HZ
    stream = sounddevice.RawOutputStream(samplerate=rate_hz, latency=LATENCY_S, **form)
    stream.start()
    return stream


def _resample(audio: Audio, rate_hz: int) -> bytes:
    if audio.rate_hz == rate_hz or not audio.pcm:
        return audio.pcm
    samples = np.frombuffer(audio.pcm, "<i2")
    places = np.arange(round(len(samples) * rate_hz / audio.rate_hz)) * (audio.rate_hz / rate_hz)
    return np.interp(places, np.arange(len(samples)), samples).astype("<i2").tobytes()
