"""What a package, a cover or a display says in its largest print."""

import re
from collections.abc import Sequence
from statistics import median

from firstsight.languages.english import misreadings
from firstsight.languages.english.facts import money
from firstsight.languages.english.facts.spans import Found, Print, Span, either, exactly
from firstsight.meaning.page import Mark

_TITLE_SHARE, _SUBTITLE_SHARE = 0.55, 0.33  # of the largest print's height
_TITLE_WORDS = 10
_DOCUMENT_ROWS, _HEAD_ROWS, _HEADING_SIZE = 12, 3, 1.6  # a page of even print is named at its top
_STRENGTH = re.compile(r"\d ?(?:mg|mcg|µg|micrograms?|iu)\b", re.I)
_FLAVOUR = re.compile(
    r"""\b(?:flavou?r(?:ed)?|scent(?:ed)?|vanilla|chocolate|cocoa|caramel|toffee|coffee|mocha|hazelnut|almond|peanut|coconut
    |\w+berry|\w+berries|cherry|apple|pear|peach|apricot|mango|pineapple|banana|orange|lemon|lime|grape(?:fruit)?|citrus
    |(?:water)?melon|blackcurrant|tropical|\w*mint|cinnamon|ginger|honey|maple|cola|cheese|cheddar|onion|garlic|tomato
    |mushroom|chicken|beef|bacon|turkey|salmon|tuna|shrimp|prawn|barbe[cq]ue|bbq|ranch|chill?i|curry|paprika|vinegar
    |(?:un)?salted|sour\ cream|original|plain|mild|spicy|roast|blend|lavender|rose|aloe|chamomile|unscented)s?\b""",
    re.I | re.VERBOSE,
)
_LISTS = re.compile(r"\b(?:ingredients?|contains?|allerg\w+|traces?)\b", re.I)
_READING = re.compile(r"^\W?\d[\d.,:/]*\s?(?:[°º%]\w?|[a-zA-Z/]{1,6})?$")
_QUANTITY = re.compile(
    r"""(?:\bnet\.?\ ?(?:wt|weight|contents?)?\W*)?(?<![\w.,])\d[\d.,]*(?:\ ?[x\u00d7]\ ?\d[\d.,]*)?\ ?
    (?:fl\.?\ ?oz|oz|ounces?|lbs?|[kmµ]?g|mcg|grams?|[mc]?l|lit(?:er|re)s?|pints?|w|watts?)\b|\bsize\W*\w+""",
    re.I | re.VERBOSE,
)


def title(page: Print, _: Sequence[str]) -> Found:
    rows = [row for row in page.rows if _wordy(row)]
    if not rows:
        return Found()
    largest_px = max(row.size_px for row in rows)
    even = len(rows) >= _DOCUMENT_ROWS and largest_px < _HEADING_SIZE * median(row.size_px for row in rows)
    if even or money.is_bill(page):  # whose largest print is its total
        top, *next_ones = sorted(rows, key=lambda row: row.box.y)[: min(_HEAD_ROWS, len(rows) // 2 + 1)]
        return Found((next((row for row in next_ones if row.size_px > _HEADING_SIZE * top.size_px), top),))
    chosen: list[Span] = []
    for row in sorted(rows, key=lambda row: -row.size_px):
        words = sum(len(each.spots) for each in (*chosen, row))
        # One large word is seldom the whole name.
        share = _TITLE_SHARE if words - len(row.spots) > 1 else _SUBTITLE_SHARE
        if chosen and (row.size_px < share * largest_px or words > _TITLE_WORDS):
            break
        chosen.append(row)
    # Two boxes of one medicine differ by their strength alone.
    chosen += [row for row in rows if _STRENGTH.search(row.text) and len(row.spots) <= _TITLE_WORDS][:1]
    return Found((sum((_unnegated(page, row) for row in sorted(chosen, key=lambda row: row.box.y)), Span()),))


def flavour(page: Print, _: Sequence[str]) -> Found:
    """An ingredient is not a flavour: a plain biscuit may contain traces of peanut."""
    listed = {spot for sentence in page.sentences if _LISTS.search(sentence.text) for spot in sentence.spots}
    rows = [row for row in page.rows if row.spots[0] not in listed and any(hit.sure for hit in row.found(_FLAVOUR))]
    largest_px = max((row.size_px for row in rows), default=0)
    large = sorted((row for row in rows if row.size_px >= _TITLE_SHARE * largest_px), key=lambda row: -row.size_px)
    return exactly((_unnegated(page, row) for row in sorted(large[:3], key=lambda row: row.box.y)), most=3)


def display(page: Print, _: Sequence[str]) -> Found:
    """A dial has many numbers of one size, and to read one of them would pass it off as the setting."""
    shown = [row for row in page.rows if any(spot.cell.display for spot in row.spots)]
    numbers = [cell for cell in page.cells if _READING.match(cell.text)]
    largest_px = max((cell.size_px for cell in numbers), default=0)
    large = [cell for cell in numbers if cell.size_px >= _TITLE_SHARE * largest_px]
    rows = [row for row in page.rows if any(cell.spots[0] in row.spots for cell in large)]
    return exactly(shown or (rows if len(large) <= 3 else ()), most=4)


def quantity(page: Print, _: Sequence[str]) -> Found:
    """A table of nutrients is full of grams, so the net weight goes first, and then the largest print."""
    found = [(hit, row) for row in page.rows for hit in row.found(_QUANTITY)]
    net = [row for hit, row in found if re.match(r"(?i)net|size", hit.text)]
    alone = [row for hit, row in found if len(row.spots) - len(hit.spots) <= 2 and not row.spots[0].row.tabular]
    rest = sorted((row for _, row in found), key=lambda row: -row.size_px)
    return either(exactly(net or sorted(alone, key=lambda row: -row.size_px)), exactly(rest))


def _wordy(row: Span) -> bool:
    words = [spot.word for spot in row.spots if spot.word.sure and spot.word.mark is not Mark.STRUCK]
    return any(re.search(r"[^\W\d_]{2}", word.text) for word in words)


def _unnegated(page: Print, row: Span) -> Span:
    """ "SUGAR" in large letters may have "no added" or "free" in small ones, on the line next to it."""
    index = page.rows.index(row)
    before, after = page.rows[max(index - 1, 0)], page.rows[min(index + 1, len(page.rows) - 1)]
    leads = len(before.spots) <= 3 and misreadings.negates(before.text) and page.below(before) == row
    trails = after.text.lower().strip(".!") in ("free", "less") and page.below(row) == after
    return (before if leads else Span()) + row + (after if trails else Span())
