"""How a question is put to a model that writes English, and how its short reply is taken."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from firstsight import languages
from firstsight.meaning.catalogue import PLACE, Catalogue
from firstsight.meaning.queries import Fact, Intent, Query
from firstsight.meaning.statements import Claim
from firstsight.model import Completion, Prompt

_BRIEFLY, _BRIEFLY_IN = "Give a very brief answer.", "Give a very brief answer, in {}."
_REPLY_TOKENS, _MOST_COLOURS = 12, 3

_LEAD_IN = re.compile(
    r"""(?:(?:it|this|that|these|those|they|s?he|there|the\ \w+)(?:'s|'re|\ is|\ are|\ looks?\ like|\ shows)\ )?
    (?:an?\ (?:\w+\ )?(?:picture|photo|image|close.up)\ of\ )?(?:an?\ |the\ )?""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_REPLY = re.compile(r"(?:yes|no|none|nothing|unknown|un(?:answerable|suitable|clear)|blurr?\w*|sorry|i)\b.*|", re.I)
_IS_THIS = re.compile(r"(?:is|are) (?:this|that|it|these|those) (?:an? |the |some )?(.+)")
_OF_A_THING = re.compile(r"(.+?) (?:is|are|has|have)\b")
_OF_THIS = re.compile(r"\b(?:this|these|it|that)(?: \w+){0,2}$")
_BRAND = re.compile(r"\b(?:brands?|make|makes|maker|company|manufacturer)\b")
_VARIETY = re.compile(r"\b(?:kinds?|types?|sorts?|variety|flavou?r\w*|scent|fragrance)\b")
_PAIRS = "open/closed wet/dry clean/dirty indoors/outdoors inside/outside day/night"
_OPPOSITES = {"shut": "open"} | dict(pair.split("/")[::way] for pair in _PAIRS.split() for way in (1, -1))
# A model does not see how a thing lies, and says no to nearly all of these.
_POSE = re.compile(
    r"""\b(?:(?:inside|right\ side|wrong\ side)\ out|back\ to\ front|backwards?|mirrored|reversed|flipped|rotated
    |(?:side|way|end)\ (?:up|down|a?round)|up\ ?side\ down|upright|sideways|inverted|on\ its\ side|orient\w+
    |facing|face\ (?:up|down)|(?:straight|level|crooked|tilted|centred|centered)$)\b""",
    re.VERBOSE,
)
_COLOUR = re.compile(
    r"""\b(?:(?:light|dark)\ )?(?:black|white|silver|gr[ae]y|beige|cream|tan|khaki|red|maroon|burgundy|brown
    |orange|yellow|gold(?:en)?|green|teal|turquoise|navy(?:\ blue)?|blue|purple|violet|pink)\b""",
    re.VERBOSE,
)
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "and", "with", "in", "on", "my", "some"})


class Wanted(Enum):
    THING = auto()  # what it is
    VARIETY = auto()  # its kind or its flavour
    BRAND = auto()
    OTHER = auto()


class Reply(NamedTuple):
    words: str  # as they would stand within a sentence
    id: str | None
    claim: Claim
    least_probability: float
    own_words: str = ""  # if it was not in English


