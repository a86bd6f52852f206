"""What the companion says of itself: its menu, its link and its limits."""

from dataclasses import replace

from firstsight.config import MAX_RATE_WPM, MAX_VOLUME, MIN_RATE_WPM, MIN_VOLUME
from firstsight.events import Sentence

NOT_RECORDED = "That answer was not recorded, so it cannot be flagged."
NOT_RECORDING = "Nothing is being recorded."
SESSION_CHANGED = "The trial has changed, so that answer has stopped."

NOTHING_TO_REPEAT = "Nothing to repeat yet."
NOTHING_READ = "Nothing has been read yet."
NOTHING_TO_SPELL = "The last answer has no print to spell."
NO_MORE = "That was the end."
REST_GONE = "There was more, which I no longer have. Take another picture."
NO_PICTURE = "There is no picture to ask about. Take one first."

GARBLED = "I couldn't understand the wearable's message. Please try again."
UNKNOWN_REQUEST = "I don't know that request. Put the same version of Firstsight on the wearable and the companion."

CUT_SHORT = "The link dropped, so the last answer was cut short."
STREAM_CUT = "The link dropped. I have stopped looking. Press to start again."
WEARABLE_GONE = "The wearable is not connected."
OUTPUT_GONE = "The earphones are not connected, so speech has stopped."
NO_FRESH_PICTURE = "No new picture. I can't see at the moment."
STREAM_ENDED = "I have stopped looking. Press to start again."

MENU = {
    "describe": "Describe",
    "read": "Read",
    "watch": "Watch",
    "louder": "Louder",
    "quieter": "Quieter",
    "pause recording": "Pause recording",
    "resume recording": "Resume recording",
    "resume": "Resume reading",
    "next": "Next",
    "back": "Back",
    "spell": "Spell",
    "faster": "Faster",
    "slower": "Slower",
    "aim": "Aim and read",
}
MODE_CHOSEN = {
    "describe": "Describe mode.",
    "read": "Read mode. Press to read.",
    "watch": "Watch mode. Press to start.",
    "aim": "Aim and read. Press, and I will guide you to the print.",
}

STRAINS = {"heat": "I'm too hot", "memory": "I'm short of memory"}
_GIVEN_UP = {
    "describe": "so I'm not looking any further.",
    "find": "so I can't look for that right now.",
    "ask": "so I can't answer that right now.",
}


def as_print(sentence: Sentence) -> Sentence:
    """For where speech takes up a quotation in its middle, so that it is not heard as our own words."""
    return replace(sentence, text=f"It says: {sentence.text}", spoken=f"It says: {sentence.spoken}", runs_on=False)


def offered(entry: str) -> str:
    return f"{MENU[entry]}."


def volume(level: int) -> str:
    return {MIN_VOLUME: "Lowest volume.", MAX_VOLUME: "Full volume."}.get(level, f"Volume {level}.")


def rate(rate_wpm: int) -> str:
    return {MIN_RATE_WPM: "Slowest speed.", MAX_RATE_WPM: "Fastest speed."}.get(rate_wpm, f"Speed {rate_wpm}.")


def given_up(strain: str, mode: str) -> str:
    return f"{STRAINS[strain]}, {_GIVEN_UP[mode]}"
