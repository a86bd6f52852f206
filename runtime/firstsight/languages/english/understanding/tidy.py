"""A request as it was typed or transcribed, down to the words that carry it."""

import re
import unicodedata

_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc`", "''''")
_SHORTENED = re.compile(r"\b(what|where|who|that|there|how|when)'?s\b|\b(it)'s\b")
_COURTESY = re.compile(
    r"""\b(?:please|thanks?(?:\ you)?(?:\ (?:very|so)\ much|\ a\ lot)?(?:\ in\ advance|\ for\ your\ \w+)?)\b
    | ^(?:(?:hi|hello|hey|ok|okay|alright|yes|yeah|so|and|um|uh|well|sorry|good\ morning|excuse\ me)\b\ ?)+(?!to\b)""",
    re.VERBOSE,
)
_LEAD_IN = re.compile(
    r"""^(?:(?:(?:can|could|would|will)\ (?:you|someone|somebody|anyone)
        |are\ you\ able\ to)\ (?!(?:see|spot|eat|drink|cross|go)\b)
    | (?:tell(?:\ me)?|let\ me\ know|check|do\ you\ know|i(?:'m|\ am|\ was)\ (?:just\ )?wondering|i\ wonder
        | i(?:'d\ like|\ would\ like|\ want|\ need|\ just\ want)\ to\ know)\ (?=wh|how\b|if\b))+""",
    re.VERBOSE,
)
_REPORTED = re.compile(
    r"^(?:if|whether) (?P<subject>this|that|it|these|those|they|there|s?he|(?:the|my|this|these) \w+) (?P<verb>is|are) "
)
_SUPPOSED = re.compile(
    r"^i (?:think|believe) (?P<subject>this|that|it) is (?P<what>.+) (?:is (?:that right|it)|am i right)$"
)
# A point inside a number, or after a title, ends no sentence.
SENTENCE_END = re.compile(r"[?!;\n]|(?<!\bmr)(?<!\bdr)(?<!\bmrs)\.(?!\d)", re.IGNORECASE)


def tidy(words: str) -> str:
    """Lower case, with plain apostrophes, single spaces and no other punctuation."""
    words = "".join(character for character in words if unicodedata.category(character) != "Cf")
    words = unicodedata.normalize("NFKC", words.translate(_APOSTROPHES)).lower()
    words = " ".join(re.sub(r"[^\w']|(?<!\w)'|'(?!\w)", " ", words.replace("_", " ")).split())
    return _SHORTENED.sub(lambda match: f"{match[1] or match[2]} is", words)


def sentences(words: str) -> list[str]:
    """Each one once, tidied and asked directly: "Hi, can you tell me if it's red, please?" is "is it red"."""
    bare = (" ".join(_COURTESY.sub("", tidy(sentence)).split()) for sentence in SENTENCE_END.split(words))
    direct = (_REPORTED.sub(r"\g<verb> \g<subject> ", _LEAD_IN.sub("", sentence)) for sentence in bare)
    return list(dict.fromkeys(_SUPPOSED.sub(r"is \g<subject> \g<what>", each) for each in direct if each))
