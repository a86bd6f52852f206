"""One request, from its arrival until its speech is over or it is cut."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from firstsight.dialogue.account import Account
from firstsight.dialogue.answer import AnswerChange, Bookmark, KeptAnswer
from firstsight.dialogue.effects import Effect, Job, Play, Script
from firstsight.dialogue.numbering import Numbers
from firstsight.dialogue.observer import ObservedTake, Outcome
from firstsight.dialogue.playout import COMING, HUM_LEAD_S, TICK, Clip, Over, Piece, Playout, Started, hum, tone
from firstsight.dialogue.revoicing import Revoicing, voice_of
from firstsight.dialogue.waiting import Waiting
from firstsight.meaning.events import (
    Audio,
    Done,
    Event,
    Handover,
    Request,
    Sentence,
    Status,
    Stream,
    StreamId,
    Tick,
    Utterance,
)
from firstsight.meaning.messages import Message
from firstsight.protocol import Chunk, Cue, End, Text

STALE_S = 3.0  # how long a stream's sentence may wait for its turn
REACTION_S = 1.0  # a press this soon into a sentence was meant for the one before


@dataclass(eq=False)
class Reply:
    """What one job has to say. It is open until the job is done and all of that has been played."""

    job: Job
    began_s: float
    answer: KeptAnswer | None = None  # that the job is making; None for a script
    mark: Bookmark | None = None  # of its next sentence
    take: ObservedTake | None = None
    announcement: tuple[Message, ...] = ()
    interjects: bool = False  # it confirms a setting
    unqueued: deque[Utterance] = field(default_factory=deque)  # they stay here while the take is held
    started: bool = False
    told_of_hold: bool = False
    done: bool = False
    failed: bool = False
    heard_s: float | None = None  # when it had all been played, unless it failed

    @property
    def aside(self) -> bool:
        """It is no part of the request whose turn it is."""
        return bool(self.announcement) or self.interjects

    @property
    def held(self) -> bool:
        return self.take is not None and self.take.held


@dataclass
class _Line:
    """A sentence on its way to the listener."""

    reply: Reply
    sentence: Sentence
    mark: Bookmark | None
    number: int  # in its turn
    unsent: Text | None  # a stream's sentence may go stale, so its text is sent only when it is spoken


class Turn:
    def __init__(
        self,
        numbers: Numbers,
        local: bool,
        emit: Callable[[Effect], None],
        heard: Callable[[Numbers, KeptAnswer], None],
        rate_hz: int = 22050,
    ) -> None:
        """`heard` is called when an answer's first words are sent. Tones have the rate of the latest speech."""
        self.numbers = numbers
        self.local = local  # the audio goes to the companion's own output
        self.asked = False  # a heartbeat can bring a request's number before the request itself
        self.active = False  # an End is owed
        self.private = False  # it tells of a picture
        self.shows = False  # the client is told which sentence is being spoken, and what it belongs to
        self.revoicing: Revoicing | None = None
        self.replies: list[Reply] = []
        self.account: Account | None = None  # of the request, until it is over
        self._emit, self._heard = emit, heard
        self._playout = Playout()
        self._lines: dict[Clip, _Line] = {}  # a clip that is not here is a tone
        self._streaming = False
        self._played: list[Sentence] = []  # in a stream, since its last frame was sent
        self._chunks = self._sentences = 0
        self.rate_hz = rate_hz
        self._waiting = Waiting()
        self._done = Done("ok")

    @property
    def stages_ms(self) -> dict[str, float] | None:
        return self._done.stages_ms or None

    @property
    def unplayed(self) -> int:
        """Sentences that are ready and not yet heard to their end."""
        return len(self._lines) + sum(len(reply.unqueued) for reply in self.replies)

    @property
    def unfinished(self) -> list[Reply]:
        """The replies whose jobs are still running."""
        return [reply for reply in self.replies if not reply.done]

    def open(self) -> None:
        if not self.active:
            self.active, self._done = True, Done("ok")

    def account_for(self, mode: str, now_s: float) -> None:
        self._settle(self._done.status)
        self.account = Account(mode, now_s)

    def begin(self, reply: Reply) -> None:
        self.open()
        if self.account and reply.answer:
            self.account.frames, self.account.whole_ms = self.account.frames + 1, None
        self.replies.append(reply)
        self._emit(reply.job)

    def reply_to(self, job: Job) -> Reply | None:
        return next((reply for reply in self.unfinished if reply.job is job), None)

    def produced(self, reply: Reply, event: Event, now_s: float) -> None:
        if reply.take:
            reply.take.event(event, (now_s - reply.began_s) * 1000)
        if reply.answer:
            reply.answer.add(event)
        if isinstance(event, Utterance):
            reply.unqueued.append(event)
        elif isinstance(event, Tick) and reply.answer and self._playout.is_empty:
            self._playout.add(Clip(tone(TICK, self.rate_hz, reply.answer.settings.volume)))
        elif isinstance(event, Handover) and self.account:
            self.account.with_model |= event.to_model
        elif isinstance(event, Done):
            reply.done, reply.failed = True, event.status == "error"
            if reply.failed and not self.account:
                self.account = Account("notice")
            if self.account and (reply.failed or reply.answer or not (self.account.frames or reply.aside)):
                self.account.done(event, now_s)
            if reply.answer or event.status != "ok":
                self._done = event

    def fail(self, error: str, status: Status = "error", kind: str = "") -> None:
        self._done = Done(status, error)
        if kind:
            self.account = self.account or Account("unknown")
            self.account.failures[kind] += 1

    def stream_frame(self, stream: StreamId) -> Stream:
        """What to send with a stream's next frame."""
        self._streaming = True
        if self.account:
            self.account.stream = True
        heard, self._played = tuple(self._played), []
        return Stream(stream, speaking=bool(self._lines), heard=heard)

    def end_stream(self, last: Reply | None) -> None:
        """What `last` has to say is now an ordinary answer. Earlier frames' sentences that are waiting are dropped."""
        self._streaming = False
        for clip, line in self._lines.items():
            if line.unsent is None:
                continue
            if line.reply is not last and line.sentence.kind != "notice":
                clip.stale_at_s = -math.inf
            else:
                clip.stale_at_s = math.inf
                self._send_text(line)

    def reassure(self, hearing: bool, volume: int, now_s: float) -> None:
        """`hearing` is whether a spoken request is being made out. A stream has its ticks instead."""
        owed = (reply.answer and not (reply.answer.utterances or reply.held) for reply in self.unfinished)
        awaited = hearing or (any(owed) and not self._streaming)
        if self._waiting.sounds(awaited, self._playout.is_empty and not self.unplayed, now_s):
            self._playout.add(Clip(tone(COMING, self.rate_hz, volume)))

    def hum(self, note: int, volume: int, now_s: float) -> None:
        """Keep light mode's tone sounding, but for speech. Call it once before each `advance`."""
        piece = hum(note, self.rate_hz, volume)
        wanted_ms = 0 if self.replies else (HUM_LEAD_S - self._playout.ahead_s(now_s)) * 1000
        for _ in range(math.ceil(wanted_ms / piece.duration_ms)):
            self._playout.add(Clip(piece))

    def advance(self, now_s: float, more_to_come: bool) -> None:
        for reply in self.replies:
            while reply.unqueued and not reply.held:
                self._queue(reply, reply.unqueued.popleft(), now_s)
        if self.revoicing:
            unbegun = (clip for clip in self._playout.unbegun if clip in self._lines)
            self.revoicing.advance({clip: self._lines[clip].sentence for clip in unbegun})
        for step in self._playout.advance(now_s):
            match step:
                case Started(clip) if clip in self._lines:
                    self._started(clip, self._lines[clip], now_s)
                case Piece(clip, audio):
                    self._send_audio(audio, is_tone=clip not in self._lines)
                case Over(clip, heard) if clip in self._lines:
                    self._over(self._lines.pop(clip), heard)
        for clip, line in self._lines.items():
            if line.mark and now_s >= clip.starts_s + REACTION_S:
                line.mark.answer.reach(line.mark.index)
        self._close_replies(now_s)
        if self.active and not more_to_come and not self.replies and self._playout.is_empty:
            self.active, self.private, self.revoicing = False, False, None
            status, error = self._done.status, self._done.error or None
            self._emit(End(**self.numbers._asdict(), status=status, error=error, stages_ms=self.stages_ms))
        if not self.active:
            self._settle(self._done.status)

    def cut(self, outcome: Outcome) -> list[Reply]:
        """Stop everything, and return the replies that were still open."""
        if self.account and outcome == "link lost":
            self.account.failures["link_lost"] += 1
        if self.account and outcome == "cancelled" and not self.account.failures:
            self.account = None  # it was only the start of a longer gesture
        self._settle(outcome)
        replies, self.replies = self.replies, []
        if self.revoicing:
            self.revoicing.cancel()
        self._playout, self._lines, self.revoicing = Playout(), {}, None
        self._streaming = self.active = self.private = False
        for reply in replies:
            if reply.answer and reply.started:  # so it is kept, and may be resumed
                reply.answer.change(AnswerChange.INTERRUPT)
            else:
                reply.job.cancel.set()
            if reply.take:
                reply.take.end(outcome)
        return replies

    def _settle(self, outcome: str) -> None:
        if account := self.account:
            account.outcome, self.account = outcome, None
            self._emit(account)

    def _queue(self, reply: Reply, utterance: Utterance, now_s: float) -> None:
        sentence, mark = utterance.sentence, None
        if reply.mark and not sentence.dates:
            mark, reply.mark = reply.mark, reply.mark.following
        if self._streaming and any(line.sentence.text == sentence.text for line in self._lines.values()):
            return
        text = Text(
            **self.numbers._asdict(),
            kind=sentence.kind,
            text=sentence.text,
            spoken=sentence.spoken,
            runs=sentence.runs if self.shows and sentence.runs else None,
            source=sentence.source,
            hedged=sentence.hedged,
            refused=sentence.refused,
            ready_ms=round((now_s - reply.began_s) * 1000, 1),
            audio_ms=round(utterance.audio.duration_ms, 1),
        )
        self._sentences += 1
        if self.shows:
            place = mark and {"picture": mark.answer.picture.number, "answer": mark.answer.number, "index": mark.index}
            text = text.model_copy(update={"line": self._sentences, **(place or {})})
        work = reply.job.work
        clip = Clip(utterance.audio, voice=voice_of(work.settings) if isinstance(work, Request | Script) else None)
        line = self._lines[clip] = _Line(reply, sentence, mark, self._sentences, text)
        if not self._streaming:
            self._send_text(line)
        elif sentence.kind != "notice":
            clip.stale_at_s = now_s + STALE_S
        self._playout.add(clip, next_up=reply.aside)

    def _started(self, clip: Clip, line: _Line, now_s: float) -> None:
        self._send_text(line)
        if self.shows:
            in_ms, audio_ms = round((clip.starts_s - now_s) * 1000), round(clip.audio.duration_ms)
            self._emit(Cue(**self.numbers._asdict(), line=line.number, in_ms=in_ms, audio_ms=audio_ms))
        reply = line.reply
        if reply.started:
            return
        reply.started = True
        if self.account and not reply.aside:
            self.account.spoke(now_s)
        if reply.take:
            reply.take.first_audio((now_s - reply.began_s) * 1000)
        if reply.answer:
            self._heard(self.numbers, reply.answer)

    def _over(self, line: _Line, heard: bool) -> None:
        if heard and line.mark:
            line.mark.answer.reach(line.mark.index, heard=True)
        if heard and self._streaming:
            self._played.append(line.sentence)

    def _close_replies(self, now_s: float) -> None:
        speaking = {line.reply for line in self._lines.values()}
        for reply in list(self.replies):
            if reply.done and not reply.unqueued and reply not in speaking:
                self.replies.remove(reply)
                reply.heard_s = None if reply.failed else now_s
                if reply.take:
                    reply.take.end("finished")

    def _send_text(self, line: _Line) -> None:
        if line.unsent:
            self._emit(line.unsent)
            line.unsent = None

    def _send_audio(self, audio: Audio, is_tone: bool) -> None:
        self.rate_hz = audio.rate_hz
        if self.local:
            self._emit(Play(audio))
            return
        index = self._chunks % 2**16
        self._chunks += 1
        self._emit(Chunk(**self.numbers._asdict(), index=index, rate_hz=audio.rate_hz, tone=is_tone, pcm=audio.pcm))
