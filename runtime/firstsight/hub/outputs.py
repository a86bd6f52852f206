"""Speech on the companion's own output, with a player for each wearer so that a stop silences only its own.

No call waits for the sound system. A player is opened and closed on a thread of its own, since either can hang.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from firstsight.meaning.events import Audio
from firstsight.speech.output import STALL_S, OutputError, Player

log = logging.getLogger(__name__)


class _Outlet:
    """One wearer's player, from the moment that it is wanted."""

    def __init__(self, name: str, on_open: Callable[[str], None]) -> None:
        self.used = False  # it has been open or been given speech, so the wearer must hear of its loss
        self._lock = threading.Lock()
        self._player: Player | None = None
        self._early: list[Audio] = []  # what came while it was opening
        self._failure: OutputError | None = None
        self._wanted_s = time.monotonic()
        self._released = threading.Event()
        threading.Thread(target=self._live, args=(name, on_open), name="output", daemon=True).start()

    @property
    def failure(self) -> OutputError | None:
        if self._player:
            self._player.check()
            return self._player.lost
        if self._failure is None and time.monotonic() - self._wanted_s > STALL_S:
            return OutputError("The sound output does not open.")
        return self._failure

    def play(self, audio: Audio) -> None:
        with self._lock:
            self.used = True
            self._early.append(audio)
            self._pass_on()

    def hush(self) -> None:
        with self._lock:
            self._early.clear()
            if self._player:
                self._player.stop()

    def release(self) -> None:
        self.hush()
        self._released.set()

    def _live(self, name: str, on_open: Callable[[str], None]) -> None:
        try:
            player = Player(name)
        except OutputError as error:
            self._failure = error
            return
        on_open(player.name)
        with self._lock:
            self._player, self.used = player, True
            self._pass_on()
        self._released.wait()
        player.close()

    def _pass_on(self) -> None:
        while self._player and self._early:
            with suppress(OutputError):  # `failure` has it
                self._player.play(self._early.pop(0))


class _Choice:
    """The output that the settings ask for."""

    def __init__(self, setting: str) -> None:
        self.setting = self.name = setting

    def found(self, name: str) -> None:
        """Asking for the default again could find a loudspeaker, once the earphones have gone."""
        self.name = name


class Outputs:
    def __init__(self) -> None:
        self._outlets: dict[str, _Outlet] = {}
        self._choice: _Choice | None = None
        self._refused: set[str] = set()  # devices whose speech came after the settings sent it elsewhere

    def choose(self, output_device: str | None) -> None:
        """None: speech goes to the wearables."""
        if output_device != (self._choice.setting if self._choice else None):
            for device in list(self._outlets):
                self.release(device)
            self._choice = None if output_device is None else _Choice(output_device)

    def wake(self, device: str) -> None:
        """Open the output before it is needed, since it takes a moment to start."""
        if self._choice and device not in self._outlets:
            self._outlets[device] = _Outlet(self._choice.name, self._choice.found)

    def play(self, device: str, audio: Audio) -> None:
        self.wake(device)
        if device in self._outlets:
            self._outlets[device].play(audio)
        else:
            self._refused.add(device)

    def hush(self, device: str) -> None:
        if device in self._outlets:
            self._outlets[device].hush()

    def take_loss(self, device: str) -> bool:
        """True once each time that the wearer must be told of a loss. The next speech tries the output again."""
        if device in self._refused:
            self._refused.remove(device)
            return True
        outlet = self._outlets.get(device)
        if outlet is None or (failure := outlet.failure) is None:
            return False
        self.release(device)
        if outlet.used:
            log.warning("%s", failure)
        return outlet.used

    def release(self, device: str) -> None:
        if outlet := self._outlets.pop(device, None):
            outlet.release()
