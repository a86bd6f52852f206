"""Sums and comparisons of printed prices, in words."""

from firstsight.languages import ENGLISH, quoting, runs
from firstsight.languages.english import printed
from firstsight.languages.english.grammar import listed
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.events import Sentence
from firstsight.meaning.page import Passage
from firstsight.meaning.reckonings import Operation, Priced, Reckoning

_THAN = {Operation.LEAST: ("less", "least"), Operation.MOST: ("more", "most")}


def sentence(reckoning: Reckoning, language: PrintLanguage) -> Sentence:
    text = _text(reckoning, language)
    return Sentence("headline", "ocr", text, spoken=language.spoken(text))


def _text(reckoning: Reckoning, of_print: PrintLanguage) -> str:
    def words(passage: Passage) -> str:
        return printed.said(passage, of_print, bare=True)

    def at(item: Priced) -> str:
        return f"{f'{item.times} times ' * (item.times > 1)}{words(item.name)} at {words(item.price)}"

    first, *others = items = reckoning.items
    amount = reckoning.amount
    if (language := quoting.language_of(first.price, of_print)) not in ("", ENGLISH):
        amount = runs.run(language, amount, of_print.spoken_in(language, amount))
    match reckoning.operation:
        case Operation.SUM:
            return f"I make that {amount}, from the print: {listed([at(item) for item in items])}."
        case Operation.DIFFERENCE:
            return f"I make the difference {amount}, from the print: {listed([at(item) for item in items])}."
        case Operation.SHARE:
            return f"I make that {amount} each for {reckoning.figure}, from the print: {at(first)}."
        case Operation.PERCENTAGE:
            return f"I make that {amount}, from the print: {reckoning.figure}% of {at(first)}."
        case Operation.COUNT:
            return f"I count {len(items)} with a price, in what I could read."
    more, most = _THAN[reckoning.operation]
    tied = [item for item in items if item.cents == first.cents]
    names, price = listed([words(item.name) for item in tied]), words(first.price)
    costs = "costs" if len(tied) == 1 else "cost"
    if not reckoning.named:
        under = f" under {words(reckoning.heading)}" if reckoning.heading else ""
        return f"As printed, {names} {costs} {most}: {price}. That is of the {len(items)} prices that I read{under}."
    if len(tied) == len(items):
        return f"As printed, {names} cost the same: {price}."
    rest = listed([f"{words(item.price)} for {words(item.name)}" for item in items if item not in tied])
    return f"As printed, {names} {costs} {more if len(others) == 1 else most}: {price}, against {rest}."
