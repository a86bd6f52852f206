"""Records inside `serve`. The hub's calls touch only memory; one thread here does all the reading and writing."""

import errno
import logging
import math
import shutil
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from firstsight.dialogue.observer import Override, Recording
from firstsight.meaning.events import Request
from firstsight.meaning.messages import Message, RecordingFault, Say
from firstsight.protocol import SILENT_S
from firstsight.trials import serving
from firstsight.trials.nouns import name_of
from firstsight.trials.records import Session
from firstsight.trials.store import Store, database_path, folder, is_busy, wearer_of
from firstsight.trials.take import Take
from firstsight.trials.tasks.plan import Condition
from firstsight.wearer import Wearer

POLL_S = 0.1
MAX_UNWRITTEN = 100
RESERVE_BYTES = 50_000_000  # left for noting that we stopped, and for the rest of the companion
REMIND_AFTER_S = 600  # a device that was away this long may be on somebody else

log = logging.getLogger(__name__)


@dataclass
class _Device:
    """What is known of one device."""

    history: list[tuple[int, bool]] = field(default_factory=list)  # each session's id, and whether it is open
    era: int = 0
    session: Session | None = None  # the open one, as it is now
    stored: Session | None = None  # the same, as it was last written
    participant: Wearer | None = None
    condition: Condition | None = None
    told: bool = False  # of that session; nothing is recorded until then
    farewell: Message | None = None  # not yet spoken, of a session that is over
    heard_s: float = -math.inf
    online_s: float = -math.inf
    last_attempt: tuple[int, float] | None = None  # the id of the last that ran, and when it was last seen to

    @property
    def recorded(self) -> Session | None:
        return self.session if self.told else None

    def end_session(self, fault: RecordingFault | None = None) -> None:
        if self.told:
            self.farewell = Say.RECORDING_STOPPED(fault=fault)
        self.era += 1
        self.session = self.stored = self.participant = self.condition = None
        self.told, self.last_attempt = False, None


