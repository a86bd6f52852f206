"""The words that are printed round a display's digits, and what is said of a display."""

import re

from firstsight.languages import quoting
from firstsight.languages.english import printed
from firstsight.languages.english.names import Names
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.displays import DisplayWord, Readout
from firstsight.meaning.events import Sentence

# Each with the ways that it is printed, or read when it is small. A brand or a key must not pass for a label.
_WORDS = {
    DisplayWord("SYS", of_health=True): r"sys(?:tolic)?",
    DisplayWord("DIA", of_health=True): r"dia(?:stolic)?",
    DisplayWord("pulse", of_health=True): r"pul(?:se)?|pr(?=\ ?bpm|$)",
    DisplayWord("oxygen", of_health=True): r"%?sp[o0][2₂]",
    DisplayWord("mg/dL", unit=True, of_health=True): r"mg\ ?[/il]?\ ?d[li1]",
    DisplayWord("mmol/L", unit=True, of_health=True): r"mmo[li1]\ ?[/il]?\ ?[li1]?",
    DisplayWord("sale"): r"(?:this\ ?)?sale",
    DisplayWord("gallons"): r"gallons?",
    DisplayWord("litres"): r"lit(?:re|er)s?",
    DisplayWord("price per gallon"): r"(?:price\ ?)?per\ ?gal(?:lon)?",
    DisplayWord("price per litre"): r"(?:price\ ?)?per\ ?lit(?:re|er)",
    DisplayWord("unit price"): r"unit\ ?price",
    **{DisplayWord(word): word for word in ("total", "price", "amount", "volume", "weight")},
    **{DisplayWord(word): word for word in ("humidity", "indoor", "outdoor", "fridge", "freezer")},
    DisplayWord("kWh", unit=True): r"c?k\ ?w\W?h",
    DisplayWord("°C", unit=True): r"[°º]\ ?c",
    DisplayWord("°F", unit=True): r"[°º]\ ?f",
    DisplayWord("lb", unit=True): r"[li1]bs?",
    DisplayWord("m³", unit=True): r"m[3³]",
    **{DisplayWord(unit, unit=True): unit for unit in ("kg", "oz", "ml", "mph", "km/h", "psi", "mV")},
    **{DisplayWord(unit, unit=True): f"^{unit}$" for unit in ("g", "V", "%")},
}  # fmt: skip
_ANY = re.compile(rf"(?<!\w)(?:{'|'.join(f'({ways})' for ways in _WORDS.values())})(?!\w)", re.I | re.VERBOSE)
_SAID = {"SYS": "systolic", "DIA": "diastolic", "m³": "cubic metres"}


def display_words(text: str) -> list[DisplayWord]:
    words = list(_WORDS)
    return [words[match.lastindex - 1] for match in _ANY.finditer(text) if match.lastindex]


def sentence(statement: Readout, names: Names, of_print: PrintLanguage) -> Sentence:
    text = f"The display says: {printed.words(statement.passage)}."
    spoken = of_print.spoken(re.sub("|".join(_SAID), lambda match: _SAID[match[0]], text))
    return Sentence("headline", "ocr", text, spoken=spoken, quoted=quoting.quoted(statement.passage))
