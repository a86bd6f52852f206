"""A spoken request about image files, where there is no wearer to keep a conversation with."""

import threading
from collections.abc import Iterator
from dataclasses import replace

from firstsight.hearing.ears import Ears
from firstsight.hearing.remembering import learn
from firstsight.meaning.events import Audio, Done, Event, Request, Status, Stream
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.wishes import STREAMS, Lesson, Recording
from firstsight.pipeline import Pipeline


class SpokenRequest:
    def __init__(self, pipeline: Pipeline, audio: Audio, language: str) -> None:
        self._pipeline = pipeline
        with Ears(pipeline) as ears:
            heard = ears.hear(Recording(audio, language=language))
        self.words, self._wish = heard.words, heard.wish

    def applied_to(self, request: Request) -> Request:
        if self._wish is None:
            return request
        mode = STREAMS.get(self._wish.what)
        return replace(request, mode=mode or "ask", words=self._wish.words, stream=Stream() if mode else None)

    def answer(self, request: Request, cancel: threading.Event) -> Iterator[Event]:
        wish = self._wish
        if wish is None:
            yield from self._say(Say.NOT_CAUGHT(), request, "unusable")
        elif wish.what == "help":
            yield from self._say(Say.HELP(), request)
        elif wish.what == "forget" and wish.words:
            yield from learn(self._pipeline, Lesson(request, "forget"), cancel)
        elif not request.image:
            yield from self._say(Say.HEARD(words=self.words), request)
        elif wish.what == "remember":
            yield from learn(self._pipeline, Lesson(request), cancel)
        elif wish.what == "ask" or wish.what in STREAMS:
            if wish.echo:
                yield self._pipeline.say(wish.echo, request.settings)
            yield from self._pipeline.answer(request, cancel)
        else:
            yield from self._say(Say.NEEDS_A_WEARABLE(words=self.words), request)

    def _say(self, message: Message, request: Request, status: Status = "ok") -> Iterator[Event]:
        yield self._pipeline.say(message, request.settings)
        yield Done(status)
