"""All that is made from one language's folder. Each part is made when it is first wanted."""

from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from firstsight import languages
from firstsight.languages.translated.commands import Commands
from firstsight.languages.translated.folder import Folder
from firstsight.languages.translated.glossary import Glossary
from firstsight.languages.translated.names import Things
from firstsight.languages.translated.rendering import Renderer
from firstsight.meaning.catalogue import built_in

if TYPE_CHECKING:
    from firstsight.languages.translated.messages import Messages
    from firstsight.languages.translated.numbers import Numbers


class Pack:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.code = self.folder.code

    @cached_property
    def say(self) -> "Messages":
        """Fluent is imported only now, so that English pays nothing for it."""
        from firstsight.languages.translated.messages import Messages

        return Messages(self.folder)

    @cached_property
    def numbers(self) -> "Numbers":
        from firstsight.languages.translated.numbers import Numbers

        return Numbers(self.folder, self.say, self.things)

    @cached_property
    def things(self) -> Things:
        return Things(self.folder)

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.folder, self.things, cast(languages.Plurals, languages.load().names(built_in())))

    @cached_property
    def renderer(self) -> Renderer:
        return Renderer(self.folder, self.glossary)

    @cached_property
    def commands(self) -> Commands:
        return Commands(self.folder, self.glossary)


pack_at = cache(Pack)
