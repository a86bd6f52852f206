"""A recording in, a Wish out. `Ears.hear` is the whole path."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

from firstsight import modes
from firstsight.engines.onnx import cores
from firstsight.engines.supervisor import Supervised
from firstsight.errors import Cancelled
from firstsight.hearing import remembering
from firstsight.hearing.sound import RATE_HZ, samples_of
from firstsight.hearing.voices import VoiceDetector, spec_of
from firstsight.hearing.whisper import Hypothesis, Transcription, gates_of
from firstsight.languages import ENGLISH, Translated
from firstsight.meaning.conversation import FollowUp, History
from firstsight.meaning.events import Event, Handover
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.statements import Refusal
from firstsight.meaning.wishes import Heard, Lesson, Recording, Wish
from firstsight.modes.following import follow_up, settled
from firstsight.pipeline import Pipeline
from firstsight.policy import Policy
from firstsight.view.conversation import Conversation
from firstsight.view.tools import Listener

DEADLINE_S = 15.0
MARGIN_S = 0.3  # kept on either side of the voice
FINISHED_S = 0.35  # of silence, after which Whisper begins without waiting for the button
TELLING_WORDS = 3  # Whisper cannot tell the language of fewer

_GRAVE = ("shut down", "yes")
_GUESSED = (Intent.VERIFY, Intent.OPEN, Intent.COLOUR, Intent.LIGHT, Intent.CLOTHES)
# Their answers need not name what was asked.
_ECHOED = (Intent.VERIFY, Intent.OPEN, Intent.LOOK_UP, Intent.IDENTIFY)


class Ears:
    """The models load during the first request, so that a wearer who never talks pays nothing for them."""

    def __init__(self, pipeline: Pipeline) -> None:
        bundle, spec = pipeline.bundle, spec_of(pipeline.bundle)
        self._pipeline, self._gates = pipeline, gates_of(spec)
        self._measured = spec.gates is not None
        self.recogniser = Supervised("firstsight.hearing.worker", "Whisper", DEADLINE_S, bundle, spec, cores())

    def hear(self, recording: Recording, cancel: threading.Event | None = None) -> Heard:
        self.recogniser.start()
        samples, before = samples_of(recording.audio), recording.before
        span, length_s = self._detector.span(samples), len(samples) / RATE_HZ
        if span is None or not (span.sure or recording.whole):
            return Heard()
        if span.end_s <= before.until_s:  # nothing has been said since
            return before
        if not recording.whole and length_s - span.end_s < FINISHED_S:
            return Heard(voiced=True)
        start_s, end_s = max(span.start_s - MARGIN_S, 0), min(span.end_s + MARGIN_S, length_s)
        speech = samples[round(start_s * RATE_HZ) : round(end_s * RATE_HZ)]
        language = self._pipeline.tools.listener(recording.language).language
        spoken_in = (language.code, language.likely_words) if isinstance(language, Translated) else ()
        transcription = self.recogniser.call("transcribe", (speech, *spoken_in), cancel or threading.Event())
        history = recording.notes.said.of(Conversation).history if recording.notes else History()
        words, wish = self.understood(transcription, span.faint, history, recording.language)
        return Heard(span.sure, words if wish else "", wish, end_s)

    def understood(
        self, transcription: Transcription, faint: bool = False, history: History | None = None, language: str = ENGLISH
    ) -> tuple[str, Wish | None]:
        """The best words, and what they ask if they can be trusted."""
        gates, history, tools = self._gates, history or History(), self._pipeline.tools
        listener = tools.listener(language)
        nats, understanding = partial(self._nats, listener), listener.understanding
        if not transcription.hypotheses or transcription.no_speech > gates.no_speech:
            return "", None
        best, *others = sorted(transcription.hypotheses, key=nats, reverse=True)
        words, sure = best.words, best.log_probability >= gates.sure_log_probability
        if self._is_foreign(transcription):
            return words, None
        heard = sure or (not faint and best.log_probability >= gates.log_probability)
        wish = understanding.wish(words) if heard else None
        if wish and wish.what in _GRAVE:  # our leaning towards commands must not be what made it one
            likeliest = understanding.wish(transcription.hypotheses[0].words)
            return words, wish if sure and likeliest == wish else None
        follow = follow_up(words, history, listener, tools.catalogue) if wish and wish.what == "ask" else None
        query = self._admitted(follow)
        if not (wish and follow and isinstance(query, Query)):  # a refusal names its own subject
            return words, wish and replace(wish, echo=None)
        if query.intent is Intent.WATCH:
            return words, Wish("watch")
        if query.intent in _GUESSED:
            rivals = (each.words for each in others if nats(best) - nats(each) <= gates.rival_nats)
            followed = (follow_up(each, history, listener, tools.catalogue) for each in rivals)
            if not sure or any(_is_dangerous(self._admitted(each)) for each in followed):
                return words, None
        measured = self._measured and listener.language.code == ENGLISH
        echo = wish.echo if query.intent in _ECHOED or not measured else None
        of_print = query.intent in modes.WANT_A_SHARP_FRAME and not settled(follow, history)
        return words, replace(wish, of_print=of_print, echo=echo)

    def run(self, errand: Recording | Lesson, cancel: threading.Event) -> Iterator[Event | Heard]:
        match errand:
            case Recording():
                try:
                    yield self.hear(errand, cancel)
                except Cancelled:
                    return
            case Lesson():
                yield Handover(to_model=False)
                yield from remembering.learn(self._pipeline, errand, cancel)

    def close(self) -> None:
        self.recogniser.close()

    def __enter__(self) -> "Ears":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _detector(self) -> VoiceDetector:
        return VoiceDetector(self._pipeline.bundle)

    def _is_foreign(self, transcription: Transcription) -> bool:
        likeliest = transcription.hypotheses[0]
        return len(likeliest.words.split()) >= TELLING_WORDS and any(
            transcription.in_language < chance and likeliest.log_probability < needed
            for chance, needed in self._gates.doubtful_english
        )

    def _nats(self, listener: Listener, hypothesis: Hypothesis) -> float:
        """Whisper does not know that a "bottle" is asked about more often than a "battle"."""
        strange = listener.understanding.strange_words(hypothesis.words)
        return hypothesis.log_probability * hypothesis.tokens - strange * self._gates.strange_word_nats

    def _admitted(self, follow: FollowUp | None) -> Query | Refusal | None:
        return Policy(self._pipeline.tools.catalogue).admit(follow.query) if follow else None


def _is_dangerous(query: Query | Refusal | None) -> bool:
    return query is not None and query.subject is not None
