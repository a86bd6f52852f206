"""Any GGUF pair that llama.cpp's multimodal library runs."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from firstsight.bundle.manifest import PairSpec
from firstsight.model import Handle
from firstsight.model.hosted import Hosted
from firstsight.model.inputs import pair_pixels
from firstsight.vision.frame import Frame
from firstsight.vision.sight import Glance

DEADLINE_S = 38.0  # a child that is working gets three of these, and the hub gives up on any step at two minutes


class PairModel(Hosted):
    def __init__(self, spec: PairSpec, file: Callable[[str], Path], backend: str) -> None:
        """`file` finds a file by its name. It is called in the child, since checking gigabytes takes a while."""
        super().__init__(DEADLINE_S, spec, file, backend)
        self._spec, self.trust = spec, spec.trust("float16")

    def look(self, glance: Glance, cancel: Event) -> Handle:
        return self.look_at(glance.frame, cancel)

    def look_at(self, frame: Frame, cancel: Event) -> Handle:
        return Handle(*self.call("look", (pair_pixels(frame, self._spec),), cancel))
