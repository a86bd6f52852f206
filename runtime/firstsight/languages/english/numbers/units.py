"""Units of measure, by their abbreviations."""

import re

# Singular, or singular/plural. A lone "m" is left a letter: it may be metres, minutes or months.
_NAMES = {
    spelling: name
    for name, spellings in {
        "microgram": "mcg µg ug",
        "milligram": "mg mgs",
        "gram": "g gm gms",
        "kilogram": "kg kgs",
        "ounce": "oz",
        "fluid ounce": "floz",
        "pound": "lb lbs",
        "millilitre": "ml mls",
        "centilitre": "cl",
        "decilitre": "dl",
        "litre": "l ltr",
        "gallon": "gal",
        "quart": "qt",
        "teaspoon": "tsp tsps",
        "tablespoon": "tbsp tbsps tbs",
        "international unit": "iu",
        "millimole": "mmol",
        "milliequivalent": "meq",
        "millimetre of mercury/millimetres of mercury": "mmhg",
        "beat per minute/beats per minute": "bpm",
        "millimetre": "mm",
        "centimetre": "cm",
        "kilometre": "km",
        "foot/feet": "ft",
        "square foot/square feet": "sqft",
        "square metre": "m²",
        "yard": "yd yds",
        "mile per hour/miles per hour": "mph",
        "second": "sec secs",
        "minute": "min mins",
        "hour": "h hr hrs",
        "week": "wk wks",
        "month": "mo mos mth mths",
        "year": "yr yrs",
        "kilocalorie": "kcal",
        "calorie": "cal",
        "kilojoule": "kj",
        "volt": "v",
        "watt": "w",
        "kilowatt": "kw",
        "kilowatt hour": "kwh",
        "milliamp hour": "mah",
        "hertz/hertz": "hz",
        "megabyte": "mb",
        "gigabyte": "gb",
        "piece": "pc pcs",
        "each/each": "ea",
        "percent/percent": "%",
        "degree": "°",
        "degree Celsius/degrees Celsius": "°c",
        "degree Fahrenheit/degrees Fahrenheit": "°f",
    }.items()
    for spelling in spellings.split()
}
_WORDS = "|".join(spelling for spelling in sorted(_NAMES, key=len, reverse=True) if spelling[0].isalpha())
UNIT = rf"(?:%|°\ ?[cf]\b|°|(?:fl\.?\ ?oz|sq\.?\ ?ft|{_WORDS})(?![^\W_]|['-][a-z]\b))"
# These mean the same with no number before them.
UNMISTAKABLE = r"(?:mcg|µg|mg|ml|kg|oz|lbs|tsps?|tbsps?|mmol|mmhg|kcal|hrs|mins)\b"
PER = rf"(?:\ ?/\ ?(?:(?:\d{{1,4}}(?:\.\d{{1,2}})?\ ?)?{UNIT}|(?:day|dose|hour|week|month|year|night|each)\b)){{0,2}}"
_RATE = re.compile(r"/ ?(?P<amount>[\d.]*) ?(?P<unit>[^/]+)")


def name(unit: str, plural: bool) -> str:
    one, _, many = _NAMES.get(re.sub(r"[ .]", "", unit.lower()), unit.strip().lower()).partition("/")
    return (many or f"{one}s") if plural else one


def rate(per: str) -> str:
    """The words for a tail such as "/5ml"."""
    rates = (
        f" per {each['amount']} {name(each['unit'], each['amount'] not in ('', '1'))}" for each in _RATE.finditer(per)
    )
    return "".join(rates).replace("  ", " ").replace("per each", "each")
