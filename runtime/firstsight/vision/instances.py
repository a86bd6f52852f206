"""QAGNet's instances. They have masks and an order but no names, so each takes the name of the box that it overlaps."""

import math
from dataclasses import dataclass, replace

import numpy as np

from firstsight.meaning.scene import Box, Scene
from firstsight.vision import prepare

KEEP_CONFIDENCE = 0.7
SAME_THING_IOU = 0.5


@dataclass(frozen=True)
class Instance:
    query: int
    confidence: float
    corners: tuple[float, float, float, float]  # the mask's extent, in 0..1
    coverage: np.ndarray  # how much of each image token's square lies in the mask


def instances_of(outputs: dict[str, np.ndarray], side_px: int, size: tuple[int, int], tokens: int) -> list[Instance]:
    """The authors' post-processing for an image of that size. The most salient comes first."""
    (width, height), masks = size, outputs["masks"]
    down, across = (_bilinear(side_px, length) @ _bilinear(masks.shape[-1], side_px) for length in (height, width))
    rows, columns = (_averaging(length, math.isqrt(tokens)) for length in (height, width))
    kept = []
    for query in np.argsort(-outputs["ranks"], kind="stable").tolist():
        if outputs["objectness"][query] <= KEEP_CONFIDENCE:  # a mask's quality can only lower it
            continue
        logits = down @ masks[query] @ across.T
        mask = logits > 0
        quality = (1 / (1 + np.exp(-logits[mask]))).sum() / (mask.sum() + 1e-6)
        if (confidence := float(outputs["objectness"][query] * quality)) > KEEP_CONFIDENCE:
            x, y = np.flatnonzero(mask.any(axis=0)).tolist(), np.flatnonzero(mask.any(axis=1)).tolist()
            corners = x[0] / width, y[0] / height, (x[-1] + 1) / width, (y[-1] + 1) / height
            kept.append(Instance(query, confidence, corners, (rows @ mask @ columns.T).ravel()))
    return kept


def fusion_inputs(instances: list[Instance], features: np.ndarray, tokens: int) -> tuple[np.ndarray, np.ndarray]:
    """The projector's features and coverage."""
    coverage = np.array([instance.coverage for instance in instances]).reshape(-1, tokens)
    rows = features[[instance.query for instance in instances]]
    return prepare.padded(rows, len(features)), np.ascontiguousarray(prepare.padded(coverage, len(features)).T)


def reordered(scene: Scene, instances: list[Instance]) -> Scene:
    """The detector's things in the instances' order. Those that no instance matches follow, in the order they had."""
    matched, rest = [], list(scene.boxed)
    for instance in instances:
        left, top, right, bottom = np.multiply(instance.corners, (scene.width, scene.height) * 2).tolist()
        overlaps = [thing.box.iou(Box(left, top, right - left, bottom - top)) for thing in rest]
        if max(overlaps, default=0) >= SAME_THING_IOU:
            matched.append(rest.pop(int(np.argmax(overlaps))))
    return scene.with_boxed(replace(thing, salience=-place) for place, thing in enumerate(matched + rest))


def _bilinear(length: int, new_length: int) -> np.ndarray:
    """Resizing along one axis as a matrix, with corners not aligned and no antialiasing."""
    places = ((np.arange(new_length) + 0.5) * length / new_length - 0.5).clip(0, length - 1)
    return (1 - np.abs(places[:, None] - np.arange(length))).clip(0).astype(np.float32)


def _averaging(length: int, cells: int) -> np.ndarray:
    inside = (np.arange(length) + 0.5) * cells // length == np.arange(cells)[:, None]
    return (inside / inside.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)
