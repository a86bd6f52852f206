"""This computer's own microphone."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Audio
from firstsight.speech.cards import Card, CardError, Device

BLOCK_S = 0.1


class MicrophoneError(FirstsightError):
    """There is no microphone, or the one in use went away."""


@contextmanager
def recording(device: str = "") -> Iterator[Iterator[Audio]]:
    """Endless blocks of BLOCK_S. `device` is part of an input's name, or empty for the default."""
    try:
        with closing(Card("input", device, _start)) as card:
            yield _blocks(card)
    except CardError as error:
        raise MicrophoneError(str(error)) from error


def _start(sounddevice: Any, found: Device) -> Any:
    form = {"device": found["index"], "samplerate": min(found["default_samplerate"], 48000)}
    stream = sounddevice.RawInputStream(channels=1, dtype="int16", latency="high", **form)
    stream.start()
    return stream


def _blocks(card: Card) -> Iterator[Audio]:
    rate_hz = int(card.samplerate)
    while True:
        yield Audio(card.read(round(BLOCK_S * rate_hz)), rate_hz)
