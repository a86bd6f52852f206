"""COCO's average precision, from pycocotools, with resampling by photo."""

import contextlib
import io
from collections.abc import Sequence

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from firstsight.meaning.scene import Thing
from firstsight_bench.datasets import Photo

_RECALLS = np.linspace(0, 1, 101)


class AveragePrecision:
    """pycocotools matches the boxes once. Calling this with any draw of photo indices then gives AP in points."""

    def __init__(self, photos: Sequence[Photo], found: Sequence[Sequence[Thing]]) -> None:
        labels = sorted({box.label for photo in photos for box in photo.boxes})
        true = [
            {"image_id": index, "label": box.label, "bbox": box.box, "iscrowd": box.crowd}
            for index, photo in enumerate(photos)
            for box in photo.boxes
        ]
        said = [
            {"image_id": index, "label": thing.label, "bbox": thing.box, "score": thing.confidence}
            for index, things in enumerate(found)
            for thing in things
        ]
        with contextlib.redirect_stdout(io.StringIO()):
            self.evaluation = COCOeval(_coco(true, labels, len(photos)), _coco(said, labels, len(photos)), "bbox")
            self.evaluation.params.areaRng = self.evaluation.params.areaRng[:1]
            self.evaluation.evaluate()
        self._photos = len(photos)
        matches = [match for match in self.evaluation.evalImgs if match]
        self._classes = [self._pool([m for m in matches if m["category_id"] == index]) for index in range(len(labels))]

    def _pool(self, matches: list[dict]) -> tuple[np.ndarray, ...]:
        true_counts = np.zeros(self._photos)
        for match in matches:
            true_counts[match["image_id"]] = np.sum(match["gtIgnore"] == 0)
        order = np.argsort([-score for match in matches for score in match["dtScores"]], kind="stable")
        owners = np.array([match["image_id"] for match in matches for _ in match["dtScores"]], int)[order]
        hit = np.hstack([match["dtMatches"] for match in matches])[:, order] > 0
        counted = np.hstack([match["dtIgnore"] for match in matches])[:, order] == 0
        return true_counts, owners, hit & counted, ~hit & counted

    def __call__(self, draw: np.ndarray) -> float:
        weights = np.bincount(draw.astype(int), minlength=self._photos)
        averages = []
        for true_counts, owners, hits, misses in self._classes:
            if total := true_counts @ weights:
                right, wrong = (np.cumsum(kind * weights[owners], axis=1) for kind in (hits, misses))
                precisions = np.pad(right / np.maximum(right + wrong, 1), [(0, 0), (0, 1)])
                best = np.maximum.accumulate(precisions[:, ::-1], axis=1)[:, ::-1]
                at = np.array([np.searchsorted(recalls, _RECALLS) for recalls in right / total])
                averages.append(np.take_along_axis(best, at, axis=1).mean())
        return 100 * float(np.mean(averages)) if averages else np.nan


def _coco(boxes: list[dict], labels: list[str], photos: int) -> COCO:
    coco = COCO()
    coco.dataset = {
        "images": [{"id": index} for index in range(photos)],
        "categories": [{"id": index} for index in range(len(labels))],
        "annotations": [
            box | {"id": n, "category_id": labels.index(box["label"]), "bbox": [*box["bbox"]], "area": box["bbox"].area}
            for n, box in enumerate(boxes, 1)
            if box["label"] in labels
        ],
    }
    coco.createIndex()
    return coco
