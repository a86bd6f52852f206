"""Barcodes and QR codes, by zxing-cpp. What one holds is a stranger's text, and is only ever spoken."""

from dataclasses import dataclass

import cv2
import numpy as np
import zxingcpp
from PIL import Image
from zxingcpp import BarcodeFormat, ContentType

from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Unread
from firstsight.reading import cards, payloads

# Codabar and ITF are left out: with no check digit, stripes and half a code decode as a wrong number.
_FORMATS = (
    BarcodeFormat.EANUPC,
    BarcodeFormat.DataBar,
    BarcodeFormat.Code128,
    BarcodeFormat.Code93,
    BarcodeFormat.Code39,
    BarcodeFormat.QRCode,
    BarcodeFormat.DataMatrix,
    BarcodeFormat.PDF417,
    BarcodeFormat.Aztec,
)
_SYMBOLS = {BarcodeFormat.EANUPC: Symbol.PRODUCT, BarcodeFormat.QRCode: Symbol.QR}


@dataclass(frozen=True)
class Codes:
    found: list[Barcode | Unread]  # from the top, each once. A QR code that is there but does not decode is Unread
    outlines: list[np.ndarray]

    def cover(self, point: np.ndarray) -> bool:
        return any(cv2.pointPolygonTest(outline, point.tolist(), False) > 0 for outline in self.outlines)


def barcodes(image: Image.Image) -> list[Barcode]:
    """Those that decode."""
    return [code for code in codes_in(image).found if isinstance(code, Barcode)]


def codes_in(image: Image.Image) -> Codes:
    grey = image.convert("L")
    results = zxingcpp.read_barcodes(grey, _FORMATS, return_errors=True)  # type: ignore[arg-type]
    valid = sorted((result for result in results if result.valid), key=lambda result: result.position.top_left.y)
    found: list[Barcode | Unread] = list(dict.fromkeys(map(_barcode, valid)))
    damaged = any(result.symbology == BarcodeFormat.QRCode for result in results)
    return Codes(found or [Unread.BARCODE] * damaged, [_outline(result.position) for result in valid])


def _outline(position: zxingcpp.Position) -> np.ndarray:
    corners = position.top_left, position.top_right, position.bottom_right, position.bottom_left
    return np.array([(corner.x, corner.y) for corner in corners], np.float32)


def _barcode(result: zxingcpp.Barcode) -> Barcode:
    symbol = _SYMBOLS.get(result.symbology, Symbol.OTHER)
    if result.content_type == ContentType.Binary:
        return Barcode(symbol, "")
    if symbol is Symbol.PRODUCT:
        return Barcode(symbol, result.text.zfill(13), _printed(result))
    if result.content_type == ContentType.GS1:
        return Barcode(symbol, result.text, elements=payloads.elements_in(result.bytes.decode("latin-1")))
    if network := payloads.network_in(result.text):
        return Barcode(symbol, network.name, network=network)
    if card := cards.card_in(result.text):
        return Barcode(symbol, " ".join(value for _, value in card.details if isinstance(value, str)), card=card)
    return Barcode(symbol, result.text, elements=payloads.elements_of_link(result.text))


def _printed(product: zxingcpp.Barcode) -> str:
    """The library gives a UPC as the EAN-13 that it stands for."""
    if product.format == BarcodeFormat.UPCE:
        return product.extra.get("UPCE", "") if isinstance(product.extra, dict) else ""
    return product.text.removeprefix("0") if len(product.text) == 13 else product.text
