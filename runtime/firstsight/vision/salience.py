"""The salience branch: a detector names the objects, and the graph head ranks them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from firstsight.bundle.manifest import DetectorSpec
from firstsight.bundle.thresholds import Confidences
from firstsight.engines.graph import Graph
from firstsight.meaning.scene import Box, Scene, Support, Thing
from firstsight.vision import prepare
from firstsight.vision.frame import Frame

KEEP_CONFIDENCE = 0.7


@dataclass(frozen=True)
class Detections:
    """One row for each query that passed the floor, most confident first."""

    labels: list[str]
    confidences: np.ndarray
    corners: np.ndarray  # left, top, right, bottom in 0..1
    probabilities: np.ndarray  # [rows, classes]
    queries: np.ndarray  # [rows, decoder layers, width]
    cells: np.ndarray  # [cells, channels]: the feature map, row by row
    grid: tuple[int, int]  # its columns and rows

    def boxes(self, width: int, height: int) -> list[Box]:
        corners = (self.corners * (width, height, width, height)).tolist()
        return [Box(left, top, right - left, bottom - top) for left, top, right, bottom in corners]

    def ranker_inputs(self, slots: int) -> dict[str, np.ndarray]:
        rows = {
            "kept": np.ones(len(self.labels)),
            "corners": self.corners,
            "probabilities": self.probabilities,
            "queries": self.queries,
            "owned": prepare.ownership(self.corners, *self.grid),
        }
        inputs = {name: prepare.padded(values, slots) for name, values in rows.items()}
        return inputs | {"cells": self.cells, "centres": prepare.cell_centres(*self.grid)}


@dataclass(frozen=True)
class Ranking:
    scene: Scene
    corners: np.ndarray  # [slots, 4], zero where there is no object
    features: np.ndarray  # [slots, width]: what the projector fuses into the image tokens


class Detector:
    def __init__(self, graph: Graph, spec: DetectorSpec) -> None:
        self.graph, self.spec = graph, spec

    def detect(self, frame: Frame, floor: float = KEEP_CONFIDENCE) -> Detections:
        canvas = prepare.canvas_for(frame.image, self.spec.canvas)
        out = self.graph.run({"pixels": prepare.pixels(frame.image, canvas)})
        confidences = out["probabilities"].max(axis=1)
        rows = [row for row in np.argsort(-confidences, kind="stable") if confidences[row] >= floor]
        return Detections(
            labels=[self.spec.labels[index] for index in out["probabilities"][rows].argmax(axis=1)],
            confidences=confidences[rows],
            corners=out["corners"][rows],
            probabilities=out["probabilities"][rows],
            queries=out["queries"][rows],
            cells=out["cells"],
            grid=(canvas[0] // prepare.CELL_PX, canvas[1] // prepare.CELL_PX),
        )


class Salience(Detector):
    def __init__(self, detector: Graph, ranker: Graph, spec: DetectorSpec) -> None:
        super().__init__(detector, spec)
        self.ranker = ranker

    def rank(self, frame: Frame, field_of_view_deg: float) -> Ranking:
        found = self.detect(frame)
        inputs = found.ranker_inputs(self.spec.slots)
        out = self.ranker.run(inputs)
        things = []
        boxes = found.boxes(frame.width, frame.height)
        for label, box, confidence, score in zip(found.labels, boxes, found.confidences, out["scores"], strict=False):
            salience = float(score) + self.spec.prior.of(label, box.area / (frame.width * frame.height))
            angle, support = angle_deg(box, frame, field_of_view_deg), support_of(confidence, self.spec.confidences)
            things.append(replace(Thing.detected(label, box, float(confidence), salience, angle), support=support))
        things.sort(key=lambda thing: -thing.salience)
        return Ranking(Scene(frame.width, frame.height, tuple(things)), inputs["corners"], out["features"])


def support_of(confidence: float, least: Confidences) -> Support:
    """On the detector's word alone."""
    return Support(sum(int(confidence >= level) for level in (least.possible, least.likely, least.sure)))


def angle_deg(box: Box, frame: Frame, field_of_view_deg: float) -> float:
    """The pinhole angle of a box's centre. The field of view is that of the frame's long side."""
    focal_px = max(frame.width, frame.height) / 2 / math.tan(math.radians(field_of_view_deg / 2))
    return math.degrees(math.atan2(box.x + box.w / 2 - frame.width / 2, focal_px))
