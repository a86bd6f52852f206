"""Sums and comparisons of printed prices, in words."""

from firstsight.languages.english import printed
from firstsight.languages.english.grammar import listed
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.events import Sentence
from firstsight.meaning.page import Passage
from firstsight.meaning.reckonings import Operation, Priced, Reckoning

_THAN = {Operation.LEAST: ("less", "least"), Operation.MOST: ("more", "most")}


def sentence(reckoning: Reckoning, language: PrintLanguage) -> Sentence:
    text = _text(reckoning)
    return Sentence("headline", "ocr", text, spoken=language.spoken(text))


def _text(reckoning: Reckoning) -> str:
    first, *others = items = reckoning.items
    match reckoning.operation:
        case Operation.SUM:
            return f"I make that {reckoning.amount}, from the print: {listed([_at(item) for item in items])}."
        case Operation.DIFFERENCE:
            return f"I make the difference {reckoning.amount}, from the print: {listed([_at(item) for item in items])}."
        case Operation.SHARE:
            return f"I make that {reckoning.amount} each for {reckoning.figure}, from the print: {_at(first)}."
        case Operation.PERCENTAGE:
            return f"I make that {reckoning.amount}, from the print: {reckoning.figure}% of {_at(first)}."
        case Operation.COUNT:
            return f"I count {len(items)} with a price, in what I could read."
    more, most = _THAN[reckoning.operation]
    tied = [item for item in items if item.cents == first.cents]
    names, price = listed([_words(item.name) for item in tied]), _words(first.price)
    costs = "costs" if len(tied) == 1 else "cost"
    if not reckoning.named:
        under = f" under {_words(reckoning.heading)}" if reckoning.heading else ""
        return f"As printed, {names} {costs} {most}: {price}. That is of the {len(items)} prices that I read{under}."
    if len(tied) == len(items):
        return f"As printed, {names} cost the same: {price}."
    rest = listed([f"{_words(item.price)} for {_words(item.name)}" for item in items if item not in tied])
    return f"As printed, {names} {costs} {more if len(others) == 1 else most}: {price}, against {rest}."


def _at(item: Priced) -> str:
    return f"{f'{item.times} times ' * (item.times > 1)}{_words(item.name)} at {_words(item.price)}"


def _words(passage: Passage) -> str:
    return printed.words(passage).rstrip(".,: ")
