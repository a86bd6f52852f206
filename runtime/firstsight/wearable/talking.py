"""This computer's microphone in place of the wearable's."""

import threading
from collections.abc import Callable
from contextlib import ExitStack

import click

from firstsight.hearing import microphone
from firstsight.meaning.wishes import MAX_TALK_S
from firstsight.protocol import FrameSize
from firstsight.wearable.client import Wearable


class Talking:
    """One spoken request. The microphone is open until `finish`, for MAX_TALK_S at most."""

    def __init__(self, wearable: Wearable, capture: Callable[[FrameSize], bytes], device: str) -> None:
        self._wearable, self._finished = wearable, threading.Event()
        with ExitStack() as stack:
            self._blocks = stack.enter_context(microphone.recording(device))
            self._answer = wearable.talk(capture)
            self._open = stack.pop_all()
        self._thread = threading.Thread(target=self._send, name="microphone", daemon=True)
        self._thread.start()

    @property
    def is_open(self) -> bool:
        return self._thread.is_alive()

    def finish(self) -> None:
        self._finished.set()
        self._thread.join(timeout=2)

    def _send(self) -> None:
        sent_s = 0.0
        try:
            with self._open:
                for block in self._blocks:
                    sent_s += block.duration_ms / 1000
                    last, cut = self._finished.is_set(), sent_s >= MAX_TALK_S
                    if not self._wearable.speak(self._answer, block, last or cut, cut and not last) or last or cut:
                        return
        except microphone.MicrophoneError as error:
            click.echo(error, err=True)
            self._wearable.stop()
