"""Carries messages from links to dialogues, and does what the dialogues ask.

One lock covers all the dialogues, so nothing that is done under it may wait for a disk, a sound system or a link.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from firstsight import languages, protocol
from firstsight.config import Settings
from firstsight.dialogue import Account, Dialogue, Forget, Hush, Job, Microphone, Observer, Offsets, Play, ShutDown
from firstsight.errors import FirstsightError
from firstsight.hub.inbox import Arrival, Inbox
from firstsight.hub.logbook import Logbook
from firstsight.hub.microphones import Microphones
from firstsight.hub.outputs import Outputs
from firstsight.hub.pipelines import Answerer, Hearer, Opener, Pipelines
from firstsight.hub.power import Power, Switch
from firstsight.hub.saver import Saver
from firstsight.hub.scheduler import Scheduler
from firstsight.hub.settings import ServedSettings
from firstsight.link import Link, Screened, pairings
from firstsight.link.mqtt import MqttLink
from firstsight.link.pairings import Pairing
from firstsight.link.watched import Watched
from firstsight.meaning.events import Event
from firstsight.meaning.messages import Trouble
from firstsight.meaning.wishes import Heard

BUSY_TICK_S = 0.025
IDLE_TICK_S = 0.1
LAST_WORDS_S = 4.0
CHECK_S = 2.0  # between looks at heat, memory and the disk


class StageWedged(FirstsightError):
    pass


@dataclass
class _Served:
    dialogue: Dialogue
    pairing: Pairing
    link: Link | None = None  # the one it last spoke on


class Hub:
    """Links may be started before the pipeline is ready. What they bring waits until `run`."""

    def __init__(self, links: Sequence[Link], observer: Observer | None = None, switch: Switch | None = None) -> None:
        """Without a `switch`, no wearer can shut the companion down."""
        self._links, self._observer = links, observer
        self._switch, self._logbook = switch or Switch(), Logbook()
        self._connected: list[str] = []
        self._check: Callable[[], Sequence[Trouble]] = list
        self._checked: Sequence[Trouble] = ()
        self._checked_s = -math.inf
        self._id = secrets.randbits(30) + 1  # a small integer on the board
        self._saver = Saver()
        self._settings = ServedSettings(self._saver)
        self._pairings = Watched(pairings.pairings_path(), pairings.load)
        self._inbox = Inbox()
        self._lock = threading.Lock()
        self._served: dict[str, _Served] = {}
        self._outputs = Outputs()
        self._microphones = Microphones()
        self._pipelines: Pipelines
        self._scheduler: Scheduler
        self._stopping = False
        self._subscribe(self._pairings.current())

    def received(self, link: Link, device: str, channel: str, payload: bytes) -> None:
        if channel in protocol.UP and device in self._pairings.current():
            self._inbox.put(link, device, channel, payload)

    def lost(self, link: Link) -> None:
        self._inbox.put_loss(link)

    def run(
        self,
        pipeline: Answerer,
        hung_s: float = 30.0,
        on_tick: Callable[[], None] = lambda: None,
        opener: Opener | None = None,
        ears: Hearer | None = None,
        troubles: Callable[[], Sequence[Trouble]] = list,
    ) -> None:
        """Serve until `stop`. `on_tick` is called several times a second, for a watchdog.

        `opener` makes a pipeline of another bundle, for a trial that compares bundles. Without `ears`, a spoken
        request is refused. `troubles` gives the machine's, and may take its time.
        """
        self._check, self._checked = troubles, troubles()
        self._pipelines = Pipelines(pipeline, opener, ears)
        self._scheduler = Scheduler(self._pipelines, self._settings.current(), self._produced, hung_s)
        try:
            while not self._stopping and not self._scheduler.wedged:
                self._tick()
                on_tick()
            if not self._stopping:
                deadline_s = time.monotonic() + LAST_WORDS_S
                while self._busy() and time.monotonic() < deadline_s:
                    self._tick()
                raise StageWedged("A stage keeps hanging or has crashed, so the companion must be started again.")
        finally:
            self._switch.release()
            with self._lock:
                for device in list(self._served):
                    self._dismiss(device)
            self._scheduler.close()
            self._pipelines.close()
            self._saver.close()
            self._logbook.tend(math.inf)
            self._logbook.write()

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._stopping = True

    def report(self) -> dict[str, Any]:
        """For any thread. It does not wait for the hub, which may be hung."""
        return {"connected": self._connected, "troubles": self._troubles, **self._logbook.summary()}

    @property
    def _troubles(self) -> tuple[Trouble, ...]:
        return (*self._checked, "detail") if self._logbook.detail_failing else tuple(self._checked)

    def _busy(self) -> bool:
        return any(served.dialogue.busy for served in self._served.values())

    def _tick(self) -> None:
        self._deal_with_mail()
        self._scheduler.tend()
        self._keep_books()
        self._mind_the_switch()
        self._inbox.wait(BUSY_TICK_S if self._busy() else IDLE_TICK_S)

    def _keep_books(self) -> None:
        now_s = time.monotonic()
        if self._logbook.tend(now_s):
            self._saver.save("the log", self._logbook.write)
        if now_s - self._checked_s >= CHECK_S:
            self._checked_s = now_s
            self._saver.save("the machine's readings", self._take_readings)

    def _take_readings(self) -> None:
        self._checked = self._check()

    def _mind_the_switch(self) -> None:
        if self._switch.state is Power.ON:
            return
        with self._lock:
            for device, served in self._served.items():
                served.dialogue.shutting_down(time.monotonic())
                self._act(device, served)
            speaking = self._busy()
        if self._switch.gave_up(speaking, time.monotonic()):
            with self._lock:
                for served in self._served.values():
                    served.dialogue.still_on()

    def _deal_with_mail(self) -> None:
        mail = self._inbox.take()
        paired, settings = self._pairings.current(), self._settings.current()
        self._subscribe(paired)
        for code in {settings.language, *filter(None, (each.language for each in paired.values()))}:
            languages.chosen(code)  # which reads its folder the first time, so not under the lock
        with self._lock:
            self._follow(paired, settings)
            for device, served in self._served.items():
                if served.link in mail.lost_links:
                    served.dialogue.link_lost(time.monotonic())
                if self._outputs.take_loss(device):
                    served.dialogue.output_lost(time.monotonic())
                self._overhear(device, served)
                for message in mail.messages.get(device, ()):
                    self._read(device, served, message)
                self._act(device, served)
            self._ready_bundles()

    def _read(self, device: str, served: _Served, message: Arrival) -> None:
        if served.link is None:
            self._outputs.wake(device)
        served.link, setup = message.link, served.dialogue.setup
        setup.narrow, setup.shows = message.link.narrow, isinstance(message.link, Screened)
        served.dialogue.received(message.channel, message.payload, message.arrived_s)

    def _overhear(self, device: str, served: _Served) -> None:
        for audio in self._microphones.take(device):
            if audio is None:
                served.dialogue.microphone_lost(time.monotonic())
            else:
                served.dialogue.overheard(audio, time.monotonic())

    def _produced(self, job: Job, event: Event | Heard) -> None:
        """Called on the scheduler's threads, and sends from there to save a hop on the way to first audio."""
        with self._lock:
            if served := self._served.get(job.device):
                served.dialogue.produced(job, event, time.monotonic())
                self._act(job.device, served)

    def _act(self, device: str, served: _Served) -> None:
        for effect in served.dialogue.advance(time.monotonic()):
            match effect:
                case Job():
                    self._scheduler.submit(effect)
                case Forget():
                    self._scheduler.forget()
                case Account():
                    self._logbook.note(device, effect, time.monotonic())
                case ShutDown():
                    self._switch.press(time.monotonic())
                case Play(audio):
                    self._outputs.play(device, audio)
                case Hush():
                    self._outputs.hush(device)
                case Microphone(open=True):
                    self._microphones.open(device, served.dialogue.setup.settings.microphone_device)
                case Microphone():
                    self._microphones.close(device)
                case Offsets(volume, rate_wpm):
                    self._saver.save(
                        f"the choices of {device}", partial(pairings.set_offsets, device, volume, rate_wpm)
                    )
                case _:
                    for link in self._links_to(served):
                        link.send(device, effect.channel, effect.encode())

    def _links_to(self, served: _Served) -> list[Link]:
        """Until a device speaks, its heartbeats go out on every link that can carry all devices' at once."""
        return [served.link] if served.link else [link for link in self._links if not link.narrow]

    def _subscribe(self, devices: Iterable[str]) -> None:
        for link in self._links:
            if isinstance(link, MqttLink):
                link.serve(devices)

    def _follow(self, paired: dict[str, Pairing], settings: Settings) -> None:
        self._outputs.choose(settings.output_device if settings.output == "companion" else None)
        for device, served in list(self._served.items()):
            if device not in paired or paired[device].password_sha256 != served.pairing.password_sha256:
                self._dismiss(device)  # whoever holds the name next must not hear this wearer's last answer
        now_s = time.monotonic()
        self._connected = [device for device, served in self._served.items() if served.dialogue.is_near(now_s)]
        for device, pairing in paired.items():
            if device not in self._served:
                own = pairings.wearer_of(device, pairing)
                self._served[device] = _Served(Dialogue(own, self._id, self._observer), pairing)
            setup = self._served[device].dialogue.setup
            setup.settings, setup.camera = pairing.applied_to(settings), pairing.camera
            setup.hears = self._pipelines.ears is not None
            setup.powers_off, setup.troubles = self._switch.fitted, self._troubles
            setup.others = len(self._connected) - (device in self._connected)

    def _ready_bundles(self) -> None:
        """A trial's bundle is loaded before its first press, and kept until every trial is over."""
        if self._observer is None:
            return
        in_trials = [device for device in self._served if self._observer.state(device) != "off"]
        bundles = {self._observer.override(device).bundle for device in self._served}
        for bundle in filter(None, bundles):
            self._pipelines.prepare(bundle)
        if not in_trials and not any(bundles):
            self._pipelines.release_others()

    def _dismiss(self, device: str) -> None:
        self._served.pop(device).dialogue.close()
        self._outputs.release(device)
        self._microphones.close(device)
        self._scheduler.forget()
