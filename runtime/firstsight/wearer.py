"""Who is being answered. What one wearer teaches, sets or asks hangs from their Wearer, and from nothing shared."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from firstsight.config import home
from firstsight.system.files import locked

State = TypeVar("State")


@dataclass(frozen=True)
class Owner:
    """Whose a stored thing is. A participant is a person apart from the wearable that they are lent."""

    kind: Literal["everyone", "command line", "pairing", "participant"]
    name: str = ""

    def __str__(self) -> str:
        return self.name or ("the " * (self.kind == "command line") + self.kind)

    @property
    def folder(self) -> Path:
        """Named by a digest, since two pairings may differ only in letter case, and some disks ignore that."""
        if self.kind == "everyone":
            return home()
        name = self.name.lower() if self.kind == "participant" else self.name
        return wearers_folder() / hashlib.sha256(f"{self.kind}:{name}".encode()).hexdigest()[:16]

    def erase(self) -> None:
        """For once the pairing or the participant is gone, when no lesson can begin to be stored for them."""
        if wearers_folder().exists():
            with locked(wearers_folder()):
                if self.folder.exists():
                    shutil.rmtree(self.folder)


EVERYONE, COMMAND_LINE = Owner("everyone"), Owner("command line")


def wearers_folder() -> Path:
    return home() / "wearers"


@dataclass(frozen=True)
class Offsets:
    """What a wearer has added to the settings."""

    volume: int = 0
    rate_wpm: int = 0


class Kept:
    """State in memory, one of each type, which the layers above define."""

    def __init__(self) -> None:
        self._states: dict[type, Any] = {}

    def of(self, kind: type[State]) -> State:
        """It starts as `kind()`."""
        return self._states.setdefault(kind, kind())


@dataclass(eq=False)
class Notes:
    """Of one picture. The requests that share them are one conversation."""

    worked_out: Kept = field(default_factory=Kept)
    said: Kept = field(default_factory=Kept)


@dataclass(eq=False)
class Wearer:
    owner: Owner = COMMAND_LINE
    offsets: Offsets = field(default_factory=Offsets)
    exists: Callable[[], bool] = lambda: True  # on the disk, where another command may have erased them
    picture: Kept = field(default_factory=Kept)  # what has been worked out of the last one that had no Notes
    conversation: Kept = field(default_factory=Kept)

    # Each is replaced and not emptied, so that work which is still under way stores nothing here afterwards.

    def forget_picture(self) -> None:
        self.picture = Kept()

    def forget(self) -> None:
        self.picture, self.conversation = Kept(), Kept()
