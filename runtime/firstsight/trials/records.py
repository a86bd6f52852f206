"""What a trial keeps."""

import re
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, Literal

from pydantic import BaseModel, Field, Json, field_serializer

from firstsight.config import Camera
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Kind, Mode, Source, Status
from firstsight.meaning.exposure import Exposure
from firstsight.meaning.scene import Bearing, Box, Medium, Role, Scene, Support, Thing, bearing_of
from firstsight.system import computer
from firstsight.trials.nouns import kind_of_words, name_of
from firstsight.wearer import Offsets

PLACES = ("first", "second", "third")
MAX_LABEL_CHARS = 100
MAX_NOTE_CHARS = 2000
NOT_KEPT = "(not kept)"
HOLD_LIMIT_S = 180
CUT_OFF = "the companion stopped"  # the outcome of an answer that a killed `serve` left open
STILL_OPEN = "it was merged from a copy made while it ran"  # a session's reason for stopping, until a later copy comes


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


def known_time(at: str | None) -> str | None:
    """None for a time that was read off a clock that had not been set."""
    return at if at and datetime.fromisoformat(at).timestamp() >= computer.EARLIEST_TIME_S else None


def local_time(at: str) -> str:
    if not known_time(at):
        return "an unknown time (the clock was not set)"
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M:%S}"


def seconds_since(at: str) -> float:
    return (datetime.fromisoformat(now()) - datetime.fromisoformat(at)).total_seconds()


class Session(BaseModel):
    """One participant on one device, from `trial start` to `trial stop`."""

    id: int
    trial: str
    participant: str
    device: str
    frames: bool
    text: bool
    hold: bool
    paused: bool
    started_at: str
    announced_at: str | None
    stopped_at: str | None
    stop_reason: str | None
    enrolment_id: int | None  # in a trial of tasks
    connected: bool  # the wearable, when `serve` last knew
    choices: Json[Offsets] = Offsets()  # the participant's Louder and Faster, which their next session starts with
    attempt_id: int | None  # the task that `serve` knows to be running
    uid: str  # the same on every companion
    companion: str  # that recorded it
    merged: bool  # from another companion, so its device is not ours, whatever it is called

    @property
    def state(self) -> str:
        if self.stopped_at:
            return f"stopped because {self.stop_reason}" if self.stop_reason else "stopped"
        if not self.announced_at:
            return "waiting for the device"
        if not self.connected:
            return "not recording, because the wearable is not connected"
        return "paused by the wearer" if self.paused else "recording"


class KeptThing(BaseModel):
    """A thing by its English name. Version 0.1.0 kept only boxes, by their class."""

    name: str = ""
    role: Role = "object"
    support: Support = Support.DOUBTFUL
    confidence: float
    angle_deg: float | None = None
    held: bool = False
    shown_in: Medium | None = None
    label: str = ""
    box: Box = Box(0, 0, 0, 0)
    salience: float = 0.0

    def model_post_init(self, _: object) -> None:
        self.name = self.name or self.label

    @classmethod
    def of(cls, thing: Thing) -> "KeptThing":
        return cls(name=name_of(thing.id), **vars(thing))

    @property
    def bearing(self) -> Bearing | None:
        return None if self.angle_deg is None else bearing_of(self.angle_deg)


class KeptScene(BaseModel):
    width: int
    height: int
    objects: list[KeptThing]  # with boxes, most salient first
    unboxed: list[KeptThing] = Field(default_factory=list)
    finger: bool = False
    hopeless: bool = False

    @classmethod
    def of(cls, scene: Scene) -> "KeptScene":
        unboxed = [KeptThing.of(thing) for thing in scene.things if not thing.boxed]
        return cls(**vars(scene), objects=list(map(KeptThing.of, scene.boxed)), unboxed=unboxed)

    @field_serializer("objects")
    def _without_roles(self, things: list[KeptThing]) -> list[dict[str, Any]]:
        return [thing.model_dump(exclude={"role"}) for thing in things]

    @field_serializer("unboxed")
    def _without_boxes(self, things: list[KeptThing]) -> list[dict[str, Any]]:
        return [thing.model_dump(exclude={"label", "box", "salience"}) for thing in things]


