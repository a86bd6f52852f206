"""One sentence may hold several languages, as when print is quoted. Each run of it has its own sounds and numbers.

While a sentence is put together, the runs that are settled travel inside its text, between characters that Unicode
keeps for a program's own use.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from firstsight.meaning.events import Run, Sentence

_OPEN, _BETWEEN, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_SETTLED = re.compile(f"({_OPEN}[^{_CLOSE}]*{_CLOSE})")
_UNMARKED = dict.fromkeys(map(ord, _OPEN + _BETWEEN + _CLOSE))


def plain(text: str) -> str:
    """For anyone else's text, which must not pass for a run."""
    return text.translate(_UNMARKED)


def run(language: str, written: str, spoken: str) -> str:
    return _OPEN + _BETWEEN.join(map(plain, (language, spoken, written))) + _CLOSE


def settled(text: str, language: str, spoken: Callable[[str], str]) -> str:
    """With all that is not yet a run made one of this language."""
    pieces = filter(None, _SETTLED.split(text))
    return "".join(each if each[0] == _OPEN else run(language, each, spoken(each)) for each in pieces)


def outside(text: str, change: Callable[[str], str]) -> str:
    """With a change to all that is not yet a run."""
    return "".join(each if each[:1] == _OPEN else change(each) for each in _SETTLED.split(text))


def has_runs(text: str) -> bool:
    return _OPEN in text


def last_written(text: str) -> str:
    return text.rstrip(_CLOSE)[-1:]


def finished(sentence: Sentence, language: str, spoken: Callable[[str], str]) -> Sentence:
    """Its text as it is written, and its runs as they are said. Punctuation goes with the run before it."""
    text = ""
    runs: list[Run] = []
    for piece in _SETTLED.findall(settled(sentence.text, language, spoken)):
        code, said, written = piece[1:-1].split(_BETWEEN)
        text, words = text + written, said.lstrip(" .,:;!?") if runs else said.strip()
        if runs:
            runs[-1] = runs[-1]._replace(words=runs[-1].words + said[: len(said) - len(words)].strip())
        if runs and (runs[-1].language == code or not any(map(str.isalnum, words))):
            runs[-1] = runs[-1]._replace(words=f"{runs[-1].words} {words}".strip())
        elif words:
            runs.append(Run(code, words.strip()))
    return replace(sentence, text=text.strip(), spoken=" ".join(each.words for each in runs), runs=tuple(runs))


def opened(opening: Run, sentence: Sentence) -> Sentence:
    """A sentence from the middle of a quotation, introduced so that it is not heard as our own."""
    text, spoken = f"{opening.words} {sentence.text}", f"{opening.words} {sentence.spoken}"
    runs = (opening, *sentence.runs) if sentence.runs else ()
    return replace(sentence, text=text, spoken=spoken, runs=runs, runs_on=False)
