"""Drawn packages, badly photographed. No labelled set has English labels in the hand, and half of real questions do."""

import io
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tomlkit
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from firstsight.meaning.catalogue import listed

_FRAME_PX, _LABEL_PX = (960, 1280), (720, 960)
_ROUND = ("can", "bottle", "jar", "cup")


@dataclass(frozen=True)
class Package:
    container: str
    words: dict[str, str]  # its brand, kind and variety
    others: dict[str, str]  # another of each, which it is not
    shown: frozenset[str]  # which of them are in the picture
    jpeg: bytes


def drawn(seed: int, backdrops: Sequence[Path]) -> Package:
    chance, stored = random.Random(seed), _stored()
    kind, other_kind = chance.sample(sorted(stored["kinds"]), 2)
    container, varieties = stored["kinds"][kind]
    (brand, other_brand), (variety, other) = (chance.sample(listed(each), 2) for each in (stored["brands"], varieties))
    words = {"brand": brand, "kind": kind, "variety": variety}
    side = chance.choices(["front", "top", "back"], [7, 1.5, 1.5])[0]
    lines = _back(chance) if side == "back" else _front(words, chance)
    label, bottoms = _label(lines, chance, Image.open(chance.choice(backdrops)) if side != "back" else None)
    cut_px = bottoms["brand"] + 12 if side == "top" else label.height
    shown = frozenset(part for part in words if bottoms.get(part, label.height + 1) <= cut_px)
    photo = _photo(label, cut_px, container in _ROUND, Image.open(chance.choice(backdrops)), chance)
    return Package(container, words, {"brand": other_brand, "kind": other_kind, "variety": other}, shown, photo)


Line = tuple[str, str, float]  # which part it is, its words, and their height in pixels


def _front(words: dict[str, str], chance: random.Random) -> list[Line]:
    slogans = [("", each, chance.uniform(24, 46)) for each in chance.sample(listed(_stored()["slogans"]), 3)]
    named = [(part, words[part], chance.uniform(44, 110)) for part in ("variety", "kind")]
    weight = ("", f"NET WT {chance.randint(4, 32)} OZ", chance.uniform(20, 30))
    middle = [*named[:: chance.choice([1, 1, -1])], slogans[1]]
    return [*slogans[: chance.randint(0, 1)], ("brand", words["brand"], chance.uniform(56, 130)), *middle, weight]


def _back(chance: random.Random) -> list[Line]:
    lines = listed(_stored()["backs"])
    start = chance.randrange(len(lines) - 6)
    return [("", each, chance.uniform(40, 60) if len(each) < 16 else 30) for each in lines[start : start + 10]]


def _label(lines: list[Line], chance: random.Random, picture: Image.Image | None) -> tuple[Image.Image, dict[str, int]]:
    """With where each part ends."""
    width, height = _LABEL_PX
    label, bottoms, y = Image.new("RGB", _LABEL_PX, _colour(chance, dark := chance.random() < 0.5)), {}, 50
    pictured = chance.randrange(1, len(lines)) if picture else None
    for index, (part, text, size_px) in enumerate(lines):
        if picture and index == pictured:
            mask = Image.new("L", (320, 200))
            ImageDraw.Draw(mask).ellipse((0, 0, *mask.size), 255)
            label.paste(picture.convert("RGB").resize(mask.size), (chance.randint(60, 340), y), mask)
            y += mask.height + 10
        ink = _lettering(chance.choice([str.upper, str.title])(text).replace("'S", "'s"), size_px, chance)
        banded = bool(part) and chance.random() < 0.3
        if banded:
            label.paste(_colour(chance, not dark), (0, y - 6, width, y + ink.height + 6))
        label.paste(_colour(chance, dark == banded), ((width - ink.width) // 2, y), ink)
        bottoms[part] = y = y + ink.height
        y += chance.randint(14, 40)
    return label.crop((0, 0, width, min(height, y + 60))), bottoms


def _lettering(text: str, size_px: float, chance: random.Random) -> Image.Image:
    font, weight_px = ImageFont.load_default(size_px), round(size_px * chance.uniform(0, 0.04))
    ink = Image.new("L", (round(font.getlength(text) + size_px), round(1.25 * size_px)))
    ImageDraw.Draw(ink).text((size_px / 2, 0), text, 255, font, stroke_width=weight_px)
    slant = chance.choice([0, 0, 0.25])
    ink = ink.transform(ink.size, Image.Transform.AFFINE, (1, slant, -slant * size_px / 2, 0, 1, 0), 2)
    return ink.resize((min(round(ink.width * chance.uniform(0.75, 1.2)), _LABEL_PX[0] - 60), ink.height))


def _colour(chance: random.Random, dark: bool) -> tuple[int, int, int]:
    red, green, blue = (chance.randint(0, 130) if dark else chance.randint(170, 255) for _ in range(3))
    return red, green, blue


def _photo(label: Image.Image, cut_px: int, curved: bool, backdrop: Image.Image, chance: random.Random) -> bytes:
    """What lies below `cut_px` is out of the picture."""
    pixels, (width, height) = np.asarray(label, np.float32), label.size
    if curved:
        across, down = np.meshgrid(np.linspace(-1, 1, width), np.arange(height))
        reach = chance.uniform(0.75, 0.97)
        bulge = np.sqrt(1 - (across * reach) ** 2)
        columns = (np.arcsin(across * reach) / np.arcsin(reach) + 1) * (width - 1) / 2
        xs, ys = (each.astype(np.float32) for each in (columns, down + bulge * chance.uniform(-35, 35)))
        bent = cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        pixels = (bent * (0.35 + 0.65 * bulge)[..., None]).astype(np.float32)
    scale = chance.uniform(0.65, 1.35)
    left = (_FRAME_PX[0] - scale * width) * chance.uniform(0.1, 0.9)
    top = _FRAME_PX[1] - scale * cut_px if cut_px < height else (_FRAME_PX[1] - scale * height) * chance.random()
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    shaken = np.array([[chance.gauss(0, 22), chance.gauss(0, 22) * (cut_px == height)] for _ in corners])
    warp = cv2.getPerspectiveTransform(corners, (corners * scale + (left, top) + shaken).astype(np.float32))
    floor = backdrop.convert("RGB").crop(tuple(np.multiply((0.4, 0.65, 0.6, 0.95), backdrop.size * 2)))
    scene = np.array(floor.resize(_FRAME_PX), np.float32)
    cv2.warpPerspective(pixels, warp, _FRAME_PX, scene, borderMode=cv2.BORDER_TRANSPARENT)
    light = chance.uniform(0.55, 1.05) * np.array([1, chance.uniform(0.88, 1), chance.uniform(0.7, 1)])
    photo = Image.fromarray((scene * light).clip(0, 255).astype(np.uint8))
    photo = photo.filter(ImageFilter.GaussianBlur(chance.choice([0.8, 1.5, 2.5, 4])))
    packed = io.BytesIO()
    photo.rotate(chance.choice([0, 0, 0, 0, 0, 90, 180, 270]), expand=True).save(packed, "JPEG", quality=70)
    return packed.getvalue()


@cache
def _stored() -> dict[str, Any]:
    return tomlkit.parse(Path(__file__).with_name("products.toml").read_text(encoding="utf-8")).unwrap()
