"""Answers that are whole sentences or rows, because a part could mean the opposite: doses, allergens and warnings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from firstsight.languages.english import cautions
from firstsight.languages.english.facts.spans import Found, Print, Span, each_of, either, exactly

_DOSING = re.compile(
    r"""\b(?:dos(?:e|es|age|ing)|directions|take|give|swallow|apply|inhale|inject|chew|instil+|exceed|daily|a\ day
    |every\ \S+(?:\ to\ \S+)?\ ?h(?:ou)?rs?|in\ 24\ ?h\w*|at\ (?:bedtime|night)|(?:with|before|after)\ (?:food|meals?)
    |adults?|child(?:ren)?|(?:under|over)\ \d+|(?:ask|consult)\ (?:a|your)\ (?:doctor|pharmacist)|do\ not\ use)\b""",
    re.I | re.VERBOSE,
)
_HOW_MUCH = re.compile(r"\d|[¼½¾]|\b(?:one|two|three|four|half|once|twice)\b", re.I)
_STRENGTH_ONLY = re.compile(r"(?:each|contains?|net)\b", re.I)
_WARNING = re.compile(
    r"""\b(?:warnings?|caution|danger|do\ not|don't|never|must\ not|not\ (?:for|suitable)|avoid|keep\ (?:out|away)
        |may\ cause
    |side\ effects?|stop\ use|harmful|toxic|poison|flammable|corrosive|irritant|hazard|risk)\b""",
    re.I | re.VERBOSE,
)
_COOKING = re.compile(
    r"""(?:\d|[¼½¾])\ ?(?:min(?:ute)?s?|sec(?:ond)?s?|h(?:ou)?rs?|[°º]\ ?[CF]?|degrees|[CF]\b|w(?:atts?)?\b)
        |gas\ (?:mark\ )?\d
    |\b(?:preheat|piping\ hot|cook\ from|do\ not\ (?:reheat|microwave)|not\ suitable\ for\ microwav\w+)""",
    re.I | re.VERBOSE,
)
_METHOD = re.compile(r"\b(?:microwave|oven|grill|hob|stove|fry|boil)", re.I)
_COOKS = re.compile(rf"{_METHOD.pattern}|\b(?:cook|bake|heat|preheat|simmer|stir|roast|steam|stand|brew|steep)", re.I)
_INGREDIENTS = re.compile(r"\bingredients?\b", re.I)
_ALLERGY_ADVICE = re.compile(
    r"\b(?:allerg\w+|contains?|traces?|facility|factory|equipment|free from|(?:un)?suitable for|\w+[ -]free)\b", re.I
)
_NUTS = r"\w*nuts?|almonds?|cashews?|pecans?|pistachios?|macadamias?|marzipan|praline"
_MILK = r"\w*milk|dairy|lactose|whey|casein\w*|butter|cheese|cream|yogh?urt"
_GRAIN = r"gluten|wheat|barley|rye|oats?|spelt|malt|semolina"
_SHELLFISH = r"shellfish|crustaceans?|mollus[ck]s?|shrimps?|prawns?|crab|lobster|mussels?|oysters?|clams?"
# What is asked about, and the words that a label may use for it.
_FAMILIES = {
    r"(?:pea|tree )?nuts?": _NUTS,
    r"dairy|milk|lactose": _MILK,
    r"gluten|wheat|co?eliac": _GRAIN,
    r"shellfish|seafood": _SHELLFISH,
    r"soya?": r"soya?\w*",
    r"salt|sodium": r"salt|sodium",
    r"calories?": r"calories?|energy|\d*kcal",
    r"carb\w*": r"carb\w*",
    r"decaf\w*": r"decaf\w*",
}


def dose(page: Print, _: Sequence[str]) -> Found:
    """All of it. To pick the asker's row would be to guess their age."""
    said = _whole(page, lambda text: bool(_DOSING.search(text)) or _measures(text))
    instructs = any(_DOSING.search(span.text) for span in said) and any(_HOW_MUCH.search(span.text) for span in said)
    return Found(said, exact=instructs)


def warning(page: Print, _: Sequence[str]) -> Found:
    return Found(_whole(page, lambda text: bool(_WARNING.search(text))))


def cooking(page: Print, words: Sequence[str]) -> Found:
    if not any(_COOKS.search(row.text) for row in page.rows):
        return Found()
    said = _whole(page, lambda text: bool(_COOKING.search(text) or _METHOD.search(text)))
    return Found(said, exact=any(_COOKING.search(span.text) for span in said))


def ingredients(page: Print, words: Sequence[str]) -> Found:
    """The allergy advice always comes too, since "may contain" can undo the rest."""
    advice = _whole(page, lambda text: bool(_ALLERGY_ADVICE.search(text)))
    listing = _whole(page, lambda text: bool(_INGREDIENTS.search(text)))
    if not words:
        return Found((*listing, *advice))
    # A spoken list has no commas, so each word is sought by itself.
    phrases = [[each for each in re.findall(r"tree nuts?|\S+", phrase) if each != "free"] for phrase in words]
    named = each_of([each for phrase in phrases for each in phrase], lambda each: _holding(page, each), most=None)
    runs = (run for phrase in phrases for missed, run in groupby(phrase, named.missing.__contains__) if missed)
    said = (*named.spans, *advice) if named.spans else (*advice, *listing)
    return Found(said, exact=bool(named.spans), missing=tuple(map(" ".join, runs)))


def word(page: Print, words: Sequence[str]) -> Found:
    """The sentences that hold a whole phrase; or else, as the nearest thing, those with most of the words."""
    whole = each_of(words, lambda phrase: _holding(page, *phrase.split()))
    patterns = [pattern_for(each) for phrase in words for each in phrase.split()]
    counts = {span: sum(bool(each.search(span.text)) for each in patterns) for span in page.sentences}
    best = max(counts.values(), default=0)
    nearest = exactly((span for span, count in counts.items() if count == best > 0), most=2)
    return either(whole, replace(nearest, missing=whole.missing))


def pattern_for(word: str) -> re.Pattern[str]:
    """In the singular or the plural, and inside "unsalted" or "sugarfree" too, which are then quoted as they are."""
    family = next((words for asked, words in _FAMILIES.items() if re.fullmatch(asked, word)), None)
    stem = re.escape(re.sub(r"(?<=\w{3})(?:ies|es|s|y|e)$", "", word))
    return re.compile(rf"(?<![^\W\d])(?:un|non|de)?(?:{family or stem})(?:e?s|e?d|e|y|ies|free|less)?(?![^\W\d])", re.I)


def _measures(text: str) -> bool:
    return bool(cautions.signs_in(text) & (cautions.Sign.DOSE | cautions.Sign.MEASURE)) and not _STRENGTH_ONLY.match(
        text
    )


def _holding(page: Print, *words: str) -> tuple[Span, ...]:
    patterns = list(map(pattern_for, words))
    return _whole(page, lambda text: all(pattern.search(text) for pattern in patterns))


def _whole(page: Print, wanted: Callable[[str], bool]) -> tuple[Span, ...]:
    return tuple(span for span in page.sentences if wanted(span.text))
