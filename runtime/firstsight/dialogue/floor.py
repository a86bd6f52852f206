"""Who has the floor: the turn that is open, what keeps it open, and all that a message can do to it."""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any

from firstsight.config import Camera, Settings
from firstsight.dialogue import menu
from firstsight.dialogue.answer import Bookmark, KeptAnswer, Picture
from firstsight.dialogue.confirmation import Confirmation
from firstsight.dialogue.effects import Effect, Forget, Hush, Job, Script
from firstsight.dialogue.interruption import Interruption
from firstsight.dialogue.keeper import Keeper
from firstsight.dialogue.listening import Listening
from firstsight.dialogue.menu import Menu
from firstsight.dialogue.metering import Metering, Retake
from firstsight.dialogue.numbering import Numbers
from firstsight.dialogue.observation import Observation
from firstsight.dialogue.observer import Outcome
from firstsight.dialogue.presence import Announcements, Presence
from firstsight.dialogue.retelling import Retelling
from firstsight.dialogue.revoicing import Revoicing
from firstsight.dialogue.streaming import Feed
from firstsight.dialogue.turn import Reply, Turn
from firstsight.languages import Language, chosen, notice
from firstsight.meaning.events import Mode, Request, Sentence, Stream, Utterance
from firstsight.meaning.messages import Message, Say, Trouble
from firstsight.meaning.wishes import Glimpse, Light
from firstsight.protocol import FrameSize
from firstsight.wearer import Wearer

Ongoing = Feed | Metering | Retake | Retelling | Listening


@dataclass
class Setup:
    """What the hub keeps up to date of one device."""

    settings: Settings = field(default_factory=Settings)
    camera: Camera = field(default_factory=Camera)
    narrow: bool = False  # its link
    shows: bool = False  # it has a screen for the conversation
    hears: bool = False
    powers_off: bool = False  # the companion can
    others: int = 0  # wearers who are connected
    troubles: tuple[Trouble, ...] = ()

    @property
    def local(self) -> bool:
        """Its speech goes to the companion's own output."""
        return self.settings.output == "companion"

    def frame_size(self, mode: Mode | Light) -> FrameSize:
        if mode == "read":
            return "SVGA" if self.narrow else "UXGA"
        return "QVGA" if self.narrow else "VGA"


