"""A model that llama.cpp runs in a child process, so that a crash costs only the detail."""

from collections.abc import Sequence
from itertools import groupby
from threading import Event
from typing import Any

from firstsight.engines.supervisor import Supervised
from firstsight.model import Asked, Completion
from firstsight.model.inputs import Embedded


class Hosted(Supervised):
    def __init__(self, deadline_s: float, *load: Any) -> None:
        super().__init__("firstsight.model.vlm", "the language model", deadline_s, *load)

    def complete(self, asked: Asked, cancel: Event) -> list[Completion]:
        return self._by_picture("complete", asked, (), cancel)

    def score(self, asked: Asked, texts: Sequence[str], cancel: Event) -> list[list[float]]:
        return self._by_picture("score", asked, (texts,), cancel)

    def _by_picture(self, method: str, asked: Asked, more: tuple[object, ...], cancel: Event) -> list[Any]:
        """Prompts in a row about one picture are decoded side by side, which takes little longer than one."""
        results = []
        for handle, run in groupby(asked, lambda each: each[0]):
            frame, arguments = handle.state, ([prompt for _, prompt in run], *more)
            assert isinstance(frame, Embedded)
            # Its rows may be many megabytes, and the child mostly still has them.
            answers = self.call("if_held", (method, frame.key, *arguments), cancel)
            results += answers or self.call(method, (frame, *arguments), cancel)
        return results
