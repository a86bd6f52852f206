"""The detector before any tuning: transformers' own forward pass, in float32, at 640x480."""

import numpy as np
import torch

from firstsight.bundle.manifest import Manifest
from firstsight.errors import FirstsightError
from firstsight.vision.salience import Detector
from firstsight_bench.camera import VGA
from firstsight_bench.upstream import folder_of


class _Graph:
    def __init__(self, manifest: Manifest) -> None:
        folder = folder_of(manifest.sources["detector"])
        from transformers import DetrImageProcessorPil

        from firstsight_export.detr import load_detr
        from firstsight_export.query_detector import class_names, is_detr

        if not is_detr(folder):
            raise FirstsightError("The ap row compares a tuned DETR with the published one. Leave it out of --rows.")
        self._detr, self._classes = load_detr(folder), list(class_names(folder))
        self._processor = DetrImageProcessorPil.from_pretrained(folder, do_resize=False)

    @torch.inference_mode()
    def run(self, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        out = self._detr(**self._processor(images=inputs["pixels"][0], return_tensors="pt"))
        centres, sizes = out.pred_boxes[0].split(2, dim=1)
        return {
            "probabilities": out.logits[0].softmax(-1)[:, self._classes].numpy(),
            "corners": torch.cat([centres - sizes / 2, centres + sizes / 2], dim=1).clamp(0, 1).numpy(),
            "queries": out.last_hidden_state[0].numpy(),
            "cells": np.empty(0),  # only the ranker reads these
        }

    def abort(self) -> None:
        """A benchmark runs to its end."""


def detector(manifest: Manifest) -> Detector:
    return Detector(_Graph(manifest), manifest.detector.model_copy(update={"canvas": VGA}))
