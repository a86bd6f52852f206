"""The plain-line form of a progress bar."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

log = logging.getLogger(__name__)

Item = TypeVar("Item")

EVERY_S = 20.0


def reported(
    items: Collection[Item], job: str, also: Callable[[], object] = lambda: None, unit: str = "photos"
) -> Iterator[Item]:
    """Each in turn. Every so often it logs how many are done, and calls `also`."""
    logged_s = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - logged_s > EVERY_S:
            also()
            log.info("%s: %d of %d %s are done.", job, done, len(items), unit)
            logged_s = time.monotonic()
        yield item
