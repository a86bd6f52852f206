"""A desktop of the tests' own, with a screen, a sound server and Orca, and three browsers to drive on it."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest

from tests.hub.rig import RATE_HZ, until

ENTER = "\ue007"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


class Desktop:
    def __init__(self, stack, folder):
        self.stack, self.folder = stack, Path(folder)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND"))}
        self.env |= {"HOME": folder, "XDG_RUNTIME_DIR": folder, "TMPDIR": folder, "GSETTINGS_BACKEND": "memory"}
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={folder}/none"
        self.env |= {
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "ACCESSIBILITY_ENABLED": "1",
            "SPEECHD_CMD": "/bin/false",
        }
        screen = self.start(program("Xvfb"), "-displayfd", "1", "-screen", "0", "800x900x24", "-nolisten", "tcp")
        self.env["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        bus = self.start(program("dbus-daemon"), "--session", "--print-address", f"--address=unix:dir={folder}")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        self.env["PULSE_SERVER"] = f"unix:{folder}/sound"
        modules = [f"module-native-protocol-unix socket={folder}/sound auth-anonymous=1"]
        modules += [f"module-null-sink sink_name=ears rate={RATE_HZ} channels=1 norewinds=1"]
        self.start(program("pulseaudio"), "-n", "--exit-idle-time=-1", *(f"--load={each}" for each in modules))
        until(lambda: "ears" in self.run("pactl", "list", "short", "sinks"))
        record = ["--latency-msec=50", f"--rate={RATE_HZ}", "--channels=1", "--device=ears.monitor"]
        self.start("parec", *record, stdout=stack.enter_context((self.folder / "heard").open("wb")))

    def start(self, *command, stdout=subprocess.PIPE, stack=None):
        """It is ended with all that it has started."""
        stack = stack or self.stack
        options = {"stderr": subprocess.DEVNULL, "text": True, "start_new_session": True}
        process = stack.enter_context(subprocess.Popen(command, env=self.env, stdout=stdout, **options))
        stack.callback(_end, process)
        return process

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False).stdout

    def sound_s(self):
        """How long the loudspeaker has been sounding so far."""
        return np.count_nonzero(np.abs(np.fromfile(self.folder / "heard", "<i2").astype(int)) > 500) / RATE_HZ

    @contextmanager
    def browser(self, engine):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        driver, options = _ENGINES[engine]()
        with ExitStack() as stack:
            self.start(program(driver), f"--port={port}", stdout=subprocess.DEVNULL, stack=stack)
            browser = Browser(port, options)
            stack.callback(browser.call, "DELETE", "")
            yield browser

    @contextmanager
    def orca(self):
        """Gives what it has said so far. It has no voice."""
        log = self.folder / "orca.log"
        with ExitStack() as stack:
            settings = self.folder / "orca"
            settings.mkdir(exist_ok=True)
            (settings / "orca-customizations.py").write_text(_LOG_SPEECH.format(log=str(log)))
            log.write_text("")
            self.start(program("orca"), "--user-prefs", settings, "--disable", "braille", stack=stack)

            def said():
                return [json.loads(line) for line in log.read_text().splitlines()]

            until(said)
            yield said


# Orca runs this as it starts. Every utterance passes through its debugging log on the way to the synthesiser.
_LOG_SPEECH = """
import json, re
import orca.debug, orca.settings
orca.settings.speechFactoryModules = []
def note(level, text="", *_):
    if said := re.match(r"SPEECH OUTPUT: '(.*?)' ?(?:voice=\\w+ ?)?(?:\\{{.*|None)?$", text, re.S):
        with open({log!r}, "a") as log:
            print(json.dumps(said[1].strip()), file=log)
orca.debug.println = note
"""


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _chromium():
    switches = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", "--disable-gpu"]
    switches += ["--force-renderer-accessibility", "--window-size=500,880", "--disable-component-update"]
    switches += ["--no-sandbox"] * (os.geteuid() == 0)
    options = {"binary": program("chromium"), "args": switches}
    return "chromedriver", {"goog:chromeOptions": options}


def _firefox():
    prefs = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}
    prefs |= {"accessibility.force_disabled": -1, "media.navigator.video.default_fps": 10}
    options = {"binary": program("firefox-esr"), "prefs": prefs, "args": ["--width=500", "--height=880"]}
    return "geckodriver", {"moz:firefoxOptions": options}


def _webkit():
    binary = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None) or pytest.skip("needs webkit2gtk-driver")
    switches = ["--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true"]
    return "WebKitWebDriver", {"webkitgtk:browserOptions": {"binary": str(binary), "args": switches}}


_ENGINES = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}
ENGINES = list(_ENGINES)


class Browser:
    """As much of W3C WebDriver as the tests need."""

    def __init__(self, port, options):
        self._port, self._session = port, ""
        until(self._is_up)
        made = self.call("POST", "", capabilities={"alwaysMatch": {"acceptInsecureCerts": True, **options}})
        self._session = f"/{made['sessionId']}"

    def _is_up(self):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self._port)):
            return True

    def call(self, method, path, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=120)
        connection.request(method, f"/session{self._session}{path}", json.dumps(body) if method == "POST" else None)
        reply = connection.getresponse()
        value = json.load(reply)["value"]
        connection.close()
        assert reply.status == 200, value
        return value

    def open(self, url):
        self.call("POST", "/url", url=url)

    def script(self, expression):
        return self.call("POST", "/execute/sync", script=f"return {expression}", args=[])

    def find(self, selector):
        """By CSS, or else a button by its words."""
        using, value = (
            ("css selector", selector) if re.match("[#.]", selector) else ("xpath", f'//button[.="{selector}"]')
        )
        return f"/element/{self.call('POST', '/element', using=using, value=value)[ELEMENT]}"

    def click(self, selector):
        time.sleep(0.4 * (selector == "#press"))  # far enough from the last press to be one of its own
        self.call("POST", f"{self.find(selector)}/click")

    def type(self, selector, text):
        self.call("POST", f"{self.find(selector)}/value", text=text)

    @property
    def words(self):
        return self.script("[...document.querySelectorAll('#words p')].map((each) => each.textContent).join(' ')")

    @property
    def state(self):
        return self.script("document.querySelector('#state').textContent")

    def reads(self, part):
        try:
            until(lambda: time.sleep(0.05) or part in self.words)
        except AssertionError:
            pytest.fail(f"{part!r} is not in {self.words!r}")

    def waits(self):
        until(lambda: time.sleep(0.05) or self.state == "Press")
