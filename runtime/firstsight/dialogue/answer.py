"""An answer that outlasts its request, and the listener's place in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from firstsight.config import Settings
from firstsight.dialogue.effects import Job
from firstsight.meaning.events import Done, Event, Handover, Mode, Request, Utterance
from firstsight.meaning.exposure import Exposure
from firstsight.protocol import Sides
from firstsight.wearer import Notes


@dataclass(eq=False)
class Picture:
    image: bytes  # empty once it is dropped
    taken_s: float
    sides: Sides = "wearer"
    exposure: Exposure | None = None
    meters: bool = False  # its camera can be asked for a frame of known exposure
    on_record: bool = True  # False: no trial took it when it came, so none may later
    notes: Notes = field(default_factory=Notes)
    number: int = 0  # for a client that shows the conversation; given when it is first answered from

    def drop(self) -> None:
        self.image, self.notes = b"", Notes()

    def lent_to(self, request: Request) -> Callable[[], Request | None]:
        """A request of this picture, to be had until the picture is dropped."""
        bare = replace(request, image=b"", notes=None)
        return lambda: replace(bare, image=image, notes=self.notes) if (image := self.image) else None


class AnswerState(Enum):
    QUICK = auto()
    READING = auto()
    PARKED = auto()
    WITH_MODEL = auto()
    WHOLE = auto()
    ABANDONED = auto()


class AnswerChange(Enum):
    READ = auto()  # a Handover
    ASK_MODEL = auto()  # a Handover to the language model
    FINISH = auto()
    INTERRUPT = auto()  # the listener asked for something else
    RESUME = auto()
    ABANDON = auto()


# Only a reading waits for its listener. The quick part is soon made again, and the language model holds one picture,
# which other wearers may be waiting to replace. A change that a state does not list leaves it as it is.
_NEXT: dict[AnswerState, dict[AnswerChange, AnswerState]] = {
    AnswerState.QUICK: {
        AnswerChange.READ: AnswerState.READING,
        AnswerChange.ASK_MODEL: AnswerState.WITH_MODEL,
        AnswerChange.FINISH: AnswerState.WHOLE,
        AnswerChange.INTERRUPT: AnswerState.ABANDONED,
        AnswerChange.ABANDON: AnswerState.ABANDONED,
    },
    AnswerState.READING: {
        AnswerChange.ASK_MODEL: AnswerState.WITH_MODEL,
        AnswerChange.FINISH: AnswerState.WHOLE,
        AnswerChange.INTERRUPT: AnswerState.PARKED,
        AnswerChange.ABANDON: AnswerState.ABANDONED,
    },
    AnswerState.PARKED: {  # the step that was under way may still bring an event
        AnswerChange.ASK_MODEL: AnswerState.ABANDONED,
        AnswerChange.FINISH: AnswerState.WHOLE,
        AnswerChange.RESUME: AnswerState.READING,
        AnswerChange.ABANDON: AnswerState.ABANDONED,
    },
    AnswerState.WITH_MODEL: {
        AnswerChange.READ: AnswerState.READING,
        AnswerChange.FINISH: AnswerState.WHOLE,
        AnswerChange.INTERRUPT: AnswerState.ABANDONED,
        AnswerChange.ABANDON: AnswerState.ABANDONED,
    },
    AnswerState.WHOLE: {},
    AnswerState.ABANDONED: {},
}


class KeptAnswer:
    def __init__(self, number: int, job: Job, picture: Picture, settings: Settings, earlier: Picture | None) -> None:
        self.number = number
        self.job: Job | None = job  # until it is over, since it holds the picture
        self.picture = picture
        self.earlier = earlier  # that it may turn out to be about
        self.settings = settings  # that its audio was made with
        self.state = AnswerState.QUICK
        self.utterances: list[Utterance] = []
        self.more: Mode | None = None  # the mode that gives the rest, after a short answer
        self.place = 0  # the sentence that the listener is at
        self._place_heard = False  # to its end

    @property
    def growing(self) -> bool:
        return self.job is not None

    @property
    def has_print(self) -> bool:
        return any(each.sentence.source == "ocr" for each in self.utterances)

    @property
    def unheard(self) -> int:
        """The sentence to go on from."""
        return self.place + self._place_heard

    def reach(self, index: int, heard: bool = False) -> None:
        self.place, self._place_heard = index, heard

    def add(self, event: Event) -> None:
        match event:
            case Utterance(sentence) if not sentence.dates:  # whoever tells it again decides on that
                self.utterances.append(event)
            case Handover(to_model):
                self.change(AnswerChange.ASK_MODEL if to_model else AnswerChange.READ)
            case Done():
                self.more = event.more
                self.change(AnswerChange.FINISH)

    def change(self, change: AnswerChange) -> None:
        self.state = _NEXT[self.state].get(change, self.state)
        if self.job is None:
            return
        if self.state is AnswerState.PARKED:
            self.job.parked.set()
        else:
            self.job.parked.clear()
        if self.state is AnswerState.ABANDONED:
            self.job.cancel.set()
        if not _NEXT[self.state]:
            self.job = None

    def print_at_place(self) -> tuple[str | None, ...]:
        """The printed words of the sentence at the place, or else of the nearest before it, or else after it."""
        nearest_first = [*reversed(self.utterances[: self.place + 1]), *self.utterances[self.place + 1 :]]
        return next((each.sentence.quoted for each in nearest_first if each.sentence.quoted), ())


@dataclass(frozen=True)
class Bookmark:
    """A sentence of an answer."""

    answer: KeptAnswer
    index: int

    @property
    def following(self) -> "Bookmark":
        return Bookmark(self.answer, self.index + 1)
