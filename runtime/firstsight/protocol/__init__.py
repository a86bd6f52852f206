"""The wire format. A message is a channel and a payload, over MQTT and serial alike; docs/protocol.md is its spec."""

import re
import struct
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from firstsight.meaning.exposure import Exposure
from firstsight.protocol import adpcm

VERSION = 1
MAX_FRAME_BYTES = 2 * 1024 * 1024
MAX_PAYLOAD_BYTES = MAX_FRAME_BYTES + 2**17  # cut to this, any frame over the limit is still over it
MAX_JSON_BYTES = 8192
MAX_ADPCM_BYTES = 4096  # in one message, since it is decoded as it arrives
BEAT_S = 2.0  # between heartbeats, either way
SILENT_S = 7.0  # three missed heartbeats: the other side is gone

UP = ("frame", "control", "voice", "status")
DOWN = ("audio", "text", "hub")

_MAGIC = b"FS"
_FRAME = struct.Struct("<2sBH")  # magic, version, length of the JSON
_AUDIO = struct.Struct("<2sBBIIHH")  # magic, version, flags, boot, request, index, rate
_TONE = 1
_LAST, _CUT, _ADPCM = 1, 2, 4
_NUMBER = re.compile(rb'"(boot|request)"\s*:\s*"?(\d{1,10})(?!\d)')

Number = Annotated[int, Field(ge=0, lt=2**32)]
FrameSize = Literal["QVGA", "VGA", "SVGA", "UXGA"]
Ending = Literal["ok", "unusable", "error", "stopped"]
Action = Literal[
    "stop", "repeat", "flag", "menu", "choose", "pause", "resume", "next", "back", "spell", "faster", "slower", "listen"
]
Setting = Literal[
    "describe",
    "read",
    "watch",
    "aim",
    "light",
    "louder",
    "quieter",
    "faster",
    "slower",
    "pause recording",
    "resume recording",
]
Side = Literal["wearable", "companion"]
Sides = Literal["wearer", "picture"]  # whose left and right a frame shows


class ProtocolError(ValueError):
    """A payload is not a message of its channel."""


class Unsupported(ProtocolError):
    """It arrived whole, but has a version or a value that we do not know. Sending it again cannot help."""


