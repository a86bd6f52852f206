"""Sound cards through PortAudio, by name.

PortAudio lists the devices only as it starts, and by numbers that may since have passed to others. Starting it again
closes every stream, so each stream is kept here.
"""

import re
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, Literal

Kind = Literal["input", "output"]
Device = dict[str, Any]

_BLOCK_WAIT_S = 1.0  # for a read or a write to return
_ALSA_NUMBERS = re.compile(r" \(hw:\d+,\d+\)$")  # which change when a card is plugged in again

_lock = threading.Lock()
_open: list["Card"] = []


class CardError(Exception):
    """In words for the user."""


class Card:
    """A stream that `start` opens on a device. `wanted` is part of its name, or empty for the default."""

    def __init__(self, kind: Kind, wanted: str, start: Callable[[Any, Device], Any]) -> None:
        try:
            import sounddevice
        except OSError as error:
            raise CardError(
                "Sound needs the PortAudio library. On Debian or Ubuntu, run: sudo apt install libportaudio2"
            ) from error
        self._driver, self._kind, self._start, self._busy = sounddevice, kind, start, threading.Lock()
        self.name = wanted
        with _lock:
            # An output's old number may now be the loudspeaker's. An input cannot wait, or its first word is lost.
            if kind == "output" or not self._tries():
                _list_again(sounddevice)
                self._connect()
            _open.append(self)

    def write(self, pcm: bytes) -> None:
        self._give_way()
        with self._busy:
            self._stream.write(pcm)

    def read(self, frames: int) -> bytes:
        self._give_way()
        with self._busy:
            try:
                return bytes(self._stream.read(frames)[0])
            except self._driver.PortAudioError as error:
                raise CardError(f"The microphone did not work: {error}.") from error

    def close(self) -> None:
        self._give_way()
        with self._busy:
            self._stream.close()  # outside the lock that all share, since it can hang
        with _lock:
            _open.remove(self)

    def _give_way(self) -> None:
        """To a new listing, which would otherwise seldom find this stream at rest."""
        with _lock:
            pass

    def _tries(self) -> bool:
        with suppress(CardError):
            self._connect()
            return True
        return False

    def _connect(self) -> None:
        driver, noun = self._driver, "sound output" if self._kind == "output" else "microphone"
        try:
            devices = [each for each in driver.query_devices() if each[f"max_{self._kind}_channels"]]
            if not devices:
                raise CardError(f"This computer has no {noun}.")
            found = _matching(driver, devices, self.name) if self.name else [driver.query_devices(None, self._kind)]
            if len(found) != 1:
                count = f"Several {noun}s match" if found else f"No {noun} matches"
                names = ", ".join(dict.fromkeys(each["name"] for each in devices))
                raise CardError(f"{count} {self.name!r}. The {noun}s are: {names}")
            self._stream = self._start(driver, found[0])
        except (ValueError, driver.PortAudioError) as error:
            raise CardError(f"The {noun} {self.name or 'that is the default'} did not open: {error}") from error
        self.samplerate, self.latency = self._stream.samplerate, self._stream.latency
        lasting = (_ALSA_NUMBERS.sub("", found[0]["name"]), found[0]["name"])
        self.name = next((name for name in lasting if _matching(driver, devices, name) == found), self.name)


def _matching(driver: Any, devices: list[Device], wanted: str) -> list[Device]:
    """Of one host API, since Windows lists a device under each of four. Its first cuts names at 31 letters."""
    wanted, apis = wanted.casefold(), driver.query_hostapis()
    words = ".*".join(map(re.escape, wanted.split()))
    for api in sorted(range(len(apis)), key=lambda index: index != driver.default.hostapi):
        own = [each for each in devices if each["hostapi"] == api]
        exact = [each for each in own if each["name"].casefold() == wanted]
        if found := exact or [
            each for each in own if re.search(words, f"{each['name']}, {apis[api]['name']}".casefold())
        ]:
            return found
    return []


def _list_again(driver: Any) -> None:
    """Outputs carry on, by name. A recording would have a hole in it, so its next read fails."""
    with ExitStack() as stack:
        for card in _open:
            if not card._busy.acquire(timeout=_BLOCK_WAIT_S):
                return  # its driver has hung, and would be freed under it
            stack.callback(card._busy.release)
        playing = [card for card in _open if card._kind == "output" and not card._stream.closed]
        for card in _open:
            card._stream.close()
        for step in (driver._terminate, driver._initialize):  # sounddevice has no public way
            with suppress(driver.PortAudioError):
                step()
        for card in playing:
            card._tries()
