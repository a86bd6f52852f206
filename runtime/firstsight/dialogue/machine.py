"""What each message means, given what came before. Every input carries the time; `advance` returns the effects.

A request opens a turn. It is then either a capture, which `_look` answers, or a command, which `_obey` carries out.
A spoken request is first listened to, and `_grant` then makes it one or the other.
"""

from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from firstsight import protocol
from firstsight.config import Camera, Settings
from firstsight.dialogue import menu, retelling
from firstsight.dialogue.answer import Bookmark, KeptAnswer, Picture
from firstsight.dialogue.effects import Effect, Forget, Hush, Job, Microphone, Script
from firstsight.dialogue.interruption import Interruption
from firstsight.dialogue.keeper import Keeper
from firstsight.dialogue.listening import Listening, Turning
from firstsight.dialogue.menu import Entry, Menu, Press
from firstsight.dialogue.numbering import Numbers
from firstsight.dialogue.observation import Observation
from firstsight.dialogue.observer import Observer, Outcome, Unobserved
from firstsight.dialogue.presence import Announcements, Presence
from firstsight.dialogue.retelling import Rest, Retelling
from firstsight.dialogue.streaming import Due, Feed
from firstsight.dialogue.turn import Reply, Turn
from firstsight.english import commands, companion
from firstsight.english.notices import notice
from firstsight.events import Audio, Done, Event, Handover, Mode, Request, Sentence, Stream, Utterance
from firstsight.protocol import (
    Action,
    Beat,
    Capture,
    Closed,
    Control,
    End,
    FrameSize,
    Next,
    ProtocolError,
    Transcript,
    Unsupported,
    Vitals,
    Voice,
)
from firstsight.talk import STREAMS, Command, Glimpse, Heard, Lesson, Recording, Wish
from firstsight.wearer import Offsets, Owner, Wearer

_STEPS = {
    "louder": menu.VOLUME_STEP,
    "quieter": -menu.VOLUME_STEP,
    "faster": menu.RATE_STEP_WPM,
    "slower": -menu.RATE_STEP_WPM,
}


@dataclass(frozen=True)
class _Complaint:
    """About a message whose numbers could not be read. The wearable's next heartbeat may bring them."""

    text: str
    error: str
    until_s: float