class _Message(BaseModel):
    """Unknown fields are ignored, so that either side may add some."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    channel: ClassVar[str]
    boot: Number = 0  # drawn by the wearable at start-up; 0 is a client that does not number its requests
    request: Number = 0

    def encode(self) -> bytes:
        return self.model_dump_json(exclude_none=True).encode()


class Capture(_Message):
    channel = "frame"
    mode: Literal["describe", "read", "find", "ask", "watch", "more", "light"] | None = None  # None: the menu's
    words: str = ""
    stream: bool = False
    sides: Sides = "wearer"
    exposure: Exposure | None = None
    meters: bool | None = None  # the client can be asked for a frame with `exposure`
    image: bytes = Field(b"", exclude=True, repr=False)

    @field_validator("exposure", "meters", mode="wrap")
    @classmethod
    def _or_unknown(cls, value: object, validate: Callable[[object], object]) -> object:
        """The picture is of use without them."""
        try:
            return validate(value)
        except ValidationError:
            return None

    def encode(self) -> bytes:
        header = super().encode()
        return _FRAME.pack(_MAGIC, VERSION, len(header)) + header + self.image


class Control(_Message):
    channel = "control"
    action: Action
    cancels: Number | None = None  # the capture that this gesture's first press began
    step: Number = 0  # of the menu
    held: bool = False  # with listen: a button is held, so silence means that the menu is wanted
    microphone: Side = "wearable"  # with listen
    size: FrameSize | None = None  # with listen: of its picture, from a client that can take a larger one


class Adjustment(_Message):
    """It is no request: its numbers are not looked at, and what is playing goes on."""

    channel = "control"
    action: Literal["set"] = "set"
    setting: Setting
    quietly: bool = False


class Voice(_Message):
    """A piece of a spoken request."""

    channel = "voice"
    index: int = Field(ge=0, lt=2**16)
    rate_hz: int = Field(ge=8000, le=48000)
    last: bool = False
    cut: bool = False  # the client closed its microphone at the time limit
    pcm: bytes = Field(b"", repr=False)

    def encode(self) -> bytes:
        flags = _LAST * self.last | _CUT * self.cut
        return _AUDIO.pack(_MAGIC, VERSION, flags, self.boot, self.request, self.index, self.rate_hz) + self.pcm


class Vitals(_Message):
    channel = "status"
    rssi_dbm: float | None = None
    temperature_c: float | None = None
    underruns: Number | None = None
    light_ev: float | None = Field(default=None, ge=-30, le=30, strict=True)  # in light mode: see `Exposure.light_ev`
    sounded: bool | None = None  # with that: the client is playing the tone
    drifts: bool | None = None  # with that: it is of the pixels alone, which the camera keeps adjusting


class Chunk(_Message):
    channel = "audio"
    index: int = Field(ge=0, lt=2**16)
    rate_hz: int = Field(gt=0, lt=2**16)
    tone: bool = False
    pcm: bytes = Field(repr=False)

    @property
    def duration_s(self) -> float:
        return len(self.pcm) / 2 / self.rate_hz

    def encode(self) -> bytes:
        flags = _TONE if self.tone else 0
        return _AUDIO.pack(_MAGIC, VERSION, flags, self.boot, self.request, self.index, self.rate_hz) + self.pcm


class Text(_Message):
    channel = "text"
    kind: Literal["headline", "detail", "notice"]
    text: str
    spoken: str = ""  # what the voice is given
    runs: tuple[tuple[str, str], ...] | None = None  # for a client with a screen: the same by language, unless English
    source: Literal["template", "ocr", "model"] = "template"
    hedged: bool = False
    refused: str | None = None  # on a refusal, its subject
    ready_ms: float = 0  # since the companion received the request
    audio_ms: float = 0
    # For a client that shows the conversation: its number in this request, and its place if it is part of an answer.
    line: int | None = None
    picture: int | None = None
    answer: int | None = None
    index: int | None = None


class Cue(_Message):
    """The audio of a sentence is about to begin."""

    channel = "text"
    kind: Literal["cue"] = "cue"
    line: int
    in_ms: int
    audio_ms: int


class Transcript(_Message):
    """The words of a spoken request, for a client that can show them."""

    channel = "text"
    kind: Literal["heard"] = "heard"
    text: str


class End(_Message):
    channel = "text"
    kind: Literal["end"] = "end"
    status: Ending = "ok"
    error: str | None = None
    stages_ms: dict[str, float] | None = None


class Beat(_Message):
    """Its `boot` and `request` are the wearable's latest that the companion has seen."""

    channel = "hub"
    kind: Literal["beat"] = "beat"
    version: int = VERSION
    hub: Number  # drawn by the companion at start-up
    mode: str = "describe"
    stream: bool = False  # whether a press in that mode begins a stream
    size: FrameSize = "VGA"  # for the next capture
    output: Side = "wearable"
    microphone: Side | None = None  # whose is used; None if the companion cannot hear
    menu: tuple[str, ...] = ()
    era: int | None = None  # when it changes, a client drops the conversation that it shows


class Next(_Message):
    """Asks for one more frame of a stream, or for a better frame for a question."""

    channel = "hub"
    kind: Literal["next"] = "next"
    size: FrameSize | None = None  # of that better frame
    metered: bool | None = None  # with `size`: it is to have `exposure`, and may be smaller


class Meter(_Message):
    """Light mode is on: the client measures the light, and reports it in its status."""

    channel = "hub"
    kind: Literal["meter"] = "meter"
    volume: int = Field(ge=0, le=100)  # of the tone. At 0 the client stays silent, and the companion plays it


