"""espeak-ng's own voice, for a language that has none of Piper's. It is robotic, but quick and plain.

Piper holds the whole of espeak-ng, of which it uses only the phonemes. There is one of it in a process, so Piper's lock
guards it here too. The constants are those of speak_lib.h.
"""

import ctypes
from functools import cache

import numpy as np
import piper.voice
from piper import espeakbridge  # type: ignore[attr-defined, unused-ignore]

from firstsight.errors import FirstsightError

RATE_HZ = 22050

_BY_CHARACTER, _UTF8 = 1, 1
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)
_pieces: list[bytes] = []


@_Callback
def _collect(samples: ctypes.c_void_p, count: int, _: int) -> int:
    _pieces.append(ctypes.string_at(samples, 2 * count) if count else b"")
    return 0


@cache
def library() -> ctypes.CDLL | None:
    """None where Piper's build does not export it, as on Windows."""
    found = ctypes.CDLL(espeakbridge.__file__)
    return found if hasattr(found, "espeak_Synth") else None


def synthesise(text: str, voice: str) -> np.ndarray:
    """Piper must have phonemised something first, which starts espeak-ng. The text is never taken as markup."""
    espeak, data = library(), text.encode()
    assert espeak
    with piper.voice._ESPEAK_PHONEMIZER_LOCK:
        espeak.espeak_SetSynthCallback(_collect)
        size = ctypes.c_size_t(len(data) + 1)
        failed = espeak.espeak_SetVoiceByName(voice.encode()) or espeak.espeak_Synth(
            data, size, 0, _BY_CHARACTER, 0, _UTF8, None, None
        )
        pcm = b"".join(_pieces)
        _pieces.clear()
    if failed:
        raise FirstsightError(f"espeak-ng cannot speak as {voice!r}.")
    return np.frombuffer(pcm, np.int16) / np.float32(32768)
