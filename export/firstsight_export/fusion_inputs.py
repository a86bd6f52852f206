"""Each training photo's image tokens and salience features, from the graphs that the runtime will use."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from firstsight import config
from firstsight.bundle import sha256_of
from firstsight.engines.onnx import OnnxGraph
from firstsight.errors import FirstsightError
from firstsight.model.inputs import inputs_of
from firstsight.system.files import write_atomically
from firstsight.vision.frame import BadImage, decode
from firstsight.vision.salience import Salience
from firstsight_export.build import Sight
from firstsight_export.progress import reported
from firstsight_export.workshop import digest


def cached_inputs(sight: Sight, photos: Sequence[Path], folder: Path) -> list[Path]:
    """A file for each photo, holding Fusion's `tokens`, `features` and `coverage`. They are read one at a time."""
    folder /= digest(sight.fitted_to, sight.ranker.files, sight.tower.files)
    files = [folder / f"{sha256_of(photo)[:32]}.safetensors" for photo in photos]
    missing = {file: photo for file, photo in zip(files, photos, strict=True) if not file.exists()}
    if not missing:
        return files
    salience = Salience(sight.detector.graph(), OnnxGraph(sight.ranker.folder / "ranker.onnx"), sight.detector.spec)
    tower = OnnxGraph(sight.tower.folder / "tower.int8.onnx")
    qagnet = OnnxGraph(sight.qagnet.folder / "qagnet.onnx") if sight.qagnet else None
    connector = sight.vlm.connector(sight.vlm.without_layers())

    def segment(pixels: np.ndarray) -> dict[str, np.ndarray]:
        assert qagnet
        return qagnet.run({"pixels": pixels})

    for file, photo in reported(missing.items(), "Features"):
        try:
            frame = decode(photo)
        except BadImage as error:
            raise FirstsightError(f"{photo}: {error}.") from error
        view, _ = inputs_of(frame, salience.rank(frame, config.Settings().field_of_view_deg), sight.language, segment)
        objects = view.coverage.any(axis=0)
        inputs = {
            "tokens": connector(torch.tensor(tower.run({"pixels": view.pixels})["visual"])),
            "features": torch.tensor(view.features[objects]),
            "coverage": torch.tensor(view.coverage[:, objects]),
        }
        write_atomically(file, safetensors.torch.save({name: t.half().contiguous() for name, t in inputs.items()}))
    return files
