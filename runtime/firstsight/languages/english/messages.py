"""What the companion says of itself. Each failure has its remedy."""

from collections.abc import Callable

from firstsight.config import MAX_RATE_WPM, MAX_VOLUME, MIN_RATE_WPM, MIN_VOLUME
from firstsight.languages.english import health
from firstsight.languages.english.headline import own_name
from firstsight.languages.english.notices import REMARKS
from firstsight.languages.english.understanding.tidy import sentences, tidy
from firstsight.meaning.messages import Message, Objection, Say
from firstsight.meaning.statements import Remark
from firstsight.meaning.wishes import MAX_TALK_S

_ENTRIES = {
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
    "more": "Tell me more",
    "light": "Light",
}
_MODES = {
    "describe": "Describe mode.",
    "read": "Read mode. Press to read.",
    "watch": "Watch mode. Press to start.",
    "aim": "Aim and read. Press, and I will guide you to the print.",
    "light": "Light mode. Press to start.",
}

_STRAINS = {"heat": "I'm too hot", "memory": "I'm short of memory"}
_GIVEN_UP = {
    "describe": "so I'm not looking any further.",
    "more": "so I'm not looking any further.",
    "find": "so I can't look for that right now.",
    "ask": "so I can't answer that right now.",
}
_OBJECTIONS = {
    Objection.DARK: "is too dark. Take it again.",
    Objection.BRIGHT: "is too bright. Take it again.",
    Objection.TINY: "is too small. Take it again.",
    Objection.BLANK: "is blank. Take it again.",
    Objection.BLURRED: "is blurred. Take it again.",
    Objection.PERSON: "shows a person, and faces cannot be taught. Photograph the thing by itself.",
    Objection.SIGNAL: "shows a signal or stairs. Those cannot be taught, since a name could tell of their state.",
    Objection.NO_LABEL: "shows no label that can be read, and a medicine is never named by its looks. Show its"
    " label or barcode.",
    Objection.HOPELESS: "shows nothing that can be made out. Take it again, with the whole thing in view.",
    Objection.PARTLY_READ: "has print that is cut off or unreadable, and all of a medicine's label counts. Show "
    "the label alone.",
    Objection.TWO_LABELS: "shows other words than the other photos. Give photos of only one side of one medicine.",
    Objection.ANOTHER_LABEL: "shows other words than the medicine of that name. Use another name, or forget that "
    "one first.",
}
_RATES = {MIN_RATE_WPM: "Slowest speed.", MAX_RATE_WPM: "Fastest speed."}
_PHONE_FAULTS = {
    "ready": "Ready.",
    "no_companion": "No companion, so I can't see. Check that Firstsight is running, and that you are on its network. "
    "If so, reload this page and go past the browser's warning.",
    "not_sent": "That didn't reach the companion. Move closer to the Wi-Fi, and try again. If that fails, reload "
    "this page and go past the browser's warning.",
    "unpaired": "Not paired. On the companion, run Firstsight pair with the phone option, and open the new link.",
    "bad_link": "That link has been used, or is too old. On the companion, run Firstsight pair with the phone option, "
    "and open the new link.",
    "replaced": "Firstsight is open in another tab. Press to use it here.",
    "background": "I have stopped looking, because this page is not in front. Come back to it, and press to start.",
    "camera_refused": "I may not use the camera. Allow it in the browser's settings for this site, and press again.",
    "camera": "The camera isn't working. Close other apps that use it, and press again. Or choose a photo.",
    "facing": "This camera may be facing you, so left and right are the picture's.",
    "microphone_refused": "I may not use the microphone. Allow it in the browser's settings for this site, "
    "or type your question.",
    "microphone": "The microphone isn't working. Close other apps that use it, or type your question.",
    "talk_cut": "I have stopped listening, because this page is not in front. Come back to it, and ask again.",
    "photo": "I can't open that photo. Choose another, such as a JPEG.",
    "no_words": "Type a question, or the thing to find, first.",
    "may_sleep": "I can't keep the screen on. Turn off its automatic lock, or I will stop looking when it locks.",
    "camera_asked": "If the browser asks for the camera, choose Allow. To stop it asking, allow the camera in its "
    "settings for this site.",
    "microphone_asked": "If the browser asks for the microphone, choose Allow, and speak after the rising tone.",
    "sound": "The phone turned my sound off, so I have stopped. Press to start again.",
    "copied": "Copied.",
    "not_copied": "The browser would not copy it. Save it instead.",
    "saved": "Sent to your downloads.",
    "nothing_to_keep": "There is no answer yet. Take a picture first.",
}
_PAGE_LABELS = {
    "no_script": "Firstsight needs JavaScript. Turn it on for this site.",
    "conversation": "Conversation",
    "controls": "Controls",
    "talk": "Talk",
    "stop": "Stop",
    "repeat": "Repeat",
    "flag": "Flag as wrong",
    "asking": "Ask",
    "question": "A question, or a thing to find",
    "ask": "Ask",
    "last": "Ask about the last picture",
    "find": "Find it",
    "guide": "Guide me to it",
    "about_photo": "Questions are about your photo.",
    "use_camera": "Ask with the camera instead",
    "choose": "Choose a photo",
    "text": "Text",
    "copy": "Copy the text",
    "save": "Save the text",
    "mode": "Mode",
    "speech": "Speech",
    "reader": "Speak through my screen reader",
    "idle": "Press",
    "waiting": "Working",
    "answering": "Press to stop",
    "streaming": "Looking. Press to stop",
    "listening": "Listening",
    "unconnected": "Not connected",
}


