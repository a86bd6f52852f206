"""A document's date, and an expiry. Neither is worked out: each is quoted as it is printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from firstsight.languages.english.facts import money, prose, statuses
from firstsight.languages.english.facts.quotations import is_item
from firstsight.languages.english.facts.spans import Found, Print, Span, each_of, either, exactly

_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|(?:nov|dec)(?:ember)?)"""
_DAY, _NUMBERED_MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:(?:19|20)\d\d|\d\d)"
_WHOLE = rf"""(?<![\d/.-])(?:
    (?:{_DAY}(?P<a>[/.-]){_NUMBERED_MONTH}(?P=a)|{_NUMBERED_MONTH}(?P<b>[/.-]){_DAY}(?P=b)){_YEAR}
    |(?:19|20)\d\d(?P<c>[/.-]){_NUMBERED_MONTH}(?P=c){_DAY}
    |{_DAY}(?:st|nd|rd|th)?[ /.-]?(?:of\ )?{_MONTH}(?![a-z])(?:[ /.,-]{{0,2}}{_YEAR}(?!:))?
    |(?<![a-z]){_MONTH}[ /.-]{{0,2}}{_DAY}(?:st|nd|rd|th)?(?:[ /.,-]{{1,2}}{_YEAR}(?!:))?
    )(?![\d/]|[.-]\d)"""
DATE = re.compile(_WHOLE, re.I | re.VERBOSE)
_UNSPACED = re.compile(r"(?<!\S)(?:(?:0[1-9]|[12]\d|3[01])(?:0[1-9]|1[0-2])20\d\d|20\d\d[01]\d[0-3]\d)(?= \d\d?:\d\d)")
# After a word such as EXP, a month and a year will do, and so will digits with only spaces between them.
_LOOSE_DATE = re.compile(
    rf"""{_WHOLE}|(?<![a-z]){_MONTH}\W{{0,2}}\d{{2,4}}(?:\ \d\d(?:\d\d)?\b)?
        |(?<!\d)\d{{1,4}}(?:[ /.-]\d{{1,4}}){{1,2}}(?!\d)
    |(?<!\d)\d{{4,8}}(?!\d)""",
    re.I | re.VERBOSE,
)
_EXPIRY = re.compile(
    r"""\b(?:exp(?:ir[a-z]+)?|(?:use|sell|best|enjoy|freeze)\W?(?:if\ used\ )?(?:by|before)|b\.?b\.?e?
    |(?:valid|good|display)\W?(?:until|thru|through|till|to))(?![a-z])""",
    re.I | re.VERBOSE,
)
_OTHER_DATE = re.compile(
    r"\b(?:mf[gd]|manufactur\w+|made|pack(?:ed)?|pkd|prod\w*|lot|batch|issued?|born|birth|dob)\b", re.I
)
_PERIOD = re.compile(r"\b(?:day|week|month|year)s?\b", re.I)  # as in "best before 6 months from packing"
_DATED = re.compile(r"\bdated?\b", re.I)
_CODE = re.compile(
    r"(?<!\S)(?:[a-z]+ ?(?:no\b\.?|#) ?:? ?\S*\d\S*|#\d\S*|(?:[a-z]+: ?)?(?:\d{5,}|[a-z][a-z-]*\d[a-z\d-]*))(?!\S)",
    re.I,
)
_BARE_DATE = re.compile(rf"{_WHOLE}|(?:{_NUMBERED_MONTH}[/.-]|{_MONTH}\W{{0,2}}){_YEAR}", re.I | re.VERBOSE)
_MOST_OTHERS = 3


@dataclass(frozen=True)
class _Date:
    line: Span
    value: Span

    @property
    def standing(self) -> tuple[bool, ...]:
        """How plainly it is the document's own date. A till prints the time beside it."""
        has_year = bool(re.search(r"\d\D+\d|\d{4}", self.value.text))
        timed = bool(re.search(r"\d:\d\d", self.line.text))
        own = not _EXPIRY.search(self.line.text)
        return own, self.value.sure, has_year, bool(_DATED.search(self.line.before(self.value).text)), timed

    @property
    def key(self) -> str:
        """The same date is often printed twice. In a sentence, it may be to say something else of it."""
        return re.sub(r"\W|20(?=\d\d\b)", "", self.value.text.lower()) if is_item(self.line.text) else self.line.text


def date(page: Print, words: Sequence[str]) -> Found:
    def labelled(phrase: str) -> list[Span]:
        return [span for word in phrase.split() for span in page.labelled(prose.pattern_for(word), DATE)]

    dates = [*_dates(page, DATE), *_dates(page, _UNSPACED)]
    if (named := each_of(words, labelled)).spans:
        # Where a date has been called off, another on the page may take its place.
        others = [each.value for each in dates] if statuses.of(page, statuses.OF_A_DATE) else []
        return replace(named, spans=(*named.spans, *others[-_MOST_OTHERS:]))
    best = max((each.standing for each in dates), default=None)
    distinct: dict[str, Span] = {}
    is_bill = money.is_bill(page)
    # A letter's own date is seldom the one that it was sent to tell.
    for each in sorted(dates, key=lambda each: each.standing != best):
        rival = each.value.sure and not (is_bill or _EXPIRY.search(each.line.text))
        if each.standing == best or rival or not is_item(each.line.text):
            distinct.setdefault(each.key, each.value)
    found = exactly(distinct.values())
    return replace(found, polish=lambda row: _less_codes(row, found.spans[0])) if len(distinct) == 1 else found


def expiry(page: Print, _: Sequence[str]) -> Found:
    """ "Best before: see lid" is an answer too. A date with no label is only the nearest thing."""
    dated = list(page.labelled(_EXPIRY, _LOOSE_DATE))
    pointing = [hit for line in page.lines for hit in line.found(_EXPIRY)]
    others = [line for line in page.lines if _OTHER_DATE.search(line.text)]
    made = list(page.labelled(_OTHER_DATE, _LOOSE_DATE))
    claimed = {spot for span in (*dated, *made) for spot in span.spots}
    bare = [each.value for each in _dates(page, DATE) if each.value.spots[0] not in claimed]
    strays = [cell for cell in page.cells if _BARE_DATE.fullmatch(cell.text) and cell.spots[0] not in claimed]
    if pointing and others and strays:  # the dates are out of line with their labels, so either may be the one
        spans = sorted([*others, *(dated or pointing), *strays], key=lambda span: span.box.y)
        return Found(tuple(spans), rivals=True)
    start = made if any(_PERIOD.search(line.text) for line in page.lines if _EXPIRY.search(line.text)) else []
    return either(exactly(dated or [*pointing[:1], *start, *strays, *bare] * bool(pointing)), exactly(bare, most=2))


def _less_codes(row: Span, date: Span) -> Span:
    """A till prints its own numbers beside the date. They take long to say, and tell nothing of a page's only date."""
    codes = {spot for hit in row.found(_CODE) if set(hit.spots).isdisjoint(date.spots) for spot in hit.spots}
    return (
        Span(tuple(spot for spot in row.spots if spot not in codes))
        if is_item(row.text) and date.spots[0] in row.spots
        else row
    )


def _dates(page: Print, pattern: re.Pattern[str]) -> Iterator[_Date]:
    return (_Date(line, value) for line in page.lines for value in line.found(pattern))
