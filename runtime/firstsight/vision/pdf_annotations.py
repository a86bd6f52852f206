"""What lies over a PDF's page: the fields of its form, and its comments."""

import ctypes
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from firstsight.vision.pdf_letters import Rectangle
from firstsight.vision.typeset import EMPTY_BOX, TICKED_BOX

_MOST_ANNOTATIONS, _MOST_COMMENT_LETTERS = 5000, 20_000
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_SCREEN)
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


@dataclass
class Annotations:
    boxes: list[tuple[str, Rectangle]] = field(default_factory=list)
    comments: list[tuple[str, Rectangle | None]] = field(default_factory=list)  # with its place, if it is written out
    written: bool = False  # some of them put words on the page


def taken_from(page: pypdfium2.PdfPage) -> Annotations:
    """Hides the icons of the comments that it takes, which would pass for print."""
    found, form = Annotations(), page.formenv
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_ANNOTATIONS)):
        annotation, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        kind, flags = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_GetFlags(annotation)
        raw.FPDFAnnot_GetRect(annotation, rect)
        (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
        off_page = right < page_left or left > page_right or top < page_bottom or bottom > page_top
        hidden = flags & _UNSEEN or off_page
        if hidden or kind == raw.FPDF_ANNOT_TEXT:
            raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
        if hidden or kind in _NO_COMMENTS:
            pass
        elif kind != raw.FPDF_ANNOT_WIDGET:
            written = kind == raw.FPDF_ANNOT_FREETEXT
            found.written |= written
            if words := _string(annotation, b"Contents").strip():
                found.comments.append((words[:_MOST_COMMENT_LETTERS], (left, bottom, right, top) if written else None))
        elif not form or raw.FPDFAnnot_GetFormFieldType(form, annotation) not in _BOXES:
            found.written = True
        elif left < right and bottom < top:
            state = _string(annotation, b"AS")  # which picks what is drawn, whatever the field's value
            ticked = state != "Off" if state else raw.FPDFAnnot_IsChecked(form, annotation)
            found.boxes.append((TICKED_BOX if ticked else EMPTY_BOX, (left, bottom, right, top)))
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def flatten(page: pypdfium2.PdfPage) -> None:
    """Once the page is loaded again, their words are letters of the page like any others."""
    page.render(scale=8 / max(page.get_size()))  # an annotation with no appearance is given one when it is first drawn
    visible = page.get_bbox()  # flattening would put a default in place of a size that the page inherits
    page.set_mediabox(*visible)
    page.set_cropbox(*visible)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    buffer = ctypes.create_string_buffer(raw.FPDFAnnot_GetStringValue(annotation, key, None, 0))
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
