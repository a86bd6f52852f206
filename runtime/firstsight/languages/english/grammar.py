"""Plurals, articles and lists."""

import re
from collections.abc import Sequence

_UNCHANGED = "sheep deer moose bison salmon trout fish goldfish jellyfish starfish skis scissors aircraft cattle"
_IRREGULAR = {word: word for word in _UNCHANGED.split()} | {
    "person": "people",
    "man": "men",
    "woman": "women",
    "gentleman": "gentlemen",
    "snowman": "snowmen",
    "child": "children",
    "mouse": "mice",
    "goose": "geese",
    "foot": "feet",
    "tooth": "teeth",
    "ox": "oxen",
    "cactus": "cacti",
    "tomato": "tomatoes",
    "potato": "potatoes",
    "mango": "mangoes",
    "mosquito": "mosquitoes",
    "domino": "dominoes",
}
_VOWEL_SOUND = re.compile(r"(?i:(?!uni|uke|ukulele|ute|uti|use|usb|eu|ewe|one\b)[aeiou]|hour|herb\b)|(?:MP3|SD|SUV|X-)")


def plural(name: str) -> str:
    head, of, rest = name.partition(" of ")
    if of:
        return f"{plural(head)} of {rest}"
    *first, last = name.split()
    if last in _IRREGULAR:
        last = _IRREGULAR[last]
    elif re.search(r"(?:kni|wi)fe$|(?:cal|el|wol|lea|loa|scar)f$", last):
        last = last[: last.rindex("f")] + "ves"
    elif re.search(r"[^aeiou]y$", last):
        last = last[:-1] + "ies"
    else:
        last += "es" if last.endswith(("s", "ch", "sh", "x")) else "s"
    return " ".join([*first, last])


def with_article(name: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(name) else 'a'} {name}"


def listed(parts: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def capitalised(text: str) -> str:
    """Unlike str.capitalize, it leaves "TV" alone."""
    return text[:1].upper() + text[1:]
