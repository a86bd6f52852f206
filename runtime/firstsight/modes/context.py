"""What a mode has to work with, and what it may yield."""

from collections import deque
from dataclasses import dataclass
from threading import Event

from firstsight.meaning.events import Dropped, Handover, Request, Seen, Sentence, Tick
from firstsight.meaning.statements import Sighting, Statement
from firstsight.modes.sightings import sightings_in
from firstsight.policy import Policy
from firstsight.view import View
from firstsight.view.tools import Tools
from firstsight.wearer import Kept, Wearer


@dataclass(frozen=True)
class StreamOver:
    """The stream has done its job, and wants no more frames."""


Step = Statement | Seen | Tick | Handover | Dropped | StreamOver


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
        self.memory = Memory(tools.policy(request.settings))
        if stream := request.stream:
            self.memory = tools.streams.setdefault(stream.id, self.memory)
            self.memory.heard.extend(stream.heard)
        self.policy: Policy = self.memory.policy
        self.policy.directions = request.settings.directions  # which may change while a stream runs

    def headline(self) -> tuple[Sighting, ...]:
        """What the policy would name of the scene."""
        return self.policy.headline(sightings_in(self.view.scene, self.policy.catalogue))
