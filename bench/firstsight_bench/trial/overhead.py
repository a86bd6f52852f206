"""What recording costs: `python -m firstsight_bench.trial.overhead PHOTOS`."""

import io
import os
import random
import statistics
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import click

from firstsight import config
from firstsight.link.pairings import pair
from firstsight.trials.review import make_site
from firstsight.trials.review.server import serving
from firstsight.trials.store import Store, open_store
from firstsight.vision.frame import decode
from firstsight.wearable import ServeProcess, Wearable
from firstsight_bench.intervals import bootstrap

SETTLE_S = 0.1  # for the last write to end
TIMEOUT_S = 120
LARGE_TRIAL_SCENES = 10_000
PAGES = (
    "",
    "sessions/1/live",
    "sessions/1/scenes?page=9999",
    "sessions/1/scenes?show=flagged",
    "sessions/1/next-scene",
)


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--count", type=click.IntRange(2), default=100, show_default=True, help="How many photos to use.")
def main(photos: Path, count: int) -> None:
    """Send each JPEG in PHOTOS from a recorded wearable and from another, then time the pages of a large trial."""
    frames = [_as_frame(path) for path in sorted(photos.glob("*.jpg"))[:count]]
    if len(frames) < 2:
        raise click.UsageError(f"{photos} needs two .jpg files or more.")
    with tempfile.TemporaryDirectory() as home:
        os.environ["FIRSTSIGHT_HOME"] = home
        with open_store() as store:
            pairs_ms = _first_audio_ms(store, frames)
            plain_ms, recorded_ms = (statistics.median(times) for times in zip(*pairs_ms, strict=True))
            added = bootstrap([100 * (on / off - 1) for off, on in pairs_ms], statistics.median)
            click.echo(f"Median first audio: {plain_ms:.0f} ms, and {recorded_ms:.0f} ms while recording.")
            click.echo(f"Median change over {len(pairs_ms)} photos, in percent: {added}")
            click.echo(f"Scenes recorded: {store.counts(1)['all']}.")
            for path, time_ms in _pages_ms(store).items():
                click.echo(f"/{path} with {LARGE_TRIAL_SCENES} scenes: {time_ms:.0f} ms")


def _as_frame(path: Path) -> bytes:
    image, jpeg = decode(path).image, io.BytesIO()
    image.thumbnail((640, 640))
    image.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()


def _first_audio_ms(store: Store, frames: list[bytes]) -> list[tuple[float, float]]:
    config.change_setting("detail", False)  # it follows first audio, and cancelling it would disturb the next press
    logins = [pair("plain"), pair("recorded")]
    store.start("overhead", "P01", "recorded", frames=True, text=True)
    order = random.Random(0)
    with (
        ServeProcess() as server,
        Wearable(logins[0], "127.0.0.1", server.port) as plain,
        Wearable(logins[1], "127.0.0.1", server.port) as recorded,
    ):
        recorded.send(frames[0]).wait(TIMEOUT_S)  # warms the models, and sits out the notice of recording
        pairs_ms = []
        for frame in frames:
            times_ms = {wearable: _press(wearable, frame) for wearable in order.sample([plain, recorded], 2)}
            pairs_ms.append((times_ms[plain], times_ms[recorded]))
    return pairs_ms


def _press(wearable: Wearable, frame: bytes) -> float:
    answer = wearable.send(frame)
    answer.wait_for_audio(TIMEOUT_S)
    wearable.stop().wait(TIMEOUT_S)
    time.sleep(SETTLE_S)
    assert answer.first_audio_ms is not None
    return answer.first_audio_ms


def _pages_ms(store: Store) -> dict[str, float]:
    whole = next(store.entries("overhead")).record.model_copy(update={"id": None, "frame": None})
    for _ in range(LARGE_TRIAL_SCENES - store.counts(1)["all"]):
        store.save(whole)
    client = build_opener(ProxyHandler({}))

    def once_ms(url: str) -> float:
        started_s = time.perf_counter()
        with client.open(url) as page:
            page.read()
        return (time.perf_counter() - started_s) * 1000

    with serving(make_site("token", lambda _: b"")) as origin:
        return {path: statistics.median(once_ms(f"{origin}/token/{path}") for _ in range(9)) for path in PAGES}


if __name__ == "__main__":
    main()
