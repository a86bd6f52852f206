"""What was asked for in words, spoken or typed, becomes a capture or a command."""

from typing import cast, get_args

from firstsight.dialogue import commands, light
from firstsight.dialogue.answer import Picture
from firstsight.dialogue.effects import Job
from firstsight.dialogue.floor import Floor
from firstsight.dialogue.streaming import Feed
from firstsight.dialogue.turn import Reply
from firstsight.meaning.messages import Say
from firstsight.meaning.wishes import STREAMS, Command, Lesson, Wish


def grant(floor: Floor, wish: Wish, picture: Picture | None, now_s: float) -> None:
    what = wish.what
    if what != "yes":
        floor.confirmation.drop()
    if what in get_args(Command):
        floor.drop_listening()
        commands.obey(floor, cast(Command, what), now_s)
        return
    if what == "light":
        floor.drop_listening()
        floor.interruption.clear()
        light.begin(floor, now_s)
        return
    floor.interruption.asked()
    if what in ("forget", "undo"):
        floor.drop_listening()
        floor.turn.begin(Reply(Job(floor.device, Lesson(floor.request(b"", "describe", wish.words), what)), now_s))
        return
    floor.ongoing = None
    if what != "ask":
        floor.drop_glimpse()
    floor.announce(now_s)  # first, so that nobody is recorded before being told
    if picture is None or not picture.image:  # an earlier one would pass for the present
        floor.refuse(Say.NO_PICTURE(), "the request had no frame", now_s)
    elif what == "ask":
        floor.answer(picture, "ask", wish.words, now_s, may_follow=True)
    elif what == "remember":
        floor.turn.begin(Reply(Job(floor.device, Lesson(floor.request(picture.image, "describe", wish.words))), now_s))
    else:  # a stream tells of the present, so it begins with a fresh frame
        floor.interruption.clear()
        floor.keep_open(Feed(STREAMS[what], wish.words, picture, floor.setup.narrow, now_s))
        floor.presence.greet()
