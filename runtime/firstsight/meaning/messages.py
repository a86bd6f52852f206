"""What the companion says of itself: its menu, its link, its hearing and its trials. None of it is about a picture."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal


class Say(Enum):
    """Each language words every one. A comment names the values that it is called with."""

    READY = auto()
    FAILED = auto()
    EARLIER = auto()
    VOICE_MISSING = auto()
    LANGUAGE_MISSING = auto()
    GIVEN_UP = auto()  # strain, mode

    # The menu, and moving through an answer
    ENTRY = auto()  # entry
    OFFERED = auto()  # entry
    MODE_CHOSEN = auto()  # entry
    VOLUME = auto()  # level
    RATE = auto()  # rate_wpm
    STOPPED = auto()
    HELP = auto()
    NOTHING_TO_REPEAT = auto()
    NOTHING_READ = auto()
    NOTHING_TO_SPELL = auto()
    NO_MORE = auto()
    REST_GONE = auto()
    NO_EARLIER_PICTURE = auto()

    # The link
    GARBLED = auto()
    UNKNOWN_REQUEST = auto()
    CUT_SHORT = auto()
    STREAM_CUT = auto()
    WEARABLE_GONE = auto()
    OUTPUT_GONE = auto()
    NO_FRESH_PICTURE = auto()
    STREAM_ENDED = auto()
    PHONE_FAULT = auto()  # fault, of PHONE_FAULTS
    PAGE = auto()  # label, of PAGE_LABELS
    CLIP = auto()  # name and words, of one that the wearable says with no companion

    # How it is, and shutting down
    STATUS = auto()  # troubles, recording
    SHUT_DOWN_ASKED = auto()  # others
    HOW_TO_CONFIRM = auto()
    NOT_CONFIRMED = auto()
    NOTHING_TO_CONFIRM = auto()
    CANNOT_SHUT_DOWN = auto()
    GOODBYE = auto()
    SHUT_DOWN_BY_ANOTHER = auto()
    STILL_ON = auto()

    # Light mode
    LIGHT_BEGUN = auto()
    LIGHT_DRIFTS = auto()
    NO_LIGHT_READING = auto()

    # Hearing
    NOT_CAUGHT = auto()
    TOO_LONG = auto()
    BROKEN = auto()
    DEAF = auto()
    HEARING_FAILED = auto()
    MICROPHONE_GONE = auto()
    NO_PICTURE = auto()
    HEARD = auto()  # words
    NEEDS_A_WEARABLE = auto()  # words
    ASKED = auto()  # words

    # Lessons
    REMEMBERED = auto()  # name, photos
    UNTEACHABLE = auto()  # objection
    OBJECTION = auto()  # objection, as the rest of a sentence about a picture
    NOT_REMEMBERED = auto()
    FORGOTTEN = auto()  # name
    NOT_FORGOTTEN = auto()
    NOT_THEIRS = auto()  # name, everyones
    UNDONE = auto()  # name, known_before, known_after
    NOTHING_TO_UNDO = auto()

    # Trials
    RECORDING = auto()  # frames, text
    RECORDING_STOPPED = auto()  # fault, of RecordingFault, or None
    PAUSED = auto()
    RESUMED = auto()
    STILL_PAUSED = auto()
    NOT_RECORDING = auto()
    FLAGGED = auto()
    NOT_RECORDED = auto()
    WAITING_FOR_RATING = auto()
    SESSION_CHANGED = auto()

    def __call__(self, **values: object) -> "Message":
        return Message(self, tuple(values.items()))


@dataclass(frozen=True)
class Message:
    say: Say
    values: tuple[tuple[str, object], ...] = ()


Trouble = Literal["heat", "memory", "detail", "disk", "slow", "slow detail"]

PHONE_FAULTS = (
    *("ready", "no_companion", "not_sent", "unpaired", "bad_link", "replaced", "background", "may_sleep"),
    *("camera_refused", "camera", "facing", "photo", "microphone_refused", "microphone", "talk_cut", "no_words"),
    *("camera_asked", "microphone_asked", "sound", "copied", "not_copied", "saved", "nothing_to_keep"),
)

PAGE_LABELS = (
    *("no_script", "conversation", "controls", "talk", "stop", "repeat", "flag", "asking", "question", "ask", "last"),
    *("find", "guide", "about_photo", "use_camera", "choose", "text", "copy", "save", "mode", "speech", "reader"),
    *("idle", "waiting", "answering", "streaming", "listening", "unconnected"),
)


class Objection(Enum):
    """To a photo of a thing that is being taught. The first five are a frame's flaws."""

    DARK = "dark"
    BRIGHT = "bright"
    TINY = "tiny"
    BLANK = "blank"
    BLURRED = "blurred"
    PERSON = "person"
    SIGNAL = "signal"
    NO_LABEL = "no_label"
    HOPELESS = "hopeless"
    PARTLY_READ = "partly_read"
    TWO_LABELS = "two_labels"
    ANOTHER_LABEL = "another_label"


class RecordingFault(str, Enum):
    """The values are as a trial stores them."""

    DISK_FULL = "the disk is full"
    DISK_SLOW = "the disk is too slow"
    CANNOT_SAVE = "it could not be saved"
    FILES_GONE = "its files were moved or emptied"
