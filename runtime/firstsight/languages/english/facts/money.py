"""A bill's total, and a price."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from firstsight.languages.english.facts import prose
from firstsight.languages.english.facts.spans import Found, Print, Span, each_of, exactly
from firstsight.languages.english.numbers.money import SIGN

_CENTS = r"(?<![\d.,/:-])-?(?:\d{1,3}(?:[,.']\d{3})+|\d+)[.,]\d\d(?![\d%/]|[.,]\d| ?%)"
AMOUNT = re.compile(rf"{_CENTS}|[$£€¥₹] ?\d+(?:,\d{{3}})*(?![\d.,])|\b\d+(?:,\d{{3}})* ?[$£€¥₹¢]|\b\d\dp\b")
# The recogniser often takes an l for a 1 or an i, and an o for a 0.
_TOTAL = r"t[o0]ta[l1i]"
_FINAL = re.compile(
    rf"""(?:grand|final|nett?|rounded)\W*(?:{_TOTAL}|am(?:oun)?t)|{_TOTAL}\W*(?:rounded|after|due)
    |(?:{_TOTAL}|am(?:oun)?t|balance|payment)\W*(?:\w+\ )?(?:due|payable|owed|owing)|\bto\ (?:be\ )?pa(?:y|id)[ ]
        |(?:please|you)\ (?:pay|owe)\b""",
    re.I | re.VERBOSE,
)
_PLAIN = re.compile(
    rf"{_TOTAL}|^\W*(?:amount|(?:(?:new|closing|current|statement|outstanding) )?balance|due)\W*$", re.I
)
_SUBTOTAL = re.compile(rf"sub\W*{_TOTAL}|ex[ce]l|before|\bex\.? ?(?:vat|gst|tax)", re.I)
_OTHER_SUM = re.compile(
    rf"""(?<!sub){_TOTAL}\W*(?:q(?:uanti)?ty|items?|tax|g\w?st|vat|sav\w+|disc\w*|points?|tips?|tender\w*|includes|number|\d+%)
    |(?:items?|qty|tax|gst|vat|savings?|discount)\W*{_TOTAL}|included\ in|minimum|previous|last\ (?:bill|month)
        |sav(?:ed|ings)""",
    re.I | re.VERBOSE,
)
_PAID = re.compile(r"\b(?:cash|visa|master\w*|amex|card|debit|credit|tender\w*|paid|payment|received)\b", re.I)
_TENDERED = re.compile(r"\b(?:cash|visa|master\w*|amex|card|tender\w*)\b", re.I)
_CHANGE = re.compile(r"\bchange\b", re.I)
_ROUNDING = re.compile(r"\b(?:round|rnd|adj)", re.I)
_ADJUSTS = re.compile(rf"{_ROUNDING.pattern}|\b(?:disc|coupon|voucher|tip|gratuity|service|tax|gst|vat|delivery)", re.I)
_TAX = re.compile(r"\b(?:gst|vat|tax)\b", re.I)
_TAX_TABLE = re.compile(r"(?:gst|vat|tax)\W*(?:summary|analysis|breakdown)", re.I)
_WITH_TAX = re.compile(r"\binc(?:l\w*)?\W*(?:of )?(?:\d+% ?)?(?:gst|vat|tax)\b(?:[ @]*\d+ ?%\)?)?(?: :)?", re.I)
_NOT_BOUGHT = re.compile(
    r"\W*(?:(?:sales )?tax|gst|vat|round\w*|disc(?:ount)?|coupon|cash|change|tot\w* qty|less|previous|payments?)\b",
    re.I,
)
_LIMIT = re.compile(r"\b(?:limit|available)\b", re.I)
_BALANCE = re.compile(r"\bbal(?:ance)?\b", re.I)
_MOST_STEPS = 6  # lines from a total to what is left of it
_LARGE_SHARE = 0.6  # of the largest price's height


@dataclass(frozen=True)
class _Sum:
    """A line that ends in an amount."""

    line: Span
    amount: Span
    label: str
    cents: int
    amounts: int  # on its line

    @property
    def rank(self) -> int:
        """How plainly it is the sum to pay. Zero if it is not."""
        if _CHANGE.search(self.label) or _OTHER_SUM.search(self.label) or self.amounts > 1:
            return 0
        if _SUBTOTAL.search(self.label):
            return 1
        if _FINAL.search(self.label):
            return 3
        return 2 if _PLAIN.search(self.label) and not _PAID.search(self.label) else 0


def total(page: Print, words: Sequence[str]) -> Found:
    if any("balance" in phrase for phrase in words):
        return exactly(_balances(page), most=None)
    sums = list(_sums(page))
    paid = _paid_cents(sums)
    totals = [each for each in sums if each.rank]
    if agreed := [each for each in totals if each.cents == paid]:
        chosen = max(agreed, key=lambda each: (each.line.sure, each.rank))
        tendered = any(_TENDERED.search(each.label) for each in sums)
        lines = (chosen.line, *([] if tendered else _what_follows(sums, agreed[-1])))
        return Found(lines, polish=lambda quotation: _brief(_vouched(quotation, chosen.amount)))
    best = max((each.rank for each in totals), default=0)
    columns = _columns(page, _FINAL) or ([] if best or paid else _columns(page, _PLAIN))
    if best < 3 and (headed := [column[0] for column in columns if len(column) == 1]):
        return exactly([*headed, *(each.line for each in totals if each.rank > 1)])
    rivals = [each for each in totals if each.rank == best]
    # A total gives way to a later one if a line between them says why they differ.
    standing = [each for each in rivals if not _adjusted(sums, each, rivals[-1])]
    by_value = {each.cents: _clearest(totals, each) for each in standing[-2:]}
    lines = (*by_value.values(), *(_what_follows(sums, rivals[-1]) if rivals else ()))
    return Found(lines, exact=best > 1, polish=_brief)


def price(page: Print, words: Sequence[str]) -> Found:
    priced = [line for line in page.lines if AMOUNT.search(line.text)]

    def prices_of(phrase: str) -> list[Span]:
        patterns = [prose.pattern_for(word) for word in phrase.split()]
        named = [line for line in page.lines if all(pattern.search(line.text) for pattern in patterns)]
        beneath = [line + page.below(line) for line in named if _only_a_price(page.below(line))]
        return [line for line in named if line in priced] or beneath

    if words and (together := prices_of(" ".join(words))):  # "fish and chips" is one thing
        return exactly(together)
    if (named := each_of(words, prices_of)).spans:
        return named
    if not words and (bill := total(page, ())).exact and bill.spans:
        return bill
    sizes_px = {line: max(hit.size_px for hit in line.found(AMOUNT)) for line in priced}
    large = [line for line in priced if sizes_px[line] >= _LARGE_SHARE * max(sizes_px.values())]
    return replace(exactly(large if len(large) <= 2 else ()), missing=named.missing)


def is_bill(page: Print) -> bool:
    return any(each.rank for each in _sums(page))


def closes_a_bill(line: str) -> bool:
    """Whether it is one of the sums that come after the things that were bought."""
    label = AMOUNT.split(line)[0]
    return any(each.search(label) for each in (_FINAL, _PLAIN, _SUBTOTAL))


def is_change(line: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:change|cash)\b", line))


def is_adjustment(line: str) -> bool:
    """Whether it is a tax, a payment or a rounding, and so nothing that was bought."""
    return bool(_NOT_BOUGHT.match(line))


def _balances(page: Print) -> list[Span]:
    """Of a running balance, both ends: some statements have the latest at the top."""
    between = {spot for column in _columns(page, _BALANCE) for cell in column[1:-1] for spot in cell.spots}
    return [span for span in page.labelled(_BALANCE, AMOUNT) if not between.issuperset(span.spots)]


def _columns(page: Print, heading: re.Pattern[str]) -> list[list[Span]]:
    """The amounts under each such heading."""
    tops = (cell for cell in page.cells if heading.search(cell.text) and not AMOUNT.search(cell.spots[0].row.text))
    columns = ([cell for cell in page.column(top) if AMOUNT.search(cell.text)] for top in tops)
    return [column for column in columns if column]


def _only_a_price(row: Span) -> bool:
    return len(row.spots) <= 3 and bool(AMOUNT.search(row.text))


def _sums(page: Print) -> Iterator[_Sum]:
    """Down to any table of taxes, whose own total is not the bill's."""
    items = {cell.spots[-1] for column in _columns(page, _FINAL) if len(column) > 1 for cell in column}
    for line in takewhile(lambda line: not _TAX_TABLE.search(line.text), page.lines):
        if not AMOUNT.search(line.text) and _FINAL.search(line.text) and _only_a_price(page.below(line)):
            line += page.below(line) if items.isdisjoint(page.below(line).spots) else Span()
        if matches := list(AMOUNT.finditer(line.text)):
            *_, amount = line.found(AMOUNT)
            digits = re.sub(r"\D", "", matches[-1][0])
            cents = int(digits) * (1 if re.search(r"[.,]\d\d$|[p¢]$", matches[-1][0]) else 100)
            yield _Sum(line, amount, line.text[: matches[-1].start()], cents, len(matches))