def words(message: Message) -> str:
    wording = _WORDINGS[message.say]
    return wording if isinstance(wording, str) else wording(**dict(message.values))


def _heard(words: str) -> str:
    return f"I heard: {'. '.join(sentences(words)) or tidy(words)}."


def _remembered(name: str, photos: int) -> str:
    undo = " If that's wrong, say undo." if photos == 1 else ""
    more = " Show me another side, and say it again." if photos < 3 else ""
    return f"I'll remember this as {own_name(name)}.{more}{undo}"


def _not_theirs(name: str, everyones: bool) -> str:
    if everyones:
        return f"Everyone shares {own_name(name)}, so only Firstsight teach can forget it."
    return f"You haven't taught me {own_name(name)}."


def _undone(name: str, known_before: bool, known_after: bool) -> str:
    if not known_after:
        return f"I remember {own_name(name)} again."
    return f"I've forgotten {'that picture of ' * known_before}{own_name(name)}."


def _recording(frames: bool, text: bool) -> str:
    pictures = "Pictures are kept." if frames else "Pictures are not kept."
    read = " Questions and text that is read are kept." if text else ""
    return f"Trial recording is on. {pictures}{read} Hold the button to pause it."


_WORDINGS: dict[Say, str | Callable[..., str]] = {
    Say.READY: "Ready.",
    Say.FAILED: REMARKS[Remark.FAILED],
    Say.EARLIER: REMARKS[Remark.EARLIER],
    Say.VOICE_MISSING: "Your chosen voice can't be opened, so I am using my own. Check the voice setting.",
    Say.LANGUAGE_MISSING: "Your chosen language can't be used, so I am speaking English. Run Firstsight languages.",
    Say.GIVEN_UP: lambda strain, mode: f"{_STRAINS[strain]}, {_GIVEN_UP[mode]}",
    Say.ENTRY: lambda entry: _ENTRIES[entry],
    Say.OFFERED: lambda entry: f"{_ENTRIES[entry]}.",
    Say.MODE_CHOSEN: lambda entry: _MODES[entry],
    Say.VOLUME: lambda level: {MIN_VOLUME: "Lowest volume.", MAX_VOLUME: "Full volume."}.get(level, f"Volume {level}."),
    Say.RATE: lambda rate_wpm: _RATES.get(rate_wpm, f"Speed {rate_wpm}."),
    Say.STOPPED: "Stopped.",
    Say.HELP: "Ask a question, or say: describe, tell me more, read, watch, light, find my keys, guide me to the "
    "door, or remember this as my mug. You can also say: stop, repeat, back, next, resume, spell, faster, slower, "
    "louder, quieter, forget my mug, undo, pause recording, how are you, or shut down.",
    Say.NOTHING_TO_REPEAT: "Nothing to repeat yet.",
    Say.NOTHING_READ: "Nothing has been read yet.",
    Say.NOTHING_TO_SPELL: "The last answer has no print to spell.",
    Say.NO_MORE: "That was the end.",
    Say.REST_GONE: "There was more, which I no longer have. Take another picture.",
    Say.NO_EARLIER_PICTURE: "There is no picture to ask about. Take one first.",
    Say.GARBLED: "I couldn't understand the wearable's message. Please try again.",
    Say.UNKNOWN_REQUEST: "I don't know that request. Put the same version of Firstsight on the wearable and the "
    "companion.",
    Say.CUT_SHORT: "The link dropped, so the last answer was cut short.",
    Say.STREAM_CUT: "The link dropped. I have stopped looking. Press to start again.",
    Say.WEARABLE_GONE: "The wearable is not connected.",
    Say.OUTPUT_GONE: "The earphones are not connected, so speech has stopped.",
    Say.NO_FRESH_PICTURE: "No new picture. I can't see at the moment.",
    Say.STREAM_ENDED: "I have stopped looking. Press to start again.",
    Say.PHONE_FAULT: lambda fault: _PHONE_FAULTS[fault],
    Say.PAGE: lambda label: _PAGE_LABELS[label],
    Say.CLIP: lambda name, words: words,
    Say.STATUS: health.status,
    Say.SHUT_DOWN_ASKED: health.shut_down_asked,
    Say.HOW_TO_CONFIRM: "To confirm, say yes.",
    Say.NOT_CONFIRMED: "I didn't hear yes, so I'm staying on.",
    Say.NOTHING_TO_CONFIRM: "Nothing is waiting for a yes. I'm staying on.",
    Say.CANNOT_SHUT_DOWN: "I can only shut down when I run as the service. Shut the computer down in its usual way.",
    Say.GOODBYE: "Shutting down. Wait one minute before you unplug me.",
    Say.SHUT_DOWN_BY_ANOTHER: "Another wearer is shutting me down. I can't see for you until I'm switched on again.",
    Say.STILL_ON: "I couldn't shut down, and I'm still on. Before you unplug me, shut the computer down in its usual "
    "way.",
    Say.LIGHT_BEGUN: "Light. Higher is brighter.",
    Say.LIGHT_DRIFTS: "This camera adjusts itself, so trust the changes, and not the pitch.",
    Say.NO_LIGHT_READING: "I get no light reading. Update the wearable with Firstsight flash, or choose another mode.",
    Say.NOT_CAUGHT: "I didn't catch that.",
    Say.TOO_LONG: f"That was too long. Ask in {MAX_TALK_S:.0f} seconds or less.",
    Say.BROKEN: "Some of what you said was lost. Please say it again.",
    Say.DEAF: "I can't listen, since my bundle has no hearing. Export it again.",
    Say.HEARING_FAILED: "I can't listen right now. Please try again.",
    Say.MICROPHONE_GONE: "The companion's microphone is not connected.",
    Say.NO_PICTURE: "The picture didn't arrive. Please ask again.",
    Say.HEARD: _heard,
    Say.NEEDS_A_WEARABLE: lambda words: f"{_heard(words)} That is a command for a wearable, or for Firstsight wear.",
    Say.ASKED: lambda words: f"You asked: {'. '.join(sentences(words))}.",
    Say.REMEMBERED: _remembered,
    Say.UNTEACHABLE: lambda objection: f"I haven't remembered it. The picture {_OBJECTIONS[objection]}",
    Say.OBJECTION: lambda objection: _OBJECTIONS[objection],
    Say.NOT_REMEMBERED: "I couldn't remember that. Check the name and the taught things, with Firstsight teach.",
    Say.FORGOTTEN: lambda name: f"I've forgotten {own_name(name)}. If that's wrong, say undo.",
    Say.NOT_FORGOTTEN: "I couldn't change what you taught me. Check the taught things, with Firstsight teach.",
    Say.NOT_THEIRS: _not_theirs,
    Say.UNDONE: _undone,
    Say.NOTHING_TO_UNDO: "There is nothing to undo. To forget a thing, say forget, and its name.",
    Say.RECORDING: _recording,
    Say.RECORDING_STOPPED: lambda fault: f"Recording has stopped{f' because {fault.value}' if fault else ''}.",
    Say.PAUSED: "Recording paused.",
    Say.RESUMED: "Recording resumed.",
    Say.STILL_PAUSED: "Trial recording is paused. Hold the button to resume it.",
    Say.NOT_RECORDING: "Nothing is being recorded.",
    Say.FLAGGED: "Flagged as wrong.",
    Say.NOT_RECORDED: "That answer was not recorded, so it cannot be flagged.",
    Say.WAITING_FOR_RATING: "Waiting for your rating.",
    Say.SESSION_CHANGED: "The trial has changed, so that answer has stopped.",
}
