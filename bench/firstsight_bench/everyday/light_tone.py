"""How soon light mode's tone follows a change, by the sound that a stand-in wearable and phone give out."""

import base64
import contextlib
import json
import math
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from firstsight.config import Settings
from firstsight.dialogue import menu
from firstsight.errors import FirstsightError
from firstsight.flash import install, provision
from firstsight.hub.hub import Hub
from firstsight.link import Link, pairings
from firstsight.link.serial import SerialLink
from firstsight.meaning.events import Audio
from firstsight.meaning.messages import Say
from firstsight.phone.link import PhoneLink
from firstsight.pipeline import Pipeline
from firstsight.protocol import Control
from firstsight.samples import PHOTO
from firstsight_bench.browser import ADJUSTING_CAMERA, PITCH_METER, fake_phone
from firstsight_bench.camera import HARDWARE, exposures
from firstsight_firmware import sounds

# From a lit room at 7: a switch, a dimmer, a window, and a torch in the dark.
LIGHTS_EV = (1, 7, 4, 7, 12, 7, 9, 7, 0, 5, 0, 7, 5, 11, 13, 6, 2, 8, 3, 7)
_APART_S = 1.2  # long enough for a camera to adjust itself
_START_S = 4  # for the words that come before the tone
_PATIENCE_S = 60
_MOVED, _NEAR = 2, 1.5  # semitones

Trace = Sequence[Sequence[float]]  # of times in ms, each with a light or a pitch


class Following(NamedTuple):
    followed_ms: float  # until the pitch has moved a whole tone the right way
    settled_ms: float  # until it is at the new light's pitch, to stay. Either is infinite if it never is


def followings(changes: Trace, pitches: Trace) -> list[Following]:
    """Silence is neither a move nor the right pitch, but a gap does not undo having settled."""
    heard = [(at_ms, 12 * math.log2(hz / sounds.LOWEST_HZ)) for at_ms, hz in pitches if hz]
    found, before_ev = [], 7.0
    for (at_ms, light_ev), (until_ms, _) in zip(changes, [*changes[1:], (math.inf, 0)], strict=True):
        was = next((note for ms, note in reversed(heard) if ms < at_ms), math.nan)
        during = [(ms - at_ms, note) for ms, note in heard if at_ms <= ms < min(until_ms, at_ms + _APART_S * 1000)]
        way, right = math.copysign(1, light_ev - before_ev), sounds.note_of(light_ev, None)
        astray_ms = max((ms for ms, note in during if abs(note - right) > _NEAR), default=0)
        followed_ms = next((ms for ms, note in during if (note - was) * way >= _MOVED), math.inf)
        found.append(Following(followed_ms, next((ms for ms, _ in during if ms > astray_ms), math.inf)))
        before_ev = light_ev
    return found


