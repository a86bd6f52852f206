"""What goes into the pipeline and what comes out of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from firstsight.config import Camera, Settings
from firstsight.meaning.exposure import Exposure
from firstsight.meaning.scene import Scene, Thing
from firstsight.wearer import Notes, Wearer

Mode = Literal["describe", "read", "find", "ask", "watch", "more"]
Kind = Literal["headline", "detail", "notice"]
Source = Literal["template", "ocr", "model"]
Status = Literal["ok", "unusable", "error"]

MAX_WORDS_CHARS = 500
OLD_S = 30.0  # an answer from an older picture is said to be an earlier one


class Run(NamedTuple):
    language: str
    words: str


@dataclass(frozen=True)
class Sentence:
    kind: Kind
    source: Source
    text: str  # as it is written
    about: tuple[Thing, ...] = ()  # what it speaks of
    hedged: bool = False
    refused: str | None = None  # on a refusal, its subject
    spoken: str = ""  # what Piper is given; the text if none is given
    phrases: tuple[str, ...] = ()  # the same in parts, where the voice may have a recording of each
    runs: tuple[Run, ...] = ()  # the same by language, unless it is all English
    quoted: tuple[str | None, ...] = ()  # the printed words in it, for spelling. None stands for an unreadable one
    runs_on: bool = False  # it is print, and only an earlier sentence says so
    dates: bool = False  # it says only that what follows is old

    def __post_init__(self) -> None:
        object.__setattr__(self, "spoken", self.spoken or self.text)


class StreamId:
    """Stands for one streaming request. The pipeline keeps its memory of the stream for as long as this lives."""


@dataclass(frozen=True)
class Stream:
    """What the player knows of a stream as one of its frames is sent. It is frozen, since threads share it."""

    id: StreamId = field(default_factory=StreamId)
    speaking: bool = False
    heard: tuple[Sentence, ...] = ()  # played to their end since the frame before was sent


@dataclass(frozen=True)
class Request:
    image: bytes | Path  # bytes came over a link and get a frame's limits; a path gets a file's
    mode: Mode = "describe"
    words: str = ""  # the question, or the thing to find
    settings: Settings = field(default_factory=Settings)
    camera: Camera = field(default_factory=Camera)
    stream: Stream | None = None
    brief: bool = False  # a reading stops after its first block
    age_s: float = 0.0  # of the picture, when it is one that came with an earlier request
    wearer: Wearer | None = None  # None for the command line, or a program
    notes: Notes | None = None  # without them, nothing follows from an earlier request
    # Gives the same request of the picture that was last spoken of, which a follow-up may mean in place of this one.
    # It is a call, so that a long answer does not keep that picture past its time.
    earlier: "Callable[[], Request | None] | None" = None
    exposure: Exposure | None = None  # that came beside the picture. A file may hold its own
    meters: bool = False  # its camera can be asked for a frame of known exposure


@dataclass(frozen=True)
class Audio:
    pcm: bytes  # mono, 16 bits, little-endian
    rate_hz: int

    @property
    def duration_ms(self) -> float:
        return len(self.pcm) / 2 / self.rate_hz * 1000


@dataclass(frozen=True)
class Seen:
    scene: Scene


@dataclass(frozen=True)
class Recalled:
    """The answer is to the request's `earlier` one, and its own picture is not used. It precedes all that is said."""

    request: Request


@dataclass(frozen=True)
class Utterance:
    sentence: Sentence
    audio: Audio


@dataclass(frozen=True)
class Tick:
    """A fresh frame of a stream was analysed."""


@dataclass(frozen=True)
class Unmetered:
    """Nothing is said. The question is to be put again, of a frame whose exposure is known."""


@dataclass(frozen=True)
class Handover:
    """The quick part is over. What follows takes seconds."""

    # The language model is quickest on one picture at a time, so answers take turns past a handover to it.
    # A further handover to it gives up the turn, and waits for another.
    # Reading needs no such turn, and may be followed by a handover that does.
    to_model: bool = True


@dataclass(frozen=True)
class Dropped:
    """The policy kept a model's sentence, or a statement that it has no rule for, from being spoken."""

    text: str
    rule: str


@dataclass(frozen=True)
class Span:
    """One run of a stage, counted from the start of its answer."""

    stage: str
    start_ms: float
    end_ms: float


@dataclass(frozen=True)
class Done:
    """The last event of every answer that was not cancelled."""

    status: Status
    error: str = ""
    stages_ms: dict[str, float] = field(default_factory=dict)
    ends_stream: bool = False  # no more frames are wanted
    more: Mode | None = None  # the mode that gives the rest, which the answer has offered
    failure: str = field(default="", compare=False)  # its kind, for the log, which `error` must stay out of
    spans: list[Span] = field(default_factory=list, compare=False)


Event = Recalled | Seen | Utterance | Tick | Unmetered | Handover | Dropped | Done
