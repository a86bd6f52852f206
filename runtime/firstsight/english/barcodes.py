"""What a barcode holds, as it is spoken."""

import re

from firstsight.barcode import Barcode, Symbol
from firstsight.english.misreadings import pronounceable

_LONGEST_CODE = 300  # letters. A QR code can hold an hour's speech


def words(code: Barcode, own_name: str = "") -> str:
    """`own_name` is what the user taught it."""
    name = "QR code" if code.symbol is Symbol.QR else "barcode"
    text = " ".join("".join(each if each.isprintable() else " " for each in code.text).split())
    if own_name:
        return f"The {name} is that of {own_name}."
    if not text or not pronounceable(text):
        return f"A {name}, with nothing in it that I can say."
    if code.symbol is Symbol.PRODUCT:
        return f"A product's barcode, number {text}."
    rest = " It goes on for too long to say." if len(text) > _LONGEST_CODE else ""
    holds = "with a link to" if re.match(r"(?i)https?://\S+$|www\.\S+$", text) else "which says:"
    return f"A {name}, {holds} {text[:_LONGEST_CODE].rstrip('.')}.{rest}"