class Dialogue:
    def __init__(
        self, device: str, hub: int = 0, observer: Observer | None = None, wearer: Wearer | None = None
    ) -> None:
        self.device, self._hub = device, hub
        # The hub keeps these up to date.
        self.settings = Settings()
        self.camera = Camera()
        self.narrow = False
        self.hears = False

        self._observation = Observation(device, observer or Unobserved())
        self._own_wearer = wearer or Wearer(Owner("pairing", device))
        self._menu = Menu()
        self._interruption = Interruption()
        self._keeper = Keeper()
        self._presence = Presence()
        self._announcements = Announcements()
        self._effects: list[Effect] = []
        self._turn = self._new_turn(Numbers(0, 0))
        self._ongoing: Feed | Retelling | Listening | None = None  # what keeps the turn open between jobs
        self._microphone_open = False  # the companion's own
        self._complaint: _Complaint | None = None
        self._boot = 0  # the last that the wearable gave
        self._unnumbered = 0

    @property
    def busy(self) -> bool:
        return self._turn.active

    @property
    def wearer(self) -> Wearer:
        return self._observation.participant or self._own_wearer

    # Inputs.

    def received(self, channel: str, payload: bytes, now_s: float) -> None:
        self._presence.heard(now_s)
        self._observation.heard_from()
        self._keep_only_what_may_be_kept(now_s)
        try:
            message = protocol.decode(channel, payload)
        except ProtocolError as error:
            if channel == "voice":
                self._stop_listening(commands.BROKEN, str(error), now_s)
            elif channel != "status":
                self._malformed(payload, error, now_s)
            return
        match message:
            case Vitals():
                self._status(message, now_s)
            case Capture():
                self._frame(message, now_s)
            case Control():
                self._control(message, now_s)
            case Voice():
                self._voice(message, now_s)

    def overheard(self, audio: Audio, now_s: float) -> None:
        """From the companion's own microphone."""
        if isinstance(self._ongoing, Listening) and self._ongoing.overhears:
            self._ongoing.add(audio, now_s)

    def microphone_lost(self, now_s: float) -> None:
        if self._microphone_open:
            self._stop_listening(commands.MICROPHONE_GONE, "the companion's microphone is not available", now_s)

    def produced(self, job: Job, event: Event | Heard, now_s: float) -> None:
        """Events of a superseded job are dropped here."""
        listening = self._ongoing
        if isinstance(listening, Listening) and job is listening.job and isinstance(job.work, Recording):
            if isinstance(event, Heard):
                listening.judged(job.work, event)
            elif isinstance(event, Done):
                self._stop_listening(commands.HEARING_FAILED, event.error, now_s)
        elif isinstance(event, Heard):
            return
        elif reply := self._turn.reply_to(job):
            self._turn.produced(reply, event, now_s)
            if reply.answer and isinstance(self._ongoing, Feed):
                self._follow_stream(self._ongoing, reply, event, now_s)
        elif answer := self._keeper.made_by(job):
            answer.add(event)

    def link_lost(self, now_s: float) -> None:
        was_streaming = isinstance(self._ongoing, Feed) or self._interruption.resumes
        was_listening = isinstance(self._ongoing, Listening)
        was_answering = self._ongoing is not None or any(not reply.announcement for reply in self._turn.replies)
        was_beating = self._presence.beating
        self._presence.lost()
        self._interruption.clear()
        self._cut("link lost", retell=True)
        if self._is_local and (was_beating or was_answering):
            self._turn.local = True
            self._say(companion.WEARABLE_GONE, now_s)
        elif was_listening:
            self._announcements.add(commands.BROKEN)
        elif was_answering:
            self._announcements.add(companion.STREAM_CUT if was_streaming else companion.CUT_SHORT)

    def output_lost(self, now_s: float) -> None:
        """The wearable's own speaker says so, and nothing else: bystanders must not hear the answer."""
        if self._turn.local:
            self._cut("output lost", retell=False)
            self._interruption.clear()
            self._turn.local = False
            self._refuse(companion.OUTPUT_GONE, "the companion's sound output is not available", now_s)

    def close(self) -> None:
        self._cut("link lost", retell=False)
        self._keeper.clear()
        self.wearer.forget()

    def advance(self, now_s: float) -> list[Effect]:
        near = self._presence.is_near(now_s)
        if near or (self._turn.active and self._presence.linked):
            self._announce(now_s)
        self._keep_only_what_may_be_kept(now_s)
        if self._presence.beating and not near and self._is_local:  # its button can no longer stop the speech
            self.link_lost(now_s)
        if isinstance(self._ongoing, Listening):
            self._advance_listening(self._ongoing, now_s)
        self._switch_microphone()
        self._resume_stream(now_s)
        match self._ongoing:
            case Feed() as feed:
                self._advance_stream(feed, now_s)
            case Retelling() as telling:
                self._advance_retelling(telling, now_s)
        for reply in list(self._turn.replies):
            if reply.take and reply.held and not reply.told_of_hold:
                reply.told_of_hold = True
                self._say(reply.take.hold_notice, now_s)
        self._turn.advance(now_s, more_to_come=self._ongoing is not None or self._interruption.resumes)
        if self._presence.take_beat(now_s):
            self._effects.append(self._beat())
        effects = list(self._effects)
        self._effects.clear()
        return effects

    # Messages.

    def _status(self, status: Vitals, now_s: float) -> None:
        self._observation.vitals(status)
        self._presence.beating = True
        numbers, turn = Numbers(status.boot, status.request), self._turn
        if not numbers.boot or (numbers.boot == turn.numbers.boot and numbers.request <= turn.numbers.request):
            return
        if turn.asked and turn.active and not turn.numbers.boot and not self._complaint:
            return  # another client with this name is being answered
        complaint = self._complaint
        self._turn_to(numbers, "superseded", retell=True)
        self._turn.asked = False
        if complaint and now_s < complaint.until_s:
            self._refuse(complaint.text, complaint.error, now_s)

    def _malformed(self, payload: bytes, error: ProtocolError, now_s: float) -> None:
        text = companion.UNKNOWN_REQUEST if isinstance(error, Unsupported) else companion.GARBLED
        found = protocol.numbers_in(payload)
        if found is None:
            self._turn_to(self._turn.numbers, "superseded", retell=True)
            self._complaint = _Complaint(text, str(error), now_s + protocol.SILENT_S)
        elif self._is_new(Numbers(*found)):
            self._turn_to(Numbers(*found), "superseded", retell=True)
        else:
            return  # a duplicate, or one frame of a stream, which has its own notice for frames that don't come
        self._refuse(text, str(error), now_s)

    def _frame(self, frame: Capture, now_s: float) -> None:
        numbers, picture = Numbers(frame.boot, frame.request), Picture(frame.image, now_s, frame.sides)
        press = self._menu.press if frame.mode is None else Press.of(frame.mode, frame.stream)
        if listening := self._listening_to(numbers):
            self._glimpse(listening, picture)
            return
        feed = self._ongoing
        if isinstance(feed, Feed) and numbers.boot == self._turn.numbers.boot:
            unnumbered = not numbers.boot and (press.mode, frame.words) == (feed.mode, feed.words)
            if unnumbered or (numbers.boot and numbers == self._turn.numbers):
                feed.arrived(picture)
                return
        if not self._is_new(numbers):
            return
        self._open(numbers, "superseded", retell=True)
        self._interruption.clear()
        self._announcements.menu_closed()
        self._announce(now_s)  # first, so that nobody is recorded before being told
        self._observation.captured(self._turn.numbers)
        self._look(press, frame.words, picture, now_s)

    def _control(self, control: Control, now_s: float) -> None:
        numbers, before = Numbers(control.boot, control.request), self._turn
        if not self._is_new(numbers):
            return
        withdrawn = None if control.cancels is None else Numbers(control.boot, control.cancels)
        feed = self._ongoing if isinstance(self._ongoing, Feed) else None
        self._interruption.controlled(control.action, feed, self._is_reading, now_s)
        self._open(numbers, "cancelled" if withdrawn == before.numbers else "stopped", retell=False)
        self._observation.controlled(control, now_s)
        picture = self._keeper.withdraw(withdrawn) if withdrawn else None
        if picture and control.action != "listen":
            self._forget_picture()
        self._announcements.menu_closed()
        match control.action:
            case "stop" | "pause":
                self._effects.append(End(**self._turn.numbers._asdict(), status="stopped", stages_ms=before.stages_ms))
            case "menu":
                self._announcements.menu_stepped(now_s)
                self._say(companion.offered(self._menu.offer(control.step, self._observation.recording)), now_s)
            case "choose":
                self._obey(self._menu.choose(control.step, self._observation.recording), now_s)
                self._presence.greet()
            case "listen":
                self._listen(Listening(self.device, control, now_s), picture, now_s)
            case command:
                self._obey(command, now_s)

    def _voice(self, voice: Voice, now_s: float) -> None:
        numbers = Numbers(voice.boot, voice.request)
        if listening := self._listening_to(numbers):
            listening.received(voice, now_s)
        elif numbers.boot and self._is_new(numbers):
            self._open(numbers, "superseded", retell=True)
            self._effects.append(Closed(**numbers._asdict(), why="error"))
            self._refuse(commands.BROKEN, "voice came with no listen before it", now_s)

    # Spoken requests.

    def _listening_to(self, numbers: Numbers) -> Listening | None:
        ours = numbers == self._turn.numbers or numbers.boot == self._turn.numbers.boot == 0
        return self._ongoing if ours and isinstance(self._ongoing, Listening) else None

    def _listen(self, listening: Listening, picture: Picture | None, now_s: float) -> None:
        self._keep_open(listening)
        if picture:
            self._glimpse(listening, picture)
        if not self.hears:
            self._stop_listening(commands.DEAF, "the bundle has no hearing", now_s)
        elif listening.overhears and self.settings.microphone != "companion":
            self._stop_listening(commands.MICROPHONE_GONE, "the settings do not allow that microphone", now_s)

    def _glimpse(self, listening: Listening, picture: Picture) -> None:
        self._keeper.saw(self._turn.numbers, picture)
        if self.hears and listening.is_open and not listening.picture:
            listening.glimpse = Job(self.device, Glimpse(self._request(picture.image, "ask", "")))
            self._effects.append(listening.glimpse)
        listening.saw(picture)

    def _advance_listening(self, listening: Listening, now_s: float) -> None:
        numbers, wish = self._turn.numbers._asdict(), listening.heard.wish
        match listening.take_turning(now_s):
            case Turning.QUIET:
                self._effects.append(Closed(**numbers, why="silence"))
                self._interruption.await_menu()
            case Turning.TOO_LONG:
                self._stop_listening(commands.TOO_LONG, "the request was over the time limit", now_s, "limit")
            case Turning.BROKEN:
                self._stop_listening(commands.BROKEN, "some of the request's audio was lost", now_s)
            case Turning.NOT_UNDERSTOOD:
                self._drop_listening()
                self._say(commands.NOT_CAUGHT, now_s)
                self._turn.fail("", "unusable")
            case Turning.UNDERSTOOD if wish:
                self._effects.append(Transcript(**numbers, text=listening.heard.words))
                if wish.echo:
                    self._say(wish.echo, now_s)
                if wish.of_print and listening.size not in (None, size := _frame_size("read", self.narrow)):
                    listening.enlarge(now_s)
                    self._effects.append(Next(**numbers, size=size))
                else:
                    self._grant(listening, wish, now_s)
            case Turning.READY if wish:
                self._grant(listening, wish, now_s)
            case None if job := listening.take_job():
                self._effects.append(job)

    def _grant(self, listening: Listening, wish: Wish, now_s: float) -> None:
        what, picture = wish.what, listening.picture
        if what in get_args(Command):
            self._drop_listening()
            self._obey(cast(Command, what), now_s)
            return
        self._interruption.asked()
        if what in ("forget", "undo"):
            self._drop_listening()
            self._turn.begin(Reply(Job(self.device, Lesson(self._request(b"", "describe", wish.words), what)), now_s))
            return
        self._ongoing = None
        self._announce(now_s)  # first, so that nobody is recorded before being told
        if picture is None or not picture.image:  # an earlier one would pass for the present
            self._refuse(commands.NO_PICTURE, "the spoken request had no frame", now_s)
        elif what == "ask":
            self._answer(picture, "ask", wish.words, now_s)
        elif what == "remember":
            request = self._request(picture.image, "describe", wish.words)
            self._turn.begin(Reply(Job(self.device, Lesson(request)), now_s))
        else:  # a stream tells of the present, so it begins with a fresh frame
            self._interruption.clear()
            self._keep_open(Feed(STREAMS[what], wish.words, picture, self.narrow, now_s))
            self._presence.greet()

    def _stop_listening(self, text: str, error: str, now_s: float, why: Literal["limit", "error"] = "error") -> None:
        if isinstance(self._ongoing, Listening):
            self._drop_listening()
            self._effects.append(Closed(**self._turn.numbers._asdict(), why=why))
            self._refuse(text, error, now_s)

    def _drop_listening(self) -> None:
        """Its picture goes too, since nothing was asked of it."""
        if isinstance(self._ongoing, Listening):
            self._ongoing.abandon()
            self._ongoing = None
            if self._keeper.withdraw(self._turn.numbers):
                self._forget_picture()

    def _switch_microphone(self) -> None:
        wanted = isinstance(self._ongoing, Listening) and self._ongoing.is_open and self._ongoing.overhears
        if wanted != self._microphone_open:
            self._microphone_open = wanted
            self._effects.append(Microphone(wanted))

    # Requests.

    def _look(self, press: Press, words: str, sent: Picture, now_s: float) -> None:
        if press.stream:
            self._keeper.saw(self._turn.numbers, sent)  # the press may yet become a spoken request
            self._keep_open(Feed(press.mode, words, sent, self.narrow, now_s))
        elif sent.image or press.mode != "ask":
            self._answer(sent, press.mode, words, now_s)
        elif picture := self._keeper.picture:
            self._answer(picture, press.mode, words, now_s)
        else:
            self._refuse(companion.NO_PICTURE, "there is no earlier frame", now_s)

    def _obey(self, command: Action | Entry | Command, now_s: float) -> None:
        was_reading = self._interruption.take_reading()
        match command:
            case "stop":
                self._interruption.clear()
                self._say(commands.STOPPED, now_s)
            case "help":
                self._say(commands.HELP, now_s)
            case "describe" | "read" | "watch" | "aim":
                self._interruption.clear()
                self._menu.press = menu.PRESSES[command]
                self._say(companion.MODE_CHOSEN[command], now_s)
            case "louder" | "quieter" | "faster" | "slower":
                of_volume = command in ("louder", "quieter")
                change = menu.louder if of_volume else menu.faster
                self._choose(change(self.wearer.offsets, _STEPS[command], self._base_settings))
                chosen = self._settings
                self._say(companion.volume(chosen.volume) if of_volume else companion.rate(chosen.rate_wpm), now_s)
                if was_reading and self._keeper.answer:
                    self._keep_open(retelling.carry_on(self._keeper.answer))
            case "pause recording" | "resume recording":
                self._say(self._observation.pause(command == "pause recording"), now_s)
            case "flag":
                self._say(self._observation.flag(self._keeper.answer), now_s)
            case "repeat" | "resume" | "next" | "back" | "spell":
                self._move(command, now_s)

    def _move(self, move: retelling.Move, now_s: float) -> None:
        match retelling.plan(move, self._keeper.answer, now_s):
            case Rest(picture, mode):
                self._answer(picture, mode, "", now_s)
            case Retelling() as telling:
                self._keep_open(telling)
            case str() as text:
                self._say(text, now_s)

    def _answer(self, picture: Picture, mode: Mode, words: str, arrived_s: float, stream: Stream | None = None) -> None:
        numbers, age_s = self._turn.numbers, arrived_s - picture.taken_s
        request = replace(self._request(picture.image, mode, words), stream=stream, age_s=age_s)
        if picture.sides == "picture":
            request = replace(request, settings=request.settings.model_copy(update={"directions": "picture"}))
        job = Job(self.device, request, self._observation.bundle)
        answer = KeptAnswer(job, picture, request.settings)
        take = self._observation.begin(numbers, request, answer)
        self._keeper.saw(numbers, picture)
        self._turn.private = True
        self._turn.begin(Reply(job, arrived_s, answer, Bookmark(answer, 0), take))

    def _request(self, image: bytes, mode: Mode, words: str) -> Request:
        return Request(image, mode, words, self._settings, self.camera, wearer=self.wearer)

    def _choose(self, offsets: Offsets) -> None:
        self.wearer.offsets = offsets
        if self.wearer is self._own_wearer:
            self._effects.append(offsets)

    # What goes on between requests.

    def _resume_stream(self, now_s: float) -> None:
        idle = self._ongoing is None and not self._turn.replies
        if idle and self._interruption.resumes and (feed := self._interruption.take_feed()):
            self._keep_open(feed.resumed(now_s))
            self._presence.greet()

    def _keep_open(self, ongoing: Feed | Retelling | Listening) -> None:
        self._ongoing = ongoing
        self._turn.open()
        self._turn.private = True

    def _advance_retelling(self, telling: Retelling, now_s: float) -> None:
        if self._turn.unfinished or self._turn.unplayed >= retelling.AHEAD:
            return  # one script at a time keeps the sentences in order
        if line := telling.next_line(self._settings):
            self._turn.begin(Reply(self._script(line.words), now_s, mark=line.mark))
        elif telling.is_over:
            self._ongoing = None

    def _advance_stream(self, feed: Feed, now_s: float) -> None:
        if picture := feed.take():
            self._answer(picture, feed.mode, feed.words, picture.taken_s, self._turn.stream_frame(feed.id))
        match feed.due(now_s):
            case Due.ASK:
                self._effects.append(Next(**self._turn.numbers._asdict()))
            case Due.STALL:
                self._say(companion.NO_FRESH_PICTURE, now_s)
            case Due.GIVE_UP:
                self._end_stream(None)
                self._refuse(companion.STREAM_ENDED, "the stream brought no usable frame", now_s)

    def _follow_stream(self, feed: Feed, reply: Reply, event: Event, now_s: float) -> None:
        match event:
            case Utterance(sentence) if feed.mode == "read" and sentence.source == "ocr":
                self._end_stream(reply)  # the aim was good, and no word of the reading may go stale
            case Handover():
                feed.handed_over()
            case Done(ends_stream=True):
                self._end_stream(reply)
            case Done(status):
                feed.analysed(status == "error", now_s)

    def _end_stream(self, last: Reply | None) -> None:
        self._ongoing = None
        self._turn.end_stream(last)

    def _announce(self, now_s: float) -> None:
        if isinstance(self._ongoing, Listening) or not self._announcements.are_welcome(now_s):
            return
        self._announcements.add(*self._observation.notices())
        self._keep_only_what_may_be_kept(now_s)  # a notice may be of a new participant
        if any(reply.announcement for reply in self._turn.replies):
            return
        if text := self._announcements.take():
            if not self._turn.active:
                self._turn.local = self._is_local
            self._turn.begin(Reply(self._script(notice(text)), now_s, announcement=text))

    def _keep_only_what_may_be_kept(self, now_s: float) -> None:
        if self._observation.era_ended():
            if self._turn.private or self._interruption.resumes:
                self._cut("stopped", retell=True)
                self._refuse(companion.SESSION_CHANGED, "the trial's session changed", now_s)
            self._forget()
        in_use = [reply.answer.picture for reply in self._turn.unfinished if reply.answer]
        if self._keeper.expire(now_s, in_use):
            self._forget_picture()

    def _forget(self) -> None:
        self._keeper.clear()
        self._observation.clear()
        self._interruption.clear()
        self._own_wearer.forget()
        self.wearer.forget()
        self._effects.append(Forget())

    def _forget_picture(self) -> None:
        self.wearer.forget_picture()
        self._effects.append(Forget())

    def _beat(self) -> Beat:
        press = self._menu.press
        next_mode = self._ongoing.mode if isinstance(self._ongoing, Feed) else press.mode
        return Beat(
            **self._turn.numbers._asdict(),
            hub=self._hub,
            mode=press.mode,
            stream=press.stream,
            size=_frame_size(next_mode, self.narrow),
            output=self.settings.output,
            microphone=self.settings.microphone if self.hears else None,
            menu=tuple(companion.MENU[entry] for entry in menu.entries(self._observation.recording)),
        )

    # Speech.

    @property
    def _is_local(self) -> bool:
        return self.settings.output == "companion"

    @property
    def _is_reading(self) -> bool:
        answer = self._keeper.answer
        if answer is None or not answer.has_print:
            return False
        return any(reply.mark and reply.mark.answer is answer for reply in self._turn.replies)

    @property
    def _base_settings(self) -> Settings:
        return self._observation.applied_to(self.settings)

    @property
    def _settings(self) -> Settings:
        return menu.applied(self.wearer.offsets, self._base_settings)

    def _script(self, line: Sentence | Utterance) -> Job:
        return Job(self.device, Script(line, self._settings))

    def _say(self, text: str, now_s: float) -> None:
        self._turn.begin(Reply(self._script(notice(text)), now_s))

    def _refuse(self, text: str, error: str, now_s: float) -> None:
        self._say(text, now_s)
        self._turn.fail(error)

    # Turns.

    def _is_new(self, numbers: Numbers) -> bool:
        current = self._turn.numbers
        if not numbers.boot or numbers.boot != current.boot:
            return True
        return numbers.request > current.request or (numbers == current and not self._turn.asked)

    def _open(self, numbers: Numbers, outcome: Outcome, retell: bool) -> None:
        if not numbers.boot:
            self._unnumbered = (self._unnumbered + 1) % 2**32
            numbers = Numbers(0, self._unnumbered)
        self._turn_to(numbers, outcome, retell)

    def _turn_to(self, numbers: Numbers, outcome: Outcome, retell: bool) -> None:
        self._cut(outcome, retell)
        if numbers.boot not in (0, self._boot):  # it has restarted, perhaps on somebody else
            self._boot = numbers.boot
            self._presence.greet()
            self._forget()
        self._turn, self._complaint = self._new_turn(numbers), None
        self._turn.asked = True

    def _new_turn(self, numbers: Numbers) -> Turn:
        return Turn(numbers, self._is_local, self._effects.append, self._keeper.heard)

    def _cut(self, outcome: Outcome, retell: bool) -> None:
        """An announcement is kept for later unless the wearer heard it begin and chose to interrupt it."""
        if self._turn.local and self._turn.active:
            self._effects.append(Hush())
        if isinstance(self._ongoing, Retelling):
            self._ongoing.interrupt()
        self._drop_listening()
        self._ongoing = None
        for reply in self._turn.cut(outcome):
            if reply.announcement and (retell or not reply.started):
                self._announcements.put_back(reply.announcement)


def _frame_size(mode: Mode, narrow: bool) -> FrameSize:
    if mode == "read":
        return "SVGA" if narrow else "UXGA"
    return "QVGA" if narrow else "VGA"
