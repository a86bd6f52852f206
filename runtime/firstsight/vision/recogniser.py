"""SigLIP 2 at run time: images, regions of them and words become vectors that point the same way if they agree."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from firstsight.engines.graph import Graph
from firstsight.engines.onnx import open_session, trim_heap
from firstsight.vision import prepare

REGION_SLOTS = 20  # regions to a run of the pooler
WHOLE = np.array([[0.0, 0.0, 1.0, 1.0]])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def pooler_inputs(patches: np.ndarray, corners: np.ndarray) -> dict[str, np.ndarray]:
    return {"patches": patches, "regions": prepare.padded(prepare.coverage(corners, len(patches)).T, REGION_SLOTS)}


class Recogniser:
    """The tower is nearly all the work, and runs once for an image. Any region of it can then be pooled cheaply."""

    def __init__(self, tower: Graph, pooler: Graph, side_px: int) -> None:
        self._tower, self._pooler, self._side_px = tower, pooler, side_px

    def patches(self, image: Image.Image) -> np.ndarray:
        """[patches, width], row by row. The image is stretched, not cropped, so that nothing at its edges is lost."""
        return self._tower.run({"pixels": prepare.pixels(image, (self._side_px, self._side_px))})["patches"]

    def pool(self, patches: np.ndarray, corners: np.ndarray = WHOLE) -> np.ndarray:
        """[regions, width], each of length 1. Corners are left, top, right and bottom in 0..1."""
        pooled = [
            self._pooler.run(pooler_inputs(patches, corners[start : start + REGION_SLOTS]))["embeddings"]
            for start in range(0, len(corners), REGION_SLOTS)
        ]
        return unit(np.concatenate([patches[:0], *pooled])[: len(corners)])

    def embed(self, image: Image.Image) -> np.ndarray:
        return self.pool(self.patches(image))[0]


class TextTower:
    def __init__(self, graph: Path, tokenizer: Path, table: Path) -> None:
        self._splitter, self._rows = Tokenizer.from_file(str(tokenizer)), np.load(table, mmap_mode="r")
        self._splitter.enable_truncation(len(self._splitter.encode("").ids))  # to the length that it pads to
        self._session = open_session(graph, arena=False)
        trim_heap()

    def embed(self, text: str) -> np.ndarray:
        """Of length 1. Texts that shared a run would share its int8 scales."""
        tokens = self._rows[self._splitter.encode(text.lower()).ids]
        return unit(self._session.run(None, {"tokens": (tokens["steps"] * tokens["scale"][:, None])[None]})[0])


def embed_texts(texts: Sequence[str], graph: Path, tokenizer: Path, table: Path) -> np.ndarray:
    """[texts, width]."""
    return np.stack(list(map(TextTower(graph, tokenizer, table).embed, texts)))
