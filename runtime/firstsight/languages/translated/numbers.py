"""Print as a person reads it aloud in its own language: by CLDR's separators, order of dates and words for numbers.

What could mean two things is read as written. The text is read once from left to right.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from firstsight.languages.translated.folder import Folder
from firstsight.languages.translated.messages import Lacking, Messages
from firstsight.languages.translated.names import Things

_MOST_DIGITS = 6  # that are said as one number, with no separator to show that they are one
_MONTHS, _DAYS = range(1, 13), range(1, 32)
_AMOUNT = r"\d{1,3}(?:(?P<group>[., \u00a0\u202f])\d{3})(?:(?P=group)\d{3}){0,3}(?:[.,]\d{1,4})?(?!\d)|\d+(?:[.,]\d+)?"
_START = r"(?<![\w.,])"

Rule = Callable[[re.Match[str], bool], str | None]  # None if the match is not of this kind after all


class Numbers:
    def __init__(self, folder: Folder, say: Messages, things: Things) -> None:
        self._folder, self._say, self._things, self._print = folder, say, things, folder.about.print
        self._units = {name.lower(): unit for name, unit in self._print.units.items()}
        self._units |= {
            form: unit for unit in self._print.units.values() for form in unit[:2] if form not in self._units
        }
        self._currencies = {sign.lower(): code for sign, code in self._print.currencies.items()}
        units, money, fraction = _any_of(self._units), _any_of(self._currencies), _any_of(self._print.fractions)
        unit = rf"(?:\ ?(?P<unit>{units})(?!\w))"
        rules: dict[str, Rule] = {
            rf"{_START}(?P<a>\d{{1,4}})(?P<s>[/.-])(?P<b>\d\d?)(?P=s)(?P<c>\d{{4}}|\d\d)(?![\d/]|[.,]\d)": self._date,
            rf"{_START}(?P<a>\d\d)/(?P<b>\d{{4}}|\d\d)(?![\d/]|[.,]\d|{unit})": self._short_date,
            rf"{_START}(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?![\d:])(?:\ ?h\b)?": self._time,
            rf"{_START}(?:(?P<whole>\d{{1,3}})\ ?)??(?<!\d(?=\d))(?P<part>{fraction})(?![\d/]){unit}?": self._fraction,
            r"(?<![\w.,])\+?\d{2,4}(?:[\ -]\d{2,4}){2,5}(?![\d,]|\.\d)": self._dialled,
            rf"""(?P<minus>(?<![\w%)])[-\u2212])?(?<![^\W\d])(?:(?P<before>{money})\ ?)?(?P<amount>{_AMOUNT})
            (?:\ ?(?P<after>{money})(?!\w)|{unit}|(?![^\W_]|[.,]\d))
            (?P<range>[-\u2013](?=\d{{1,3}}(?![\d-])))?""": self._amount,
            rf"(?<=[\w%€$])/(?P<unit>{units})(?!\w)": self._per,
            r"[^\W_]+(?:[.,]\d+)*": self._word,
            r"\S": self._sign,
        }
        self._rules = [(re.compile(pattern, re.IGNORECASE | re.VERBOSE), rule) for pattern, rule in rules.items()]

    def spoken(self, text: str, sure: bool = True) -> str:
        """Unless it is `sure` to be in this language, nothing is read by a convention that another would not share."""
        said, place = "", 0
        while place < len(text):
            words, end = self._read(text, place, sure)
            abuts = text[place].isdigit() and re.search(r"\d $", text[max(place - 2, 0) : place])
            said = said + text[place:end] if words is None else f"{said.rstrip()}{',' * bool(abuts)} {words} "
            place = end
        return re.sub(r" (?=[,.;:?!)])", "", " ".join(said.split()))

    def character(self, character: str) -> str:
        """Its name."""
        if character.isdecimal():
            return self._say.spelt(int(character))
        return self._say("character", character=character.lower(), code=f"u{ord(character.lower()[0]):04x}")

    def digits(self, text: str) -> str:
        return " ".join(map(self.character, text))

    def _read(self, text: str, place: int, sure: bool) -> tuple[str | None, int]:
        for pattern, rule in self._rules:
            if match := pattern.match(text, place):
                try:
                    words = rule(match, sure)
                except Lacking:  # the voice then makes what it can of it
                    return None, match.end()
                if words is not None:
                    return (None if words == match[0] else words), match.end()
        return None, place + 1

    def _date(self, match: re.Match[str], sure: bool) -> str:
        a, b, c = match["a"], match["b"], match["c"]
        year, month, day = (a, b, c) if len(a) == 4 else (c, *self._month_and_day(a, b))
        plain = sure or len(a) == 4 or int(day) not in _MONTHS or a == b
        if not (plain and int(month) in _MONTHS and int(day) in _DAYS and len(a) != 3):
            return self._as_written(match[0])
        return self._say(
            "date", day=int(day), month=self.month(int(month)), year=self._plain(year), short=len(year) < 4
        )

    def _short_date(self, match: re.Match[str], sure: bool) -> str:
        a, b = match["a"], match["b"]
        month, day = self._month_and_day(a, b)
        if len(b) == 4 and int(a) in _MONTHS and b[:2] in ("19", "20"):
            return self._say("date-month", month=self.month(int(a)), year=self._plain(b))
        if sure and len(b) == 2 and int(month) in _MONTHS and int(day) in _DAYS:
            return self._say("date-day", day=int(day), month=self.month(int(month)))
        return self._as_written(match[0])

    def _month_and_day(self, first: str, second: str) -> tuple[str, str]:
        pattern = self._say.locale.date_formats["short"].pattern
        return (second, first) if pattern.index("d") < pattern.index("M") else (first, second)

    def month(self, number: int) -> str:
        return str(self._say.locale.months["format"]["wide"][number])

    def _time(self, match: re.Match[str], _: bool) -> str:
        return self._say(
            "time", hour=int(match["hour"]), minute=int(match["minute"]), minutes=self._plain(match["minute"])
        )

    def _fraction(self, match: re.Match[str], _: bool) -> str:
        unit = self._units.get((match["unit"] or "").lower(), ("", "", ""))
        values = {"part": self._print.fractions[match["part"]], "one": unit[0], "many": unit[1], "gender": unit[2]}
        return self._say("fraction", whole=int(match["whole"] or 0), **values)

    def _dialled(self, match: re.Match[str], _: bool) -> str | None:
        """Digit by digit, which is right for thousands that are set with spaces too, unless a unit follows."""
        if (
            re.fullmatch(r"\d{1,3}(?: \d{3})+", match[0])
            and match.string[match.end() :].lstrip()[:1] in self._currencies
        ):
            return None
        return ", ".join(map(self.digits, re.split(r"[ -]", match[0])))

    def _amount(self, match: re.Match[str], sure: bool) -> str:
        unit = self._units.get((match["unit"] or "").lower())
        currency = self._currencies.get((match["before"] or match["after"] or "").lower())
        fine = (match["unit"] or "").lower() in self._print.fine_units.split()
        whole, mark, part = self._split(match["amount"], sure and not fine)
        if currency is not None and len(part) in (0, 2):
            words = self._say("price", amount=int(whole), cents=int(part or 0), currency=currency or "none")
        elif mark and part != "00":
            words = f"{self._whole(whole, match)} {self.character(mark)} {self._plain(part, most_digits=2)}"
            name = self._say("currency", currency=currency or "none", amount=2) if currency is not None else ""
            words += f" {unit[1] if unit else name}"
        else:
            gender = unit[2] if unit else self._genders.get(self._next_word(match))
            counts = gender and whole[0] != "0" and (len(whole) <= _MOST_DIGITS or match["group"])
            words = self._say("count", count=int(whole), gender=gender) if counts else self._whole(whole, match)
            words += f" {unit[int(whole) != 1]}" if unit else ""
        words = f"{self._say('label-minus')} {words}" if match["minus"] else words
        return f"{words} {self._say('range')}" if match["range"] else words

    def _whole(self, digits: str, match: re.Match[str]) -> str:
        return self._plain(digits, len(digits) if match["group"] else _MOST_DIGITS)

    def _split(self, amount: str, by_convention: bool) -> tuple[str, str, str]:
        """Its whole part, and any separator with the digits after it. "1.250" is thousands only by convention."""
        marks = re.findall(r"\D", amount)
        last = re.split(r"\D", amount)[-1]
        if not marks:
            return amount, "", ""
        own = by_convention and marks[0] == self._say.locale.number_symbols["latn"]["group"] and amount[0] != "0"
        grouping = marks[-1] not in ".," or marks.count(marks[-1]) > 1 or (len(marks) == 1 and own)
        if len(last) == 3 and grouping and len(re.split(r"\D", amount)[0]) <= 3:
            return re.sub(r"\D", "", amount), "", ""
        return re.sub(r"\D", "", amount[: -len(last)]), marks[-1], last

    def _per(self, match: re.Match[str], _: bool) -> str:
        return self._say("per", unit=self._units[match["unit"].lower()][0])

    def _word(self, match: re.Match[str], _: bool) -> str:
        """A code is spelt. Capitals that spell a word are only its typeface, and a voice would spell a short one."""
        word = match[0]
        if any(map(str.isdecimal, word)):
            return self._as_written(word, most_digits=2)
        if word.lower() in self._print.signs:
            return self._print.signs[word.lower()]
        return word.lower() if word.isupper() and re.search("[aeiou]", self._folder.folded(word)) else word

    def _sign(self, match: re.Match[str], _: bool) -> str:
        return self._print.signs.get(match[0], match[0])

    def _as_written(self, text: str, most_digits: int = 4) -> str:
        parts = re.findall(r"\d+|[^\W\d_]{4,}|\S", text)
        return " ".join(
            self._plain(x, most_digits) if x.isdecimal() else self.character(x) if len(x) == 1 else x.lower()
            for x in parts
        )

    def _plain(self, digits: str, most_digits: int = _MOST_DIGITS) -> str:
        one_by_one = len(digits) > most_digits or (len(digits) > 1 and digits[0] == "0")
        return self.digits(digits) if one_by_one else self._say.spelt(int(digits))

    def _next_word(self, match: re.Match[str]) -> str:
        word = re.match(r" ([^\W\d_]+)", match.string[match.end() : match.end() + 30])
        return self._folder.folded(word[1]) if word else ""

    @cached_property
    def _genders(self) -> dict[str, str]:
        nouns = self._things.nouns.values()
        return {self._folder.folded(form): noun.gender for noun in nouns for form in noun[:2] if form}


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
