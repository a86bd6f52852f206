"""A request that needs no new picture, whether it came from the button, the menu or the voice."""

from firstsight.dialogue import captures, companion, menu, retelling
from firstsight.dialogue.floor import Floor
from firstsight.dialogue.menu import Entry
from firstsight.dialogue.retelling import Rest, Retelling
from firstsight.dialogue.turn import Reply
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.wishes import Command
from firstsight.protocol import Action, Setting

_STEPS = {
    "louder": menu.VOLUME_STEP,
    "quieter": -menu.VOLUME_STEP,
    "faster": menu.RATE_STEP_WPM,
    "slower": -menu.RATE_STEP_WPM,
}


def obey(floor: Floor, command: Action | Entry | Command, now_s: float) -> None:
    was_reading = floor.interruption.take_reading()
    match command:
        case "stop":
            floor.interruption.clear()
            floor.say(Say.STOPPED(), now_s)
        case "help":
            floor.say(Say.HELP(), now_s)
        case "status" | "shut down" | "yes":
            companion.obey(floor, command, now_s)
        case "describe" | "read" | "watch" | "aim" | "light":
            floor.interruption.clear()
            floor.say(_set(floor, command), now_s)
        case "louder" | "quieter" | "faster" | "slower":
            floor.say(_set(floor, command), now_s)
            if was_reading and floor.keeper.answer:
                floor.keep_open(retelling.carry_on(floor.keeper.answer, floor.language))
        case "pause recording" | "resume recording":
            floor.say(_set(floor, command), now_s)
        case "flag":
            floor.say(floor.observation.flag(floor.keeper.answer), now_s)
        case "more":
            floor.interruption.asked()
            floor.announce(now_s)  # first, so that nobody is recorded before being told
            captures.look_back(floor, "more", "", now_s)
        case "repeat" | "resume" | "next" | "back" | "spell":
            _move(floor, command, now_s)


def adjust(floor: Floor, setting: Setting, quietly: bool, now_s: float) -> None:
    """A setting that is no request, and so ends nothing."""
    confirmation = _set(floor, setting)
    if setting in _STEPS and floor.turn.active:
        floor.revoice()
    if not quietly:
        floor.interject(confirmation, now_s)
    floor.presence.greet()


def advance(floor: Floor, telling: Retelling, now_s: float) -> None:
    if floor.turn.unfinished or floor.turn.unplayed >= retelling.AHEAD:
        return  # one script at a time keeps the sentences in order
    if line := telling.next_line(floor.settings):
        floor.turn.begin(Reply(floor.script(line.words), now_s, mark=line.mark))
    elif telling.is_over:
        floor.ongoing = None


def _set(floor: Floor, setting: Setting) -> Message:
    if setting in _STEPS:
        return _change_voice(floor, setting)
    if setting in menu.PRESSES:
        floor.menu.press = menu.PRESSES[setting]
        return Say.MODE_CHOSEN(entry=setting)
    return floor.observation.pause(setting == "pause recording")


def _change_voice(floor: Floor, command: str) -> Message:
    wearer, of_volume = floor.wearer, command in ("louder", "quieter")
    wearer.offsets = (menu.louder if of_volume else menu.faster)(wearer.offsets, _STEPS[command], floor.base_settings)
    if wearer is floor.own_wearer:
        floor.effects.append(wearer.offsets)
    return Say.VOLUME(level=floor.settings.volume) if of_volume else Say.RATE(rate_wpm=floor.settings.rate_wpm)


def _move(floor: Floor, move: retelling.Move, now_s: float) -> None:
    match retelling.plan(move, floor.keeper.answer, floor.language, now_s):
        case Rest(picture, mode):
            floor.answer(picture, mode, "", now_s)
        case Retelling() as telling:
            floor.keep_open(telling)
        case Message() as message:
            floor.say(message, now_s)
