"""The language model's own process. Ours is the ONNX tower and projector with llama.cpp."""

import os
import sys
import time
from typing import Any

import numpy as np

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import LanguageSpec, PairSpec, Precision
from firstsight.engines.graph import load_graph
from firstsight.engines.llama import Llama, wants_gpu
from firstsight.engines.llama_weights import Weights
from firstsight.engines.worker import serve
from firstsight.errors import Cancelled
from firstsight.model.decoding import TEXT_TOKENS, Decoder
from firstsight.model.inputs import Embedded, Inputs

NICENESS = 10  # a headline in the parent takes the cores at once


class Vlm(Decoder):
    def __init__(self, bundle: Bundle, backend: str, precision: Precision) -> None:
        spec = bundle.manifest.language
        assert isinstance(spec, LanguageSpec)
        self._qagnet = load_graph(bundle, "qagnet", backend, precision) if spec.qagnet_px else None
        self.tower = load_graph(bundle, "tower", backend, precision)
        self._projector = load_graph(bundle, "projector", backend, precision)
        weights = Weights(bundle.file(spec.file), wants_gpu(backend))
        llama = Llama(weights, spec.image_tokens + TEXT_TOKENS, lambda: self.cancelled)
        super().__init__(llama, spec.template, spec.image_tokens)

    def cancel(self) -> None:
        super().cancel()
        for graph in filter(None, (self.tower, self._qagnet)):
            graph.abort()

    def segment(self, pixels: np.ndarray) -> dict[str, np.ndarray]:
        assert self._qagnet
        if self.cancelled:
            raise Cancelled
        return self._qagnet.run({"pixels": pixels})

    def look(self, inputs: Inputs) -> tuple[Embedded, dict[str, float]]:
        if self.cancelled:
            raise Cancelled
        start = time.perf_counter()
        visual = self.tower.run({"pixels": inputs.pixels})
        seen = time.perf_counter()
        rows = self._projector.run(visual | {"features": inputs.features, "coverage": inputs.coverage})["embeddings"]
        return self._taken_in(rows, {"tower": seen - start, "projector": time.perf_counter() - seen})

    def _feed(self, rows: np.ndarray) -> None:
        self._llama.feed_embeddings(rows)


def _load(source: Bundle | PairSpec, *more: Any) -> Decoder:
    if isinstance(source, PairSpec):
        from firstsight.model.pair_vlm import PairVlm  # llama.cpp may have been built without what it needs

        return PairVlm(source, *more)
    return Vlm(source, *more)


def main() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
    serve(_load)


if __name__ == "__main__":
    main()
