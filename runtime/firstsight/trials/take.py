"""One request while it is being recorded, and the rules for what may be kept of it."""

import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from firstsight.languages import ENGLISH
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Done, Dropped, Event, Handover, Request, Seen, Sentence, Utterance
from firstsight.meaning.scene import Scene, Thing
from firstsight.trials.nouns import name_of
from firstsight.trials.records import HOLD_LIMIT_S, NOT_KEPT, KeptScene, Record, Said, Session

PRIVATE_SETTINGS = {"voice", "output_device", "microphone_device"}  # a path or an earphone may bear a name


class Take:
    """Called on the way to first audio, so it only changes memory. The recorder's thread writes it out."""

    def __init__(
        self,
        session: Session,
        bundle_identity: str,
        request: Request,
        health: dict[str, Any],
        changed: Callable[["Take"], None],
    ) -> None:
        self._session = session
        self._changed = changed
        self._began_s = time.monotonic()
        # A frame sent to be read, or asked about, shows the very text that was not to be kept.
        keeps_frame = session.frames and (session.text or request.mode not in ("read", "ask", "more"))
        self.frame = request.image if keeps_frame and isinstance(request.image, bytes) else None
        # An older release replays a scene only if it knows all of its settings.
        unkept = PRIVATE_SETTINGS | ({"language"} if request.settings.language == ENGLISH else set())
        self.record = Record(
            session_id=session.id,
            bundle=bundle_identity,
            mode=request.mode,
            words=request.words if session.text or not request.words else NOT_KEPT,
            streamed=request.stream is not None,
            brief=request.brief,
            age_s=request.age_s,
            attempt_id=session.attempt_id,
            camera=request.camera,
            exposure=request.exposure,
            settings=request.settings.model_dump(exclude=unkept),
            health=health,
            frame=f"{uuid.uuid4().hex}.jpg" if self.frame else None,
        )

    @property
    def held(self) -> bool:
        if self.record.holding and time.monotonic() - self._began_s > HOLD_LIMIT_S:
            self.release()
        return self.record.holding

    @property
    def withdrawn(self) -> bool:
        """The press was only the start of a longer gesture, perhaps the one that pauses the recording."""
        return self.record.outcome == "cancelled"

    def event(self, event: Event, elapsed_ms: float) -> None:
        record = self.record
        match event:
            case Seen(scene):
                record.scene = self._kept_of(scene)
                record.held = record.holding = self._session.hold and record.ratable and record.outcome is None
            case Utterance(sentence, audio):
                said = self._said(sentence, elapsed_ms, audio.duration_ms)
                record.sentences = [*record.sentences, said]  # a new list, since the writer may be reading the old
            case Handover():
                record.headline_done = True
            case Dropped(rule=rule):
                record.dropped = [*record.dropped, rule]
            case Done(status, error, stages_ms):
                record.status, record.stages_ms = status, dict(stages_ms)
                record.headline_done |= status == "ok"
                record.error = error if self._keeps_all_words or not error else NOT_KEPT
        self._write_when_due()

    def first_audio(self, elapsed_ms: float) -> None:
        self.record.first_audio_ms = elapsed_ms
        self._write_when_due()

    def end(self, outcome: str) -> None:
        self.record.outcome, self.record.holding = outcome, False
        self._write_when_due()

    def release(self) -> None:
        self.record.holding = False
        self._write_when_due()

    def flag(self) -> None:
        self.record.flagged = True
        self._write_when_due()

    @property
    def _keeps_all_words(self) -> bool:
        return self._session.text or self.record.mode in ("describe", "watch")

    def _said(self, sentence: Sentence, ready_ms: float, audio_ms: float) -> Said:
        kept = self._may_keep(sentence)
        things = [each for each in sentence.about if each.role != "setting"]
        return Said(
            kind=sentence.kind,
            source=sentence.source,
            text=sentence.text if kept else NOT_KEPT,
            spoken=sentence.spoken if kept and sentence.spoken != sentence.text else "",
            hedged=sentence.hedged,
            refused=sentence.refused if kept or not sentence.refused else NOT_KEPT,
            labels=[thing.label for thing in things if thing.boxed],
            names=[name_of(thing.id) for thing in things if self._may_name(thing)],
            ready_ms=ready_ms,
            audio_ms=audio_ms,
        )

    def _kept_of(self, scene: Scene) -> KeptScene:
        things = (
            each if self._may_name(each) else replace(each, id=each.label)
            for each in scene.things
            if each.boxed or self._may_name(each)
        )
        return KeptScene.of(replace(scene, things=tuple(things)))

    def _may_name(self, thing: Thing) -> bool:
        """A thing that was sought is named in the wearer's own words, if the catalogue does not have it."""
        return self._keeps_all_words or thing.id in built_in()

    def _may_keep(self, sentence: Sentence) -> bool:
        if self._session.text:
            return True
        # Any sentence of the other modes may echo the question, the thing sought or the print.
        return self._keeps_all_words and sentence.source != "ocr" and not sentence.quoted

    def _write_when_due(self) -> None:
        record = self.record
        if record.streamed and not (record.sentences or record.flagged or record.status == "error"):
            return  # most frames of a stream pass in silence
        if record.first_audio_ms is not None or record.held or record.outcome:
            self._changed(self)