def _paid_cents(sums: list[_Sum]) -> int | None:
    """What was handed over, less the change: a second witness to the total."""
    changes = [each for each in sums if _CHANGE.search(each.label)]
    payments = [each for each in sums if _PAID.search(each.label) and each not in changes and not each.rank]
    if len({each.cents for each in payments}) != 1:
        return None
    return payments[0].cents - (changes[0].cents if changes else 0)


def _vouched(quotation: Span, amount: Span) -> Span:
    """An amount that the payment bears out to the cent was read right, whatever the recogniser's doubt."""
    tidy = re.fullmatch(rf"{SIGN}?[\d.,]+", amount.text)
    spots = (
        replace(spot, word=replace(spot.word, sure=True)) if tidy and spot in amount.spots else spot
        for spot in quotation.spots
    )
    return Span(tuple(spots))


def _brief(line: Span) -> Span:
    """That a total includes its tax goes without saying. That one leaves it out does not."""
    needless = {spot for hit in line.found(_WITH_TAX) if not AMOUNT.search(hit.text) for spot in hit.spots}
    brief = Span(tuple(spot for spot in line.spots if spot not in needless))
    return brief if _PLAIN.search(brief.text) or _FINAL.search(brief.text) else line


def _adjusted(sums: list[_Sum], earlier: _Sum, later: _Sum) -> bool:
    return any(_ADJUSTS.search(each.label) for each in sums[sums.index(earlier) + 1 : sums.index(later)])


