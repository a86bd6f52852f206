"""Small digits in a PDF: cents, a fraction, a power, or the number of a footnote. They are never more of a number."""

import re
from collections.abc import Collection, Iterator, Sequence

from firstsight.languages.printed import Misreadings
from firstsight.vision.typeset import Letter

_DIGITS, _RAISED = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans(_DIGITS + "-\u2212", _RAISED + "⁻⁻")
_LOWER = str.maketrans(_RAISED, _DIGITS)
_SMALL, _RISE = 0.85, 0.15  # of the height of the line's letters
_CITED = re.compile(rf"(?P<base>.*?)(?P<raised>⁻?[{_RAISED}]+(?:[,\u2013⁻][{_RAISED}]+)*)(?P<rest>.*)")
_TAKES_A_POWER = re.compile(r"(?:.*[^A-Za-z])?(?:[cdkm]?m|ft|in|yd|[A-Za-z])|(?:.*[^\d.,$£€])?10")

Letters = Sequence[Letter]


def footnotes(lines: Sequence[Sequence[Letters]]) -> dict[int, str]:
    """Given the words of a page's lines: which lines begin a footnote, with its number in raised digits.

    The number is raised there too, or else the line is in smaller print than one above it that cites the number.
    """
    written = list(map(_written, lines))
    cited = {
        number: words[0][0]
        for words, texts in zip(lines, written, strict=True)
        for number in re.findall(rf"(?<![{_RAISED}])(?<=.)[{_RAISED}]+", " ".join(texts))
    }
    notes = {}
    for index, (words, texts) in enumerate(zip(lines, written, strict=True)):
        if not (match := re.match(rf"[{_RAISED}]+|\d{{1,2}}(?=[.)]?$)", texts[0])) or (
            len(words) < 3 and match[0].isascii()
        ):
            continue
        number, last = match[0].translate(_RAISE), words[-1][-1]
        citing = cited.get(number)
        if number == match[0] or (citing and citing.bottom < last.top and last.height < 0.95 * citing.height):
            notes[index] = number
    return notes


def spelt(
    words: Sequence[Letters], notes: Collection[str], is_a_note: bool, misreadings: Misreadings
) -> Iterator[tuple[str, Letters]]:
    """A line's words, each with its letters. A footnote's number is a word of its own, in raised digits."""
    for text, letters in zip(_written(words), words, strict=True):
        if is_a_note and letters is words[0]:
            text = text.rstrip(".)").translate(_RAISE)
        match = None if text.isascii() else _CITED.fullmatch(text)
        if not match:
            yield text, letters
            continue
        base, raised, rest = match.groups()
        digits = raised.translate(_LOWER)
        if re.match(r"[/\u2044]\d", rest):
            yield from ((each, letters) for each in (base, f"{digits}/{rest[1:]}") if each)
        elif raised not in notes and misreadings.are_cents(base, digits + rest.rstrip(".,;:")) and base != "10":
            yield f"{base}.{digits}{rest}", letters
        elif _is_a_power(base, raised, notes):
            yield text, letters
        else:
            stop = rest if not any(map(str.isalnum, rest)) else ""
            yield from [(base + stop, letters[: len(base)])] if base else ()
            for number in re.findall(f"[{_RAISED}]+", raised):
                yield number, letters[len(base) : len(base) + len(raised)]
            yield from [(rest, letters[-len(rest) :])] if rest and not (stop and base) else ()


def is_a_note_number(word: str) -> bool:
    return bool(word) and not word.strip(_RAISED)


def _is_a_power(base: str, raised: str, notes: Collection[str]) -> bool:
    bare = base.isdigit() and len(base) < 4 and raised not in notes
    return raised[0] == "⁻" or bare or bool(_TAKES_A_POWER.fullmatch(base) and (raised in "²³" or raised not in notes))


def _written(words: Sequence[Letters]) -> list[str]:
    """Small digits as raised ones. They may sit on the line only where they follow a large digit."""
    heights = [each.height for word in words for each in word]
    if min(heights) >= _SMALL * max(heights):
        return ["".join([each.text for each in word]) for word in words]
    letters = sorted((each for word in words for each in word if each.text.isalnum()), key=lambda each: each.height)
    usual = letters[len(letters) // 2] if letters else words[0][0]
    texts = []
    for word in words:
        text, large = "", word[0] if word[0].height > usual.height else usual
        for index, each in enumerate(word):
            if each.height >= _SMALL * large.height:
                text, large = text + each.text, each
                continue
            high = large.baseline - each.baseline > _RISE * large.height
            if (
                not high
                and text[-1:] in set(_RAISED)
                and each.baseline - word[index - 1].baseline > _RISE * large.height
            ):
                text += "/" * each.text.isdigit() + each.text  # one above the other
            else:
                after_digits = re.search(rf"\d$|[{_RAISED}]$", text) and (
                    large is word[index - 1] or text[-1] in _RAISED
                )
                text += each.text.translate(_RAISE) if high or after_digits else each.text
        texts.append(text)
    return texts
