"""A PDF's pages, drawn by PDFium in a child process. A small file can ask for any amount of memory or time."""

import atexit
import contextlib
import os
import time
from pathlib import Path
from threading import Event
from typing import Any

import psutil
from PIL import Image

from firstsight.engines.supervisor import Child
from firstsight.errors import Cancelled, ModelFailed
from firstsight.meaning.page import PAGE_GIGABYTES, PAGE_SECONDS
from firstsight.vision.typeset import Refused, Typeset

MOST_BYTES, MOST_S = PAGE_GIGABYTES * 10**9, float(PAGE_SECONDS)
_SPARE_BYTES = 300 * 10**6  # a worker that holds more is not kept, since the next page would be charged for it


class PdfRefused(Exception):
    def __init__(self, why: Refused) -> None:
        self.why = why


class _Worker:
    def __init__(self, cancel: Event) -> None:
        self.parent = os.getpid()
        self.child = Child("firstsight.vision.pdf_worker", "the PDF reader")
        try:
            # On Windows the process that was started may be only a launcher.
            self._process = psutil.Process(self.child.call("pid", (), PAGE_SECONDS, cancel))
        except BaseException:
            self.child.kill()
            raise

    @property
    def held_bytes(self) -> int:
        with contextlib.suppress(psutil.Error):
            return self._process.memory_info().rss
        return 0


class _Watch(Event):
    """Set by a cancel, and by the limits. A Child asks it every few milliseconds while it waits."""

    def __init__(self, worker: _Worker, cancel: Event) -> None:
        super().__init__()
        self._worker, self._cancel, self._deadline = worker, cancel, time.monotonic() + MOST_S

    def is_set(self) -> bool:
        return self._cancel.is_set() or time.monotonic() > self._deadline or self._worker.held_bytes > MOST_BYTES


_spare: list[_Worker] = []  # starting one takes longer than drawing a page


def _worker(cancel: Event) -> _Worker:
    with contextlib.suppress(IndexError):
        worker = _spare.pop()
        if worker.parent == os.getpid():
            try:
                worker.child.call("pid", (), PAGE_SECONDS, Event())
                return worker
            except ModelFailed:  # it died while idle, which is no fault of this file
                worker.child.kill()
    return _Worker(cancel)


@atexit.register
def end_spare_workers() -> None:
    with contextlib.suppress(IndexError):
        while worker := _spare.pop():
            if worker.parent == os.getpid():
                worker.child.kill()


class Pdf:
    """For one thread at a time. A page that costs its worker does not cost the next page."""

    def __init__(self, path: Path, cancel: Event) -> None:
        self._path, self._cancel = path.resolve(), cancel
        self._worker: _Worker | None = None
        try:
            self.pages: int = self._call("pages")
        except BaseException:
            self.close()
            raise

    def render(self, index: int, short_side_px: int, most_pixels: int) -> tuple[Image.Image, Typeset]:
        size, pixels, typeset = self._call("render", index, short_side_px, most_pixels)
        return Image.frombytes("RGB", size, pixels), typeset

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker and _spare:
            worker.child.kill()
        elif worker:
            worker.child.forget()
            _spare.append(worker)

    def _call(self, method: str, *arguments: int) -> Any:
        worker, self._worker = self._worker or _worker(self._cancel), None
        try:
            result = worker.child.call(method, (self._path, *arguments), 2 * MOST_S, _Watch(worker, self._cancel))
            self._worker = worker if worker.held_bytes < _SPARE_BYTES else None
        except Cancelled:
            if self._cancel.is_set():
                raise
            result = Refused.WORK
        except ModelFailed:
            result = Refused.DAMAGED
        finally:
            if not self._worker:
                worker.child.kill()
        if isinstance(result, Refused):
            raise PdfRefused(result)
        return result
