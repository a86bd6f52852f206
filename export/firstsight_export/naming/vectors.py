"""The prompts' vectors, kept from one run of the text tower, since computing them all takes minutes."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically

VERSION = 1


def save(path: Path, vectors: Mapping[str, np.ndarray], model: str) -> None:
    data, rows = io.BytesIO(), np.array(list(vectors.values()), np.float16)
    np.savez_compressed(data, version=VERSION, model=model, prompts=list(vectors), vectors=rows)
    write_atomically(path, data.getvalue())


def load(path: Path | None, model: str) -> dict[str, np.ndarray]:
    """By prompt. Those of another model or version are of no use, and are computed again."""
    if path is None:
        return {}
    try:
        with np.load(path) as stored:
            if (stored["version"], stored["model"]) != (VERSION, model):
                return {}
            return dict(zip(stored["prompts"].tolist(), stored["vectors"], strict=True))
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise FirstsightError(f"{path} was not written by firstsight train vectors.") from error
