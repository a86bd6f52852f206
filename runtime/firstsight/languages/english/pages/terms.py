"""The words that carry a question or a line, and which of them stand for the same thing."""

import re
import unicodedata
from functools import lru_cache

_FILLER = """a an the this that these those it its they them their there here i me my you your we our us he she his her
him one ones i'm i've i'll i'd we'd is are was were be been being am do does did has have had can could will would
should shall may might must need needs want know tell see say says said show shows mention find get got getting what
which who whose when where why how whether if or and but so not no just also now still really much many any some
anything something kind kinds type types of on in at to for from with about by as into out up down than then
please don't can't doesn't isn't didn't able go goes going come comes happen happens thing things list read all else
other today ever between dish dishes let like mean means put"""
FILLER = frozenset(_FILLER.split())
# They say how a thing is served or asked for, and an item's name need not hold them.
_SERVINGS = """cup cups slice slices piece pieces portion portions bowl bowls plate order buy bought pay total spend
charge added"""
LOOSE = frozenset(_SERVINGS.split())
# What tills, menus and notices call things, where the encoder does not know that it is the same.
_FAMILIES = """tax vat gst; discount disc savings saved save coupon voucher promo; qty quantity item
cashier operator server served serve waiter waitress salesperson staff clerk till; cash tendered tender
card visa mastercard master amex debit credit; return returnable exchange exchangeable swap; refund refundable
tip gratuity service
dessert pudding sweet afters dolci; starter appetiser appetizer antipasti; main entree; drink beverage
shut close closed closing; open opening; kid child children; senior pensioner concession; toilet bathroom restroom wc
wifi internet; phone call ring dial telephone; wage salary; dog pet; reply respond rsvp; wear dress
fabric material cotton polyester wool nylon linen silk elastane viscose acrylic leather ingredients
store keep storage refrigerate; appeal challenge contest dispute; portion serving; doctor dr gp
start begin; finish end; plate registration; cancel rearrange reschedule"""
_COURSES = {
    heading: course
    for course, headings in {
        "starters": "to start, to begin, small plates, first course",
        "mains": "to follow, large plates, big plates, second course",
        "desserts": "to finish, something sweet",
    }.items()
    for heading in headings.split(", ")
}
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b"
_RANGE = re.compile(rf"\b({_DAY})(?:\.? ?(?:-|\u2013|to|through|thru) ?({_DAY}))?", re.I)
_SPANS = {r"week ?days?": range(5), r"weekends?": range(5, 7), r"daily|every ?day|7 days a week": range(7)}


def words_in(text: str) -> list[str]:
    """In small letters with no accents. Figures are parted from letters, and have no zeros in front."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return [word.lstrip("0") or "0" for word in re.findall(r"[a-z]+(?:'[a-z]+)?|\d+", plain)]


def terms_in(text: str) -> list[str]:
    bare = (word.removesuffix("'s") for word in words_in(_COURSES.get(text.lower(), text)) if word not in FILLER)
    return list(dict.fromkeys(word for word in bare if len(word) > 1 or word.isdigit()))


@lru_cache(4096)
def stem(word: str) -> str:
    short = re.sub(r"(?<=[a-z]{3})(?:ies|ied|y|(?<!s)s)$", "", word)
    return re.sub(r"(?<=[a-z]{3})(?:(?<=([b-df-hj-np-tv-z]))\1)?(?:ing|ed|e)$", "", short)


_FAMILY = {stem(word): family for family in re.split(r"[;\n]", _FAMILIES) for word in family.split()}


def likeness(term: str, word: str) -> float:
    """Of two stems, by their letters: 1 for the same, less for a part or a word of the same family, or else 0."""
    if term == word:
        return 1.0
    if term.isdigit() or word.isdigit():
        return 0.0
    if len(term) > 3 and len(word) > len(term) + 1 and word.endswith(term):
        return 0.85
    shared = max(5, min(len(term), len(word)) - 1)
    if term[:shared] == word[:shared]:
        return 0.85
    return 0.8 * (_FAMILY.get(term, term) == _FAMILY.get(word))


def days_in(text: str) -> frozenset[int]:
    """Of the week, from 0 for Monday, with all that a range takes in."""
    days = {day for words, span in _SPANS.items() if re.search(rf"\b(?:{words})\b", text, re.I) for day in span}
    for start, end in _RANGE.findall(text):
        first, last = (_DAYS.index(each[:3].lower()) for each in (start, end or start))
        days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return frozenset(days)
