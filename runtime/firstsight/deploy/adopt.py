"""Taking a bundle that was exported on another machine."""

import shutil
from pathlib import Path

from firstsight.bundle import MANIFEST, Bundle, default_folder, keeping_calibration
from firstsight.errors import FirstsightError
from firstsight.system.files import replacing_folder


def adopt(source: Path) -> Bundle:
    """Copy it into the cache. The bundle that is there stays until every hash of the copy has been checked."""
    original = Bundle.open(source)
    manifest = original.manifest
    for name in (manifest.preset, *manifest.files):
        if name != Path(name).name or name.startswith(".") or not name:
            raise FirstsightError(f"{source / MANIFEST} is damaged: {name!r} is not a plain name.")
    original.verify()
    target = default_folder(manifest.preset).resolve()
    if target == original.folder:
        return original
    with replacing_folder(target) as draft:
        for name in manifest.files:
            shutil.copyfile(original.folder / name, draft / name)
        (draft / MANIFEST).write_bytes(keeping_calibration(manifest, target))
        Bundle.open(draft).verify()
    return Bundle.open(target)
