"""What a page needs in order to draw a frame with its boxes."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from firstsight.meaning.scene import Box
from firstsight.trials.records import PLACES, KeptScene
from firstsight.vision.frame import BadImage, decode

TAG_HEIGHT = 0.065  # of the frame's longer side, which is legible on a phone
LETTER_WIDTH = 0.44  # of a tag's height
MAX_TAG_CHARS = 24


@dataclass(frozen=True)
class Tag:
    text: str
    box: Box


def tags(scene: KeptScene) -> list[Tag]:
    """For the top three only. Each is as near its box's top left corner as the others and the frame allow."""
    height = max(scene.width, scene.height) * TAG_HEIGHT
    rows = [row * height * 1.05 for row in range(max(len(PLACES), int(scene.height / height / 1.05)))]
    placed: list[Tag] = []
    for rank, thing in enumerate(scene.objects[: len(PLACES)], 1):
        text = f"{rank} {thing.name}"[:MAX_TAG_CHARS]
        width = min((len(text) + 1) * height * LETTER_WIDTH, scene.width)
        x = max(0, min(thing.box.x, scene.width - width))
        wanted_y = max(0, min(thing.box.y - height, scene.height - height))
        places = [Box(x, y, width, height) for y in (wanted_y, *rows)]
        free = [box for box in places if not any(box.shared_area(tag.box) for tag in placed)] or places
        placed.append(Tag(text, min(free, key=lambda box: abs(box.y - wanted_y))))
    return placed


def flaw_of(path: Path | None) -> str | None:
    """Why a frame cannot be shown."""
    if path is None:
        return "The frame was not kept."
    if not path.exists():
        return "The frame is no longer on the disk."
    return _flaw_of(path, path.stat().st_mtime_ns)


@lru_cache(64)  # an open page asks twice a second
def _flaw_of(path: Path, changed_ns: int) -> str | None:
    try:
        decode(path, short_side_px=64)
    except BadImage as error:
        return f"The frame cannot be shown: {error}."
    return None
