"""What a barcode or a QR code holds."""

from dataclasses import dataclass
from enum import Enum


class Symbol(str, Enum):
    PRODUCT = "product"  # EAN or UPC, always given as 13 digits so that one product has one number
    QR = "qr"
    OTHER = "other"


@dataclass(frozen=True)
class Barcode:
    symbol: Symbol
    text: str  # a stranger's: it is spoken, and never opened or acted on. Empty if the code holds no text
