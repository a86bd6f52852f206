"""A QR code, for a terminal or a page."""

import numpy as np
import zxingcpp

_MARGIN = 4  # modules, as the standard asks
_HALVES = " ▄▀█"


def modules(text: str) -> np.ndarray:
    """With its margin. True is light."""
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="L")
    return np.pad(np.asarray(code.to_image(add_quiet_zones=False)) > 0, _MARGIN, constant_values=True)


def rows(text: str) -> list[str]:
    """To be printed light on dark. Each character is two modules, one above the other."""
    light = np.pad(modules(text), ((0, 1), (0, 0)), constant_values=True)  # its side is odd
    return ["".join(_HALVES[halves] for halves in row) for row in 2 * light[::2] + light[1::2]]
