"""A request is put into English and understood there, so that one policy rules on every language.

The glossary can garble a request, or lack its words. So the language's own examples are a second witness to danger,
and a question with a word that was not translated is never put to the language model.
"""

from dataclasses import replace
from functools import cached_property

from firstsight.languages import Conversing, Embedder, Suspicion, Suspicious
from firstsight.languages.translated.examples import Examples, examples_in
from firstsight.languages.translated.pack import Pack
from firstsight.languages.translated.rendering import Rendered
from firstsight.meaning.catalogue import Catalogue
from firstsight.meaning.conversation import FollowUp, History
from firstsight.meaning.queries import Query, Target
from firstsight.meaning.rendering import Rendering
from firstsight.meaning.wishes import Wish

# The lead from which a request is taken to touch a subject, and that from which it gets no guess.
_DANGER, _DOUBT = 0.28, 0.02
_KEPT_SENTENCES = 12  # of earlier requests, whose words a follow-up may lean on


class Understanding:
    def __init__(self, pack: Pack, encoder: Embedder, english: Suspicious) -> None:
        self._folder, self._renderer, self._commands = pack.folder, pack.renderer, pack.commands
        self._encoder, self._english = encoder, english

    def question(self, words: str) -> Query | None:
        rendered = self._renderer.rendered(words)
        query = self._wary(rendered).question(rendered.english)
        return query and self._own(query, rendered.rendering)

    def sought(self, words: str) -> Query:
        rendered = self._renderer.rendered(words, asking=False)
        return self._own(self._english.sought(rendered.english), rendered.rendering)

    def follow_up(self, words: str, history: History, english: Conversing, catalogue: Catalogue) -> FollowUp | None:
        rendered = self._renderer.rendered(words)
        if not (follow := english.follow_up(rendered.english, history, self._wary(rendered), catalogue)):
            return None
        earlier = [each.query.rendering for each in reversed(history.exchanges) if each.query.rendering]
        sentences = rendered.rendering.sentences + (earlier[0].sentences[:_KEPT_SENTENCES] if earlier else ())
        return replace(follow, query=self._own(follow.query, Rendering(sentences)))

    def wish(self, words: str) -> Wish | None:
        return self._commands.wish(words)

    def strange_words(self, words: str) -> int:
        wish = self.wish(words)
        return 0 if wish and not wish.words else len(self._renderer.rendered(words).unknown)

    def _wary(self, rendered: Rendered) -> Suspicious:
        subject, lead = self._examples.danger_in(rendered.english)
        suspicion = Suspicion(subject if lead >= _DANGER else None, lead >= _DOUBT, rendered.unknown)
        return self._english.suspecting(suspicion)

    @cached_property
    def _examples(self) -> Examples:
        rendered = [(self._renderer.rendered(words).english, label) for words, label in examples_in(self._folder)]
        return Examples(rendered, self._encoder)

    def _own(self, query: Query, rendering: Rendering) -> Query:
        def named(target: Target) -> Target:
            """What was taught as "mis llaves" is found as "las llaves" too."""
            said = rendering.as_said(" ".join([target.words, *target.qualifiers]))
            names = (f"{each} {said}".strip() for each in ("", *self._folder.about.spelling.determiners))
            return replace(target, other_names=tuple(names))

        return replace(query, targets=tuple(map(named, query.targets)), rendering=rendering)
