"""A request in, speech out. `steps`, `sentences` and `Pipeline.answer` are the whole path."""

import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from firstsight import languages, modes
from firstsight.bundle import Bundle
from firstsight.bundle.manifest import Precision
from firstsight.config import Settings
from firstsight.engines.graph import choose_backend
from firstsight.languages import ENGLISH, Language, Translated, notice
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.restating import restated
from firstsight.meaning.events import (
    Event,
    Recalled,
    Request,
    Seen,
    Sentence,
    Utterance,
)
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.queries import Query
from firstsight.meaning.statements import Notice, NotSeen, Refusal, Remark, Ruling
from firstsight.model import Model
from firstsight.model.bundled import model_of
from firstsight.model.hosted import Hosted
from firstsight.modes import ask, jobs
from firstsight.modes.answering.declining import with_remedy
from firstsight.modes.context import Context, Step, StreamOver
from firstsight.modes.following import understand
from firstsight.modes.glimpse import glimpse
from firstsight.modes.outcome import concluded
from firstsight.samples import PHOTO
from firstsight.speech.voices import Voices
from firstsight.view.tools import Tools
from firstsight.vision.frame import decode
from firstsight.vision.sight import Sight
from firstsight.wearer import Wearer


def steps(context: Context) -> Iterator[Step]:
    """From the request to statements."""
    answer = _answer(context)
    return with_remedy(context, answer) if context.request.mode == "ask" else answer


def _answer(context: Context) -> Iterator[Step]:
    if not (asked := understand(context)):
        yield Notice(Remark.NO_QUESTION)
        return
    policy, view, context.rendering = context.policy, context.view, asked.query.rendering
    meant = replace(jobs.as_the_picture_has_it(context, asked.query), rendering=context.rendering)
    view.ask(meant)
    marked = view.taught.marked(meant)
    if not asked.missing and (yield from ask.of_a_page(context, marked, asked.bygone)):
        view.retake(replace(policy.query, fact=marked.fact or policy.query.fact))
        return
    query = policy.admit(marked)
    if isinstance(query, Refusal):  # at once, since a better picture would not change it
        yield from (query, StreamOver())
    else:
        if asked.bygone:
            yield from policy.once(Notice(Remark.EARLIER))
        if asked.missing:
            yield NotSeen(asked.missing)
            return
        for trouble in view.taught.troubles(query):
            yield from policy.once(Notice(trouble))
        if query.intent in modes.OF_PRINT:
            yield from modes.OF_PRINT[query.intent](context, query)
            return
    view.check(modes.harmless_flaws(context, query) if isinstance(query, Query) else ())
    yield Seen(view.scene)
    if isinstance(query, Query):
        if refusal := policy.refusal_in_view(view.scene, context.headline()):
            yield refusal
        elif not (yield from jobs.noticed(context, query)):
            yield from modes.OF_A_SCENE[query.intent](context, query)


def sentences(context: Context, steps: Iterator[Step]) -> Iterator[Sentence | Event]:
    """From statements, through the policy, to the listener's language."""
    tools, request, answered = context.tools, context.request, False
    for step in context.policy.reviewed(concluded(context, steps)):
        if request is not (request := context.request):
            yield Recalled(request)
        context.view.note(step)
        if not isinstance(step, Ruling):
            yield step
            continue
        statement = restated(step.statement, context.rendering) if context.rendering else step.statement
        for sentence in context.listener.language.sentences(statement, tools.catalogue, tools.printed):
            kind = "detail" if answered and sentence.source == "ocr" else sentence.kind  # print after an answer
            answered |= kind == "headline"
            dates = isinstance(step.statement, Notice) and step.statement.remark is Remark.EARLIER
            yield replace(sentence, kind=kind, dates=dates)


class Pipeline:
    def __init__(
        self,
        bundle: Bundle,
        backend: str = "auto",
        precision: Precision = "int8",
        preload_model: bool = True,
        *,
        model: Model | None = None,
        language: Language | None = None,
        printed: PrintLanguage | None = None,
    ) -> None:
        """The bundle's model is used unless another is given. Without `preload_model`, it loads only if needed."""
        self.bundle, self.language = bundle, language or languages.load()
        self.backend = choose_backend(backend, bundle, precision)
        self.wearer = Wearer()  # of the requests that name none
        self._voices = Voices(bundle, self.language)
        self._owned_up: set[str] = set()  # languages that cannot be used
        self.model: Model = model or model_of(bundle, self.backend, precision)
        if preload_model and isinstance(self.model, Hosted):
            self.model.start()
        try:
            sight = Sight(bundle, self.backend, precision)
            self.tools = Tools(bundle, sight, self.model, self.language, printed or languages.of_print())
        except BaseException:
            self.close()
            raise

    def answer(self, request: Request, cancel: threading.Event) -> Generator[Event, None, None]:
        """Lazily, the events of one answer. Every failure is heard, and ends in Done; a cancelled answer just ends."""
        context = self.context(request, cancel)
        if self._voices.newly_missing(request.settings):
            yield self.say(Say.VOICE_MISSING(), request.settings)
        if self._newly_missing(request.settings.language):
            yield self.say(Say.LANGUAGE_MISSING(), request.settings)
        for step in sentences(context, steps(context)):
            if cancel.is_set():
                return
            if isinstance(step, Sentence):
                with context.view.timed("speech"):
                    utterance = self.utter(step, request.settings)
                yield utterance
            else:
                yield step

    def _newly_missing(self, code: str) -> bool:
        missing = code not in self._owned_up and self.tools.listener(code).language.code == ENGLISH != code
        self._owned_up.add(code)
        return missing

    def glimpse(self, request: Request, cancel: threading.Event) -> Iterator[Event]:
        """Lazily, the work on its picture that needs none of its words. Nothing is said."""
        return glimpse(self.context(request, cancel))

    def context(self, request: Request, cancel: threading.Event | None = None) -> Context:
        return Context(request, self.tools, request.wearer or self.wearer, cancel or threading.Event())

    def say(self, message: Message, settings: Settings) -> Utterance:
        return self.utter(notice(self.tools.listener(settings.language).language, message), settings)

    def utter(self, sentence: Sentence, settings: Settings) -> Utterance:
        return self._voices.utter(sentence, settings)

    def warm(self, settings: Settings) -> Utterance:
        """Pay the costs of a first run now, so that the first press does not. Returns the word for being ready."""
        with ThreadPoolExecutor() as pool:
            ready = pool.submit(self.say, Say.READY(), settings)
            self.tools.sight.see(decode(PHOTO), settings.field_of_view_deg)
            return ready.result()

    def warm_language(self, settings: Settings) -> None:
        """The same for a language other than English, whose first question would wait for its examples."""
        language, understanding = self.tools.listener(settings.language)
        if isinstance(language, Translated):
            understanding.question(self.say(Say.READY(), settings).sentence.text)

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
