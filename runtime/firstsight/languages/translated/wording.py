"""Statements, as the policy has passed them, and the companion's own messages, put into words."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from firstsight.config import MAX_RATE_WPM, MAX_VOLUME, MIN_RATE_WPM, MIN_VOLUME
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated import jobs, reading, scene
from firstsight.languages.translated.phrasing import Phrasing
from firstsight.meaning import statements
from firstsight.meaning.answers import Answer, NoAnswer
from firstsight.meaning.clothes import Garment
from firstsight.meaning.displays import Readout
from firstsight.meaning.events import MAX_WORDS_CHARS, Sentence
from firstsight.meaning.light import Lighting
from firstsight.meaning.messages import Message, Say, Trouble
from firstsight.meaning.money import Money
from firstsight.meaning.panels import WordPlace
from firstsight.meaning.reckonings import Reckoning
from firstsight.meaning.statements import Refusal, Remark, Statement, Unchecked
from firstsight.meaning.wishes import MAX_TALK_S


def _refusal(words: Phrasing, statement: Refusal) -> Sentence:
    return replace(words.notice("refusal", statement.subject), refused=statement.subject.value)


def _unchecked(words: Phrasing, statement: Unchecked) -> Sentence:
    parts = [words.say("quoted", words=words.theirs(part)) for part in statement.parts]
    return words.notice("unchecked", parts=words.listed(parts, "nor"))


_OUR_OWN: dict[type[Statement], Callable[[Phrasing, Any], Sentence]] = {
    statements.Naming: scene.naming,
    statements.NotSeen: scene.not_seen,
    statements.NothingThere: scene.nothing_there,
    statements.Surroundings: scene.surroundings,
    statements.Detail: scene.detail,
    statements.Impression: scene.impression,
    statements.Description: scene.description,
    statements.NotPrinted: reading.not_printed,
    statements.WayUp: jobs.way_up,
    NoAnswer: jobs.no_answer,
    Money: jobs.money,
    Garment: jobs.garment,
    Lighting: jobs.lighting,
    Refusal: _refusal,
    Unchecked: _unchecked,
    statements.Notice: lambda words, notice: words.notice("remark", notice.remark, most=MAX_WORDS_CHARS),
    statements.Remedy: lambda words, remedy: words.notice("remedy", remedy.flaw),
    statements.Caution: lambda words, caution: words.notice("caution", caution.subject),
}
_WITH_PRINT: dict[type[Statement], Callable[[Phrasing, Any, PrintLanguage], Sentence]] = {
    statements.Quote: reading.quote,
    Readout: reading.quote,
    statements.PrintNote: reading.note,
    Reckoning: reading.reckoning,
    WordPlace: reading.word_place,
    Answer: jobs.answer,
}
# The value that picks the message, for those that have one of each.
_PICKED = {
    Say.ENTRY: ("entry", "entry"),
    Say.MODE_CHOSEN: ("mode", "entry"),
    Say.PHONE_FAULT: ("phone", "fault"),
    Say.PAGE: ("page", "label"),
    Say.CLIP: ("clip", "name"),
    Say.OBJECTION: ("objection", "objection"),
}
_ENDS = {Say.VOLUME: ("level", MIN_VOLUME, MAX_VOLUME), Say.RATE: ("rate_wpm", MIN_RATE_WPM, MAX_RATE_WPM)}


def sentence(words: Phrasing, statement: Statement, of_print: PrintLanguage) -> Sentence:
    if wording := _WITH_PRINT.get(type(statement)):
        return wording(words, statement, of_print)
    return _OUR_OWN[type(statement)](words, statement)


def message(words: Phrasing, told: Message) -> str:
    say, values = words.say, dict[str, Any](told.values)
    match told.say:
        case kind if kind in _PICKED:
            return say(_PICKED[kind][0], values[_PICKED[kind][1]])
        case Say.FAILED | Say.EARLIER:
            return say("remark", Remark[told.say.name])
        case Say.STATUS:
            troubles = [say("trouble", each) for each in get_args(Trouble) if each in values["troubles"]]
            return say("say-status", troubles=" ".join(troubles), fine=not troubles, recording=values["recording"])
        case Say.OFFERED:
            values["entry"] = say("entry", values["entry"])
        case Say.UNTEACHABLE:
            values["objection"] = say("objection", values["objection"])
        case kind if kind in _ENDS:
            name, least, most = _ENDS[kind]
            values["end"] = {least: "least", most: "most"}.get(values[name], "none")
    if "name" in values:
        values["name"] = words.own_name(values["name"])
    if "words" in values:
        values["words"] = words.theirs(" ".join(re.findall(r"[^\W_]+(?:[.,]\d+)?", values["words"])))
    return say("say", told.say, seconds=round(MAX_TALK_S), **values)
