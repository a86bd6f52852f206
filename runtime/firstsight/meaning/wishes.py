"""What goes into hearing and what comes out of it."""

from dataclasses import dataclass
from typing import Literal

from firstsight.meaning.events import Audio, Mode, Request
from firstsight.meaning.messages import Message
from firstsight.wearer import Notes

MAX_TALK_S = 20.0

OfCompanion = Literal["status", "shut down", "yes"]
Command = Literal[
    "stop",
    "repeat",
    "flag",
    "resume",
    "next",
    "back",
    "spell",
    "faster",
    "slower",
    "louder",
    "quieter",
    "pause recording",
    "resume recording",
    "help",
    OfCompanion,
]
Task = Literal["ask", "guide", "watch", "aim", "remember"]  # each needs a picture
Unlearning = Literal["forget", "undo"]
Light = Literal["light"]  # the tone that follows it
STREAMS: dict[str, Mode] = {"guide": "find", "watch": "watch", "aim": "read"}


@dataclass(frozen=True)
class Wish:
    """What spoken words ask for."""

    what: Command | Task | Unlearning | Light
    words: str = ""  # the question, the thing to be guided to, or the name to remember or forget
    of_print: bool = False  # it will be answered by reading a new picture
    echo: Message | None = None  # said first, where the answer would not show what was heard


@dataclass(frozen=True)
class Heard:
    """What has been made of a recording so far."""

    voiced: bool = False  # somebody spoke in it
    words: str = ""
    wish: Wish | None = None  # None: not understood, or not yet transcribed
    until_s: float = 0.0  # how far into the recording it was transcribed


@dataclass(frozen=True)
class Recording:
    """Work: hear this, and yield one Heard."""

    audio: Audio  # from the start
    whole: bool = True
    before: Heard = Heard()  # of a shorter part of it
    notes: Notes | None = None  # of the conversation that it may follow from
    language: str = "en"


@dataclass(frozen=True)
class Glimpse:
    """Work: see, read and look at the picture now, so that the request which is being spoken need not."""

    request: Request


@dataclass(frozen=True)
class Lesson:
    """Work: learn the thing in the picture by the request's words, forget the thing that they name, or undo either."""

    request: Request
    what: Literal["remember"] | Unlearning = "remember"


Errand = Recording | Glimpse | Lesson
