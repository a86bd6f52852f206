"""Our model: the ONNX tower and projector with llama.cpp."""

import time
from threading import Event

import numpy as np

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import LanguageSpec, Precision
from firstsight.model import Handle
from firstsight.model.hosted import Hosted
from firstsight.model.inputs import inputs_of
from firstsight.vision.sight import Glance

DEADLINE_S = 30.0


class FusedModel(Hosted):
    def __init__(self, bundle: Bundle, backend: str, precision: Precision) -> None:
        super().__init__(DEADLINE_S, bundle, backend, precision)
        assert isinstance(bundle.manifest.language, LanguageSpec)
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