class Said(BaseModel):
    kind: Kind
    source: Source
    text: str
    spoken: str = ""  # what Piper was given, where that is not the text
    hedged: bool | None = None  # version 0.1.0 did not note it
    refused: str | None = None  # on a refusal, its subject
    labels: list[str] = Field(default_factory=list)  # COCO's, of the boxes that it speaks of
    names: list[str] | None = None  # of the things that it speaks of, boxed or not. Version 0.1.0 spoke the labels
    ready_ms: float = 0
    audio_ms: float = 0

    @property
    def named(self) -> list[str]:
        return self.labels if self.names is None else self.names


class Rating(BaseModel):
    labels: list[str]  # most important first; empty if the scene was skipped
    note: str = ""
    source: Literal["page", "csv"] = "page"
    before_speech: bool = False  # the speech was still being held
    meant: dict[str, str] = Field(default_factory=dict)  # by label, where the researcher has said what it stands for

    def kind_of(self, label: str) -> str:
        """By its COCO class if it has one: "Two men" is person."""
        return kind_of_words(self.meant.get(label, label))

    @property
    def nouns(self) -> list[str]:
        """Each kind of object once."""
        return list(dict.fromkeys(filter(None, map(self.kind_of, self.labels))))


def one_line(typed: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", typed).split())


def make_note(typed: str) -> str:
    note = "\n".join(map(one_line, typed.splitlines())).strip()
    if len(note) > MAX_NOTE_CHARS:
        raise FirstsightError(f"A note may have {MAX_NOTE_CHARS} characters at most.")
    return note


def make_rating(words: list[str], note: str, source: Literal["page", "csv"]) -> Rating:
    """Check what a person typed for the three places."""
    labels = [one_line(word) for word in words]
    while labels and not labels[-1]:
        labels.pop()
    if "" in labels:
        raise FirstsightError(f"The {PLACES[labels.index('')]} object is empty, but a later one is filled in.")
    if any(len(label) > MAX_LABEL_CHARS for label in labels):
        raise FirstsightError(f"An object's name may have {MAX_LABEL_CHARS} characters at most.")
    return Rating(labels=labels, note=make_note(note), source=source)


class Record(BaseModel):
    """One request and its answer. Users know it as a scene. Times count from the frame's arrival."""

    id: int | None = None
    session_id: int
    at: str = Field(default_factory=now)
    bundle: str
    mode: Mode = "describe"
    words: str = ""
    streamed: bool = False
    brief: bool = False
    age_s: float = 0.0  # of a picture that came with an earlier request
    attempt_id: int | None = None  # of the task that was running
    camera: Camera = Field(default_factory=Camera)
    exposure: Exposure | None = None  # that came beside the frame
    settings: dict[str, Any] = Field(default_factory=dict)
    health: dict[str, Any] = Field(default_factory=dict)
    frame: str | None = None  # a file in the session's folder
    scene: KeptScene | None = None
    sentences: list[Said] = Field(default_factory=list)
    headline_done: bool = False
    dropped: list[str] = Field(default_factory=list)  # the guard's rules, without the sentences
    status: Status | None = None  # None until the pipeline is done, and for good if it was cut short
    error: str = ""
    outcome: str | None = None  # how the speech ended; None while it lasts, and after a crash
    first_audio_ms: float | None = None
    stages_ms: dict[str, float] = Field(default_factory=dict)
    held: bool = False  # the speech waited for a rating
    holding: bool = False  # it still does
    flagged: bool = False

    @property
    def named(self) -> list[str]:
        """Each thing that the speech names, once and in order."""
        return list(dict.fromkeys(name for said in self.sentences for name in said.named))

    @property
    def top_three(self) -> list[str]:
        return self.named[: len(PLACES)]

    @property
    def waits_for_rating(self) -> bool:
        """A hold runs out even if `serve` was killed, and so could not end it."""
        return self.holding and abs(seconds_since(self.at)) <= HOLD_LIMIT_S

    @property
    def was_played(self) -> bool:
        """Whether any of its speech was. One that is held, or cut at once, has sentences that nobody heard."""
        return self.first_audio_ms is not None

    @property
    def ratable(self) -> bool:
        return self.mode == "describe" and self.scene is not None

    @property
    def speech(self) -> str:
        return " ".join(said.text for said in self.sentences)

    @property
    def kept_sentences(self) -> list[str]:
        """As they were given to Piper."""
        return [said.spoken or said.text for said in self.sentences if said.text != NOT_KEPT]

    def ready_ms(self, kind: Kind) -> float | None:
        return next((said.ready_ms for said in self.sentences if said.kind == kind), None)


@dataclass(frozen=True)
class Entry:
    session: Session
    record: Record
    rating: Rating | None
