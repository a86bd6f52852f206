"""A model in a child process with deadlines, so that its crash or hang costs only its own part of an answer."""

import contextlib
import itertools
import os
import pickle
import queue
import subprocess
import threading
import time
from collections.abc import Iterator
from threading import Event
from typing import Any

import psutil

from firstsight.errors import Cancelled, ModelFailed
from firstsight.system.processes import module_command, out_of_reach_of_ctrl_c

LOAD_DEADLINE_S = 120.0
WORKING_DEADLINES = 3  # a child that still uses the processor may only be starved by headlines, so it gets this many
_POLL_S = 0.01


class Child:
    """One life of a worker. Threads do the pipe's I/O, which would block for good on a hung process."""

    def __init__(self, module: str, title: str, *load: Any) -> None:
        self._title = title
        with out_of_reach_of_ctrl_c() as flags:
            self.process = subprocess.Popen(
                module_command(module),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                creationflags=flags,
                # llama.cpp's OpenMP threads would spin on after a batch, through the speech that follows it.
                env={"GOMP_SPINCOUNT": "10000", "OPENBLAS_NUM_THREADS": "1", **os.environ},
            )
        self.loaded = False
        self.owed_since: float | None = None  # when it was first sent a call that it has not answered
        self._used_s, self._worked_at = 0.0, 0.0
        self._numbers = itertools.count(1)
        self._calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()
        self._calls.put((0, "load", load))
        self._load_deadline = time.monotonic() + LOAD_DEADLINE_S

    def wait_until_loaded(self, cancel: Event) -> None:
        if not self.loaded:
            self._reply(0, self._load_deadline, cancel)
            self.loaded = True

    def call(self, method: str, arguments: tuple[Any, ...], deadline_s: float, cancel: Event) -> Any:
        self.wait_until_loaded(cancel)
        number = next(self._numbers)
        # A cancelled call that is still unanswered keeps its clock, so that steady cancelling cannot hide a hang.
        self.owed_since = self.owed_since or time.monotonic()
        self._calls.put((number, method, arguments))
        try:
            return self._reply(number, 0.0, cancel, deadline_s)
        except Cancelled:
            self._calls.put((number, "cancel", ()))
            raise

    def forget(self) -> None:
        self._calls.put((0, "forget", ()))

    def _reply(self, wanted: int, deadline: float, cancel: Event, patience_s: float = 0.0) -> Any:
        while not cancel.is_set():
            try:
                number, result, failure = self._replies.get(timeout=_POLL_S)
            except queue.Empty:
                allowed_s = patience_s * (WORKING_DEADLINES if self._worked_within(patience_s / 4) else 1)
                if time.monotonic() > max(deadline, (self.owed_since or 0.0) + allowed_s):
                    raise ModelFailed(f"{self._title} did not answer in time") from None
                continue
            self.owed_since = None if number == wanted else time.monotonic()
            if number in (wanted, None):
                if failure:
                    raise failure
                return result
        raise Cancelled

    def _worked_within(self, seconds: float) -> bool:
        now = time.monotonic()
        if now - self._worked_at > seconds / 4:  # no need to look at every poll
            with contextlib.suppress(psutil.Error):
                if (used_s := sum(psutil.Process(self.process.pid).cpu_times()[:2])) > self._used_s:
                    self._used_s, self._worked_at = used_s, now
        return now - self._worked_at < seconds

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._calls.put(None)

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            for call in iter(self._calls.get, None):
                pickle.dump(call, pipe)
                pipe.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self.process.stdout as pipe:
            while True:
                self._replies.put(pickle.load(pipe))
        self._replies.put((None, None, ModelFailed(f"{self._title}'s process ended")))


class Supervised:
    """A worker that starts on first use, and again after any failure. Calls from several threads take turns."""

    def __init__(self, module: str, title: str, deadline_s: float, *load: Any) -> None:
        self.deadline_s, self._life = deadline_s, (module, title, *load)
        self._child: Child | None = None
        self._turn = threading.Lock()

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def start(self) -> Child:
        """Begin loading, without waiting for it."""
        if self._child and self._child.loaded and self._child.process.poll() is not None:
            self.close()
        self._child = self._child or Child(*self._life)
        return self._child

    def wait_until_loaded(self) -> None:
        with self._sound() as child:
            child.wait_until_loaded(Event())

    def call(self, method: str, arguments: tuple[Any, ...], cancel: Event) -> Any:
        with self._sound() as child:
            return child.call(method, arguments, self.deadline_s, cancel)

    def forget(self) -> None:
        if child := self._child:
            child.forget()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    @contextlib.contextmanager
    def _sound(self) -> Iterator[Child]:
        with self._turn:
            try:
                yield self.start()
            except ModelFailed:
                self.close()
                raise
