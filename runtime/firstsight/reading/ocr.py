"""The two PP-OCR models in RapidOCR's wheel: one marks where print is, and the other reads a line of it.

RapidOCR's own pipeline gives one score for a whole line and reads only straight boxes. A dose needs a score for each
character and a label is often curved, so the models are run here. They are opened by path, so nothing is downloaded.
"""

import math
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from firstsight import languages
from firstsight.engines.onnx import open_session, trim_heap
from firstsight.languages.printed import PrintLanguage
from firstsight.reading.lines import Line, Strip, strip_of
from firstsight.reading.marks import Marks
from firstsight.reading.scripts import Scripts
from firstsight.reading.spelling import Guess, Speller

GRAIN_PX = 32  # the detector takes sides that are multiples of this
STRIP_PX = 48

_MASK_LEVEL, _MIN_SCORE, _UNCLIP = 0.3, 0.55, 1.6


class Ocr:
    def __init__(self, language: PrintLanguage | None = None) -> None:
        self.language = language or languages.of_print()
        cv2.setNumThreads(0)  # its work here is small, and a pool of its own would fight ONNX Runtime's
        models = Path(str(files("rapidocr") / "models"))
        self._detector = open_session(models / "PP-OCRv6_det_small.onnx", arena=False)
        self._recogniser = open_session(models / "PP-OCRv6_rec_small.onnx", arena=False)
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._speller = Speller(characters, self.language.misreadings)
        self.marks, self.scripts = Marks(), Scripts()

    def print_map(self, image: np.ndarray) -> np.ndarray:
        """For each pixel of an RGB image, how likely it is to lie in the core of a line of print, out of 255."""
        height, width = image.shape[:2]
        padded = cv2.copyMakeBorder(image, 0, -height % GRAIN_PX, 0, -width % GRAIN_PX, cv2.BORDER_REPLICATE)
        likelihoods = self._detector.run(None, {"x": _normalised(padded)})[0][0, 0, :height, :width]
        trim_heap()  # or the detector's working memory stays with this thread
        return (likelihoods * 255).astype(np.uint8)

    def lines(self, image: np.ndarray, scale: float) -> list[Line]:
        """Each runs left to right or top to bottom, whichever way its letters face."""
        size = [max(GRAIN_PX, round(side * scale / GRAIN_PX) * GRAIN_PX) for side in image.shape[1::-1]]
        return lines_in(self.print_map(resized(image, *size)), np.divide(image.shape[1::-1], size), np.zeros(2))

    def read(self, image: np.ndarray, line: Line) -> list[Guess]:
        return self.read_strip(strip_of(image, line, STRIP_PX))

    def read_strip(self, strip: Strip) -> list[Guess]:
        if len(strip.pixels) != STRIP_PX:
            rows, columns = strip.pixels.shape[:2]
            pixels = resized(strip.pixels, max(16, round(columns * STRIP_PX / rows)), STRIP_PX)
            strip = Strip(pixels, strip.start, strip.step * columns / pixels.shape[1])
        likelihoods = self._recogniser.run(None, {"x": _normalised(strip.pixels)})[0][0]
        return self._speller.words(likelihoods, strip, column_ink(strip.pixels))


def resized(image: np.ndarray, width: int, height: int) -> np.ndarray:
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:  # halving is several times quicker
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(
        image, (width, height), interpolation=cv2.INTER_AREA if width < image.shape[1] else cv2.INTER_CUBIC
    )


def lines_in(print_map: np.ndarray, pixel_size: np.ndarray, origin: np.ndarray) -> list[Line]:
    """The lines that a map marks, in the picture where the map starts at `origin`."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marked(print_map))
    lines = []
    for label, (left, top, across, down, area) in enumerate(stats[1:], 1):
        if min(across, down) >= 3 and area >= 16:
            rows, columns = np.nonzero(labels[top : top + down, left : left + across] == label)
            if print_map[rows + top, columns + left].mean() >= _MIN_SCORE * 255:
                points = (np.stack([columns + left, rows + top], axis=1) + 0.5) * pixel_size + origin
                lines.append(_fit(points, float(pixel_size.prod())))
    return lines


def marked(print_map: np.ndarray) -> np.ndarray:
    return (print_map > _MASK_LEVEL * 255).astype(np.uint8)


def column_ink(strip: np.ndarray) -> np.ndarray:
    """For each column, how far its middle differs from the paper along the strip's top and bottom."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    return np.abs(grey[STRIP_PX // 3 : -STRIP_PX // 3].mean(axis=0) - np.median(grey[[0, 1, -2, -1]]))


def _normalised(image: np.ndarray) -> np.ndarray:
    """The models take blue, green and red planes from -1 to 1."""
    return np.ascontiguousarray(image[..., ::-1].transpose(2, 0, 1)[None], np.float32) / 127.5 - 1


def _fit(points: np.ndarray, point_area: float) -> Line:
    """A line from the detector's mask, which marks only a shrunken core of it."""
    corners = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32)))
    sides = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=lambda side: -np.hypot(*side))
    # A lone character is taller than it is wide, and is not a line on end.
    stubby = np.hypot(*sides[0]) < 1.6 * np.hypot(*sides[1])
    along = max(sides, key=lambda side: abs(side[0]) / np.hypot(*side)) if stubby else sides[0]
    along = along / np.hypot(*along) * np.sign(along[np.abs(along).argmax()])
    down = np.array([-along[1], along[0]])
    u, v = points @ along, points @ down
    length = np.ptp(u) + math.sqrt(point_area)
    thickness = len(points) * point_area / length
    bend = np.polynomial.Polynomial.fit(u, v, 2 if length > 8 * thickness else 0)
    grow = _UNCLIP * length * thickness / (2 * (length + thickness))
    steps = np.linspace(u.min() - grow, u.max() + grow, 17)
    return Line(steps[:, None] * along + bend(steps)[:, None] * down, float(thickness + 2 * grow))
