"""The firmware as a process of its own, with fake hardware and a pty for its USB port."""

import contextlib
import json
import os
import select
import subprocess
import sys
import threading
import time
import tty

from firstsight.config import Settings
from firstsight.flash import console, install, provision
from firstsight.link import pairings
from firstsight_bench.camera import HARDWARE
from tests.firmware import heard

DEADLINE_S = 90


def until(condition, deadline_s=DEADLINE_S):
    give_up = time.monotonic() + deadline_s
    while not (result := condition()):
        assert time.monotonic() < give_up, "waited too long"
        time.sleep(0.05)
    return result


def network(address="127.0.0.1", password="correct horse"):
    """A Wi-Fi network on which the companion's name leads to `address`, or with None to nothing."""
    return {"password": password, "names": {f"{pairings.companion_name()}.local": address}}


class Board:
    def __init__(self, folder, python):
        self.folder, self.files, self.port = folder, folder / "flash", str(folder / "tty")
        self.files.mkdir(parents=True)
        for name in ("orders", "events", "errors"):
            (folder / name).touch()
        self.garble = lambda data, upward: data
        self._command = [python, *(["-B"] if python == sys.executable else ["-X", "heapsize=8M"])]
        self._events, self._log = [], (folder / "events").open("rb")
        self._pty = self._process = self._cable = None
        self._plugged, self._on, self._within_a_line = True, False, False

    def install(self, port=8883, networks=("Home",), name="lapel"):
        install.stage(self.files, lambda sentence: heard.voice(sentence.text), Settings())
        known = [[ssid, "correct horse"] for ssid in networks]
        self.change(version=1, networks=known, **provision.pair(name, None, None, port, None))
        self.order(air={ssid: network() for ssid in networks})
        return self

    @property
    def settings(self):
        path = self.files / "settings.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def change(self, **values):
        (self.files / "settings.json").write_text(json.dumps({**self.settings, **values}))

    def power_on(self):
        self._on = True
        self._cable = threading.Thread(target=self._run)
        self._cable.start()
        until(lambda: os.path.exists(self.port))
        return self

    def power_off(self):
        self._on = False
        if self._cable:
            self._cable.join()

    def close(self):
        self.power_off()
        self._log.close()

    def plug(self, plugged):
        self._plugged = plugged
        until(lambda: os.path.exists(self.port) == plugged)

    def order(self, **changes):
        with (self.folder / "orders").open("a") as file:
            file.write(json.dumps(changes) + "\n")

    def press(self, count=1, hold_ms=80):
        """Waits for silence, and returns when the gesture is over."""
        self.hush()
        before = len(self.events("press"))
        self.order(button=heard.taps(count, hold_ms))
        until(lambda: len(self.events("press")) >= before + 5 * count)  # each tap bounces four times

    def state(self):
        with console.connect(self.port) as board:
            return board.ask()

    def events(self, kind=None):
        while (line := self._log.readline()).endswith(b"\n"):
            self._events.append(json.loads(line))
        self._log.seek(-len(line), os.SEEK_CUR)
        return [event for event in self._events if kind in (None, event["kind"])]

    def hears(self, sound, times=1):
        """Waits until all of it has reached the amplifier."""
        until(lambda: heard.pcm(self.events()).count(sound) >= times or self.errors())
        assert not self.errors()

    def hush(self):
        """Waits for a silence long enough that a press captures, and does not stop."""

        def silent():
            start, pcm = until(lambda: heard.runs(self.events()))[-1]
            return time.time() > start["wall_ns"] / 1e9 + len(pcm) / 2 / start["rate_hz"] + 1

        until(silent)

    def errors(self):
        return (self.folder / "errors").read_text()

    def _run(self):
        while self._on:  # once for each reset
            with (self.folder / "errors").open("a") as errors:
                command = [*self._command, HARDWARE / "power_on.py", self.folder]
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors, "bufsize": 0}
                with subprocess.Popen(command, cwd=self.files, **pipes) as self._process:
                    with contextlib.suppress(BrokenPipeError):
                        while self._on and self._process.poll() is None:
                            self._relay()
                    self._process.kill()
        self._set_pty(False)

    def _relay(self):
        # A cable that is pulled within a line is left to the watchdog, which cannot restart this stand-in.
        self._set_pty(self._plugged or self._within_a_line)
        ready, _, _ = select.select([self._process.stdout, *(self._pty or [])[:1]], [], [], 0.05)
        for source in ready:
            if source is self._process.stdout:
                data = self.garble(source.read(4096), True)
                with contextlib.suppress(BlockingIOError):  # nobody is reading
                    if self._pty:
                        os.write(self._pty[0], data)
            else:
                with contextlib.suppress(BlockingIOError):
                    data = os.read(source, 4096)
                    self._within_a_line = not data.endswith(b"\n")
                    self._process.stdin.write(self.garble(data, False))

    def _set_pty(self, plugged):
        if plugged and not self._pty:
            self._pty = os.openpty()
            tty.setraw(self._pty[1])
            os.set_blocking(self._pty[0], False)
            os.symlink(os.ttyname(self._pty[1]), self.port)
        elif self._pty and not plugged:
            for end in self._pty:
                os.close(end)
            self._pty = None
            os.unlink(self.port)
