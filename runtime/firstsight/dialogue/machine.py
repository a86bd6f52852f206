"""What each message means, given what came before. Every input carries the time; `advance` returns the effects."""

from dataclasses import dataclass

from firstsight import protocol
from firstsight.dialogue import captures, commands, companion, granting, light, menu, spoken
from firstsight.dialogue.answer import Picture
from firstsight.dialogue.effects import Effect, Job, Microphone
from firstsight.dialogue.floor import Floor
from firstsight.dialogue.listening import Listening
from firstsight.dialogue.menu import Press
from firstsight.dialogue.metering import Metering, Retake
from firstsight.dialogue.numbering import Numbers
from firstsight.dialogue.observation import Observation
from firstsight.dialogue.observer import Observer, Outcome, Unobserved
from firstsight.dialogue.retelling import Retelling
from firstsight.dialogue.streaming import Feed
from firstsight.languages import Obeying
from firstsight.meaning.events import MAX_WORDS_CHARS, Audio, Done, Event, Recalled, Unmetered
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.wishes import Heard, Recording, Wish
from firstsight.protocol import (
    Adjustment,
    Beat,
    Capture,
    Closed,
    Control,
    End,
    ProtocolError,
    Unsupported,
    Vitals,
    Voice,
)
from firstsight.wearer import Notes, Wearer


@dataclass(frozen=True)
class _Complaint:
    """About a message whose numbers could not be read. The wearable's next heartbeat may bring them."""

    message: Message
    error: str
    until_s: float


