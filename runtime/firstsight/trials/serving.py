"""Whether a `serve` is recording in this home. Only one may."""

from filelock import BaseFileLock, FileLock, Timeout

from firstsight import config
from firstsight.errors import FirstsightError
from firstsight.trials.records import Session

CLAIM_WAIT_S = 1.0  # `is_serving` holds the lock too, for an instant


def _lock(name: str = "recorder.lock") -> BaseFileLock:
    config.home().mkdir(parents=True, exist_ok=True)
    return FileLock(config.home() / name, thread_local=False)


def claim() -> BaseFileLock:
    """A second recorder would go on recording after the wearer had paused the first."""
    lock = _lock()
    try:
        lock.acquire(timeout=CLAIM_WAIT_S)
    except Timeout as error:
        raise FirstsightError(f"Another firstsight serve is using {config.home()}. Stop it first.") from error
    return lock


def is_serving() -> bool:
    """Those who ask take turns, or each would take the other for a `serve`."""
    try:
        with _lock("recorder-probe.lock").acquire(poll_interval=0.001), _lock().acquire(blocking=False):
            return False
    except Timeout:
        return True


def state_of(session: Session) -> str:
    if session.stopped_at or is_serving():
        return session.state
    return "not recording, because firstsight serve is not running"
