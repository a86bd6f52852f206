"""What all of a language's wording shares: nouns with their articles, colours that agree, lists and print."""

from collections.abc import Sequence

from firstsight.languages import quoting, runs
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated.messages import Lacking
from firstsight.languages.translated.names import Noun
from firstsight.languages.translated.pack import Pack
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Kind, Sentence, Source
from firstsight.meaning.page import Passage

_SILENT = dict.fromkeys(map(ord, "«»"))
UNMARKED = {"name": "", "gender": "none", "number": "one"}  # for a colour that is said of nothing in particular


class Phrasing:
    def __init__(self, pack: Pack) -> None:
        self.pack, self.say, self.code = pack, pack.say, pack.code

    def sentence(self, kind: Kind, source: Source, text: str) -> Sentence:
        """Whatever is not yet a run is in our own words."""
        start = next((place for place, each in enumerate(text) if each not in "¿¡«"), 0)
        text = text[:start] + text[start : start + 1].upper() + text[start + 1 :]
        for pattern, joined in self.pack.folder.about.spelling.joins:
            text = runs.outside(text, lambda own: pattern.sub(joined, own))  # noqa: B023
        return runs.finished(Sentence(kind, source, text), self.code, lambda own: own.translate(_SILENT))

    def notice(self, *path: object, **values: object) -> Sentence:
        return self.sentence("notice", "template", self.say(*path, **values))

    def noun(self, thing: str) -> Noun:
        """A user's own names are said as they are."""
        if noun := self.pack.things.nouns.get(thing):
            return noun
        if thing in built_in():
            raise Lacking(f"The language {self.code} has no name for {thing}.")
        return Noun(thing.replace("_", " "), "", "none")

    def thing(self, article: str, thing: str, many: bool = False) -> str:
        """`article` is "a", "the" or "any"."""
        return self.say("thing", article, **self.noun(thing).values(many))

    def colours(self, colours: Sequence[str], of: dict[str, str]) -> str:
        """Each is the English name of a hue, perhaps after "light" or "dark"."""

        def colour(words: str) -> str:
            shade, _, hue = (
                words.replace("gray", "grey").replace("golden", "gold").replace("navy blue", "navy").rpartition(" ")
            )
            return (
                self.say("shade", shade, colour=self.say("colour", hue, **UNMARKED))
                if shade
                else self.say("colour", hue, **of)
            )

        return self.listed(list(map(colour, colours)))

    def listed(self, parts: Sequence[str], joint: str = "and") -> str:
        return self.say("list", joint, first=", ".join(parts[:-1]), last=parts[-1]) if parts[1:] else "".join(parts)

    def own_name(self, taught: str) -> str:
        """Someone who teaches "mis llaves" is told of "tus llaves"."""
        first, _, rest = taught.partition(" ")
        yours = self.pack.folder.about.spelling.possessives.get(first.lower())
        return runs.plain(f"{yours} {rest}" if rest and yours else taught)

    def theirs(self, words: str) -> str:
        """Anyone else's words, which no rule of our spelling may change."""
        return runs.run(self.code, words, self.pack.numbers.spoken(words, sure=False))

    def printed(self, text: str, language: str, of_print: PrintLanguage) -> str:
        """Print that does not show its language is said in the listener's, with no convention taken for granted."""
        if language and language != self.code:
            return runs.settled(text, language, lambda each: of_print.spoken_in(language, each))
        return runs.settled(text, self.code, lambda each: self.pack.numbers.spoken(each, sure=bool(language)))

    def passage(self, passage: Passage, of_print: PrintLanguage, bare: bool = False) -> str:
        text = quoting.written(passage, lambda label: runs.run(self.code, *[self.say("label", label)] * 2))
        return self.printed(text.rstrip(".,: " * bare), quoting.language_of(passage, of_print), of_print)

    def spelt(self, text: str, cased: bool = True) -> str:
        """Character by character, with its case if that matters."""
        names = ((self.pack.numbers.character(each), cased and each.isupper()) for each in text)
        return ", ".join(self.say("capital", letter=name) if capital else name for name, capital in names)
