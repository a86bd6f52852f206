"""Copies of a photo with the faults of those that blind people take."""

import io
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageStat

from firstsight.vision.frame import decode

_SIDE_PX = 1024
_SHAKE_STEPS = 40
_LIT_SKIN = (150, 60, 45)

Spoil = Callable[[Image.Image, np.random.Generator], Image.Image]


def _defocused(image: Image.Image, random: np.random.Generator, share: float) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(share * max(image.size) * random.uniform(1, 1.3)))


def _shaken(image: Image.Image, random: np.random.Generator, share: float) -> Image.Image:
    reach, angle = round(share * max(image.size) / 2) + 1, random.uniform(0, np.pi)
    soft = np.asarray(image.filter(ImageFilter.GaussianBlur(reach / 10)), np.float32)
    padded = np.pad(soft, ((reach, reach), (reach, reach), (0, 0)), "reflect")
    path = np.outer(np.linspace(-reach, reach, _SHAKE_STEPS), (np.sin(angle), np.cos(angle))).round().astype(int)
    moved = (padded[top : top + image.height, left : left + image.width] for top, left in path + reach)
    return _image(sum(moved, np.zeros_like(soft)) / _SHAKE_STEPS)


def _dimmed(image: Image.Image, random: np.random.Generator, gain: float, blur: float) -> Image.Image:
    pixels = np.asarray(_defocused(image, random, blur), np.float32)
    return _image(pixels * gain + random.normal(2, 3, pixels.shape))


def _glaring(image: Image.Image, random: np.random.Generator, radius: float, off_centre: float) -> Image.Image:
    light = np.exp(-((_distance(image, random, off_centre) / radius) ** 2))
    return _image(np.asarray(image, np.float32) * (1 + light) + 600 * light)


def _covered(image: Image.Image, random: np.random.Generator, radius: float, off_centre: float) -> Image.Image:
    distance = _distance(image, random, off_centre)
    cover = ((radius - distance) / 0.08).clip(0, 1)
    finger = np.array(_LIT_SKIN) * random.uniform(0.6, 1.3) * (0.4 + 0.8 * distance / radius)
    return _image(np.asarray(image, np.float32) * (1 - cover) + finger * cover)


def _corner(image: Image.Image, _: np.random.Generator) -> Image.Image:
    width, height = image.width // 7, image.height // 7
    places = [(left, top) for left in (0, image.width - width) for top in (0, image.height - height)]
    corners = (image.crop((left, top, left + width, top + height)) for left, top in places)
    return min(corners, key=lambda each: sum(ImageStat.Stat(each).stddev)).resize(image.size, Image.Resampling.BICUBIC)


def _turned(image: Image.Image, random: np.random.Generator) -> Image.Image:
    return image.rotate(int(random.choice([90, 180, 270])), expand=True)


# Nothing can be told from these.
HEAVY: dict[str, Spoil] = {
    "out of focus": partial(_defocused, share=0.04),
    "shaken": partial(_shaken, share=0.3),
    "dark": partial(_dimmed, gain=0.06, blur=0.02),
    "glare": partial(_glaring, radius=0.4, off_centre=0.05),
    "finger": partial(_covered, radius=0.62, off_centre=0.15),
    "corner": _corner,
}
# Shapes are left, and no print.
ILLEGIBLE: dict[str, Spoil] = {"soft": partial(_defocused, share=0.02), "smeared": partial(_shaken, share=0.16)}
MILD: dict[str, Spoil] = {
    "a little soft": partial(_defocused, share=0.003),
    "a little shaken": partial(_shaken, share=0.015),
    "dim": partial(_dimmed, gain=0.35, blur=0.001),
    "some glare": partial(_glaring, radius=0.15, off_centre=0.5),
    "fingertip": partial(_covered, radius=0.35, off_centre=0.65),
    "turned": _turned,
}


@lru_cache(4)
def spoiled(photo: Path, spoil: str) -> bytes:
    """A JPEG, which is the same each time."""
    image = decode(photo).image
    image.thumbnail((_SIDE_PX, _SIDE_PX))
    random, data = np.random.default_rng(zlib.crc32(photo.name.encode())), io.BytesIO()
    (HEAVY | ILLEGIBLE | MILD)[spoil](image, random).save(data, "JPEG", quality=85)
    return data.getvalue()


def _distance(image: Image.Image, random: np.random.Generator, off_centre: float) -> np.ndarray:
    """Of each pixel from a point, in widths and heights."""
    angle = random.uniform(0, 2 * np.pi)
    across, down = np.meshgrid(np.linspace(-0.5, 0.5, image.width), np.linspace(-0.5, 0.5, image.height))
    return np.hypot(across - off_centre * np.cos(angle), down - off_centre * np.sin(angle))[..., None]


def _image(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
