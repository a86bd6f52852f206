"""Our trained files. Each records what it was fitted to, and is refused beside anything else."""

import json
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch

from firstsight.bundle import sha256_of
from firstsight.bundle.thresholds import NamingThresholds
from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically
from firstsight.vision.prepare import PREPARATION_VERSION
from firstsight_export.fusion import Adapter
from firstsight_export.quantize import Range
from firstsight_export.ranker_model import Ranker

TRAINED_VERSION = 1


def provenance(detector_folder: Path, canvas: tuple[int, int]) -> dict[str, str]:
    return {
        "version": str(TRAINED_VERSION),
        "detector_sha256": sha256_of(detector_folder / "model.safetensors"),
        "canvas": f"{canvas[0]}x{canvas[1]}",
        "preparation": str(PREPARATION_VERSION),
    }


def save_ranges(path: Path, ranges: list[Range], fitted_to: dict[str, str]) -> None:
    write_atomically(path, json.dumps({"fitted_to": fitted_to, "ranges": ranges}).encode())


def load_ranges(path: Path, fitted_to: dict[str, str]) -> list[Range]:
    try:
        stored = json.loads(path.read_bytes())
        _check(path, stored["fitted_to"], fitted_to, "train ranges")
        return [(low, high) for low, high in stored["ranges"]]
    except (ValueError, KeyError, TypeError) as error:
        raise FirstsightError(f"{path} was not written by firstsight train ranges.") from error


def save_thresholds(path: Path, thresholds: NamingThresholds, fitted_to: dict[str, str]) -> None:
    record = {"version": str(TRAINED_VERSION)} | fitted_to
    write_atomically(
        path, json.dumps({"fitted_to": record, "thresholds": thresholds.model_dump(exclude_defaults=True)}).encode()
    )


def load_thresholds(path: Path, fitted_to: dict[str, str]) -> NamingThresholds:
    try:
        stored = json.loads(path.read_bytes())
        _check(path, stored["fitted_to"], {"version": str(TRAINED_VERSION)} | fitted_to, "train naming")
        return NamingThresholds.model_validate(stored["thresholds"])
    except (ValueError, KeyError, TypeError) as error:
        raise FirstsightError(f"{path} was not written by firstsight train naming.") from error


def save_ranker(path: Path, ranker: Ranker, fitted_to: dict[str, str]) -> None:
    weights = {name: tensor.contiguous() for name, tensor in ranker.state_dict().items()}
    write_atomically(path, safetensors.torch.save(weights, fitted_to))


def load_ranker(path: Path, fitted_to: dict[str, str]) -> Ranker:
    try:
        with safetensors.safe_open(path, "pt") as stored:
            _check(path, stored.metadata() or {}, fitted_to, "train ranker")
        weights = safetensors.torch.load_file(path)
        inputs = ("reduce.weight", "scorer.queries.0.weight", "scorer.parts.classes.weight")
        ranker = Ranker(*(weights[name].shape[1] for name in inputs))
        ranker.load_state_dict(weights)
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise FirstsightError(f"{path} was not written by firstsight train ranker.") from error
    return ranker.eval().requires_grad_(False)


def save_adapter(path: Path, adapter: Adapter, fitted_to: dict[str, str]) -> None:
    weights = {name: tensor.cpu().half().contiguous() for name, tensor in adapter.state_dict().items()}
    write_atomically(path, safetensors.torch.save(weights, fitted_to | {"kind": adapter.fusion.kind}))


def load_adapter(path: Path, fitted_to: dict[str, str], feature_width: int, text_config: Any) -> Adapter:
    try:
        with safetensors.safe_open(path, "pt") as stored:
            record = stored.metadata() or {}
        kind = record["kind"]
        _check(path, record, fitted_to, "train fusion, or export with --untrained")
        adapter = Adapter(kind, feature_width, text_config)
        adapter.load_state_dict(safetensors.torch.load_file(path))
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise FirstsightError(f"{path} was not written by firstsight train fusion.") from error
    return adapter.eval().requires_grad_(False)


def _check(path: Path, stored: dict[str, str], wanted: dict[str, str], command: str) -> None:
    for name, value in wanted.items():
        if stored.get(name) != value:
            raise FirstsightError(
                f"{path} was fitted with {name} {stored.get(name)}, but this preset has {value}. "
                f"Fit it again with: firstsight {command}"
            )