def _clearest(totals: list[_Sum], total: _Sum) -> Span:
    same = [each for each in totals if each.cents == total.cents and each.rank >= min(total.rank, 2)]
    return max(same, key=lambda each: (each.amount.sure, each.line.sure, each.rank)).line


def _what_follows(sums: list[_Sum], total: _Sum) -> list[Span]:
    """What is added to a total or taken from it changes what is owed, so it is said, with the sum that it makes."""
    later = [each for each in sums[sums.index(total) + 1 :] if each.amounts == 1]
    steps = list(takewhile(lambda each: not _CHANGE.search(each.label), later))[:_MOST_STEPS]
    reachable, shown = {total.cents}, 0
    for count, step in enumerate(steps):
        settled = not step.cents and any(_TENDERED.search(each.label) for each in steps[:count])
        if count and step.cents in reachable and step.cents != total.cents and not settled:
            shown = count + 1
        reachable = {cents + sign * step.cents for cents in reachable for sign in (1, -1)}
    if shown:
        return [each.line for each in steps[:shown]]
    if any(_TENDERED.search(each.label) or _CHANGE.search(each.label) for each in sums):
        return [each.line for each in steps[:1] if each.cents and _ROUNDING.search(each.label)]
    # With no sign of a till, it is a bill, and any sum under its total may be the one to pay.
    others = [each for each in steps if total.rank < 3 and each.cents != total.cents and not _explained(each)]
    left = total.cents - sum(each.cents for each in others)
    above = [each for each in sums[: sums.index(total)] if others and each.cents == left]  # a summary at the top
    return [each.line for each in (*others, *above)]


def _explained(sum_: _Sum) -> bool:
    return any(each.search(sum_.label) for each in (_OTHER_SUM, _SUBTOTAL, _TAX, _LIMIT))
