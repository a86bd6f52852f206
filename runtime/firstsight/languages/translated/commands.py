"""Spoken words that are not a question about the picture. A command is a whole request."""

import re
from typing import Any, get_args

from firstsight.errors import FirstsightError
from firstsight.languages.translated.folder import ABOUT, Folder, phrases
from firstsight.languages.translated.glossary import Glossary
from firstsight.meaning.messages import Say
from firstsight.meaning.wishes import Command, Wish

COMMANDS = (*get_args(Command), "watch", "light", "aim", "forget", "undo")
OPENINGS = ("remember", "guide", "forget")

_CAPTION = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*")  # such as [Música]
_WORD = re.compile(r"[^\W_]+")


class Commands:
    def __init__(self, folder: Folder, glossary: Glossary) -> None:
        self._folder, self._glossary, requests = folder, glossary, folder.about.requests
        if strange := {*requests.commands}.difference(COMMANDS) | {*requests.openings}.difference(OPENINGS):
            raise FirstsightError(f"{folder.path / ABOUT} names {min(strange)!r}, which is no command.")
        self._bare = self._table(requests.commands)
        self._openings = dict(sorted(self._table(requests.openings).items(), key=lambda each: -len(each[0])))
        self._corrections = [folder.words(each) for each in phrases(requests.corrections)]
        self._noise = {folder.words(each) for each in phrases(requests.noise)}

    def wish(self, words: str) -> Wish | None:
        """None if there is nothing but courtesy, or what Whisper makes of noise."""
        said = _WORD.findall(_CAPTION.sub("", words))
        whole = self._folder.words(" ".join(said))
        matches = [each for each in self._glossary.matches(said) if each.sense.english]
        bare = said[matches[0].start : matches[-1].end] if matches else []
        folded = self._folder.words(" ".join(bare))
        # A yes must be all that was said, since it can shut the companion down.
        for form in (whole, tuple(dict.fromkeys(whole)), folded, tuple(dict.fromkeys(folded))):
            if (what := self._bare.get(form)) and (what != "yes" or set(form) == set(whole)):
                return Wish(what)
        if not bare or whole in self._noise:
            return None
        for opening, task in self._openings.items():
            if folded[: len(opening)] == opening and (rest := self._corrected(bare[len(opening) :])):
                return Wish(task, " ".join(rest).lower())
        return Wish("ask", words, echo=Say.ASKED(words=words))

    def _corrected(self, words: list[str]) -> list[str]:
        """Of "my keys, I mean my wallet", the last part."""
        folded = self._folder.words(" ".join(words))
        places = ((n, n + len(each)) for each in self._corrections for n in range(1, len(words) - len(each)))
        return words[max((end for start, end in places if folded[start:end] in self._corrections), default=0) :]

    def _table(self, listed: dict[str, str]) -> dict[tuple[str, ...], Any]:
        return {self._folder.words(each): what for what, listing in listed.items() for each in phrases(listing)}
