"""A spoken request is first listened to, and then granted."""

from typing import Literal

from firstsight.dialogue.answer import Picture
from firstsight.dialogue.floor import Floor
from firstsight.dialogue.granting import grant
from firstsight.dialogue.listening import Listening, Turning
from firstsight.meaning.messages import Message, Say
from firstsight.protocol import Closed, Next, Transcript


def listen(floor: Floor, listening: Listening, picture: Picture | None, now_s: float) -> None:
    floor.keep_open(listening)
    if picture:
        glimpse(floor, listening, picture)
    if not floor.setup.hears:
        stop(floor, Say.DEAF(), "the bundle has no hearing", now_s)
    elif listening.overhears and floor.setup.settings.microphone != "companion":
        stop(floor, Say.MICROPHONE_GONE(), "the settings do not allow that microphone", now_s)


def glimpse(floor: Floor, listening: Listening, picture: Picture) -> None:
    floor.keeper.saw(floor.turn.numbers, picture)
    if floor.setup.hears and listening.is_open and not listening.picture:
        floor.glimpse_at(picture)
    listening.saw(picture)


def advance(floor: Floor, listening: Listening, now_s: float) -> None:
    wish = listening.heard.wish
    match listening.take_turning(now_s):
        case Turning.QUIET:
            floor.effects.append(Closed(**floor.numbers, why="silence"))
            floor.interruption.await_menu()
        case Turning.TOO_LONG:
            stop(floor, Say.TOO_LONG(), "the request was over the time limit", now_s, "limit")
        case Turning.BROKEN:
            stop(floor, Say.BROKEN(), "some of the request's audio was lost", now_s)
        case Turning.NOT_UNDERSTOOD:
            floor.drop_listening()
            floor.say(Say.NOT_CONFIRMED() if floor.confirmation.take(now_s) else Say.NOT_CAUGHT(), now_s)
            floor.turn.fail("", "unusable")
        case Turning.UNDERSTOOD if wish:
            floor.effects.append(Transcript(**floor.numbers, text=listening.heard.words))
            if account := floor.turn.account:
                account.mode, account.spoken = wish.what, True
            if wish.what != "yes":
                floor.confirmation.drop()
            if wish.echo:
                floor.say(wish.echo, now_s)
            if wish.of_print and listening.size not in (None, size := floor.setup.frame_size("read")):
                floor.drop_glimpse()
                listening.enlarge(now_s)
                floor.effects.append(Next(**floor.numbers, size=size))
            else:
                grant(floor, wish, listening.picture, now_s)
        case Turning.READY if wish:
            grant(floor, wish, listening.picture, now_s)
        case None if job := listening.take_job():
            floor.effects.append(job)


def stop(floor: Floor, message: Message, error: str, now_s: float, why: Literal["limit", "error"] = "error") -> None:
    if isinstance(floor.ongoing, Listening):
        floor.drop_listening()
        floor.confirmation.drop()
        floor.effects.append(Closed(**floor.numbers, why=why))
        floor.refuse(message, error, now_s)
