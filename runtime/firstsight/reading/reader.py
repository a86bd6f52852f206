"""The way in to reading. A Reader keeps only its models, so any number of threads may share one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from threading import Event

import numpy as np
from PIL import Image

from firstsight.config import Camera
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.barcode import Barcode
from firstsight.meaning.displays import Display
from firstsight.meaning.page import Cut, Found, Label, Mirrored, Move, OtherScript, Page, PageStart, Row, Unread
from firstsight.reading.banknotes import Inscription, inscriptions_on
from firstsight.reading.digits import Digits
from firstsight.reading.framing import moves_for
from firstsight.reading.ink_check import Glyph
from firstsight.reading.label import Skim, label_of, skim_of
from firstsight.reading.legends import Legends, legends_of
from firstsight.reading.ocr import Ocr
from firstsight.reading.readout import has_digits, shown_in
from firstsight.reading.sheet import Sheet
from firstsight.reading.way_up import Tops, tops_in
from firstsight.vision.frame import READING_SIDE_PX, BadImage, CostlyPage, Document, Frame, ImageTooLarge, opened

_KEPT_PAGES = 20

Read = dict[int, list[Found]]  # the pages of a file that have been read to their end


class Reader:
    def __init__(self, language: PrintLanguage | None = None) -> None:
        self._ocr, self._digits = Ocr(language), Digits()
        self.printed = self._ocr.language

    def read(self, frame: Frame, cancel: Event | None = None) -> Iterator[Found]:
        """Lazily, in the order to speak: rows, then barcodes, then what could not be read."""
        return self._read(frame, cancel, set())

    def page(self, frame: Frame, cancel: Event | None = None) -> Page:
        return _page_of(self.read(frame, cancel))

    def pages(
        self, source: bytes | Path, camera: Camera | None = None, cancel: Event | None = None, read: Read | None = None
    ) -> Iterator[Found]:
        """Every page of a file, holding one at a time. If there are several, each begins with its PageStart."""
        for start, findings in self._each_page(source, camera, cancel, {} if read is None else read):
            yield from [start] if start.count > 1 else ()
            yield from findings

    def whole_pages(
        self, source: bytes | Path, camera: Camera | None = None, cancel: Event | None = None, read: Read | None = None
    ) -> Iterator[Page]:
        """The same, a Page at a time."""
        for start, findings in self._each_page(source, camera, cancel, {} if read is None else read):
            yield _page_of(findings, start.number, start.count)

    def label(self, frame: Frame) -> Label:
        """The largest words."""
        return label_of(self._ocr, np.array(frame.image))

    def skim(self, frame: Frame) -> Skim:
        """The same, and the next largest, which may bear an answer out."""
        return skim_of(self._ocr, np.array(frame.image))

    def sees_digits(self, frame: Frame) -> bool:
        """Whether a quick look finds a display."""
        return has_digits(self._digits, np.asarray(frame.image))

    def display(self, frame: Frame) -> Display | None:
        """The values on a display of segments, if there is one."""
        shown = shown_in(self._ocr, self._digits, np.array(frame.image))
        return shown.display if shown else None

    def moves(self, frame: Frame) -> tuple[Move, ...]:
        """Ways to aim the camera better, of which any one would help. There are none if the print is ready to read."""
        return moves_for(self._ocr, np.array(frame.image))

    def tops(self, frame: Frame, subject: np.ndarray) -> Iterator[Tops]:
        """Lazily, which way up the print is, as each further line is read. `subject` is a small map of what counts."""
        return tops_in(self._ocr, np.array(frame.image), subject)

    def legends(self, frame: Frame) -> Legends:
        """The words on a panel's keys, or on signs, each with its place."""
        return legends_of(self._ocr, np.array(frame.image))

    def inscriptions(self, image: np.ndarray, scale: float) -> list[Inscription]:
        """The values and currencies printed on a banknote. Lines are sought at this scale."""
        return inscriptions_on(self._ocr, image, scale)

    def _each_page(
        self, source: bytes | Path, camera: Camera | None, cancel: Event | None, read: Read
    ) -> Iterator[tuple[PageStart, Iterable[Found]]]:
        def noted(index: int, findings: Iterable[Found]) -> Iterator[Found]:
            findings, kept = tee(findings)
            yield from findings
            if index < _KEPT_PAGES:
                read[index] = list(kept)

        with opened(source, camera, READING_SIDE_PX, cancel) as document:
            proven: set[Glyph] = set()
            for index in range(document.pages):
                findings = (
                    read[index] if index in read else noted(index, self._findings(document, index, cancel, proven))
                )
                yield PageStart(index + 1, document.pages), findings

    def _findings(self, document: Document, index: int, cancel: Event | None, proven: set[Glyph]) -> Iterable[Found]:
        try:
            return self._read(document.frame(index), cancel, proven)
        except BadImage as error:
            if document.pages == 1 or isinstance(error, ImageTooLarge):
                raise
            return [Unread.COSTLY_PAGE if isinstance(error, CostlyPage) else Unread.PAGE]

    def _read(self, frame: Frame, cancel: Event | None, proven: set[Glyph]) -> Iterator[Found]:
        return self.printed.in_languages(self._found(frame, cancel, proven))

    def _found(self, frame: Frame, cancel: Event | None, proven: set[Glyph]) -> Iterator[Found]:
        """A display goes first, and the print is then read without it."""
        sheet_of = partial(Sheet, self._ocr, cancel=cancel or Event(), proven=proven)
        sheet = sheet_of(frame)
        sought = sheet.may_show(partial(has_digits, self._digits))
        if sought and (shown := shown_in(self._ocr, self._digits, np.array(frame.image))):
            yield from shown.display.findings()
            rest = sheet_of(replace(frame, image=Image.fromarray(shown.rest))).findings()
            yield from _after_a_display(rest, more=shown.more and shown.display.legible)
            return
        for found in sheet.findings():
            missed = self.display(frame) if found is Unread.DISPLAY and not sought else None  # by the quick look
            yield from missed.findings() if missed else [found]


def _after_a_display(findings: Iterable[Found], more: bool) -> Iterator[Found]:
    """Print that is cut off or in doubt is only noise then. `more` is whether small digits were left out."""
    for found in findings:
        scrap = isinstance(found, Row) and (len(found.text) < 3 or not all(word.sure for word in found.words))
        if scrap or found in (Unread.DISPLAY, Unread.PRINT):
            more = True
        elif not isinstance(found, Cut | Mirrored):
            yield found
    yield from [Unread.PRINT] * more


def _page_of(findings: Iterable[Found], number: int = 1, count: int = 1) -> Page:
    found = list(findings)
    return Page(
        rows=tuple(each for each in found if isinstance(each, Row)),
        barcodes=tuple(each for each in found if isinstance(each, Barcode)),
        unread=frozenset(each for each in found if isinstance(each, Unread)),
        cut=frozenset(edge for each in found if isinstance(each, Cut) for edge in each.edges),
        scripts=tuple(each for each in found if isinstance(each, OtherScript)),
        mirrored=Mirrored() in found,
        number=number,
        count=count,
    )
