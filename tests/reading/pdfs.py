"""PDFs written out by hand, so that a test shows just how each is built."""

import io
import zlib

from PIL import Image, ImageDraw, ImageFont

from firstsight_bench.reading.canvas import TYPEFACES

FONTS = {"T": "Times-Roman", "C": "Courier", "Z": "ZapfDingbats"}


def pdf(*contents, page="", font="", trailer="", extra="", face="Helvetica", annotations=(), pages="", size="400 300"):
    """Each content is a page's drawing commands, or a whole stream. PDFium rebuilds the missing index.

    /F is the `face`, and `extra` is object 4 and /I. The `annotations` are objects 100 and on, on every page.
    """
    numbers = " ".join(f"{100 + n} 0 R" for n in range(len(annotations)))
    fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    resources = f"<</Font<</F 3 0 R{fonts}>>/XObject<</I 4 0 R>>/ExtGState<</Clear<</ca 0>>>>>>"
    form = f"/AcroForm<</Fields[{numbers}]/DR{resources}/DA(/F 12 Tf 0 g)>>" if annotations else ""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Count {len(contents)}/MediaBox[0 0 {size}]{pages}/Kids[{kids}]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/{face}{font}>>",
        extra or "<<>>",
    ]
    for number, content in enumerate(contents):
        own = f"{page}/Annots[{numbers}]/Resources{resources}/Contents {6 + 2 * number} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{own}>>", content if content[:2] == "<<" else stream(content)]
    numbered = [*enumerate(objects, 1), *enumerate(annotations, 100)]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in numbered)
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def inflating(content, times):
    return stream(zlib.compress(content.encode() * times, 1).decode("latin-1"), "/Filter/FlateDecode")


def text(words, x=40, y=200, size=16, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET "


def raised(before, small, after="", y=200):
    return f"BT /F 16 Tf 40 {y} Td ({before}) Tj /F 9 Tf 6 Ts ({small}) Tj /F 16 Tf 0 Ts ({after}) Tj ET "


def mapping(shown, named):
    """For `extra`, with the `font` "/ToUnicode 4 0 R"."""
    codes = f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <{ord(shown):02x}> <{ord(named):04x}>"
    return stream(f"begincmap {codes} endbfchar endcmap")


def scan(words, typeface=0):
    """For `extra`: a picture of the whole page, with the words where `text` would put them."""
    image, data = Image.new("L", (1200, 900), 235), io.BytesIO()
    ImageDraw.Draw(image).text((120, 300), words, 20, ImageFont.truetype(TYPEFACES[typeface], 44), anchor="ls")
    image.save(data, "JPEG")
    entries = "/Subtype/Image/Width 1200/Height 900/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
    return stream(data.getvalue().decode("latin-1"), entries)


SCANNED = "q 400 0 0 300 0 0 cm /I Do Q "
