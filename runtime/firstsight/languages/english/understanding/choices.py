"""The options of an "A or B?" question, in the asker's words."""

import re

from firstsight.languages.english.names import Names
from firstsight.languages.english.understanding.forms import COLOUR_WORD, REQUEST, YES_NO
from firstsight.languages.english.understanding.tidy import SENTENCE_END, sentences

_MOST_WORDS = 5  # in an option
_OR = re.compile(r"(?:^| )or (?:(?:if )?(?:is|are) (?:it|this|that|they|these) |(?:if )?(?:it|this) is )?")
_DETERMINER = r"(?:an?|the|my|some)"
_PREPOSITION = r"(?:on|in|to|for|at)"
_SUBJECT = re.compile(
    r"""\b(?:(?:is|are|was|were)\ (?:this|that|it|these|those|they|there|s?he)(?:\ one(?!\ or))?
    |(?:this|that|it|these|those|they)\ (?:is|are)|am\ i)\ (?!or\b)""",
    re.VERBOSE,
)
_VERB = re.compile(r"\b(?:says?|shows?|have|has|contains?|holding|wearing|looks?(?: like)?|made (?:of|from)) ")
_WHICH = re.compile(r"(?:what|which|who)\b.*?\b(?:is|are|costs?|has) (?:this |it |these |more |less )?\w+ ")
_WHERE = re.compile(r" (?:in|on|inside) (?:this|these|here|there|it|the (?:picture|photo|image))\b.*")
_COLOUR = re.compile(rf"(?:(?:light|dark|pale|bright) )?(?:navy blue|{COLOUR_WORD})")
# "Or not" adds nothing, and "the brand or flavour" are both wanted.
_NO_OPTION = re.compile(
    r"""^(?:not|no$|so$|whatever|both|neither|other)|\b(?:what|which|who|how|where|if|whether|i|you|is|are|(?:any|some)\w+
    |me|brand|name|title|colou?r|kind|type|text|writing|words|label|information|instructions|directions)\b
    |^(?:flavou?r|scent|model|size|price|date|number)$""",
    re.VERBOSE,
)


def choices_in(words: str, names: Names) -> tuple[str, ...]:
    """The words are untidied, since only a comma parts the first options of three."""
    for sentence in SENTENCE_END.split(words):
        pieces = [piece for each in sentence.split(",") for piece in sentences(each)]
        if at := [index for index, piece in enumerate(pieces) if _OR.search(piece)]:
            options = _options(pieces[: at[-1] + 1], names)
            if len(options) > 1 and not any(map(_unfit, options)):
                return options
    return ()


def _options(pieces: list[str], names: Names) -> tuple[str, ...]:
    *earlier, last = [each for piece in pieces for each in _OR.split(piece) if each] or [""]
    options = [_WHERE.sub("", last)]
    for piece in reversed(earlier):
        if not (REQUEST.match(piece) or _SUBJECT.search(piece) or _unfit(piece)):
            options.insert(0, piece)
            continue
        # "Which is cheaper, A or B?" has no option before its comma, and "is it A, B or C?" has.
        if len(options) == 1 or (YES_NO.match(piece) and not re.search(r"\b(?:this|it|these|that)$", piece)):
            options.insert(0, _first(piece, options[0], names))
        break
    return tuple(dict.fromkeys(each for option in options for each in _apart(option)))


def _first(asked: str, second: str, names: Names) -> str:
    """Nothing marks where the first option begins, so the second is its pattern."""
    asked = _WHERE.sub("", asked)
    for start in (_DETERMINER, _PREPOSITION):
        if re.match(f"{start} ", second) and (alike := re.match(f".* ({start} .+)", asked)):
            return alike[1]
    leads = [*_SUBJECT.finditer(asked), *_VERB.finditer(asked)] or [*filter(None, [_WHICH.match(asked)])]
    if not leads and not YES_NO.match(asked):
        return ""
    rest = asked[max(lead.end() for lead in leads) :] if leads else asked.partition(" ")[2]
    if _COLOUR.match(second) and (colours := re.search(rf"\b(?:{_COLOUR.pattern} ?)+$", rest)):
        return colours[0]
    words, length = rest.split(), len(second.split())
    if not leads or len(words) >= _MOST_WORDS:
        return " ".join(words[-length:])
    named = names.mentions(rest)  # "coffee decaf" is a subject and an option, and "tomato soup" is an option
    subject_first = len(words) > length and named and not named[0].start and named[-1].end < len(rest)
    return rest[named[0].end :].strip() if subject_first else rest


def _apart(option: str) -> list[str]:
    """Speech may give no commas: "black navy or brown"."""
    return _COLOUR.findall(option) if re.fullmatch(rf"(?:{_COLOUR.pattern} ?)+", option) else [option]


def _unfit(option: str) -> bool:
    return not 0 < len(option.split()) <= _MOST_WORDS or bool(_NO_OPTION.search(option))
