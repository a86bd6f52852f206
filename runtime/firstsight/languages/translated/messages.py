"""A language's Fluent messages, with CLDR's plurals and its words for numbers."""

from enum import Enum
from functools import cached_property

from babel import Locale, UnknownLocaleError
from fluent.runtime import FluentBundle
from fluent.syntax import FluentParser, ast
from unicode_rbnf import RbnfEngine

from firstsight.errors import FirstsightError
from firstsight.languages.translated.folder import MESSAGES, Folder

_MOST_INLINE = 500  # characters of a value. Fluent refuses a long one, and a list of ingredients can be long
_STAND_IN = "\ufdd3{}\ufdd3"


class Lacking(FirstsightError):
    """The language has no words for this."""


def key(name: object) -> str:
    """As it stands in a message's id."""
    return str(name.name if isinstance(name, Enum) else name).lower().replace("_", "-").replace(" ", "-")


class Messages:
    def __init__(self, folder: Folder) -> None:
        self.code, path = folder.code, folder.path / MESSAGES
        try:
            self.locale = Locale.parse(self.code)
        except (UnknownLocaleError, ValueError) as error:
            raise FirstsightError(f"{folder.path} must be named by a language's code, such as fr.") from error
        resource = FluentParser(with_spans=False).parse(folder.text(MESSAGES))
        if junk := next((each for each in resource.body if isinstance(each, ast.Junk)), None):
            first = (junk.content or "").strip().partition("\n")[0]
            raise FirstsightError(f"{path} has a mistake at {first!r}: {junk.annotations[0].message}.")
        self.ids = [each.id.name for each in resource.body if isinstance(each, ast.Message)]
        self._bundle = FluentBundle([self.code], functions={"SPELL": self.spelt}, use_isolating=False)  # type: ignore[dict-item]
        self._bundle.add_resource(resource)

    def __call__(self, *path: object, **values: object) -> str:
        """The message whose id is the parts of the path. A truth becomes "yes" or "no", and an enum its key."""
        name = "-".join(map(key, path))
        pattern = self._bundle.get_message(name).value if self._bundle.has_message(name) else None
        if pattern is None:
            raise Lacking(f"The language {self.code} has no message {name}.")
        long = {each: value for each, value in values.items() if isinstance(value, str) and len(value) > _MOST_INLINE}
        given = {each: _STAND_IN.format(each) if each in long else _plain(value) for each, value in values.items()}
        text, errors = self._bundle.format_pattern(pattern, given)
        if errors:
            raise Lacking(f"The message {name} of the language {self.code} has a mistake: {errors[0]}.")
        text = " ".join(str(text).split())
        for each, value in long.items():
            text = text.replace(_STAND_IN.format(each), value)
        return text

    def spelt(self, number: int, form: str = "") -> str:
        """`form` is the end of the name of one of CLDR's rule sets, such as "cardinal-feminine"."""
        if not self._speller:
            return str(int(number))
        rules = [name for name in (f"spellout-{form}", "spellout-numbering") if name in self._speller.rulesets]
        return self._speller.format_number(int(number), ruleset_names=rules[:1]).text.replace("\u00ad", "")

    @cached_property
    def _speller(self) -> RbnfEngine | None:
        return RbnfEngine.for_language(self.code) if self.code in RbnfEngine.get_supported_languages() else None


def _plain(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return key(value) if isinstance(value, Enum) or value is None else value
