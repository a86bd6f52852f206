import importlib
import shutil
import sys
import time
import types

import pytest

from firstsight import protocol
from firstsight.config import Settings
from firstsight.flash import install
from tests.firmware import heard
from tests.firmware.simulator import HARDWARE, Board

BOARD_MODULES = (
    "board",
    "app",
    "dialogue",
    "light",
    "link",
    "meter",
    "recorder",
    "shutter",
    "speaker",
    "tether",
    "wifi",
)


class Desk:
    """The firmware in this process, on a clock that only `wait` moves, with the test as its companion."""

    def __init__(self, world, clock):
        self.world, self.clock = world, clock
        self.sent = []  # (ms, message)
        self.connected = True  # and beating
        self.beat = {"hub": 1}
        self._index = (None, 0)

    def power_on(self, settle_ms=3000):
        self.parts = importlib.import_module("firstsight_firmware.app").Parts()
        self.link = self.parts.wifi
        self.link.trouble = "no_companion"
        self.wait(settle_ms)
        if settle_ms:
            self.forget()
        return self

    def forget(self):
        self.world.events.clear()

    def wait(self, ms):
        for _ in range(ms // 5):
            self.link.open = self.connected
            if self.connected and self.clock.ms % 2000 == 0:
                self.tell(protocol.Beat(**self.beat))
            self.parts.poll()
            while self.link._outbox:
                self.sent.append((self.clock.ms, protocol.decode(*self.link._outbox.pop(0))))
            self.clock.ms += 5

    def press(self, count=1, hold_ms=80, wait_ms=500):
        self.world.obey({"button": heard.taps(count, hold_ms)})
        self.wait(200 * (count - 1) + hold_ms + wait_ms)

    def of(self, kind):
        return [message for _, message in self.sent if isinstance(message, kind)]

    @property
    def numbers(self):
        last = self.sent[-1][1]
        return {"boot": last.boot, "request": last.request}

    def tell(self, message):
        self.link._deliver(message.channel, message.encode())

    def chunks(self, audio, numbers=None, tone=False):
        numbers = numbers or self.numbers
        first = self._index[1] if self._index[0] == numbers else 0
        pieces = [audio.pcm[at : at + 2048] for at in range(0, len(audio.pcm), 2048)]
        self._index = (numbers, first + len(pieces))
        form = {"rate_hz": audio.rate_hz, "tone": tone, **numbers}
        return [protocol.Chunk(index=first + n, pcm=pcm, **form) for n, pcm in enumerate(pieces)]

    def announce(self, audio):
        self.tell(protocol.Text(**self.numbers, kind="headline", text="", audio_ms=audio.duration_ms))

    def say(self, audio):
        self.announce(audio)
        for chunk in self.chunks(audio):
            self.tell(chunk)

    @property
    def heard(self):
        return heard.pcm(self.world.events)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    clock = types.SimpleNamespace(ms=0)
    # The ticks wrap, as the board's do, 2.5 s into each test.
    monkeypatch.setattr(time, "ticks_ms", lambda: (clock.ms - 2500) % 2**30, raising=False)
    monkeypatch.setattr(time, "ticks_diff", lambda a, b: (a - b + 2**29) % 2**30 - 2**29, raising=False)
    monkeypatch.syspath_prepend(HARDWARE)
    monkeypatch.setitem(sys.modules, "micropython", types.SimpleNamespace(viper=lambda code: code))
    install.stage(tmp_path, lambda sentence: heard.voice(sentence.text), Settings())
    monkeypatch.chdir(tmp_path)
    world = importlib.import_module("world")
    world.now_ms = lambda: clock.ms
    board = importlib.import_module("firstsight_firmware.board")
    board.Usb = lambda: types.SimpleNamespace(read_line=lambda *_: None)
    yield Desk(world, clock)
    for name in ("world", "machine", "camera", "esp32", "network"):
        del sys.modules[name]
    for name in BOARD_MODULES:
        if sys.modules.pop(f"firstsight_firmware.{name}", None):
            delattr(sys.modules["firstsight_firmware"], name)


@pytest.fixture
def new_board(tmp_path):
    """Makes boards that run under MicroPython if it is installed, and under CPython if not."""
    boards = []

    def make(python=None):
        program = python or shutil.which("micropython") or sys.executable
        boards.append(Board(tmp_path / f"board{len(boards)}", program))
        return boards[-1]

    yield make
    for board in boards:
        board.close()
    for board in boards:
        assert board.errors() == ""
