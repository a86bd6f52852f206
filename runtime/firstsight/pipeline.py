"""A request in, speech out. `steps`, `sentences` and `Pipeline.answer` are the whole path."""

import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

from firstsight import modes
from firstsight.bundle import Bundle, Precision
from firstsight.config import Settings
from firstsight.engines.graph import choose_backend
from firstsight.engines.supervisor import SupervisedModel
from firstsight.english import notices
from firstsight.english.wording import Wording
from firstsight.events import (
    MAX_WORDS_CHARS,
    Done,
    Dropped,
    Event,
    Handover,
    Request,
    Seen,
    Sentence,
    StreamId,
    Tick,
    Utterance,
)
from firstsight.meaning import Intent, Notice, Query, Refusal, Remark, Ruling
from firstsight.modes.context import Context, Memory, Step, StreamOver
from firstsight.modes.outcome import WordsTooLong, concluded
from firstsight.modes.sightings import sightings_in
from firstsight.modes.tools import Tools
from firstsight.samples import PHOTO
from firstsight.speech.voices import Voices
from firstsight.vision.frame import decode
from firstsight.vision.sight import Sight
from firstsight.wearer import Wearer


def steps(context: Context) -> Iterator[Step]:
    """From the request to statements."""
    policy = context.policy
    if not (asked := understand(context)):
        yield Notice(Remark.NO_QUESTION)
        return
    query = policy.admit(context.taught.marked(asked))
    if isinstance(query, Query):
        troubles, told = list(context.taught.troubles(query)), context.memory.of(set)  # in a stream, once
        yield from (Notice(each) for each in troubles if each not in told)
        told.update(troubles)
    if isinstance(query, Refusal):  # at once, since a better picture would not change it
        yield from (query, StreamOver())
    elif query.intent in modes.OF_PRINT:
        yield from modes.OF_PRINT[query.intent](context, query)
        return
    frame = context.decode()
    context.check(frame)
    glance = context.see(frame)
    yield Seen(glance.scene)
    if isinstance(query, Query):
        refusal = policy.refusal_in_view(glance.scene, policy.headline(sightings_in(glance.scene, policy)))
        yield from [refusal] if refusal else modes.OF_A_SCENE[query.intent](context, query, glance)


def sentences(context: Context, steps: Iterator[Step]) -> Iterator[Sentence | Seen | Tick | Handover | Dropped | Done]:
    """From statements, through the policy, to English."""
    wording = Wording(context.tools.names, context.request.settings.directions)
    for step in context.policy.reviewed(concluded(context, steps)):
        yield from wording.sentences(step) if isinstance(step, Ruling) else [step]


def understand(context: Context) -> Query | None:
    request, understanding = context.request, context.tools.understanding
    if len(request.words) > MAX_WORDS_CHARS:
        raise WordsTooLong(f"the words are over the limit of {MAX_WORDS_CHARS} characters")
    with context.timed("route"):
        if request.mode == "ask":
            return understanding.question(request.words)
        return understanding.sought(request.words) if request.mode == "find" else Query(Intent(request.mode))


class Pipeline:
    def __init__(
        self, bundle: Bundle, backend: str = "auto", precision: Precision = "int8", preload_model: bool = True
    ) -> None:
        """Without `preload_model`, the language model is loaded only if an answer needs it."""
        self.bundle = bundle
        self.backend = choose_backend(backend, bundle, precision)
        self.model = SupervisedModel(bundle, self.backend, precision)
        self.wearer = Wearer()  # of the requests that name none
        self._voices = Voices(bundle)
        self._streams: WeakKeyDictionary[StreamId, Memory] = WeakKeyDictionary()
        if preload_model:
            self.model.start()
        try:
            self.tools = Tools(bundle, Sight(bundle, self.backend, precision), self.model)
        except BaseException:
            self.close()
            raise

    def answer(self, request: Request, cancel: threading.Event) -> Generator[Event, None, None]:
        """Lazily, the events of one answer. Every failure is heard, and ends in Done; a cancelled answer just ends."""
        context = self.context(request, cancel)
        if self._voices.newly_missing(request.settings):
            yield self.say(notices.REMARKS[Remark.VOICE_MISSING], request.settings)
        for step in sentences(context, steps(context)):
            if cancel.is_set():
                return
            if isinstance(step, Sentence):
                with context.timed("speech"):
                    utterance = self.utter(step, request.settings)
                yield utterance
            else:
                yield step

    def context(self, request: Request, cancel: threading.Event | None = None) -> Context:
        context = Context.alone(request, self.tools, request.wearer or self.wearer)
        context.cancel = cancel or context.cancel
        if request.stream:
            context.memory = self._streams.setdefault(request.stream.id, context.memory)
            context.memory.heard.extend(request.stream.heard)
        return context

    def say(self, text: str, settings: Settings) -> Utterance:
        return self.utter(notices.notice(text), settings)

    def utter(self, sentence: Sentence, settings: Settings) -> Utterance:
        return self._voices.utter(sentence, settings)

    def warm(self, settings: Settings) -> None:
        """Pay the costs of a first run now, so that the first press does not."""
        with ThreadPoolExecutor() as pool:
            voice = pool.submit(self.say, notices.READY, settings)
            self.tools.sight.see(decode(PHOTO), settings.field_of_view_deg)
            voice.result()

    def forget(self) -> None:
        """Drop all that is held here of the last picture. Any thread may call this, and it returns at once."""
        self.wearer.forget_picture()
        self.model.forget()

    def close(self) -> None:
        self.model.close()

    def __enter__(self) -> "Pipeline":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
