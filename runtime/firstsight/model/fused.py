"""Our model: the ONNX tower and projector with llama.cpp, in a child process, so that a crash costs only the detail."""

import time
from collections.abc import Sequence
from itertools import groupby
from threading import Event
from typing import Any

import numpy as np

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import Precision
from firstsight.engines.supervisor import Supervised
from firstsight.model import Asked, Completion, Handle
from firstsight.model.inputs import inputs_of
from firstsight.vision.sight import Glance

DEADLINE_S = 30.0


class FusedModel(Supervised):
    def __init__(self, bundle: Bundle, backend: str, precision: Precision) -> None:
        super().__init__("firstsight.model.vlm", "the language model", DEADLINE_S, bundle, backend, precision)
        self._spec = bundle.manifest.language
        self.trust = self._spec.trust(bundle.form("tower", precision) if backend == "cpu" else "float16")

    def look(self, glance: Glance, cancel: Event) -> Handle:
        ranking_ms = {}

        def segment(pixels: np.ndarray) -> dict[str, np.ndarray]:
            """QAGNet runs in the child since it takes seconds, which no headline may wait for."""
            start_s = time.perf_counter()
            outputs = self.call("segment", (pixels,), cancel)
            ranking_ms["qagnet"] = (time.perf_counter() - start_s) * 1000
            return outputs

        inputs, scene = inputs_of(glance.frame, glance.ranking, self._spec, segment)
        embedded, stages_ms = self.call("look", (inputs,), cancel)
        return Handle(embedded, ranking_ms | stages_ms, scene)

    def complete(self, asked: Asked, cancel: Event) -> list[Completion]:
        return self._by_picture("complete", asked, (), cancel)

    def score(self, asked: Asked, texts: Sequence[str], cancel: Event) -> list[list[float]]:
        return self._by_picture("score", asked, (texts,), cancel)

    def _by_picture(self, method: str, asked: Asked, more: tuple[object, ...], cancel: Event) -> list[Any]:
        """Prompts in a row about one picture are decoded side by side, which takes little longer than one."""
        runs = ((handle, [prompt for _, prompt in run]) for handle, run in groupby(asked, lambda each: each[0]))
        return [each for handle, prompts in runs for each in self.call(method, (handle.state, prompts, *more), cancel)]