def pitches_played(events: Sequence[dict[str, Any]]) -> Trace:
    """By the stand-in amplifier. Each is timed at the end of the 12 ms that it was measured over."""
    runs: list[tuple[dict[str, Any], bytearray]] = []
    for event in events:
        if event["kind"] == "run":
            runs.append((event, bytearray()))
        elif event["kind"] == "pcm" and runs:
            runs[-1][1].extend(base64.b64decode(event["data"]))
    pitches = []
    for start, pcm in runs:
        wave, rate_hz = np.frombuffer(pcm, "<i2").astype(float), start["rate_hz"]
        [below] = np.nonzero((wave[:-1] < 0) & (wave[1:] >= 0))
        rises_ms = (below + wave[below] / (wave[below] - wave[below + 1])) * 1000 / rate_hz
        for end_ms in range(12, len(wave) * 1000 // rate_hz, 5):
            rises = rises_ms[slice(*np.searchsorted(rises_ms, (end_ms - 12, end_ms)))]
            pitch_hz = 1000 * (len(rises) - 1) / (rises[-1] - rises[0]) if len(rises) > 1 else 0
            pitches.append((start["ms"] + start["delay_ms"] + end_ms, pitch_hz))
    return pitches


def on_the_wearable(pipeline: Pipeline, folder: Path, lights_ev: Sequence[float]) -> list[Following]:
    """The firmware's own files, under MicroPython if it is installed, on a cable to the companion."""
    files, orders, log = folder / "flash", folder / "orders", folder / "events"
    files.mkdir()
    log.touch()
    install.stage(files, lambda _: Audio(b"", sounds.RATE_HZ), Settings())
    (files / "settings.json").write_text(json.dumps({"version": 1, **provision.pair("lapel", None, None, 8883, None)}))

    def order(**changes: object) -> None:
        with orders.open("a") as file:
            file.write(json.dumps(changes) + "\n")

    def events(kind: str | None = None) -> list[dict[str, Any]]:
        return [each for each in map(json.loads, log.read_text().split("\n")[:-1]) if kind in (None, each["kind"])]

    order(scene=exposures(Image.open(PHOTO), folder))
    if not (micropython := shutil.which("micropython")):
        raise FirstsightError("The light row runs the firmware, so it needs micropython on the PATH.")
    with contextlib.ExitStack() as stack:
        board_end, port = _cable(stack)
        command = [micropython, "-X", "heapsize=8M", str(HARDWARE / "power_on.py"), str(folder)]
        board = stack.enter_context(subprocess.Popen(command, cwd=files, stdin=board_end, stdout=board_end))
        stack.callback(board.kill)
        link = SerialLink(port)
        hub = stack.enter_context(_serving(pipeline, link))
        _until(lambda: len(events("run")) >= 2)  # it has started, and found the companion
        choice = Control(action="choose", step=menu.entries("off").index("light"))
        hub.received(link, "lapel", choice.channel, choice.encode())
        time.sleep(3)
        order(button=[(0, 0), (80, 1)])
        _until(lambda: events("adjusting"))
        time.sleep(_START_S)
        _switch(lambda light_ev: order(light_ev=light_ev), time.sleep, lights_ev)
    return followings([(each["ms"], each["ev"]) for each in events("light")], pitches_played(events()))


def on_the_phone(pipeline: Pipeline, folder: Path, lights_ev: Sequence[float], settable: bool) -> list[Following]:
    link = PhoneLink("127.0.0.1", 0, pipeline.say)
    with _serving(pipeline, link), fake_phone(folder) as phone:
        page = phone.profile().new_page()
        page.set_default_timeout(_PATIENCE_S * 1000)
        page.add_init_script(f"{ADJUSTING_CAMERA}{PITCH_METER} window.room.settable = {json.dumps(settable)};")
        page.goto(f"https://127.0.0.1:{link.address.port}/#phone.{pairings.invite('phone')}")
        page.wait_for_selector("#words p")
        page.wait_for_timeout(2500)  # for the menu, which comes with a heartbeat
        page.click("[data-mode=light]")
        page.wait_for_selector("[data-mode=light][aria-pressed=true]")
        page.wait_for_function("() => document.getElementById('state').textContent === 'Press'")
        page.tap("#press")
        last = Say.LIGHT_BEGUN() if settable else Say.LIGHT_DRIFTS()
        page.get_by_text(pipeline.language.words(last)).wait_for()
        page.wait_for_timeout(_START_S * 1000)
        page.wait_for_function("() => pitches.length > 100 && pitches.slice(-100).every(([, hz]) => hz)")
        switch = "(light_ev) => room.switch(light_ev)"
        _switch(lambda light_ev: page.evaluate(switch, light_ev), lambda s: page.wait_for_timeout(s * 1000), lights_ev)
        return followings(page.evaluate("room.changes"), page.evaluate("pitches"))


def _switch(set_light: Callable[[float], object], wait: Callable[[float], None], lights_ev: Sequence[float]) -> None:
    jitter = random.Random(0)  # so that changes fall anywhere in a frame
    for light_ev in lights_ev:
        set_light(light_ev)
        wait(_APART_S + jitter.random() / 10)


def _cable(stack: contextlib.ExitStack) -> tuple[int, str]:
    if sys.platform == "win32":
        raise FirstsightError("The stand-in wearable needs Linux or macOS. Leave light out of --rows.")
    else:  # noqa: RET506 (so that the types of Windows pass it over)
        import tty

        ends = os.openpty()
        tty.setraw(ends[1])
        for end in ends:
            stack.callback(os.close, end)
        return ends[0], os.ttyname(ends[1])


@contextlib.contextmanager
def _serving(pipeline: Pipeline, link: Link) -> Iterator[Hub]:
    hub = Hub([link])
    thread = threading.Thread(target=hub.run, args=(pipeline,), daemon=True)
    with contextlib.closing(link):
        link.start(hub)
        thread.start()
        try:
            yield hub
        finally:
            hub.stop()
            thread.join()


def _until(condition: Callable[[], object]) -> None:
    deadline_s = time.monotonic() + _PATIENCE_S
    while not condition():
        if time.monotonic() > deadline_s:
            raise FirstsightError("The stand-in wearable did not get as far as light mode.")
        time.sleep(0.1)