class Dialogue:
    def __init__(self, wearer: Wearer, hub: int = 0, observer: Observer | None = None) -> None:
        """`wearer` is that of the device's pairing."""
        device = wearer.owner.name
        self._floor = Floor(device, wearer, Observation(device, observer or Unobserved()))
        self.setup, self._hub = self._floor.setup, hub
        self._microphone_open = False  # the companion's own
        self._complaint: _Complaint | None = None
        self._unnumbered = 0

    @property
    def busy(self) -> bool:
        return self._floor.turn.active

    def is_near(self, now_s: float) -> bool:
        return self._floor.presence.is_near(now_s)

    # Inputs

    def received(self, channel: str, payload: bytes, now_s: float) -> None:
        floor = self._floor
        floor.presence.heard(now_s)
        floor.observation.heard_from()
        floor.keep_only_what_may_be_kept(now_s)
        try:
            message = protocol.decode(channel, payload)
        except ProtocolError as error:
            if channel == "voice":
                spoken.stop(floor, Say.BROKEN(), str(error), now_s)
            elif channel != "status":
                self._malformed(payload, error, now_s)
            return
        match message:
            case Vitals():
                self._status(message, now_s)
            case Adjustment() if not floor.farewell:
                self._adjust(message, now_s)
            case Capture() | Control() | Voice() if floor.farewell:
                self._too_late(Numbers(message.boot, message.request), message, floor.farewell, now_s)
            case Capture():
                self._frame(message, now_s)
            case Control():
                self._control(message, now_s)
            case Voice():
                self._voice(message, now_s)

    def overheard(self, audio: Audio, now_s: float) -> None:
        """From the companion's own microphone."""
        if isinstance(listening := self._floor.ongoing, Listening) and listening.overhears:
            listening.add(audio, now_s)

    def microphone_lost(self, now_s: float) -> None:
        if self._microphone_open:
            spoken.stop(self._floor, Say.MICROPHONE_GONE(), "the companion's microphone is not available", now_s)

    def produced(self, job: Job, event: Event | Heard, now_s: float) -> None:
        """Events of a superseded job are dropped here."""
        floor, ongoing = self._floor, self._floor.ongoing
        if isinstance(ongoing, Listening) and job is ongoing.job and isinstance(job.work, Recording):
            if isinstance(event, Heard):
                ongoing.judged(job.work, event)
            elif isinstance(event, Done):
                spoken.stop(floor, Say.HEARING_FAILED(), event.error, now_s)
        elif isinstance(event, Heard):
            return
        elif reply := floor.turn.reply_to(job):
            if isinstance(event, Recalled):
                floor.recall(reply, event.request)
            if isinstance(event, Unmetered):
                light.retake(floor, reply, now_s)
            floor.turn.produced(reply, event, now_s)
            if reply.answer and isinstance(ongoing, Feed):
                captures.follow(floor, ongoing, reply, event, now_s)
        elif answer := floor.keeper.made_by(job):
            answer.add(event)
        elif floor.turn.revoicing:
            floor.turn.revoicing.produced(job, event)

    def link_lost(self, now_s: float) -> None:
        floor, ongoing = self._floor, self._floor.ongoing
        was_streaming = isinstance(ongoing, Feed | Metering) or floor.interruption.resumes
        was_answering = ongoing is not None or any(not reply.aside for reply in floor.turn.replies)
        was_beating = floor.presence.beating
        floor.presence.lost()
        floor.confirmation.drop()
        floor.interruption.clear()
        floor.cut("link lost", retell=True)
        if self.setup.local and (was_beating or was_answering):
            floor.turn.local = True
            floor.say(Say.WEARABLE_GONE(), now_s)
        elif isinstance(ongoing, Listening):
            floor.announcements.add(Say.BROKEN())
        elif was_answering:
            floor.announcements.add(Say.STREAM_CUT() if was_streaming else Say.CUT_SHORT())

    def output_lost(self, now_s: float) -> None:
        """The wearable's own speaker says so, and nothing else: bystanders must not hear the answer."""
        floor = self._floor
        if floor.turn.local:
            floor.cut("output lost", retell=False)
            floor.interruption.clear()
            floor.turn.local = False
            floor.refuse(Say.OUTPUT_GONE(), "the companion's sound output is not available", now_s)

    def shutting_down(self, now_s: float) -> None:
        """At the word of any wearer, who may be this one."""
        floor = self._floor
        if floor.farewell:
            return
        present = floor.presence.is_near(now_s) or floor.turn.active
        if isinstance(floor.ongoing, Listening):
            floor.effects.append(Closed(**floor.numbers, why="error"))
        floor.cut("stopped", retell=True)
        floor.interruption.clear()
        floor.farewell = Say.SHUT_DOWN_BY_ANOTHER
        if present:
            floor.turn.local = self.setup.local
            companion.leave(floor, floor.farewell, now_s)

    def still_on(self) -> None:
        floor = self._floor
        if floor.presence.linked:
            floor.announcements.add(Say.STILL_ON())
        floor.farewell = None

    def close(self) -> None:
        self._floor.cut("link lost", retell=False)
        self._floor.forget()

    def advance(self, now_s: float) -> list[Effect]:
        floor = self._floor
        near = floor.presence.is_near(now_s)
        if near or (floor.turn.active and floor.presence.linked):
            floor.announce(now_s)
        floor.keep_only_what_may_be_kept(now_s)
        if floor.presence.beating and not near and self.setup.local:  # its button can no longer stop the speech
            self.link_lost(now_s)
        if isinstance(floor.ongoing, Listening):
            spoken.advance(floor, floor.ongoing, now_s)
        self._switch_microphone()
        captures.resume(floor, now_s)
        match floor.ongoing:
            case Feed() as feed:
                captures.advance(floor, feed, now_s)
            case Metering() as metering:
                light.advance(floor, metering, now_s)
            case Retake() as retake if now_s >= retake.due_s:
                light.retaken(floor, retake, retake.picture, now_s)
            case Retelling() as telling:
                commands.advance(floor, telling, now_s)
        for reply in list(floor.turn.replies):
            if reply.held and not reply.told_of_hold:
                reply.told_of_hold = True
                floor.say(Say.WAITING_FOR_RATING(), now_s)
        if floor.turn.active:
            hearing = isinstance(floor.ongoing, Listening) and floor.ongoing.is_whole
            floor.turn.reassure(hearing, floor.settings.volume, now_s)
        floor.turn.shows = self.setup.shows
        floor.turn.advance(now_s, more_to_come=floor.ongoing is not None or floor.interruption.resumes)
        if floor.presence.take_beat(now_s):
            floor.effects.append(self._beat())
        effects = list(floor.effects)
        floor.effects.clear()
        return effects

    # Messages

    def _status(self, status: Vitals, now_s: float) -> None:
        floor, complaint = self._floor, self._complaint
        numbers, turn = Numbers(status.boot, status.request), floor.turn
        if status.light_ev is None:
            floor.observation.vitals(status)
        elif isinstance(floor.ongoing, Metering) and self._is_current(numbers):
            floor.ongoing.read(status, now_s)
        floor.presence.beating = True
        if not numbers.boot or (numbers.boot == turn.numbers.boot and numbers.request <= turn.numbers.request):
            return
        if turn.asked and turn.active and not turn.numbers.boot and not complaint:
            return  # another client with this name is being answered
        self._turn_to(numbers)
        floor.turn.asked = False
        if complaint and now_s < complaint.until_s:
            floor.refuse(complaint.message, complaint.error, now_s)

    def _malformed(self, payload: bytes, error: ProtocolError, now_s: float) -> None:
        message = Say.UNKNOWN_REQUEST() if isinstance(error, Unsupported) else Say.GARBLED()
        found = protocol.numbers_in(payload)
        if found is None:
            self._turn_to(self._floor.turn.numbers)
            self._complaint = _Complaint(message, str(error), now_s + protocol.SILENT_S)
        elif self._is_new(Numbers(*found)):
            self._turn_to(Numbers(*found))
        else:
            return  # a duplicate, or one frame of a stream, which has its own notice for frames that don't come
        self._floor.refuse(message, str(error), now_s)

    def _frame(self, frame: Capture, now_s: float) -> None:
        floor = self._floor
        numbers = Numbers(frame.boot, frame.request)
        picture = Picture(frame.image, now_s, frame.sides, frame.exposure, bool(frame.meters))
        press = floor.menu.press if frame.mode is None else Press.of(frame.mode, frame.stream)
        if listening := self._listening_to(numbers):
            spoken.glimpse(floor, listening, picture)
            return
        if isinstance(retake := floor.ongoing, Retake) and self._is_current(numbers) and frame.mode is None:
            light.retaken(floor, retake, picture, now_s)
            return
        if isinstance(feed := floor.ongoing, Feed) and numbers.boot == floor.turn.numbers.boot:
            unnumbered = not numbers.boot and (press.mode, frame.words) == (feed.mode, feed.words)
            if unnumbered or (numbers.boot and numbers == floor.turn.numbers):
                feed.arrived(picture)
                return
        if not self._is_new(numbers):
            return
        if wish := self._typed_wish(frame):
            floor.interruption.controlled("typed", self._stream, self._is_reading, now_s)
        else:
            floor.interruption.clear()
        self._turn_to(self._counted(numbers))
        floor.announcements.menu_closed()
        if wish:
            floor.turn.account_for(wish.what, now_s)
            floor.observation.captured(floor.turn.numbers)
            granting.grant(floor, wish, picture if picture.image else floor.keeper.picture, now_s)
            return
        floor.turn.account_for(press.mode, now_s)
        floor.confirmation.captured(floor.turn.numbers)
        floor.announce(now_s)  # first, so that nobody is recorded before being told
        floor.observation.captured(floor.turn.numbers)
        captures.look(floor, press, frame.words, picture, now_s)

    def _typed_wish(self, frame: Capture) -> Wish | None:
        language = self._floor.language
        if frame.mode != "ask" or frame.stream or len(frame.words) > MAX_WORDS_CHARS:
            return None
        return language.command(frame.words) if isinstance(language, Obeying) else None

    def _adjust(self, adjustment: Adjustment, now_s: float) -> None:
        if not adjustment.quietly:
            self._floor.observation.adjusted()
        commands.adjust(self._floor, adjustment.setting, adjustment.quietly, now_s)

    def _control(self, control: Control, now_s: float) -> None:
        floor = self._floor
        numbers, before = Numbers(control.boot, control.request), floor.turn
        if not self._is_new(numbers):
            return
        withdrawn = None if control.cancels is None else Numbers(control.boot, control.cancels)
        floor.interruption.controlled(control.action, self._stream, self._is_reading, now_s)
        self._turn_to(self._counted(numbers), "cancelled" if withdrawn == before.numbers else "stopped", retell=False)
        floor.turn.account_for(control.action, now_s)
        floor.confirmation.controlled(control)
        floor.observation.controlled(control, now_s)
        picture = floor.keeper.withdraw(withdrawn) if withdrawn else None
        if picture and control.action != "listen":
            floor.forget_picture()
        elif picture:
            picture.notes = Notes(picture.notes.worked_out)  # whatever was said of it went unheard
        floor.announcements.menu_closed()
        match control.action:
            case "stop" | "pause":
                floor.effects.append(End(**floor.numbers, status="stopped", stages_ms=before.stages_ms))
            case "menu":
                floor.announcements.menu_stepped(now_s)
                floor.say(Say.OFFERED(entry=floor.menu.offer(control.step, floor.observation.recording)), now_s)
            case "choose":
                commands.obey(floor, floor.menu.choose(control.step, floor.observation.recording), now_s)
                floor.presence.greet()
            case "listen":
                spoken_of = floor.keeper.spoken_of
                notes = spoken_of.notes if spoken_of else None
                listening = Listening(floor.device, control, now_s, notes, floor.settings.language)
                spoken.listen(floor, listening, picture, now_s)
            case command:
                commands.obey(floor, command, now_s)

    def _voice(self, voice: Voice, now_s: float) -> None:
        numbers = Numbers(voice.boot, voice.request)
        if listening := self._listening_to(numbers):
            if listening.is_open and (account := self._floor.turn.account):
                account.arrived_s = now_s
            listening.received(voice, now_s)
        elif numbers.boot and self._is_new(numbers):
            self._turn_to(numbers)
            self._floor.effects.append(Closed(**numbers._asdict(), why="error"))
            self._floor.refuse(Say.BROKEN(), "voice came with no listen before it", now_s)

    def _too_late(self, numbers: Numbers, message: protocol.Up, farewell: Say, now_s: float) -> None:
        """The wearable has dropped the goodbye for its new request, which must not be met with silence."""
        if self._is_new(numbers) and (numbers.boot or not isinstance(message, Voice)):
            self._turn_to(self._counted(numbers))
            if isinstance(message, Control) and message.action == "listen":
                self._floor.effects.append(Closed(**self._floor.numbers, why="error"))
            companion.leave(self._floor, farewell, now_s)

    def _beat(self) -> Beat:
        floor, setup = self._floor, self.setup
        press, entries = floor.menu.press, menu.entries(floor.observation.recording)
        return Beat(
            **floor.numbers,
            hub=self._hub,
            mode=press.mode,
            stream=press.stream,
            size=setup.frame_size(floor.ongoing.mode if isinstance(floor.ongoing, Feed) else press.mode),
            output=setup.settings.output,
            microphone=setup.settings.microphone if setup.hears else None,
            era=floor.era if setup.shows else None,
            menu=tuple(floor.language.words(Say.ENTRY(entry=entry)) for entry in entries),
        )

    def _switch_microphone(self) -> None:
        listening = self._floor.ongoing
        wanted = isinstance(listening, Listening) and listening.is_open and listening.overhears
        if wanted != self._microphone_open:
            self._microphone_open = wanted
            self._floor.effects.append(Microphone(wanted))

    @property
    def _stream(self) -> Feed | Metering | None:
        ongoing = self._floor.ongoing
        return ongoing if isinstance(ongoing, Feed | Metering) else None

    @property
    def _is_reading(self) -> bool:
        answer, replies = self._floor.keeper.answer, self._floor.turn.replies
        return bool(answer and answer.has_print) and any(each.mark and each.mark.answer is answer for each in replies)

    # Numbers

    def _listening_to(self, numbers: Numbers) -> Listening | None:
        ongoing = self._floor.ongoing
        return ongoing if self._is_current(numbers) and isinstance(ongoing, Listening) else None

    def _is_current(self, numbers: Numbers) -> bool:
        current = self._floor.turn.numbers
        return numbers == current or numbers.boot == current.boot == 0

    def _is_new(self, numbers: Numbers) -> bool:
        turn = self._floor.turn
        if not numbers.boot or numbers.boot != turn.numbers.boot:
            return True
        return numbers.request > turn.numbers.request or (numbers == turn.numbers and not turn.asked)

    def _counted(self, numbers: Numbers) -> Numbers:
        """We count the requests of a client that does not."""
        if numbers.boot:
            return numbers
        self._unnumbered = (self._unnumbered + 1) % 2**32
        return Numbers(0, self._unnumbered)

    def _turn_to(self, numbers: Numbers, outcome: Outcome = "superseded", retell: bool = True) -> None:
        self._floor.turn_to(numbers, outcome, retell)
        self._complaint = None
