"""Where a printed word is, as a finger would look for it."""

from collections.abc import Sequence

from firstsight.languages import ENGLISH, runs
from firstsight.languages.english import headline
from firstsight.languages.english.names import Names
from firstsight.languages.english.printed import UNREADABLE
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.events import Sentence
from firstsight.meaning.page import Edge, Word
from firstsight.meaning.panels import Fit, Lack, Level, Side, Spot, WordPlace
from firstsight.meaning.scene import bearing_of
from firstsight.meaning.statements import Place, Steer

_REMEDIES = {
    Lack.NO_PRINT: "I can't make out any words. Point the camera at them, from closer.",
    Lack.UNCLEAR: "Some words are unreadable. Move closer, and hold still.",
    Lack.CUT: "It may be out of the picture. Move the camera back.",
    Lack.UNWORDED: "It may have a symbol or another name. Move closer, or ask me to read what is there.",
}
_ORDINALS = {2: "second", 3: "third", 4: "fourth"}
_ENDS = {Level.TOP: "top", Level.BOTTOM: "bottom"}
_LEVELS = {Level.TOP: "near the top", Level.MIDDLE: "halfway down", Level.BOTTOM: "near the bottom"}
_SIDES = {
    Side.FAR_LEFT: "far left",
    Side.LEFT: "on the left",
    Side.MIDDLE: "in the middle",
    Side.RIGHT: "on the right",
    Side.FAR_RIGHT: "far right",
}
_FROM_A_DIAL = {Level.TOP: "above", Level.BOTTOM: "below", Side.LEFT: "left of", Side.RIGHT: "right of"}
_FROM_A_NEIGHBOUR = {Edge.TOP: "below", Edge.BOTTOM: "above", Edge.LEFT: "right of", Edge.RIGHT: "left of"}
_IN_VIEW = {Level.TOP: ", high up", Level.MIDDLE: "", Level.BOTTOM: ", low down"}
_TIMES = {2: "twice", 3: "three times"}


def sentence(statement: WordPlace, names: Names, of_print: PrintLanguage) -> Sentence:
    # That I don't see "smoke" would be heard as an answer about smoke.
    unseen = f'I don\'t see {"the word " * bool(statement.sought.subject)}"{statement.sought.words}".'
    if statement.lack:
        return Sentence("headline", "template", f"{unseen} {_REMEDIES[statement.lack]}")
    text = _guidance(statement, of_print) if statement.guiding else _answer(statement, of_print)
    if statement.fit is Fit.OTHER_NAME and not (statement.again or statement.guiding):
        text = f"{unseen} {text}"
    quoted = tuple(word.text if word.sure else None for word in statement.words)
    spoken = of_print.spoken(text.replace("/", ", "))  # on a key, a stroke is not "per" or "out of"
    return Sentence("headline", "ocr", text, hedged=statement.hedged, spoken=spoken, quoted=quoted)


def _answer(statement: WordPlace, of_print: PrintLanguage) -> str:
    where = (
        _on_a_panel(statement.spot, of_print) if statement.spot else _direction(statement) + _IN_VIEW[statement.level]
    )
    if statement.again:
        return f"{'Possibly also' if statement.hedged else 'Also'} {where}."
    name = _name(statement, of_print)
    if statement.times > 1:
        return f"{name}, {_TIMES.get(statement.times, 'several times')}: {where}."
    return f"{name}: {where}." if statement.spot else f"{name} {where}."


def _guidance(statement: WordPlace, of_print: PrintLanguage) -> str:
    """Once the camera is on it, a finger needs its place."""
    text = f"{_name(statement, of_print)} {_direction(statement)}"
    if statement.steer is not Steer.CENTRED:
        return f"{text}."
    text += f": {_on_a_panel(statement.spot, of_print)}." if statement.spot else "."
    return text + f" It is there {_TIMES.get(statement.times, 'several times')}." * (statement.times > 1)


def _name(statement: WordPlace, of_print: PrintLanguage) -> str:
    """Away from a panel it is called print, so that "Stop" or "Exit" is not heard as our advice."""
    name = _words(statement.words, of_print)
    if not statement.spot:
        kind = "words" if statement.words[1:] else "number" if name[0].isdigit() else "word"
        name = f'{"the" if statement.hedged else "The"} {kind} "{name}"'
    return "Possibly " * statement.hedged + name


def _direction(statement: WordPlace) -> str:
    hours = () if statement.hour is None else (statement.hour,)
    place = Place(() if hours else (bearing_of(statement.angle_deg),), hours, statement.steer)
    return headline.place(place, statement.in_picture)


def _on_a_panel(spot: Spot, of_print: PrintLanguage) -> str:
    if spot.dial:
        parts = [" and ".join(_FROM_A_DIAL[each] for each in (spot.level, spot.side) if each) + " the dial"]
    else:
        parts = [*([_row(spot.level, spot.row)] if spot.level else ()), *([_SIDES[spot.side]] if spot.side else ())]
        parts += ["of the part in view"] * (spot.cut and bool(parts))
    if neighbour := spot.neighbour:
        parts.append(f"{_FROM_A_NEIGHBOUR[neighbour.towards]} {_words(neighbour.words, of_print)}")
    return ", ".join(parts)


def _row(level: Level, row: int | None) -> str:
    if not row:
        return _LEVELS[level]
    return f"{_ENDS[level]} row" if row == 1 else f"{_ORDINALS[row]} row from the {_ENDS[level]}"


def _words(words: Sequence[Word], of_print: PrintLanguage) -> str:
    text = " ".join(runs.plain(word.text) if word.sure else UNREADABLE for word in words).rstrip(".,:;")
    language = of_print.language_of(text) if all(word.sure for word in words) else ""
    return text if language in ("", ENGLISH) else runs.run(language, text, of_print.spoken_in(language, text))
