"""What a mode has to work with, and what it may yield."""

import io
from collections import deque
from copy import copy
from dataclasses import dataclass
from threading import Event

import numpy as np

from firstsight.meaning.events import Dropped, Handover, Request, Seen, Sentence, Tick, Unmetered
from firstsight.meaning.rendering import Rendering
from firstsight.meaning.scene import Box
from firstsight.meaning.statements import Sighting, Statement
from firstsight.modes.sightings import sightings_in
from firstsight.policy import Policy
from firstsight.teaching.look import LABEL_SIDE_PX
from firstsight.view import View
from firstsight.view.tools import Tools
from firstsight.wearer import Kept, Notes, Wearer

_MARGIN = 0.05  # of a box's longer side, around a closer look


@dataclass(frozen=True)
class StreamOver:
    """The stream has done its job, and wants no more frames."""


Step = Statement | Seen | Tick | Unmetered | Handover | Dropped | StreamOver


class Memory(Kept):
    """What lasts from one frame of a stream to the next. A stream has one frame in hand at a time."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.heard: deque[Sentence] = deque(maxlen=8)  # played, and not yet noted by the mode
        self.problem: Statement | None = None  # that the last frame had


class Context:
    """One request."""

    def __init__(self, request: Request, tools: Tools, wearer: Wearer, cancel: Event) -> None:
        self.request, self.tools, self.view = request, tools, View(request, tools, wearer, cancel)
        self.listener = tools.listener(request.settings.language)
        self.rendering: Rendering | None = None  # of its words, once they are understood
        self.memory = Memory(tools.policy(request.settings))
        if stream := request.stream:
            self.memory = tools.streams.setdefault(stream.id, self.memory)
            self.memory.heard.extend(stream.heard)
        self.policy: Policy = self.memory.policy
        self.policy.directions = request.settings.directions  # which may change while a stream runs

    def closer(self, box: Box) -> "Context":
        """The same request, about one part of its picture. Nothing of that part is kept."""
        frame, part, packed = self.view.frame(LABEL_SIDE_PX), copy(self), io.BytesIO()
        x, y, w, h = (each * frame.image.width / frame.width for each in box)
        margin_px = max(w, h) * _MARGIN + 1
        corners = max(x - margin_px, 0), max(y - margin_px, 0), x + w + margin_px, y + h + margin_px
        frame.image.crop(np.minimum(corners, frame.image.size * 2).round().tolist()).save(packed, "JPEG", quality=95)
        part.view = self.view.of(Request(packed.getvalue(), "ask", settings=self.request.settings, notes=Notes()))
        return part

    def headline(self) -> tuple[Sighting, ...]:
        """What the policy would name of the scene."""
        return self.policy.headline(sightings_in(self.view.scene, self.policy.catalogue))
