"""A thing's largest print as a witness: which rows name it, and whether they bear out some words."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from firstsight.languages import label_roles
from firstsight.languages.printed import PrintLanguage, Sign
from firstsight.meaning.page import Label, Passage, Row
from firstsight.modes.context import Context
from firstsight.teaching.look import LABEL_SIDE_PX

_ALIKE = 0.75  # of two spellings. A model misspells what it reads, and so may OCR
_AN_ORDER = 0.5
_ROW_WORDS, _NAME_WORDS, _QUALIFIER_WORDS = 7, 10, 3
_LARGE, _LEGIBLE = 0.45, 0.2  # of the largest row's height: for any row of a name, and for its kind or flavour


@dataclass(frozen=True, eq=False)
class Line:
    row: Row  # as it was read, with its unsure words
    size: float  # as a share of the largest
    roles: dict[str, float]  # as `label_roles` gives them
    english: str = ""  # its words, if they are in another language

    @property
    def naming(self) -> float:
        return self.roles.get("kind", 0) + self.roles.get("variety", 0)

    @property
    def filler(self) -> float:
        return self.roles.get("filler", 0) + self.roles.get("order", 0)


@dataclass(frozen=True)
class Found:
    lines: tuple[Line, ...]
    share: float  # of the words that were looked for
    words: frozenset[str]  # as OCR spells them, of those that both witnesses spell alike


class Lettering:
    def __init__(self, label: Label, lines: Sequence[Line], printed: PrintLanguage) -> None:
        self.label, self.lines, self._printed, self._misreadings = label, lines, printed, printed.misreadings

    @property
    def gives_orders(self) -> bool:
        """A language model may do as print tells it, and is then no witness."""
        worded = (line for line in self.lines if sum(word.sure and len(word.text) > 1 for word in line.row.words) > 1)
        return any(line.roles.get("order", 0) > _AN_ORDER for line in worded)

    def found(self, words: Sequence[str], exactly: bool = False) -> Found:
        """The fewest and largest rows that hold the most of them. `exactly` allows only for an ending."""
        wanted, lines, agreed = set(map(_plain, words)), [], set()
        while wanted and self.lines:
            line = max(self.lines, key=lambda each: (len(_held(wanted, each, exactly)), each.size))
            if not (held := _held(wanted, line, exactly)):
                break
            lines.append(line)
            agreed |= {word.text for word in line.row.words if _plain(word.text) in held}
            wanted -= held
        share = 1 - len(wanted) / len(set(map(_plain, words))) if words else 0.0
        return Found(tuple(lines), share, frozenset(agreed))

    def name(self) -> list[Line]:
        """The rows that give its brand, kind and flavour, without its slogans and its weight."""
        chosen: list[Line] = []
        for line in sorted(self.lines, key=lambda each: -each.size * (1 + each.naming)):
            large = line.size >= (_LEGIBLE if line.naming > 0.5 else _LARGE)
            room = sum(len(each.row.words) for each in (*chosen, line)) <= _NAME_WORDS
            if large and room and line.filler < 0.5 and self.passage([line]):
                chosen.append(line)
        # Two boxes of one medicine differ by their strength alone.
        doses = (line for line in self.lines if Sign.DOSE in self._printed.signs_in(line.row.text))
        return chosen + [line for line in doses if line not in chosen and self.passage([line])][:1]

    def passage(self, lines: Iterable[Line], agreed: frozenset[str] = frozenset()) -> Passage | None:
        """Whole rows, with any small "no added" or "free" beside them. None if one cannot be said as it stands."""
        places = {self.lines.index(line) for line in lines}
        for place, other in [(place, place + step) for place in places for step in (-1, 1)]:
            if 0 <= other < len(self.lines) and self._qualifies(self.lines[other].row, self.lines[place].row):
                places.add(other)
        rows = [self._sure(self.lines[place].row, agreed) for place in sorted(places)]
        return Passage(tuple(filter(None, rows))) if rows and all(rows) else None

    def _qualifies(self, row: Row, other: Row) -> bool:
        near = abs(row.box.y + row.box.h / 2 - other.box.y - other.box.h / 2) < 1.5 * max(row.size_px, other.size_px)
        return near and len(row.words) <= _QUALIFIER_WORDS and self._misreadings.negates(row.text)

    def _sure(self, row: Row, agreed: frozenset[str]) -> Row | None:
        """A word is sure if the model read it too, but for a number or a negation, which only OCR may give."""
        critical = self._misreadings.critical
        kept = [word for word in row.words if word.sure or (word.text in agreed and not critical(word.text))]
        lost = [word for word in row.words if word not in kept]
        if any(critical(word.text) for word in lost) or len(lost) >= len(kept) or len(row.words) > _ROW_WORDS:
            return None
        if any(word.mark for word in row.words) or sum(map(str.isalnum, row.text)) < 3:
            return None
        cells = (replace(c, words=tuple(replace(w, sure=True) for w in c.words if w in kept)) for c in row.cells)
        return replace(row, cells=tuple(cell for cell in cells if cell.words))


def lettering_of(context: Context) -> Lettering:
    def read() -> Lettering:
        tools = context.tools
        label, rows = tools.reader.skim(context.view.frame(LABEL_SIDE_PX))
        rows = tuple(row for row in rows if any(map(str.isalnum, row.text)))
        largest_px = max((row.size_px for row in rows if any(word.sure for word in row.words)), default=0)
        language = tools.printed.language_of(" ".join(row.text for row in rows))
        rows = tuple(replace(row, language=language) for row in rows)
        texts = [tools.printed.in_english(row.text, language) for row in rows]
        roles = label_roles(tools.encoder.embed([text.lower() for text in texts])) if rows else []
        lines = [
            Line(row, min(row.size_px / max(largest_px, 1), 1), each, text * (text != row.text))
            for row, each, text in zip(rows, roles, texts, strict=True)
        ]
        return Lettering(label, lines, tools.printed)

    return context.view.once("lettering", "ocr", read)


def alike(one: str, other: str) -> bool:
    shorter = min(len(one), len(other))
    return one == other or (shorter >= 4 and SequenceMatcher(None, one, other).ratio() >= _ALIKE)


def _held(wanted: set[str], line: Line, exactly: bool) -> set[str]:
    printed = [_plain(word) for word in (*(word.text for word in line.row.words), *line.english.split())]
    if exactly:
        return {each for each in wanted if any(_same_stem(each, word) for word in printed)}
    joined = "".join(printed)  # OCR drops spaces, and adds them
    return {each for each in wanted if any(alike(each, word) for word in printed) or (len(each) > 4 and each in joined)}


def _same_stem(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter) and (len(shorter) > 4 or len(longer) - len(shorter) < 2)


def _plain(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).lower()))
