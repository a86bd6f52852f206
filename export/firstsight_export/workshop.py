"""Finished parts, kept by what they were made from, so that an export resumes and presets share their work."""

import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from firstsight import config
from firstsight.bundle import MANIFEST, sha256_of
from firstsight.bundle.manifest import FileRecord, LanguageSpec, Origin, PairSpec
from firstsight.errors import FirstsightError
from firstsight.system.files import replacing_folder, write_atomically

log = logging.getLogger(__name__)

_RECEIPT = "receipt.json"

Builder = Callable[[Path], dict[str, dict[str, float]]]


@dataclass(frozen=True)
class Made:
    name: str
    folder: Path
    files: dict[str, FileRecord]
    agreement: dict[str, dict[str, float]]


class LanguageModel(NamedTuple):
    spec: LanguageSpec | PairSpec
    parts: list[Made]
    credits: dict[str, Origin]


def digest(*ingredients: object) -> str:
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()[:16]


def make(name: str, key: str, build: Builder) -> Made:
    """The part of this name, built only if the kept one is from other ingredients, unfinished or damaged."""
    folder = config.cache() / "parts" / name.replace(" ", "-")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if made := _kept(name, folder, key):
            log.info("The %s is already built.", name)
            return made
        log.info("Building the %s.", name)
        start = time.monotonic()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        agreement = build(folder)
        files = {path.name: _record(path) for path in sorted(folder.iterdir())}
        receipt = {"key": key, "agreement": agreement, "files": {name: dict(record) for name, record in files.items()}}
        write_atomically(folder / _RECEIPT, json.dumps(receipt).encode())
        log.info("Built and checked it in %.0f s.", time.monotonic() - start)
        return Made(name, folder, files, agreement)


def check_target(target: Path) -> None:
    """A bundle replaces the whole folder, so that folder may hold nothing but an earlier bundle."""
    if not target.exists():
        return
    try:
        own = {MANIFEST, *json.loads((target / MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if target.parent != config.cache().resolve() / "bundles" and (strangers := set(os.listdir(target)) - own):
        raise FirstsightError(f"{target} holds {min(strangers)}, which is no part of a bundle. Choose another folder.")


def publish(parts: list[Made], manifest: bytes, target: Path) -> None:
    """Put a whole bundle at `target` by renaming, so that nobody ever sees half of one."""
    with replacing_folder(target) as draft:
        shares_disk = target.is_relative_to(config.cache().resolve())
        for part in parts:
            for name in part.files:
                (os.link if shares_disk else shutil.copyfile)(part.folder / name, draft / name)
        (draft / MANIFEST).write_bytes(manifest)


def _kept(title: str, folder: Path, key: str) -> Made | None:
    try:
        receipt = json.loads((folder / _RECEIPT).read_bytes())
        files = {name: FileRecord(**record) for name, record in receipt["files"].items()}
        whole = receipt["key"] == key and all(_record(folder / name) == record for name, record in files.items())
    except (OSError, ValueError):
        return None
    return Made(title, folder, files, receipt["agreement"]) if whole else None


def _record(path: Path) -> FileRecord:
    return FileRecord(size_bytes=path.stat().st_size, sha256=sha256_of(path))
