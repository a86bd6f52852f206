"""The published model that a part of a bundle was exported from."""

from pathlib import Path

from firstsight.bundle.manifest import Origin
from firstsight.errors import FirstsightError
from firstsight_export.cli import plain_output


def folder_of(source: Origin) -> Path:
    plain_output()
    from firstsight_export.sources import fetch

    folder = fetch(source.name, revision=source.revision)  # which asks the hub nothing once it is cached
    if not Path(source.name).is_dir() and folder.name != source.revision:
        raise FirstsightError(f"{source.name} has changed since the bundle was built. Run firstsight export again.")
    return folder
