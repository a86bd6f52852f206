"""Capitals, initials and abbreviations."""

import re

from firstsight.languages.english.numbers.rules import after, before, follows, rule, spelled

LETTERED = (
    "vitamins?|vit|gate|type|plan|block|row|seat|platform|grade|class|hepatitis|hep|influenza|flu|group|zone|section"
    "|terminal|building|option|part|size|unit|flat|apt|suite|room|ward|wing|bay|stand|stop|exit|entrance|door|lane"
    "|level|floor|hall|lift|elevator|route|line|coach|car|letter|button|appendix|annex|schedule|form|model|category|band"
)
NUMBERED = "chapter|part|type|stage|phase|grade|class|volume|vol|act|war|book|section|schedule|level|title|article"
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
# Piper would say these as words, or as Roman numerals.
_INITIALISMS = r"AA|AAAA|AC|AED|DOB|ER|ETA|ICU|IM|IU|OD|OTC|PO|UPC|UTI|IV|XX"
_SHORT = {
    "approx": "approximately",
    "apt": "apartment",
    "ave": "avenue",
    "blvd": "boulevard",
    "dept": "department",
    "excl": "excluding",
    "incl": "including",
    "qty": "quantity",
    "rd": "road",
    "wt": "weight",
}


@rule(r"(?:[IVX]{2,5}|iv)\b", re.UNICODE)
def _roman(match: re.Match[str]) -> str | None:
    if (numeral := match[0].upper()) not in _ROMAN:
        return None
    if follows(match, NUMBERED) or numeral not in ("IV", "VI", "XI", "XX"):
        return str(_ROMAN.index(numeral) + 1)
    return spelled(numeral)


@rule(rf"(?:{_INITIALISMS})\b", re.UNICODE)
def _initialism(match: re.Match[str]) -> str:
    return spelled(match[0])


@rule(r"(?:IT|US)\b", re.UNICODE)
def _shouted_pronoun(match: re.Match[str]) -> str | None:
    """Among other capitals these are words, which Piper would spell."""
    shouted = re.search(r"[A-Z]{2},? $", before(match)) or re.match(r"(?:'S| [A-Z]{2})", after(match))
    country = match[0] == "US" and (follows(match, "the|in") or not re.search(r"[A-Z] $", before(match)))
    return match[0].lower() if shouted and not country else None


@rule(r"(?<![\w.])(?:(?:[A-Z]\.\ ?){1,5}[A-Z]\.|[A-Z]\.(?=\ [A-Z][a-z]))", re.UNICODE)
def _initials(match: re.Match[str]) -> str | None:
    """Their stops would each end a sentence."""
    return None if follows(match, LETTERED) and len(match[0]) == 2 else spelled(re.sub(r"\W", "", match[0]))


@rule(r"A(?![\w'])", re.UNICODE)
def _letter_a(match: re.Match[str]) -> str | None:
    among_small_letters = re.search(r"\b[a-z]+,? $", before(match)) and re.match(r" [a-z]", after(match))
    not_an_article = re.match(r" (?:(?:and|or|to|is|for|only)\b|[&B-HJ-Z](?![\w-]))", after(match), re.IGNORECASE)
    return spelled("A") if follows(match, LETTERED) or among_small_letters or not_an_article else None


@rule(r"(?P<title>Mr|Mrs|Ms|Dr|Prof)\.(?=\ )")
def _title(match: re.Match[str]) -> str:
    return match["title"]


@rule(r"(?P<number>no\.(?=\ ?:?\ ?\d))|exp\b\.?(?=:?\ ?(?:\d|date))|w/o\b|w/(?=\ ?[a-z]{2})")
def _shorthand(match: re.Match[str]) -> str:
    written = match[0].lower()
    return "number" if match["number"] else {"w/o": "without", "w/": "with"}.get(written, "expiry")


@rule(rf"(?<!\d)(?P<word>{'|'.join(_SHORT)})\b(?:\.(?=\ ))?")
def _abbreviation(match: re.Match[str]) -> str | None:
    return None if match[0] == "apt" else _SHORT[match["word"].lower()]


@rule(r"[™®]")
def _trade_mark(match: re.Match[str]) -> str:
    return ""


RULES = (_roman, _initialism, _shouted_pronoun, _initials, _letter_a, _title, _shorthand, _abbreviation, _trade_mark)
