"""A request beside its English, so that whatever is said back of it can be in the asker's own words."""

from dataclasses import dataclass

Phrase = tuple[str, str]  # as it was said, and in English


@dataclass(frozen=True)
class Rendering:
    sentences: tuple[tuple[Phrase, ...], ...] = ()  # the latest first

    def as_said(self, english: str) -> str:
        """The shortest run of one sentence that holds most of these words. With none, they were never translated."""
        wanted, best, score = set(english.lower().split()), english, (0, 0)
        for phrases in self.sentences:
            held = [wanted.intersection(words.lower().split()) for _, words in phrases]
            places = [place for place, words in enumerate(held) if words]
            for first in places:
                for last in (each for each in places if each >= first):
                    if (own := (len(set().union(*held[first : last + 1])), first - last)) > score:
                        best, score = " ".join(said for said, _ in phrases[first : last + 1]), own
        return best
