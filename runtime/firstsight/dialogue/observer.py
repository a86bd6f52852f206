"""How a trial watches a dialogue. No call may block: they are made on the way to first audio."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from firstsight.meaning.events import Event, Request
from firstsight.meaning.messages import Message, Say
from firstsight.wearer import Wearer

# "cancelled": the press was only the start of a longer gesture. It may follow another outcome.
Outcome = Literal["finished", "stopped", "superseded", "cancelled", "link lost", "output lost"]
Recording = Literal["off", "on", "paused"]


@dataclass(frozen=True)
class Override:
    """What a trial's condition changes for one device."""

    settings: Mapping[str, object] = field(default_factory=dict)  # valid values, by the names in Settings
    bundle: Path | None = None  # the folder of a bundle that answers in place of the companion's own


class ObservedTake(Protocol):
    """One frame and its answer. Times count from the frame's arrival."""

    @property
    def held(self) -> bool:
        """While true, the answer is worked out but neither spoken nor sent."""

    def event(self, event: Event, elapsed_ms: float) -> None: ...

    def first_audio(self, elapsed_ms: float) -> None: ...

    def end(self, outcome: Outcome) -> None: ...


class Observer(Protocol):
    """The messages returned are spoken to the wearer."""

    def era(self, device: str) -> Hashable:
        """Takes a value that it never had before whenever a session of this device starts, stops or is forgotten.

        It must change no later than `notices` tells of that. The dialogue then drops all that it has seen and said.
        """

    def participant(self, device: str) -> Wearer | None:
        """Who has the device in this era, if not its own wearer. The observer stores what they choose."""

    def notices(self, device: str) -> list[Message]: ...

    def override(self, device: str) -> Override: ...

    def heard_from(self, device: str) -> None:
        """Any message came, heartbeats included."""

    def pressed(self, device: str, action: str) -> None:
        """A gesture began: "capture", or a control's action. Its later messages, and a stream's frames, don't count."""

    def begin(self, device: str, request: Request, health: dict[str, Any]) -> ObservedTake | None: ...

    def flag(self, take: Any) -> Message: ...

    def state(self, device: str) -> Recording: ...

    def pause(self, device: str, paused: bool) -> Message: ...


class Unobserved:
    def era(self, device: str) -> Hashable:
        return None

    def participant(self, device: str) -> Wearer | None:
        return None

    def notices(self, device: str) -> list[Message]:
        return []

    def override(self, device: str) -> Override:
        return Override()

    def heard_from(self, device: str) -> None:
        pass

    def pressed(self, device: str, action: str) -> None:
        pass

    def begin(self, device: str, request: Request, health: dict[str, Any]) -> ObservedTake | None:
        return None

    def flag(self, take: Any) -> Message:
        return Say.NOT_RECORDED()

    def state(self, device: str) -> Recording:
        return "off"

    def pause(self, device: str, paused: bool) -> Message:
        return Say.NOT_RECORDING()
