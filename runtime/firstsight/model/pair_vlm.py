"""A GGUF pair in the language model's process."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from firstsight.bundle.manifest import PairSpec
from firstsight.engines.llama import Llama, wants_gpu
from firstsight.engines.llama_weights import Weights
from firstsight.engines.mtmd import Shown, Tile, Tower
from firstsight.model.decoding import TEXT_TOKENS, Decoder
from firstsight.model.inputs import Embedded, pair_sizes


class PairVlm(Decoder):
    def __init__(self, spec: PairSpec, file: Callable[[str], Path], backend: str) -> None:
        weights = Weights(file(spec.file), wants_gpu(backend))
        self._tower = Tower(file(spec.mmproj), weights, spec.image_tokens, lambda: self.cancelled)
        image_tokens, batch_tokens = map(max, zip(*map(self._tower.needs, pair_sizes(spec)), strict=True))
        before_image = weights.tokenize(spec.template.before_image, control=True)
        llama = Llama(weights, len(before_image) + image_tokens + TEXT_TOKENS, lambda: self.cancelled, batch_tokens)
        super().__init__(llama, spec.template, image_tokens, spec.spaced)

    def close(self) -> None:
        self._tower.close()
        super().close()

    def look(self, pixels: np.ndarray) -> tuple[Embedded, dict[str, float]]:
        start_s = time.perf_counter()
        shown = self._tower.see(pixels)
        return self._taken_in(shown, {"tower": time.perf_counter() - start_s})

    def _feed(self, rows: Shown) -> None:
        for part in rows:
            if isinstance(part, Tile):
                self._tower.show(part, self._llama)
            else:
                self._llama.feed(part)
