"""Trains reading/scripts.onnx, on drawn words of each script and on the lines of real training photos.

python -m firstsight_export.scripts /usr/share/fonts DATA/banknotes DATA/grocery DATA/things DATA/coco --out FILE

The words are CLDR's names of countries and languages. Pillow needs libraqm to join their letters.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from babel import Locale
from PIL import Image, ImageDraw, ImageFont, features
from torch import nn

from firstsight.meaning.page import Script
from firstsight.reading.lines import Line
from firstsight.reading.ocr import Ocr
from firstsight.reading.scripts import BY_LOOKS, COLUMNS, LEAST_CHANCE, LEAST_HEIGHTS, ROWS, Scripts, levelled, windows
from firstsight.vision.frame import decode
from firstsight_export import coco

_LOCALES: dict[Script | None, str] = {
    None: "en es fr de ru",
    Script.ARABIC: "ar fa",
    Script.BENGALI: "bn",
    Script.CHINESE: "zh ja",
    Script.DEVANAGARI: "hi mr ne",
    Script.HEBREW: "he",
    Script.KOREAN: "ko",
    Script.TAMIL: "ta",
    Script.THAI: "th",
}
_SIZE_PX, _BATCH, _PHOTOS_OF_A_SET, _LINES_OF_A_PHOTO, _HELD_BACK = 40, 128, 250, 25, 4
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_font = lru_cache(2000)(lambda path: ImageFont.truetype(path, _SIZE_PX))


def _words(code: str) -> list[str]:
    locale = Locale.parse(code)
    names = (word for name in (*locale.territories.values(), *locale.languages.values()) for word in name.split())
    return sorted(
        {word for word in names if len(word) > 1 and (code in ("en", "es", "fr", "de") or not word.isascii())}
    )


def _draws(path: Path, letters: str) -> bool:
    """A font that lacks a letter draws the same box for it as for one that no font has."""
    font = ImageFont.truetype(path, 12)
    return all(bytes(font.getmask(each)) not in (b"", bytes(font.getmask("\U0010fffd"))) for each in letters)


def drawn(fonts: Path, count: int, backdrops: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    chance, paths = random.Random(0), sorted(fonts.rglob("*.[ot]t[fc]"))
    for label, script in enumerate((None, *BY_LOOKS)):
        codes = _LOCALES[script].split()
        share = count * (3 if script is None else 1) // (len(BY_LOOKS) + 3) // len(codes)
        for words in map(_words, codes):
            letters = "".join(filter(str.isalpha, "".join(words[len(words) // 2 :][:3])))
            able = [path for path in paths if _draws(path, letters)]
            for _ in range(share):
                text = " ".join(chance.choices(words, k=chance.choice([1, 2, 2])))
                text = chance.choice(
                    [text, text.upper(), text.upper(), text[:4] + str(chance.randrange(9999)) * (not script)]
                )
                yield _photographed(text, _font(chance.choice(able)), chance.choice(backdrops), chance), label


def _photographed(text: str, font: ImageFont.FreeTypeFont, backdrop: np.ndarray, chance: random.Random) -> np.ndarray:
    stroke = chance.choice([0, 0, 1, 1, 2])
    left, top, right, bottom = map(int, font.getbbox(text, stroke_width=stroke))
    page = Image.new("L", (right - left + 60, bottom - top + 60))
    pitch = (bottom - top) * chance.uniform(1.05, 1.8)
    for drop in (0, *chance.sample([-pitch, pitch], chance.choice([0, 0, 1, 2]))):  # with the lines above and below
        ImageDraw.Draw(page).text((30 - left, 30 - top + drop), text, 255, font, stroke_width=stroke, stroke_fill=255)
    slant, height = chance.gauss(0, 0.1), max(bottom - top, 10) * chance.uniform(0.85, 2)
    page = page.transform(page.size, Image.Transform.AFFINE, (1, slant, -slant * page.height / 2, 0, 1, 0))
    squeeze, coarse = chance.uniform(0.6, 1.5), chance.choice([1, chance.uniform(12, 36) / height])
    small = cv2.resize(np.array(page), None, fx=squeeze * coarse, fy=coarse, interpolation=cv2.INTER_AREA)
    ends = np.array([[24, page.height / 2], [page.width - 24, page.height / 2]])
    ends[:, 1] += [chance.gauss(0, 0.06 * height) for _ in ends]
    ends *= squeeze * coarse, coarse
    ink = chance.choice(windows(np.dstack([small] * 3), Line.between(ends[0], ends[1], height * coarse)))
    ink = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), chance.uniform(0.2, 0.9)) * chance.uniform(0.2, 0.7)
    paper = cv2.GaussianBlur(backdrop.astype(np.float32), (0, 0), 5) * chance.uniform(0, 0.3)
    grain = np.random.default_rng(chance.getrandbits(32)).normal(0, chance.uniform(0, 5), ink.shape)
    return (ink + paper + grain).clip(0, 255).astype(np.uint8)


def real(folder: Path) -> Iterator[list[np.ndarray]]:
    """For each training photo, whatever the detector takes for a line. Other scripts are too rare in them to matter."""
    ocr = Ocr()
    for entry in [entry for entry in coco.read(folder).entries if entry.for_training][:_PHOTOS_OF_A_SET]:
        image = np.array(decode(entry.path, short_side_px=640).image)
        lines = [line for line in ocr.lines(image, 640 / min(image.shape[:2])) if line.heights >= LEAST_HEIGHTS]
        yield [windows(image, line) for line in lines[:_LINES_OF_A_PHOTO]]


def trained(grey: np.ndarray, labels: np.ndarray, epochs: int) -> nn.Module:
    """A line may be upside down or mirrored, since print that cannot be read gives no pose."""
    torch.manual_seed(0)
    layers: list[nn.Module] = []
    for before, after, stride in ((1, 16, 2), (16, 32, 1), (32, 48, 2), (48, 64, 1), (64, 96, 2), (96, 96, 1)):
        layers += [nn.Conv2d(before, after, 3, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
    network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(96, 1 + len(BY_LOOKS)))
    network, batches = network.to(memory_format=torch.channels_last), len(grey) // _BATCH  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=epochs * batches, pct_start=0.15)
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(grey))[: batches * _BATCH].view(batches, _BATCH).numpy():
            inputs = torch.from_numpy(levelled(grey[batch])) * (torch.randint(2, (_BATCH, 1, 1, 1)) * 2 - 1)
            inputs[:16], inputs[16:20] = inputs[:16].flip(2, 3), inputs[16:20].flip(3)
            loss = nn.functional.cross_entropy(network(inputs), torch.from_numpy(labels[batch]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        click.echo(f"Epoch {epoch + 1} of {epochs}: loss {total / batches:.4f}.", err=True)
    return nn.Sequential(network, nn.Softmax(dim=1)).eval()


@click.command()
@click.argument("fonts", type=_FOLDER)
@click.argument("photos", nargs=-1, required=True, type=_FOLDER)
@click.option("--lines", default=44_000, show_default=True, type=click.IntRange(_BATCH), help="How many to draw.")
@click.option("--epochs", default=12, show_default=True, type=click.IntRange(1))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
def main(fonts: Path, photos: Sequence[Path], lines: int, epochs: int, out: Path) -> None:
    """FONTS holds typefaces of every script. Each of PHOTOS is a COCO-layout folder of Latin print and of none."""
    if not features.check("raqm"):
        raise click.ClickException("Pillow has no libraqm here, so it would draw these scripts wrongly.")
    seen = [each for folder in photos for each in real(folder)]
    latin = np.concatenate([line for n, each in enumerate(seen) if n % _HELD_BACK for line in each])
    grey, labels = map(np.stack, zip(*drawn(fonts, lines, latin), *((each, 0) for each in latin), strict=True))
    sample = (torch.zeros(1, 1, ROWS, COLUMNS),)
    # The newer exporter writes the source's paths into the file.
    torch.onnx.export(
        trained(grey, labels, epochs),
        sample,
        out,
        input_names=["grey"],
        dynamic_axes={"grey": {0: "windows"}},
        dynamo=False,
    )
    scripts = Scripts(out)
    held = np.array([scripts.chances(line).max() for each in seen[::_HELD_BACK] for line in each])
    counts = ", ".join(f"{(held >= least).sum()} at {least}" for least in (LEAST_CHANCE, 0.95, 0.99))
    click.echo(f"Of {len(held)} real lines that were held back, these pass for another script: {counts}.")


if __name__ == "__main__":
    main()
