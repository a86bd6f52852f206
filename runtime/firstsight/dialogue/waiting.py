"""A sound for an answer that is slow to begin, so that the silence is not taken for a press that was missed."""

import math

FIRST_S = 0.8  # so that it is heard within the second, link and all
AGAIN_S = 2.0


class Waiting:
    def __init__(self) -> None:
        self._due_s = math.inf

    def sounds(self, awaited: bool, silent: bool, now_s: float) -> bool:
        """Whether it is time to. Only silence counts, so the sound never holds up speech that is ready."""
        if not (awaited and silent):
            self._due_s = max(self._due_s, now_s + FIRST_S) if awaited and self._due_s < math.inf else math.inf
            return False
        if self._due_s == math.inf:
            self._due_s = now_s + FIRST_S
        if now_s < self._due_s:
            return False
        self._due_s = now_s + AGAIN_S
        return True
