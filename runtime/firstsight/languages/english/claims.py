"""A model's sentence, parsed once into the claims that could be made of it."""

import re
from collections.abc import Iterator, Sequence

from firstsight.languages.english import guard
from firstsight.languages.english.grammar import with_article
from firstsight.languages.english.names import Names
from firstsight.meaning.statements import Claim, Sighting, Topic

# Where a sentence can end and still be whole.
_JOINT = re.compile(
    r",|;| (?:and|while|with|which|that|who|as|but|near|next to|beside|in|on|at|by|against|under|behind|inside|for"
    r"|from|during|towards?|across|along|down|through|over|into|to|around)\b"
)
_LOOSE_END = guard.words(
    r"""an? the is are and or with of to in on at its their has have be very next made located placed positioned
    situated seen visible shown covered filled surrounded topped holding wearing carrying using looking appears? seems?
    close out up full part front top ready about trying leaning attached dressed parked set arranged wrapped tied"""
)
# The model is least reliable once it runs on to a second claim.
_SECOND_CLAIM = re.compile(r",? (?:and|while|but) (?:the|there|it|they|is|are|has|have)\b")
# True of nearly everything, so not worth the listener's time.
_EMPTY = re.compile(
    r"(?:placed |located |sitting |present )?on the (?:floor|ground|surface)|visible|.* something"
    r"|.*\b(?:the|this) (?:image|picture|photo|frame|scene)\b.*"
    r"|an? (?:fruit|vegetable|food|type of|kind of)\b.*"
)
# What is left of "is a woman" once it is made neutral.
_ONLY_A_PERSON = re.compile(
    r"(?:The (?:person is|people are)|It is) (?:wearing )?(?:a person|(?:a group of )?people)\b"
)
_OWN_SUBJECT = re.compile(r"(.+?)(?: (?:is|are|has|have|was|were|looks?|seems?|appears?|of|in|on)\b.*)?")
_BESIDE_COLOURS = frozenset({"in", "and", "light", "dark", "bright", "color", "colored", "colour", "coloured"})
_COLOURS = guard.words(
    "black white silver gr[ae]y beige cream tan red brown orange yellow gold(?:en)? green blue purple violet pink"
)
_WEARING = " wearing"
_ITS_SUBJECT = re.compile(r"\s*(?:(?:The(?: [\w-]+){1,3}?|It|They|He|She)(?: is| are|'s|'re) )?")
_IDLE = guard.words(
    """an? the is are and or with of to in on at its their has have be some placed located positioned made colou?r\\w*
    having using wearing holding held worn by near next beside inside around through front top person people
    floor ground room down"""
)
_SELDOM_ALONE = ("shoe", "sock", "glove", "ski_pole", "cloud", "leaf")
_ENDING = re.compile(r"(?:(?<=\w{3})(?:ing|ed|en|s|e|y))+$")


class Tongue:
    def __init__(self, names: Names) -> None:
        self._names = names

    def subject(self, sighting: Sighting) -> tuple[str, str]:
        return self._names.subject(sighting.id, len(sighting.things))

    def claims(self, opener: str, text: str, finished: bool, tokens: Sequence[tuple[int, float]]) -> Iterator[Claim]:
        starts = [text[: joint.start()].rstrip(" ,;") for joint in reversed(list(_JOINT.finditer(text)))]
        for part in (text, *(each for each in starts if each.strip() and not _LOOSE_END.fullmatch(each.split()[-1]))):
            least_probability = min((chance for start, chance in tokens if start < len(part)), default=1.0)
            yield _claim(opener, part, finished or part != text, least_probability, self._names)

    def replies(self, opener: str, text: str, finished: bool, tokens: Sequence[tuple[int, float]]) -> Iterator[Claim]:
        start = subject.end() if (subject := _ITS_SUBJECT.match(text)) else 0
        own = [(place - start + 1, chance) for place, chance in tokens if place >= start - 1]
        words = f" {text[start : start + 1].lower()}{text[start + 1 :]}".replace(" gray", " grey")
        words = re.sub(r"^ in( [\w ]+) colou?r\b", r"\1", words)
        return self.claims(opener, words, finished, own)

    def nouns(self, text: str) -> dict[str, str]:
        names, nouns = self._names, {}
        for each in names.mentions(text):
            many = text[each.start : each.end].lower() == names.plural(each.id).lower()
            nouns[each.id] = names.plural(each.id) if many else names.indefinite(each.id)
        return nouns

    def noun(self, thing: str, colours: str = "") -> str:
        names = self._names
        paired = names.catalogue.is_a(thing, *_SELDOM_ALONE)
        words = f"{colours} {names.plural(thing) if paired else names.name(thing)}".strip()
        return with_article(words) if names.countable(thing) and not paired else words

    def gist(self, words: str) -> frozenset[str]:
        stems = (_ENDING.sub("", word) for word in re.findall(r"[^\W_]+", _IDLE.sub("", words.lower())))
        return frozenset(re.sub(r"(\w)\1$", r"\1", stem) for stem in stems)


def _claim(opening: str, text: str, whole: bool, least_probability: float, names: Names) -> Claim:
    opener = opening.removesuffix(_WEARING)  # which is part of what is claimed
    own = opening[len(opener) :] + text
    words = guard.neutral(" ".join(own.split())).rstrip(".!?").removesuffix(" in color")
    sentence = f"{opener} {words}."
    topics = guard.topics_in(sentence, len(opener))
    if _ONLY_A_PERSON.match(sentence):
        topics.append(Topic.PERSONAL)
    if _SECOND_CLAIM.search(own):
        topics.append(Topic.SECOND_CLAIM)
    if not whole:
        topics.append(Topic.UNFINISHED)
    of_a_thing = opener.startswith("The ")
    just_a_name = names.named(re.sub(r"^(?:an?|the) ", "", words)) and not _COLOURS.fullmatch(words)
    if not words or (of_a_thing and (_EMPTY.fullmatch(words.removeprefix("wearing ")) or just_a_name)):
        topics.append(Topic.NOTHING_NEW)
    telling = [word for word in re.findall(r"\w+", words) if word not in _BESIDE_COLOURS]
    return Claim(
        sentence,
        words,
        tuple(topics),
        guard.subject_in(sentence),
        frozenset(mention.id for mention in names.mentions(sentence) if mention.start >= len(opener)),
        about=_about(words, names) if opener == "The" else None,
        colours=tuple(telling) if all(map(_COLOURS.fullmatch, telling)) else (),
        least_probability=least_probability,
    )


def _about(words: str, names: Names) -> str:
    """The thing that the model chose to speak of. Words that name nothing known stand for themselves."""
    subject = _OWN_SUBJECT.fullmatch(words)
    head = subject[1] if subject else words
    last = names.mentions(head)[-1:]
    return last[0].id if last and last[0].end == len(head) else head
