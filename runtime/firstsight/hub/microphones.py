"""The companion's own microphone, open only while a wearer's button is held. No call waits for the sound system."""

import logging
import threading
from collections import deque
from dataclasses import dataclass, field

from firstsight.hearing import microphone
from firstsight.meaning.events import Audio

log = logging.getLogger(__name__)


@dataclass
class _Take:
    blocks: deque[Audio | None] = field(default_factory=deque)
    over: threading.Event = field(default_factory=threading.Event)


class Microphones:
    def __init__(self) -> None:
        self._takes: dict[str, _Take] = {}

    def open(self, device: str, name: str) -> None:
        self.close(device)
        take = self._takes[device] = _Take()
        threading.Thread(target=_record, args=(take, name), name="microphone", daemon=True).start()

    def take(self, device: str) -> list[Audio | None]:
        """What has been recorded since the last call. None stands for the microphone's loss."""
        take = self._takes.get(device)
        return [take.blocks.popleft() for _ in range(len(take.blocks))] if take else []

    def close(self, device: str) -> None:
        if take := self._takes.pop(device, None):
            take.over.set()


def _record(take: _Take, name: str) -> None:
    try:
        with microphone.recording(name) as blocks:
            for block in blocks:
                if take.over.is_set():
                    return
                take.blocks.append(block)
    except microphone.MicrophoneError as error:
        log.warning("%s", error)
        take.blocks.append(None)
