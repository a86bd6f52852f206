"""What was seen in a frame."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, NamedTuple

from firstsight.meaning.catalogue import built_in

Bearing = Literal["left", "ahead", "right"]
Medium = Literal["picture", "screen"]
Role = Literal["object", "subject", "landmark", "setting"]  # the subject is what the picture is of

# Half of one hour on a clock face, so that "ahead" and "12 o'clock" are the same sector.
AHEAD_DEG = 15.0


class Box(NamedTuple):
    """In pixels of the upright original."""

    x: float
    y: float
    w: float
    h: float

    @property
    def area(self) -> float:
        return self.w * self.h

    def shared_area(self, other: "Box") -> float:
        across = min(self.x + self.w, other.x + other.w) - max(self.x, other.x)
        down = min(self.y + self.h, other.y + other.h) - max(self.y, other.y)
        return max(across, 0.0) * max(down, 0.0)

    def iou(self, other: "Box") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0


def bearing_of(angle_deg: float) -> Bearing:
    if abs(angle_deg) <= AHEAD_DEG:
        return "ahead"
    return "left" if angle_deg < 0 else "right"


class Support(IntEnum):
    """How well the witnesses bear a name out, by the thresholds that were measured for the bundle's models."""

    DOUBTFUL = 0
    POSSIBLE = 1  # right about seven times in ten
    LIKELY = 2  # enough to count it beside a sure thing of its kind
    SURE = 3  # two witnesses agree, or one that is right 97 times in 100


@dataclass(frozen=True)
class Thing:
    """Something that was seen: in a box, in a region of the frame, or in the whole of it."""

    id: str  # in the catalogue, or else the words that it was sought by
    role: Role
    support: Support
    confidence: float
    angle_deg: float | None = None  # from the lens axis, where a box or a region gives one; negative is left
    held: bool = False  # in the wearer's hand
    shown_in: Medium | None = None  # None for a real thing
    # From the detector. Any other thing has an empty box, which fills and overlaps nothing.
    label: str = ""  # COCO's class
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    salience: float = 0.0  # comparable within one frame only

    @classmethod
    def detected(cls, label: str, box: Box, confidence: float, salience: float = 0, angle_deg: float = 0) -> "Thing":
        """Before any second witness."""
        seen = cls(built_in().id_of(label), "object", Support.DOUBTFUL, confidence, angle_deg)
        return replace(seen, label=label, box=box, salience=salience)

    @property
    def boxed(self) -> bool:
        return bool(self.label)

    @property
    def bearing(self) -> Bearing | None:
        return None if self.angle_deg is None else bearing_of(self.angle_deg)


@dataclass(frozen=True)
class Scene:
    width: int
    height: int
    things: tuple[Thing, ...]  # the boxed ones by salience, and then the others
    finger: bool = False  # over part of the lens
    hopeless: bool = False  # it shows nothing that could be named, so any name would be a guess

    @property
    def boxed(self) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.things if thing.boxed)

    def with_boxed(self, boxed: Iterable[Thing]) -> "Scene":
        return replace(self, things=(*boxed, *(thing for thing in self.things if not thing.boxed)))

    def share(self, thing: Thing) -> float:
        """How much of the frame its box fills."""
        return thing.box.area / (self.width * self.height)