class Floor:
    def __init__(self, device: str, own_wearer: Wearer, observation: Observation) -> None:
        self.device, self.own_wearer, self.observation = device, own_wearer, observation
        self.setup, self.menu, self.keeper = Setup(), Menu(), Keeper()
        self.presence, self.announcements, self.interruption = Presence(), Announcements(), Interruption()
        self.effects: list[Effect] = []
        self.turn = Turn(Numbers(0, 0), self.setup.local, self.effects.append, self.keeper.heard)
        self.ongoing: Ongoing | None = None  # what keeps the turn open between jobs
        self.told_of_drift = False  # in light mode
        self.confirmation = Confirmation()
        self.farewell: Say | None = None  # while the companion is shutting down
        self._glimpse: Job | None = None  # it may outlast the listening, since the answer needs the same work
        self.era = 0  # how often a trial's session has changed
        self._answers = itertools.count(1)
        self._boot = 0  # the last that the wearable gave

    @property
    def wearer(self) -> Wearer:
        return self.observation.participant or self.own_wearer

    @property
    def base_settings(self) -> Settings:
        return self.observation.applied_to(self.setup.settings)

    @property
    def settings(self) -> Settings:
        return menu.applied(self.wearer.offsets, self.base_settings)

    @property
    def language(self) -> Language:
        return chosen(self.base_settings.language)

    @property
    def numbers(self) -> dict[str, Any]:
        """For a message to the wearable."""
        return self.turn.numbers._asdict()

    # Speech

    def script(self, line: Sentence | Utterance) -> Job:
        return Job(self.device, Script(line, self.settings))

    def say(self, message: Message, now_s: float) -> Reply:
        reply = Reply(self.script(notice(self.language, message)), now_s)
        self.turn.begin(reply)
        return reply

    def interject(self, message: Message, now_s: float) -> None:
        """After the sentence that is being spoken, and before the rest. Not into an open microphone."""
        if not self.turn.active:
            self.turn.local = self.setup.local
        if not isinstance(self.ongoing, Listening):
            self.turn.begin(Reply(self.script(notice(self.language, message)), now_s, interjects=True))

    def revoice(self) -> None:
        self.turn.revoicing = self.turn.revoicing or Revoicing(self.device, self.settings, self.effects.append)
        self.turn.revoicing.settings = self.settings

    def refuse(self, message: Message, error: str, now_s: float) -> None:
        self.say(message, now_s)
        self.turn.fail(error, kind=message.say.name.lower())

    def announce(self, now_s: float) -> None:
        if isinstance(self.ongoing, Listening) or not self.announcements.are_welcome(now_s):
            return
        self.announcements.add(*self.observation.notices())
        self.keep_only_what_may_be_kept(now_s)  # a notice may be of a new participant
        if any(reply.announcement for reply in self.turn.replies):
            return
        if messages := self.announcements.take():
            if not self.turn.active:
                self.turn.local = self.setup.local
            self.turn.begin(Reply(self.script(notice(self.language, *messages)), now_s, announcement=messages))

    def request(self, image: bytes, mode: Mode, words: str) -> Request:
        return Request(image, mode, words, self.settings, self.setup.camera, wearer=self.wearer)

    def answer(
        self,
        picture: Picture,
        mode: Mode,
        words: str,
        arrived_s: float,
        stream: Stream | None = None,
        may_follow: bool = False,
    ) -> None:
        """`may_follow` is whether the words could be about the picture that was last spoken of instead."""
        request = replace(self.request_of(picture, mode, words, arrived_s), stream=stream)
        request = replace(request, meters=may_follow and picture.meters)  # only a new picture may be taken again
        earlier = self.keeper.spoken_of if may_follow else None
        if earlier:
            request = replace(request, earlier=earlier.lent_to(self.request_of(earlier, mode, words, arrived_s)))
        job = Job(self.device, request, self.observation.bundle)
        answer = KeptAnswer(next(self._answers), job, picture, request.settings, earlier)
        picture.number = picture.number or answer.number
        take = self.observation.begin(self.turn.numbers, request, answer)
        self.keeper.saw(self.turn.numbers, picture)
        self.turn.private = True
        self.turn.begin(Reply(job, arrived_s, answer, Bookmark(answer, 0), take))

    def glimpse_at(self, picture: Picture) -> None:
        request = self.request_of(picture, "ask", "", picture.taken_s)
        self._glimpse = Job(self.device, Glimpse(request), self.observation.bundle)
        self.effects.append(self._glimpse)

    def drop_glimpse(self) -> None:
        if self._glimpse:
            self._glimpse.cancel.set()
        self._glimpse = None

    def request_of(self, picture: Picture, mode: Mode, words: str, now_s: float) -> Request:
        request = replace(self.request(picture.image, mode, words), age_s=now_s - picture.taken_s, notes=picture.notes)
        request = replace(request, exposure=picture.exposure)
        if picture.sides == "picture":
            return replace(request, settings=request.settings.model_copy(update={"directions": "picture"}))
        return request

    def recall(self, reply: Reply, request: Request) -> None:
        """The question is about the earlier picture. Its own is let go, and a trial records the one that is used."""
        answer = reply.answer
        assert answer and answer.earlier
        self.drop_glimpse()
        answer.picture.drop()
        answer.picture = answer.earlier
        self.keeper.saw(self.turn.numbers, answer.picture)
        if reply.take:
            reply.take.end("cancelled")
            reply.take = self.observation.begin(self.turn.numbers, request, answer)

    # Turns

    def keep_open(self, ongoing: Ongoing) -> None:
        self.ongoing = ongoing
        self.turn.open()
        self.turn.private = True

    def turn_to(self, numbers: Numbers, outcome: Outcome, retell: bool) -> None:
        self.cut(outcome, retell)
        if numbers.boot not in (0, self._boot):  # it has restarted, perhaps on somebody else
            self._boot = numbers.boot
            self.presence.greet()
            self.forget()
        self.turn = Turn(numbers, self.setup.local, self.effects.append, self.keeper.heard, self.turn.rate_hz)
        self.turn.asked = True

    def cut(self, outcome: Outcome, retell: bool) -> None:
        """An announcement is kept for later unless the wearer heard it begin and chose to interrupt it."""
        if self.turn.local and self.turn.active:
            self.effects.append(Hush())
        if isinstance(self.ongoing, Retelling):
            self.ongoing.interrupt()
        self.drop_listening()
        self.ongoing = None
        for reply in self.turn.cut(outcome):
            if reply.announcement and (retell or not reply.started):
                self.announcements.put_back(reply.announcement)

    def drop_listening(self) -> None:
        """Its picture goes too, since nothing was asked of it."""
        self.drop_glimpse()
        if isinstance(self.ongoing, Listening):
            self.ongoing.abandon()
            self.ongoing = None
            if self.keeper.withdraw(self.turn.numbers):
                self.forget_picture()

    # What is kept

    def keep_only_what_may_be_kept(self, now_s: float) -> None:
        if self.observation.era_ended():
            if self.turn.private or self.interruption.resumes:
                self.cut("stopped", retell=True)
                self.refuse(Say.SESSION_CHANGED(), "the trial's session changed", now_s)
            self.forget()
            self.era += 1
            self.presence.greet()
        in_use = [reply.answer.picture for reply in self.turn.unfinished if reply.answer]
        if self.keeper.expire(now_s, in_use):
            self.forget_picture()

    def forget(self) -> None:
        self.told_of_drift = False
        self.drop_glimpse()
        self.confirmation.drop()
        self.keeper.clear()
        self.observation.clear()
        self.interruption.clear()
        self.own_wearer.forget()
        self.wearer.forget()
        self.effects.append(Forget())

    def forget_picture(self) -> None:
        self.drop_glimpse()
        self.wearer.forget_picture()
        self.effects.append(Forget())
