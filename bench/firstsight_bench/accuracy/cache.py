"""Each photo's result, kept so that a run resumes and rows share work."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from firstsight.system.files import write_atomically

Record = TypeVar("Record", bound=BaseModel)


class Cache:
    """The key must hold everything that could change a result."""

    def __init__(self, folder: Path, *key: object) -> None:
        self._folder = folder / hashlib.sha256(repr(key).encode()).hexdigest()[:16]

    def get(self, content: bytes, kind: type[Record]) -> Record | None:
        try:
            return kind.model_validate_json(self._path(content).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def put(self, content: bytes, record: BaseModel) -> None:
        write_atomically(self._path(content), record.model_dump_json().encode())

    def _path(self, content: bytes) -> Path:
        return self._folder / f"{hashlib.sha256(content).hexdigest()[:32]}.json"


def source_hash(package: ModuleType, without: Iterable[str] = ()) -> str:
    """Of a package's files, but for the named modules and subpackages."""
    root, skipped = Path(package.__path__[0]), set(without)
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        parts = path.relative_to(root).parts
        if path.is_file() and "__pycache__" not in parts and Path(parts[0]).stem not in skipped:
            digest.update(repr(parts).encode() + path.read_bytes())
    return digest.hexdigest()[:12]
