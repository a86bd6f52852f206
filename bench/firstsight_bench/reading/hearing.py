"""What a listener would take from a reading, judged by Piper's phonemes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from piper.phonemize_espeak import EspeakPhonemizer

from firstsight.languages.english import numbers, printed
from firstsight.meaning.page import Passage, Unread
from firstsight.reading.passages import passages
from firstsight.reading.reader import Reader
from firstsight.speech.text import speakable

Verdict = Literal["read", "unreadable", "wrong"]

_NUMBER = re.compile(r"(?:(?<![\w])[-\u2212][$£€]?)?\.?\d+(?:[.,:/]\d+)*")


@dataclass(frozen=True)
class Specimen:
    """A file, and what it means."""

    content: bytes
    printed: str  # with every number that may be said, as it would be written
    meaning: Sequence[str]  # phrases to be heard in this order, in words that leave Piper no choice; "|" for "or"
    never: Sequence[str] = ()  # phrases that would be false


@dataclass(frozen=True)
class Heard:
    sentences: list[str]
    flagged: bool  # something was said to be unreadable

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def listen(reader: Reader, path: Path) -> Heard:
    parts = list(passages(reader.pages(path), reader.printed.flow))
    quotes = [part for part in parts if isinstance(part, Passage)]
    sentences = [f"{printed.words(quote).rstrip('.')}." for quote in quotes]
    doubts = any(doubt in " ".join(sentences) for doubt in (printed.UNREADABLE, "Can't tell"))
    return Heard(sentences, doubts or any(isinstance(part, Unread) for part in parts))


def verdict(specimen: Specimen, heard: Heard) -> Verdict:
    """To leave a part out in silence is wrong, as is to give it out of order or to give a number that is not there."""
    said = "".join(sounds(numbers.spoken(sentence)) for sentence in heard.sentences)
    invented = set(_NUMBER.findall(heard.text)) - set(_NUMBER.findall(specimen.printed))
    if invented or any(sounds(phrase) in said for phrase in specimen.never):
        return "wrong"
    position, missing = 0, False
    for phrase in specimen.meaning:
        ways = [sounds(way) for way in phrase.split("|")]
        if ends := [said.index(way, position) + len(way) for way in ways if way in said[position:]]:
            position = min(ends)
        elif heard.flagged:
            missing = True
        else:
            return "wrong"
    return "unreadable" if missing else "read"


def sounds(words: str) -> str:
    """Without stress, pauses, or the differences that a word's neighbours make to its vowels and its last sound."""
    phonemes = "".join("".join(sentence) for sentence in _phonemiser().phonemize("en-us", speakable(words)))
    phonemes = re.sub(r"[ˈˌːʲ ,.:;!?]", "", phonemes).replace("ɾ", "t").replace("ɚɹ", "ɚ").replace("tʊ", "tu")
    return re.sub("[ᵻɪɐʌ]", "ə", phonemes)


@cache
def _phonemiser() -> EspeakPhonemizer:
    return EspeakPhonemizer()
