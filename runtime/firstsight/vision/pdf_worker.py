"""PDFium's own process. This build of it runs no scripts and fetches nothing."""

import math
import os
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pypdfium2
from pypdfium2 import raw

from firstsight.engines.worker import serve
from firstsight.vision import pdf_annotations
from firstsight.vision.pdf_letters import Placing, letters_of
from firstsight.vision.typeset import Comment, Letter, Refused, Typeset

_MOST_PIXELS = 24_000_000
_TEXT_SCALE, _SCAN_SCALE = 2.0, 300 / 72  # pixels to a point
_NARROWEST_PX = 300


class Drawer:
    cancelled = False

    def __init__(self) -> None:
        self._document: pypdfium2.PdfDocument | None = None
        # Of each page whose annotations have become part of its content.
        self._annotated: dict[int, pdf_annotations.Annotations] = {}

    def cancel(self) -> None:
        """PDFium cannot be interrupted, so the parent ends this process instead."""

    def pid(self) -> int:
        return os.getpid()

    def forget(self) -> None:
        if self._document is not None:
            self._document.close()
        self._document, self._annotated = None, {}

    def pages(self, path: Path) -> int | Refused:
        try:
            return len(self._opened(path))
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            return Refused.LOCKED if locked else Refused.DAMAGED

    def render(
        self, path: Path, index: int, short_side_px: int, most_pixels: int
    ) -> tuple[tuple[int, int], bytes, Typeset] | Refused:
        try:
            with ExitStack() as stack:
                page = stack.enter_context(closing(self._opened(path)[index]))
                width, height = page.get_size()
                images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
                image_pixels = max((math.prod(image.get_px_size()) for image in images), default=0)
                page_pixels = width * height * max(1, _NARROWEST_PX / min(width, height)) ** 2
                if max(image_pixels, page_pixels) > most_pixels:
                    return Refused.PIXELS
                if index not in self._annotated:
                    self._annotated[index] = pdf_annotations.taken_from(page)
                    if self._annotated[index].written:
                        pdf_annotations.flatten(page)
                        page.close()
                        page = stack.enter_context(closing(self._opened(path)[index]))
                return _drawn(page, self._annotated[index], image_pixels, short_side_px)
        except pypdfium2.PdfiumError:
            return Refused.DAMAGED

    def _opened(self, path: Path) -> pypdfium2.PdfDocument:
        if self._document is None:
            self._document = pypdfium2.PdfDocument(path)
            self._document.init_forms()  # or what was typed into a form is not drawn
        return self._document


def _drawn(
    page: pypdfium2.PdfPage, annotations: pdf_annotations.Annotations, image_pixels: int, short_side_px: int
) -> tuple[tuple[int, int], bytes, Typeset]:
    width, height = page.get_size()
    with closing(page.get_textpage()) as text:
        # A photo may be set on a page of any size, and is drawn with the detail that it has.
        sharpest = math.sqrt(image_pixels / (width * height))
        wanted = max(sharpest, _TEXT_SCALE if text.count_chars() or sharpest > 1 else _SCAN_SCALE)
        scale = min(wanted, 1.5 * short_side_px / min(width, height), math.sqrt(_MOST_PIXELS / (width * height)))

        def draw() -> np.ndarray:
            return page.render(scale=scale, rev_byteorder=True).to_numpy()

        pixels = draw()
        size = pixels.shape[1], len(pixels)
        placing = Placing(page, size)
        letters = letters_of(text, placing, pixels, draw)
    for box, rectangle in annotations.boxes:
        left, top, right, bottom = placing.corners(rectangle)
        letters.append(Letter(box, left, top, right, bottom, bottom - top, bottom))
    comments = (Comment(words, place and placing.corners(place)) for words, place in annotations.comments)
    return size, pixels.tobytes(), Typeset(tuple(letters), tuple(comments))


if __name__ == "__main__":
    serve(Drawer)
