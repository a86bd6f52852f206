"""From a glossary's English, phrase by phrase, to English order. docs/translating.md gives the form of a rule."""

import re
from collections.abc import Sequence

from firstsight.errors import FirstsightError
from firstsight.languages.translated.glossary import OTHER, Sense

_COMMA = f"{OTHER}:, "
_FIXED = {"^": f"(?:^|(?<={_COMMA}))", "$": f"(?=$|{_COMMA})", "*": f"((?:(?!{_COMMA})\\S+ )*?)"}


class Order:
    def __init__(self, rules: Sequence[tuple[str, str]]) -> None:
        self._rules = [(_pattern(before), after.split()) for before, after in rules]
        for (pattern, after), rule in zip(self._rules, rules, strict=True):
            if any(not 0 < int(each) <= pattern.groups for each in re.findall(r"\d+", " ".join(after))):
                raise FirstsightError(f"The rule {list(rule)} names a part that it does not have.")

    def applied(self, senses: Sequence[Sense]) -> list[Sense]:
        text = "".join(f"{each.kind}:{each.english.replace(' ', '_')} " for each in senses)
        for pattern, after in self._rules:
            text = pattern.sub(lambda match: "".join(_part(each, match) for each in after), text)  # noqa: B023
        return [Sense(each[2:].replace("_", " "), each[0]) for each in text.split()]


def _pattern(rule: str) -> re.Pattern[str]:
    pattern = r"(?<!\S)"
    for item in rule.split():
        names = item.strip("!").rstrip("?+").split("|")
        one = "|".join(rf"{each}:\S*" if each.isupper() else rf"\w:{re.escape(each)}" for each in names)
        repeat = item[-1] if item[-1] in "?+" else ""
        pattern += _FIXED.get(item) or (f"(?!(?:{one}) )" if item[0] == "!" else f"((?:(?:{one}) ){repeat})")
    return re.compile(pattern)


def _part(item: str, match: re.Match[str]) -> str:
    if item.isdigit():
        return match[int(item)]
    kind, _, parts = item.rpartition(":")
    pieces = (match[int(each)].split() if each.isdigit() else [f"{OTHER}:{each}"] for each in parts.split("+"))
    return f"{kind or OTHER}:{'_'.join(each[2:] for piece in pieces for each in piece)} "
