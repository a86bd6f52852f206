"""Watch: photos made into streams, with a simulated player."""

import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from firstsight.meaning.events import Request, Sentence, Stream
from firstsight.meaning.scene import Support
from firstsight.pipeline import Pipeline
from firstsight.vision.frame import decode
from firstsight_bench import intervals
from firstsight_bench.camera import VGA
from firstsight_bench.daily import unvoiced
from firstsight_bench.daily.findings import Findings
from firstsight_bench.datasets import HumanBox, Photo
from firstsight_bench.results import Figures, target

FRAMES_PER_S = 3
STILL_S = 60
_SPEECH_FRAMES = 4  # how long a sentence takes to play
_SETTLING_FRAMES = 5
_ENTRANTS = {"person", "dog", "cat", "horse", "car", "bus", "truck", "motorcycle", "bicycle"}


def measure(pipeline: Pipeline, photos: Sequence[Photo], stills: int, entries: int) -> Findings:
    # Scenes with several things in them, where the detector has most to be of two minds about.
    busy = [photo for photo in photos if len({box.label for box in photo.boxes}) >= 4][:stills]
    samples: dict[str, object] = {}
    repeats = []
    for photo in busy:
        still = _shaky(_view(photo), photo.path.name, STILL_S * FRAMES_PER_S)
        said = list(_spoken(pipeline, still, _SPEECH_FRAMES))
        samples[f"still {photo.path.name}"] = [(index, sentence.text) for index, sentence in said]
        repeats.append(_tellings(said))
    delays, detected = [], []
    entrants = [(photo, box) for photo in photos if (box := _entrant(photo))][:entries]
    empty = [photo for photo in photos if not _ENTRANTS & {box.label for box in photo.boxes}]
    for (photo, entrant), backdrop in zip(entrants, empty, strict=False):
        before = _view(backdrop)
        after = _entered(before, photo, entrant)
        frames = (*_shaky(before, photo.path.name, _SETTLING_FRAMES), *_shaky(after, backdrop.path.name, 2))
        said = list(_spoken(pipeline, frames, 0))
        samples[f"{entrant.label} enters {backdrop.path.name}"] = [(index, sentence.text) for index, sentence in said]
        delays.append(any(n >= _SETTLING_FRAMES and _label(s) == entrant.label for n, s in said))
        scenes = [unvoiced.scene_of(pipeline, decode(frame)) for frame in frames[_SETTLING_FRAMES:]]
        if all(entrant.label in {t.label for t in scene.boxed if t.support >= Support.POSSIBLE} for scene in scenes):
            detected.append(delays[-1])
    tellings, prompt = intervals.mean(repeats), intervals.mean(delays)
    rows = {
        "Still scene": {"times spoken in 60 s": tellings},
        "Something enters": {"said within two frames": prompt},
        "Something enters, and the detector names it": {"said within two frames": intervals.mean(detected)},
    }
    return Findings(
        Figures(title="Watching", rows=rows),
        [
            target("Times a still scene is spoken in 60 s", "at most", 1, tellings),
            target("Entering objects announced within two frames", "at least", 1, prompt),
        ],
        samples,
    )


def _spoken(pipeline: Pipeline, frames: Iterable[bytes], speech_frames: int) -> Iterator[tuple[int, Sentence]]:
    stream, until = Stream(), 0
    playing: tuple[Sentence, ...] = ()
    for index, frame in enumerate(frames):
        heard, playing = (playing, ()) if index >= until else ((), playing)
        request = Request(frame, "watch", stream=replace(stream, speaking=bool(playing), heard=heard))
        for sentence in unvoiced.said(pipeline, request):
            if sentence.about:
                playing, until = (sentence,), index + speech_frames
                yield index, sentence


def _label(sentence: Sentence) -> str:
    first = sentence.about[0]
    return first.label or first.id


def _tellings(said: Sequence[tuple[int, Sentence]]) -> int:
    """One for the first run of sentences, and one more for each that names a class again or follows a silence."""
    again = (
        index - said[n - 1][0] > _SPEECH_FRAMES or _label(sentence) in {_label(s) for _, s in said[:n]}
        for n, (index, sentence) in enumerate(said)
        if n
    )
    return bool(said) + sum(again)


def _view(photo: Photo) -> Image.Image:
    return ImageOps.fit(decode(photo.path).image, VGA)


def _shaky(view: Image.Image, seed: str, count: int) -> Iterator[bytes]:
    """Up to 8 px and 1 degree of jitter, 4% of flicker, and sensor noise."""
    random = np.random.default_rng(zlib.crc32(seed.encode()))
    padded = Image.fromarray(np.pad(np.asarray(view), ((16, 16), (16, 16), (0, 0)), mode="reflect"))
    for _ in range(count):
        moved = padded.rotate(
            random.uniform(-1, 1), Image.Resampling.BILINEAR, translate=tuple(random.uniform(-8, 8, 2))
        )
        pixels = np.asarray(ImageOps.crop(moved, 16), np.float32) * random.uniform(0.96, 1.04)
        pixels += 5 * random.standard_normal(pixels.shape, np.float32)
        data = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(data, "JPEG", quality=70)
        yield data.getvalue()


def _entrant(photo: Photo) -> HumanBox | None:
    """Something that moves, large enough to cut out."""
    fitting = (box for box in photo.boxes if box.label in _ENTRANTS and not box.crowd and min(box.box[2:]) >= 120)
    return max(fitting, key=lambda box: box.box.area, default=None)


def _entered(view: Image.Image, photo: Photo, entrant: HumanBox) -> Image.Image:
    frame, (x, y, width, height) = decode(photo.path), entrant.box
    scale = frame.image.width / frame.width
    cut = frame.image.crop((x * scale, y * scale, (x + width) * scale, (y + height) * scale))
    cut, view = ImageOps.contain(cut, (260, 320)), view.copy()
    view.paste(cut, (10 if len(photo.boxes) % 2 else VGA[0] - cut.width - 10, VGA[1] - cut.height - 40))
    return view