class Asking:
    def __init__(self, catalogue: Catalogue) -> None:
        self._tongue = languages.tongue(catalogue)
        self.names = languages.load(languages.ENGLISH).names(catalogue)

    def wanted(self, query: Query) -> Wanted:
        if any(PLACE in each.ids for each in query.targets):
            return Wanted.OTHER
        if _BRAND.search(query.question) and not _VARIETY.search(query.question):
            return Wanted.BRAND
        if query.fact is Fact.FLAVOUR or _VARIETY.search(query.question):
            return Wanted.VARIETY
        named = query.intent in (Intent.IDENTIFY, Intent.DESCRIBE) or query.fact is Fact.TITLE
        return Wanted.THING if named else Wanted.OTHER

    def of_a_product(self, query: Query) -> bool:
        """The brand or the kind of this very thing, and not of something that a page lists."""
        return self.wanted(query) in (Wanted.BRAND, Wanted.VARIETY) and bool(_OF_THIS.search(query.question))

    def asks_what(self, query: Query) -> bool:
        return "what" in query.question.split()

    def named_in(self, query: Query) -> str:
        """The last words of "is this green tea"."""
        return match[1] if (match := _IS_THIS.fullmatch(query.question)) else ""

    def prompt(self, question: str, print_: Sequence[str] = (), tongue: str = languages.ENGLISH) -> Prompt:
        told = f"The text in the image is: {', '.join(print_)}\n" * bool(print_)
        briefly = _BRIEFLY if tongue == languages.ENGLISH else _BRIEFLY_IN.format(_english_name(tongue))
        return Prompt(f"{told}{_asked(question)}\n{briefly}", max_tokens=_REPLY_TOKENS)

    def colour(self, question: str, thing: str) -> Prompt:
        return self.prompt(question or f"what color is the {thing}")

    def colours(self, words: str) -> tuple[str, ...]:
        found = (each.replace("gray", "grey").replace("golden", "gold") for each in _COLOUR.findall(words.lower()))
        return tuple(dict.fromkeys(found))[:_MOST_COLOURS]

    def yes_or_no(self, question: str) -> list[Prompt]:
        """The question, and then its opposite if it has one. Empty if the model's answer would be no evidence."""
        start, _, last = question.rpartition(" ")
        opposite = [f"{start} {_OPPOSITES[last]}"] if last in _OPPOSITES else []
        return [Prompt(_asked(each)) for each in (question, *opposite)] if self.can_see(question) else []

    def can_see(self, question: str) -> bool:
        return not _POSE.search(question)

    def as_reply(self, words: str) -> str:
        """As the model would begin its answer."""
        return f" {self.bare(words).capitalize()}"

    def spellings(self, words: str) -> tuple[Prompt, list[str]]:
        """Its first word in the middle of a sentence: with a capital, and without."""
        first = words.split()[0]
        return Prompt("Describe the image.", "I see the"), [f" {first.capitalize()}", f" {first.lower()}"]

    def bare(self, words: str) -> str:
        return _LEAD_IN.sub("", words.replace("*", "").strip(), count=1).rstrip(".!?")

    def reply(self, completion: Completion, tongue: str = languages.ENGLISH) -> Reply | None:
        """None if it gives no answer. Another tongue is checked through its English, so all of it must have some."""
        if isinstance(language := languages.chosen(tongue), languages.Translated):
            own = completion.text.replace("*", "").strip(" \n.!")
            english = language.in_english(own) if completion.finished else None
            reply = self.reply(replace(completion, text=english)) if english else None
            whole = reply and english and self.telling(reply.words) == self.telling(self.bare(english))
            return reply._replace(own_words=own[0].lower() + own[1:]) if reply and whole else None
        words = self.bare(completion.text)
        if _NO_REPLY.fullmatch(words):
            return None
        # What is said of a thing that we don't know could be said of a vehicle, or a signal.
        if (told := _OF_A_THING.match(words)) and not self.names.main_thing(told[1])[0]:
            return None
        words = words if words[:2].isupper() else words[0].lower() + words[1:]
        claim = self.claim(words, completion.finished)
        least = min((probability for _, probability in completion.tokens[:-1] or completion.tokens), default=0.0)
        return Reply(claim.words, self.names.main_thing(claim.words)[0], claim, least)

    def claim(self, words: str, whole: bool = True) -> Claim:
        return next(self._tongue.claims("It might be", f" {words}", whole, ()))

    def telling(self, words: str) -> list[str]:
        """Its words in small letters, less those that tell nothing."""
        return [word for word in re.findall(r"\w[\w']*", words.lower()) if word not in _SMALL_WORDS]


def _english_name(tongue: str) -> str:
    from babel import Locale

    return str(Locale.parse(tongue).english_name)


def _asked(question: str) -> str:
    return f"{question[:1].upper()}{question[1:]}?" if question else "What is this?"
