"""Whether brightening a dark frame before detection helps."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firstsight.meaning.scene import Support
from firstsight.pipeline import Pipeline
from firstsight.vision.frame import Frame, decode
from firstsight_bench import intervals
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import scene_of
from firstsight_bench.datasets import Photo
from firstsight_bench.metrics.detection import AveragePrecision
from firstsight_bench.results import Figures, Row

_MEAN_LEVELS = {"As taken": 0.0, "Gamma to a mean of 25%": 0.25, "Gamma to a mean of 40%": 0.4}


def brightened(frame: Frame, level: float) -> Frame:
    """By the gamma that takes its mean grey to this level, if it is darker."""
    mean = max(float(np.asarray(frame.image.convert("L")).mean()), 1.0) / 255
    if mean >= level:
        return frame
    gamma = math.log(level) / math.log(mean)
    return replace(frame, image=frame.image.point([round(255 * (n / 255) ** gamma) for n in range(256)] * 3))


def measure(pipeline: Pipeline, photos: Sequence[Photo]) -> Findings:
    frames, everyone = [decode(photo.path) for photo in photos], range(len(photos))
    rows: dict[str, Row] = {}
    samples, plain = {}, None
    for name, level in _MEAN_LEVELS.items():
        scenes = [scene_of(pipeline, brightened(frame, level)) for frame in frames]
        precision = AveragePrecision(photos, [scene.boxed for scene in scenes])
        plain = plain or precision
        named = samples[name] = [
            sorted({thing.label for thing in scene.boxed if thing.support >= Support.POSSIBLE}) for scene in scenes
        ]
        true = [{box.label for box in photo.boxes} for photo in photos]
        recalled = ((len(labels.intersection(said)), len(labels)) for labels, said in zip(true, named, strict=True))
        rows[name] = {
            "AP of kept boxes": intervals.bootstrap(everyone, precision, 300),
            "gain in AP": _gain(precision, plain, everyone) if level else None,
            "labelled classes named": intervals.share(recalled),
        }
    return Findings(Figures(title="Low light", note="The pipeline takes frames as they are.", rows=rows), [], samples)


def _gain(after: AveragePrecision, before: AveragePrecision, everyone: range) -> intervals.Estimate | None:
    return intervals.bootstrap(everyone, lambda draw: after(draw) - before(draw), 300)