class Recorder:
    def __init__(self, bundle_identity: str) -> None:
        self._bundle_identity = bundle_identity
        self._lock = threading.Lock()  # never held across the disk
        self._wearers: defaultdict[str, _Device] = defaultdict(_Device)
        self._presses: Counter[tuple[int, int | None]] = Counter()  # not yet written, by session and attempt
        self._failures: dict[int, str] = {}  # by session
        self._unwritten: dict[Take, None] = {}  # an ordered set
        self._holding: set[Take] = set()
        self._store: Store | None = None
        self._store_number = 0  # ids mean nothing in another database
        self._revision: int | None = None
        self._wake = threading.Event()
        self._ready = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)

    def __enter__(self) -> "Recorder":
        self._claim = serving.claim()
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        self._claim.release()

    def era(self, device: str) -> int:
        with self._lock:
            return self._wearers[device].era

    def participant(self, device: str) -> Wearer | None:
        with self._lock:
            return self._wearers[device].participant

    def notices(self, device: str) -> list[Message]:
        """What this wearer must now be told. Recording begins once its notice has been taken."""
        with self._lock:
            wearer = self._wearers[device]
            was_away, wearer.online_s = time.monotonic() - wearer.online_s > REMIND_AFTER_S, time.monotonic()
            words, wearer.farewell = [wearer.farewell] if wearer.farewell else [], None
            if (session := wearer.session) and (was_away or not wearer.told):
                wearer.told = True
                started = Say.RECORDING(frames=session.frames, text=session.text)
                words.append(Say.STILL_PAUSED() if session.paused else started)
            return words

    def override(self, device: str) -> Override:
        with self._lock:
            condition = self._wearers[device].condition
        return Override(condition.settings, condition.bundle) if condition else Override()

    def heard_from(self, device: str) -> None:
        with self._lock:
            self._wearers[device].heard_s = time.monotonic()

    def pressed(self, device: str, action: str) -> None:
        with self._lock:
            session = self._wearers[device].session
            if session and session.enrolment_id and not session.paused:
                self._presses[session.id, session.attempt_id] += 1

    def state(self, device: str) -> Recording:
        with self._lock:
            session = self._wearers[device].recorded
        return "off" if session is None else "paused" if session.paused else "on"

    def pause(self, device: str, paused: bool) -> Message:
        with self._lock:
            session = self._wearers[device].recorded
            if session is None:
                return Say.NOT_RECORDING()
            session.paused = paused
        self._wake.set()
        return Say.PAUSED() if paused else Say.RESUMED()

    def begin(self, device: str, request: Request, health: dict[str, Any]) -> Take | None:
        with self._lock:
            wearer = self._wearers[device]
            if not (session := wearer.recorded) or session.paused:
                return None
            bundle = (wearer.condition and wearer.condition.bundle_identity) or self._bundle_identity
            return Take(session, bundle, request, health, partial(self._changed, self._store_number))

    def flag(self, take: Take | None) -> Message:
        if take is None or take.withdrawn or not self._is_open(take.record.session_id):
            return Say.NOT_RECORDED()
        take.flag()
        return Say.FLAGGED()

    def _is_open(self, session_id: int) -> bool:
        with self._lock:
            return any(wearer.session and wearer.session.id == session_id for wearer in self._wearers.values())

    def _changed(self, store_number: int, take: Take) -> None:
        with self._lock:
            if store_number != self._store_number or take.record.session_id in self._failures:
                take.record.holding = False
                return
            self._unwritten[take] = None
            if take.record.holding:
                self._holding.add(take)
            stalled = len(self._unwritten) > MAX_UNWRITTEN
        if stalled:
            self._fail(RecordingFault.DISK_SLOW)
        if take.record.outcome:  # anything less can wait for the next poll, and stay off the speech's cores
            self._wake.set()

    def _fail(self, fault: RecordingFault) -> None:
        with self._lock:
            for wearer in self._wearers.values():
                if session := wearer.session:
                    log.error("Recording of %s has stopped because %s.", session.device, fault.value)
                    self._failures[session.id] = fault.value
                    wearer.end_session(fault)
                    wearer.history = [(session_id, False) for session_id, _ in wearer.history]
            for take in self._holding:
                take.record.holding = False
            self._unwritten, self._holding, self._presses, self._revision = {}, set(), Counter(), None

    def _run(self) -> None:
        complaint = ""
        while True:
            last_round = self._closing
            try:
                if store := self._current_store():
                    self._read(store)
                    self._write_wearers(store)
                    self._write_takes(store)
                    self._release_holds(store)
            except Exception as error:  # whatever went wrong, the wearer must hear of it and the speech must go on
                if not is_busy(error):
                    if complaint != (complaint := str(error)):
                        log.error("Cannot record: %s", error)
                    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "disk is full" in complaint
                    self._fail(RecordingFault.DISK_FULL if full else RecordingFault.CANNOT_SAVE)
            self._ready.set()
            if last_round:
                break
            self._wake.wait(POLL_S)
            self._wake.clear()
        if self._store:
            self._store.close()

    def _current_store(self) -> Store | None:
        if self._store and self._store.was_replaced():
            self._fail(RecordingFault.FILES_GONE)
            with self._lock:
                self._store_number += 1
                self._failures, self._unwritten = {}, {}
                for wearer in self._wearers.values():
                    wearer.history, wearer.era = [], wearer.era + 1
            gone, self._store = self._store, None
            gone.close()
        if self._store is None and database_path().exists():
            name_of("")  # a take needs the names, and must not wait for them to load
            store = Store(timeout_s=2)
            store.end_leftovers()
            self._store = store
        return self._store

    def _read(self, store: Store) -> None:
        if (revision := store.revision()) == self._revision:
            return
        by_device: defaultdict[str, list[Session]] = defaultdict(list)
        for session in store.sessions():
            if not session.merged:
                by_device[session.device].append(session)
        with self._lock:
            devices = {*by_device, *self._wearers}
        for device in devices:
            self._follow(store, device, by_device[device])
        for session_id, reason in self._failures.copy().items():
            store.stop(session_id, reason)
        self._revision = revision

    def _follow(self, store: Store, device: str, sessions: list[Session]) -> None:
        """Take up what the commands and the pages have changed."""
        history = [(each.id, not each.stopped_at and each.id not in self._failures) for each in sessions]
        session = next((each for each in sessions if (each.id, True) in history), None)
        progress = store.tasks.progress(session.enrolment_id) if session else None
        step = progress.current if progress else None
        with self._lock:
            wearer = self._wearers[device]
            if wearer.session and (session is None or session.id != wearer.session.id):
                wearer.end_session()
            if history != wearer.history:
                wearer.history, wearer.era = history, wearer.era + 1
            if session and session.id not in self._failures:
                wearer.session = wearer.session or session
                wearer.participant = wearer.participant or wearer_of(session)
                wearer.session.attempt_id = progress.running_id if progress else None
                wearer.condition = step.condition if step else None

    def _write_wearers(self, store: Store) -> None:
        with self._lock:
            wearers, presses = list(self._wearers.values()), self._presses.copy()
        for wearer in wearers:
            if session := wearer.recorded:
                session.choices = participant.offsets if (participant := wearer.participant) else session.choices
                session.connected = time.monotonic() - wearer.heard_s < SILENT_S
                if session.attempt_id:
                    wearer.last_attempt = session.attempt_id, time.monotonic()
                if (latest := session.model_copy()) != wearer.stored:
                    with store.transaction():
                        _note_gaps(store, wearer, latest)
                        store.note_wearer(latest)
                    wearer.stored = latest
        for (session_id, attempt_id), count in presses.items():
            if attempt_id:
                store.tasks.count_presses(attempt_id, count)
            else:
                store.tasks.count_idle_presses(session_id, count)
            with self._lock:
                self._presses -= Counter({(session_id, attempt_id): count})

    def _write_takes(self, store: Store) -> None:
        with self._lock:
            takes, self._unwritten = list(self._unwritten), {}
        try:
            while takes:
                _save(store, takes[0])
                takes.pop(0)
        finally:
            with self._lock:
                self._unwritten = dict.fromkeys(takes) | self._unwritten

    def _release_holds(self, store: Store) -> None:
        with self._lock:
            self._holding = {take for take in self._holding if take.record.holding}
            takes = list(self._holding)
        for take in takes:
            record = take.record
            if not self._is_open(record.session_id) or (record.id and store.rankings.has(record.id)):
                take.release()


def _note_gaps(store: Store, wearer: _Device, session: Session) -> None:
    """Presses that could not be counted make a task's count unknown, and not a smaller one."""
    missing = session.paused or not session.connected
    if session.attempt_id:
        store.tasks.count_presses(session.attempt_id, 0, missing)
        return
    store.tasks.count_idle_presses(session.id, 0, missing)
    attempt_id, ran_s = wearer.last_attempt or (None, -math.inf)
    if attempt_id and not session.connected and wearer.heard_s < ran_s:  # a silence takes some seconds to show
        store.tasks.count_presses(attempt_id, 0, missing=True)


def _save(store: Store, take: Take) -> None:
    if take.withdrawn:
        if take.record.id is not None:
            store.erase(take.record)
        return
    if take.record.id is None and shutil.disk_usage(folder()).free < RESERVE_BYTES:
        raise OSError(errno.ENOSPC, f"less than {RESERVE_BYTES // 10**6} MB is free")
    take.record.id = store.save(take.record, take.frame)
    take.frame = None
