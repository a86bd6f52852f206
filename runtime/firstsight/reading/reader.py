"""The way in to reading. A Reader keeps only its models, so any number of threads may share one."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Event

import numpy as np

from firstsight.barcode import Barcode
from firstsight.config import Camera
from firstsight.page import Cut, Edge, Found, Label, Mirrored, Move, Page, PageStart, Row, Unread
from firstsight.reading.framing import moves_for
from firstsight.reading.ink_check import Glyph
from firstsight.reading.label import label_of
from firstsight.reading.ocr import Ocr
from firstsight.reading.sheet import Sheet
from firstsight.reading.way_up import top_of
from firstsight.scene import Box
from firstsight.vision.frame import BadImage, CostlyPage, Document, Frame, ImageTooLarge, opened

READING_SIDE_PX = 2000  # to decode at: a 12-megapixel photo of a page stays whole
_BOX_MARGIN = 0.08


class Reader:
    def __init__(self) -> None:
        self._ocr = Ocr()

    def read(self, frame: Frame, cancel: Event | None = None) -> Iterator[Found]:
        """Lazily, in the order to speak: rows, then barcodes, then what could not be read."""
        return self._read(frame, cancel, set())

    def page(self, frame: Frame, cancel: Event | None = None) -> Page:
        return _page_of(self.read(frame, cancel))

    def pages(self, source: bytes | Path, camera: Camera | None = None, cancel: Event | None = None) -> Iterator[Found]:
        """Every page of a file, holding one at a time. If there are several, each begins with its PageStart."""
        with opened(source, camera, READING_SIDE_PX, cancel) as document:
            proven: set[Glyph] = set()
            for index in range(document.pages):
                findings = self._findings(document, index, cancel, proven)
                if document.pages > 1:
                    yield PageStart(index + 1, document.pages)
                yield from findings

    def whole_pages(
        self, source: bytes | Path, camera: Camera | None = None, cancel: Event | None = None
    ) -> Iterator[Page]:
        """The same, a Page at a time."""
        with opened(source, camera, READING_SIDE_PX, cancel) as document:
            proven: set[Glyph] = set()
            for index in range(document.pages):
                yield _page_of(self._findings(document, index, cancel, proven), index + 1, document.pages)

    def label(self, frame: Frame, box: Box | None = None) -> Label:
        """The largest words in the frame, or in this box of its original."""
        image = frame.image
        if box:
            scale, spare = image.width / frame.width, _BOX_MARGIN * max(box.w, box.h)
            corners = np.array([box.x - spare, box.y - spare, box.x + box.w + spare, box.y + box.h + spare]) * scale
            left, top, right, bottom = corners.round().clip(0, image.size * 2).astype(int).tolist()
            if min(right - left, bottom - top) < 8:
                return Label()
            image = image.crop((left, top, right, bottom))
        return label_of(self._ocr, np.array(image))

    def moves(self, frame: Frame) -> tuple[Move, ...]:
        """Ways to aim the camera better, of which any one would help. There are none if the print is ready to read."""
        return moves_for(self._ocr, np.array(frame.image))

    def top(self, frame: Frame) -> Edge | None:
        """The edge of the picture that the top of the print is towards, if that is sure."""
        return top_of(self._ocr, np.array(frame.image))

    def _findings(self, document: Document, index: int, cancel: Event | None, proven: set[Glyph]) -> Iterable[Found]:
        try:
            return self._read(document.frame(index), cancel, proven)
        except BadImage as error:
            if document.pages == 1 or isinstance(error, ImageTooLarge):
                raise
            return [Unread.COSTLY_PAGE if isinstance(error, CostlyPage) else Unread.PAGE]

    def _read(self, frame: Frame, cancel: Event | None, proven: set[Glyph]) -> Iterator[Found]:
        yield from Sheet(self._ocr, frame, cancel or Event(), proven).findings()


def _page_of(findings: Iterable[Found], number: int = 1, count: int = 1) -> Page:
    found = list(findings)
    return Page(
        rows=tuple(each for each in found if isinstance(each, Row)),
        barcodes=tuple(each for each in found if isinstance(each, Barcode)),
        unread=frozenset(each for each in found if isinstance(each, Unread)),
        cut=frozenset(edge for each in found if isinstance(each, Cut) for edge in each.edges),
        mirrored=Mirrored() in found,
        number=number,
        count=count,
    )
