"""A Jetson's heat and power over time."""

import threading
import time
from dataclasses import dataclass
from statistics import fmean

from firstsight.system import computer

SAMPLE_S = 0.05


@dataclass(frozen=True)
class Draw:
    peak_c: float | None
    mean_w: float | None
    joules: float | None  # all that the module used, including what it uses when idle


class Meter:
    """Samples while it is open. Off a Jetson it does nothing."""

    def __init__(self) -> None:
        self._samples: list[tuple[float, float | None, float | None]] = []
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._sample, name="meter", daemon=True)

    def __enter__(self) -> "Meter":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()

    def between(self, start_s: float, end_s: float) -> Draw | None:
        """Times are those of `time.perf_counter`."""
        inside = [sample for sample in self._samples if start_s <= sample[0] <= end_s]
        if not inside:
            return None
        watts = [power_w for _, _, power_w in inside if power_w is not None]
        return Draw(
            peak_c=max((heat_c for _, heat_c, _ in inside if heat_c is not None), default=None),
            mean_w=fmean(watts) if watts else None,
            joules=fmean(watts) * (end_s - start_s) if watts else None,
        )

    def _sample(self) -> None:
        while computer.is_jetson():
            self._samples.append((time.perf_counter(), computer.temperature_c(), computer.power_w()))
            if self._over.wait(SAMPLE_S):
                return
