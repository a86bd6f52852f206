"""Any query-based detector in transformers, such as D-FINE or RT-DETR, as the salience branch's detector graph."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils._pytree import tree_leaves
from transformers import AutoModelForObjectDetection

from firstsight.bundle.thresholds import Confidences
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import built_in
from firstsight.vision.prepare import CELL_PX
from firstsight.vision.salience import KEEP_CONFIDENCE

THRESHOLDS = (KEEP_CONFIDENCE, Confidences().possible, Confidences().sure)

# The rules on vehicles go by COCO's names, and some checkpoints have Pascal VOC's for the same classes.
_VOC = {"motorbike": "motorcycle", "aeroplane": "airplane", "sofa": "couch", "tvmonitor": "tv"}
_NAMES = {name.replace(" ", ""): name for name in built_in().labels} | _VOC


def is_detr(folder: Path) -> bool:
    """DETR with a ResNet-50 has a faster graph of its own."""
    config = json.loads((folder / "config.json").read_bytes())
    return config["model_type"] == "detr" and config.get("backbone") == "resnet50" and not config.get("dilation")


def class_names(folder: Path) -> dict[int, str]:
    """COCO's classes, by logit. Any others are left out, since nothing is known of what may be said about them."""
    stored = json.loads((folder / "config.json").read_bytes()).get("id2label", {})
    squeezed = {int(index): "".join(filter(str.isalpha, name.lower())) for index, name in stored.items()}
    names = {index: _NAMES[name] for index, name in sorted(squeezed.items()) if name in _NAMES}
    if not names:
        raise FirstsightError(f"The detector in {folder} has none of COCO's classes.")
    return names


def corners_of(boxes: Tensor) -> Tensor:
    centre, size = boxes.split(2, dim=-1)
    return torch.cat([centre - size / 2, centre + size / 2], dim=-1).clamp(0, 1)


class QueryDetectorGraph(nn.Module):
    """uint8 pixels in; class probabilities, boxes and what the ranker reads out."""

    OUTPUTS = ("probabilities", "corners", "queries", "cells")

    mean: Tensor
    deviation: Tensor
    classes: Tensor

    def __init__(self, folder: Path, confidences: tuple[float, float, float] | None) -> None:
        super().__init__()
        try:
            detector = AutoModelForObjectDetection.from_pretrained(
                folder, dtype=torch.float32, attn_implementation="eager"
            )
            self._backbone = [detector.model.backbone]  # in a list, so that it is not registered twice
        except (ValueError, ImportError, AttributeError) as error:
            raise FirstsightError(f"{folder} holds no detector with a backbone and queries: {error}") from error
        self.detector, self.confidences = detector.eval().requires_grad_(False), confidences or THRESHOLDS
        preparation = json.loads((folder / "preprocessor_config.json").read_bytes())
        scaling = (preparation["image_mean"], preparation["image_std"]) if preparation["do_normalize"] else (0.0, 1.0)
        self.register_buffer("mean", torch.tensor(scaling[0]) * 255)
        self.register_buffer("deviation", torch.tensor(scaling[1]) * 255)
        self.register_buffer("classes", torch.tensor(list(class_names(folder))))

    def by_transformers(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        return self(pixels)[:2]

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        seen: list[Any] = []
        hook = self._backbone[0].register_forward_hook(lambda _, __, output: seen.extend(tree_leaves(output)))
        image = ((pixels.float() - self.mean) / self.deviation).permute(0, 3, 1, 2)
        found = self.detector(image, output_hidden_states=True)
        hook.remove()

        logits = found.logits[0]
        has_no_object_class = logits.shape[-1] > self.detector.config.num_labels
        probabilities = (logits.softmax(-1) if has_no_object_class else logits.sigmoid())[:, self.classes]
        layers = found.decoder_hidden_states
        chosen = [layers[-(-(len(layers) - 1) * third // 3)][0] for third in (1, 2, 3)]
        queries = functional.layer_norm(torch.stack(chosen, dim=1), chosen[0].shape[-1:])
        grid = [side // CELL_PX for side in image.shape[2:]]
        maps = [each for each in seen if isinstance(each, Tensor) and each.ndim == 4][-2:]
        cells = torch.cat([functional.interpolate(each, grid)[0] for each in maps]).flatten(1).T
        return self._on_our_scale(probabilities), corners_of(found.pred_boxes[0]), queries, cells

    def _on_our_scale(self, probabilities: Tensor) -> Tensor:
        """Piecewise linear, through the detector's own three thresholds and the runtime's."""
        own, ours = (0.0, *self.confidences, 1.0), (0.0, *THRESHOLDS, 1.0)
        pieces = [
            ((probabilities - own[i]) / (own[i + 1] - own[i])).clamp(0, 1) * (ours[i + 1] - ours[i]) for i in range(4)
        ]
        return sum(pieces[1:], pieces[0])
