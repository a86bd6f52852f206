"""A spoken request about image files, where there is no wearer to keep a conversation with."""

import threading
from collections.abc import Iterator
from dataclasses import replace

from firstsight.english import commands
from firstsight.events import Audio, Done, Event, Request, Status, Stream
from firstsight.hearing.ears import Ears
from firstsight.hearing.remembering import learn
from firstsight.pipeline import Pipeline
from firstsight.talk import STREAMS, Lesson, Recording


class SpokenRequest:
    def __init__(self, pipeline: Pipeline, audio: Audio) -> None:
        self._pipeline = pipeline
        with Ears(pipeline) as ears:
            heard = ears.hear(Recording(audio))
        self.words, self._wish = heard.words, heard.wish

    def applied_to(self, request: Request) -> Request:
        if self._wish is None:
            return request
        mode = STREAMS.get(self._wish.what)
        return replace(request, mode=mode or "ask", words=self._wish.words, stream=Stream() if mode else None)

    def answer(self, request: Request, cancel: threading.Event) -> Iterator[Event]:
        wish = self._wish
        if wish is None:
            yield from self._say(commands.NOT_CAUGHT, request, "unusable")
        elif wish.what == "help":
            yield from self._say(commands.HELP, request)
        elif wish.what == "forget" and wish.words:
            yield from learn(self._pipeline, Lesson(request, "forget"), cancel)
        elif not request.image:
            yield from self._say(commands.heard(self.words), request)
        elif wish.what == "remember":
            yield from learn(self._pipeline, Lesson(request), cancel)
        elif wish.what == "ask" or wish.what in STREAMS:
            if wish.echo:
                yield self._pipeline.say(wish.echo, request.settings)
            yield from self._pipeline.answer(request, cancel)
        else:
            yield from self._say(f"{commands.heard(self.words)} {commands.NEEDS_A_WEARABLE}", request)

    def _say(self, text: str, request: Request, status: Status = "ok") -> Iterator[Event]:
        yield self._pipeline.say(text, request.settings)
        yield Done(status)
