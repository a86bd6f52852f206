"""What a page is about, in its own words: its subject line or its title, and its first sentence that says anything."""

import re

from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.index import Index

_GREETING = re.compile(r"(?:dear|hello|hi|to whom)\b", re.I)
_SUBJECT = re.compile(r"(?:re|subject|regarding) ?:", re.I)
_COURTESY = re.compile(r"(?:thank you|thanks|(?:i|we) hope)\b", re.I)
_TOP_ENTRIES, _SENTENCE_WORDS = 4, 5


def gist(index: Index) -> list[Entry]:
    entries = index.entries
    greeting = next((place for place, entry in enumerate(entries) if _GREETING.match(entry.text)), None)
    body = entries if greeting is None else entries[greeting + 1 :]
    sentences = (each for each in body if each.form is Form.PROSE and len(each.text.split()) >= _SENTENCE_WORDS)
    first = next((each for each in sentences if not _COURTESY.match(each.text) and _is_prose(each)), None)
    subjects = [entry for entry in entries if _SUBJECT.match(entry.text)][:1]
    if greeting is None:
        top = entries[: min(_TOP_ENTRIES, entries.index(first) if first else _TOP_ENTRIES)]
        headings = [entry for entry in top if entry.form is Form.HEADING][:2] or top[:1]
        listing = first and any(entry.form is Form.ITEM for entry in entries[: entries.index(first)])
        return [*(subjects or headings), *([first] if first and not listing else [])]
    lines = [entry for entry in body[: body.index(first) if first else 1] if not _COURTESY.match(entry.text)]
    return [*(subjects or lines[:1]), *filter(None, [first])]


def _is_prose(entry: Entry) -> bool:
    """And not an address."""
    words = entry.text.split()
    return sum(word.islower() for word in words) > len(words) / 2
