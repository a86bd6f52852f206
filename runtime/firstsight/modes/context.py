"""What a mode has to work with, and what it may yield."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

import numpy as np

from firstsight.engines.model import Completion, Prompt, View
from firstsight.events import Dropped, Handover, Request, Seen, Sentence, Tick
from firstsight.meaning import Sighting, Statement, Target
from firstsight.modes.tools import Tools
from firstsight.page import Label
from firstsight.policy import Policy
from firstsight.scene import Box, Scene
from firstsight.teaching.look import LABEL_SIDE_PX
from firstsight.teaching.taught import Taught
from firstsight.vision.check import Flaw, flaw_of
from firstsight.vision.frame import Frame, decode
from firstsight.vision.sight import Glance, Sight
from firstsight.vision.view import view_of
from firstsight.wearer import Kept, Wearer

_SEEING_SIDE_PX = 512


@dataclass(frozen=True)
class StreamOver:
    """The stream has done its job, and wants no more frames."""


Step = Statement | Seen | Tick | Handover | Dropped | StreamOver


class Stopwatch:
    def __init__(self) -> None:
        self.stages_ms: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.stages_ms[stage] = self.stages_ms.get(stage, 0.0) + (time.perf_counter() - start) * 1000


class Unusable(Exception):
    def __init__(self, flaw: Flaw | Literal["hopeless"]) -> None:
        self.flaw = flaw


class Memory(Kept):
    """What lasts from one frame of a stream to the next. A stream has one frame in hand at a time."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.heard: deque[Sentence] = deque(maxlen=8)  # played, and not yet noted by the mode
        self.problem: Statement | None = None  # that the last frame had


@dataclass
class LastLook:
    """What a further question about the same picture reuses."""

    sight: Sight | None = None  # a trial may answer one wearer with several bundles
    glance: Glance | None = None
    shown: tuple[Glance, View, Scene] | None = None  # to the language model


@dataclass
class Context:
    """One request. The language model's calls are for after a Handover only, and `look` comes first."""

    request: Request
    tools: Tools
    wearer: Wearer
    memory: Memory
    last: LastLook
    cancel: Event = field(default_factory=Event)
    timed: Stopwatch = field(default_factory=Stopwatch)

    @classmethod
    def alone(cls, request: Request, tools: Tools, wearer: Wearer) -> "Context":
        """For a request that is no part of a stream."""
        language = tools.bundle.manifest.language
        policy = Policy(tools.sight.catalogue, language.doubts, language.detail_margins)
        return cls(request, tools, wearer, Memory(policy), wearer.picture.of(LastLook))

    @property
    def policy(self) -> Policy:
        return self.memory.policy

    @property
    def taught(self) -> Taught:
        return self.tools.taught(self.wearer)

    def decode(self, short_side_px: int = _SEEING_SIDE_PX) -> Frame:
        with self.timed("frame"):
            return decode(self.request.image, self.request.camera, short_side_px, self.cancel)

    def check(self, frame: Frame) -> None:
        with self.timed("frame"):
            if flaw := flaw_of(frame.image):
                raise Unusable(flaw)

    def see(self, frame: Frame) -> Glance:
        last = self.last.glance if self.last.sight is self.tools.sight else None
        field_of_view_deg = self.request.camera.field_of_view_deg or self.request.settings.field_of_view_deg
        again = self.request.mode in ("ask", "find") and not self.request.stream
        if again and last and (last.frame, last.field_of_view_deg) == (frame, field_of_view_deg):
            return last
        with self.timed("salience"):
            glance = self.tools.sight.see(frame, field_of_view_deg)
        self.last.sight, self.last.glance, self.last.shown = self.tools.sight, glance, None
        return glance

    def label(self, frame: Frame, box: Box | None = None) -> Label:
        """The largest words."""
        frame = self._sharp(frame)
        with self.timed("ocr"):
            return self.tools.reader.label(frame, box)

    def own_things(self, glance: Glance, target: Target | None = None) -> tuple[Sighting, ...]:
        with self.timed("taught"):
            return self.taught.sightings(glance, lambda: self._sharp(glance.frame), target)

    def look(self, glance: Glance) -> Scene:
        """Show the language model the frame. Returns the scene in the order that its detail should follow."""
        last = self.last.shown
        if last is None or last[0] is not glance:
            last = (glance, *view_of(glance.frame, glance.ranking, self.tools.bundle.manifest.language, self._segment))
        _, view, scene = last
        self.timed.stages_ms |= self.tools.model.look(view, self.cancel, reuse=self.request.mode == "ask")
        self.last.shown = last
        return scene

    def complete(self, prompts: Sequence[Prompt]) -> list[Completion]:
        with self.timed("decode"):
            return self.tools.model.complete(prompts, self.cancel)

    def probe(self, questions: Sequence[str]) -> list[float]:
        with self.timed("probe"):
            return self.tools.model.probe(questions, self.cancel)

    def _sharp(self, frame: Frame) -> Frame:
        """A frame that was shrunk for seeing is decoded again."""
        return self.decode(LABEL_SIDE_PX) if frame.image.width < frame.width else frame

    def _segment(self, pixels: np.ndarray) -> dict[str, np.ndarray]:
        with self.timed("qagnet"):
            return self.tools.model.segment(pixels, self.cancel)