class Closed(_Message):
    """The companion has stopped listening, so the client closes its microphone."""

    channel = "hub"
    kind: Literal["closed"] = "closed"
    why: Literal["silence", "limit", "error"]


Up = Capture | Control | Adjustment | Voice | Vitals
Down = Chunk | Text | Cue | Transcript | End | Beat | Next | Meter | Closed

_JSON: dict[str, TypeAdapter] = {
    "control": TypeAdapter(Annotated[Control | Adjustment, Field(discriminator="action")]),
    "status": TypeAdapter(Vitals),
    "text": TypeAdapter(Annotated[Text | Cue | Transcript | End, Field(discriminator="kind")]),
    "hub": TypeAdapter(Annotated[Beat | Next | Meter | Closed, Field(discriminator="kind")]),
}


def topic(device: str, channel: str) -> str:
    return f"firstsight/{device}/{channel}"


def decode(channel: str, payload: bytes) -> Up | Down:
    try:
        if channel == "frame":
            return _decode_frame(payload)
        if channel == "audio":
            return _decode_chunk(payload)
        if channel == "voice":
            return _decode_voice(payload)
        if channel not in _JSON:
            raise ProtocolError("unknown channel")
        if channel in UP and len(payload) > MAX_JSON_BYTES:
            raise ProtocolError(f"{channel} message of more than {MAX_JSON_BYTES} bytes")
        return _JSON[channel].validate_json(payload)
    except struct.error:
        raise ProtocolError(f"malformed {channel} message") from None
    except ValidationError as error:
        damaged = any(fault["type"] == "json_invalid" for fault in error.errors())
        # The cause would quote the payload, and a wearer's words must stay out of logs.
        raise (ProtocolError if damaged else Unsupported)(f"malformed {channel} message") from None


def numbers_in(payload: bytes) -> tuple[int, int] | None:
    """The `boot` and `request` of a payload that did not decode. A wearable plays no notice that lacks them."""
    found: dict[bytes, int] = {}
    for name, digits in _NUMBER.findall(payload[: _FRAME.size + 2**16]):
        found.setdefault(name, int(digits))
    boot, request = found.get(b"boot", 0), found.get(b"request")
    if not boot or request is None or max(boot, request) >= 2**32:
        return None
    return boot, request


def _decode_frame(payload: bytes) -> Capture:
    if not payload.startswith(_MAGIC):
        return Capture(mode="describe", image=payload)
    _, version, length = _FRAME.unpack_from(payload)
    if version != VERSION:
        raise Unsupported(f"frame of protocol version {version}, not {VERSION}")
    start = _FRAME.size + length
    return Capture.model_validate_json(payload[_FRAME.size : start]).model_copy(update={"image": payload[start:]})


def _decode_chunk(payload: bytes) -> Chunk:
    magic, version, flags, boot, request, index, rate_hz = _AUDIO.unpack_from(payload)
    if (magic, version) != (_MAGIC, VERSION) or len(payload) % 2:
        raise ProtocolError("malformed audio message")
    pcm = payload[_AUDIO.size :]
    return Chunk(boot=boot, request=request, index=index, rate_hz=rate_hz, tone=bool(flags & _TONE), pcm=pcm)


def _decode_voice(payload: bytes) -> Voice:
    magic, version, flags, boot, request, index, rate_hz = _AUDIO.unpack_from(payload)
    if magic == _MAGIC and version != VERSION:
        raise Unsupported(f"voice of protocol version {version}, not {VERSION}")
    data, compressed = payload[_AUDIO.size :], flags & _ADPCM
    if magic != _MAGIC or (len(data) > MAX_ADPCM_BYTES if compressed else len(data) % 2):
        raise ProtocolError("malformed voice message")
    pcm = adpcm.decode(data) if compressed and data else data
    last, cut = bool(flags & _LAST), bool(flags & _CUT)
    return Voice(boot=boot, request=request, index=index, rate_hz=rate_hz, last=last, cut=cut, pcm=pcm)
