"""From a request's words to a Query.

A few plain forms are settled by rule. For the rest, a head that was trained on blind people's questions gives the
chance of each intent and of each dangerous subject, and keywords catch what it might miss. A Query only says what is
asked: the policy decides whether that is answered.
"""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from firstsight.languages import Embedder, Suspicion
from firstsight.languages.english import subjects
from firstsight.languages.english.names import Names
from firstsight.languages.english.understanding import forms, heads, keys, print_wanted
from firstsight.languages.english.understanding.choices import choices_in
from firstsight.languages.english.understanding.commands import strange_words, wish_of
from firstsight.languages.english.understanding.doubts import FOR_THE_MODEL, WHAT_IS_THIS, suspected, unguessed
from firstsight.languages.english.understanding.judge import ON_FOOT, PRINTED, Judge, gravest
from firstsight.languages.english.understanding.parts import clauses, unanswered
from firstsight.languages.english.understanding.targets import sought_in, target_of, without_commas
from firstsight.languages.english.understanding.tidy import sentences, tidy
from firstsight.meaning.catalogue import PLACE, Trait
from firstsight.meaning.queries import Fact, Intent, Query, Subject, Target
from firstsight.meaning.wishes import Wish

_FEWEST_TO_JUDGE, _ENGLISH = 4, 0.25  # words, and the share of them that English would have among the common ones
_NAMING = (Intent.IDENTIFY, Intent.LOOK_UP, Intent.OPEN, Intent.MONEY, Intent.CLOTHES)
_ON_FURNITURE = re.compile(r"(?:on|under|by) (?:the|my|this) (?:table|desk|shelf|counter|floor|bed|couch|sofa|chair)")
_NO_LABEL_TELLS = re.compile(
    r"""\b(?:mou?ld\w*|spoil\w*|rott?\w*|raw|cooked|undercooked|fresh|stale|bad|off|done|ripe|look\w*|still|edible
    |colou?r)\b""",
    re.VERBOSE,
)


class Understanding:
    def __init__(self, encoder: Embedder, names: Names) -> None:
        self._judge, self._names = Judge(encoder, names), names
        self._suspicion: Suspicion | None = None

    def suspecting(self, suspicion: Suspicion) -> "Understanding":
        """For one request that was asked in another language."""
        wary = copy(self)
        wary._suspicion = suspicion
        return wary

    def question(self, words: str) -> Query | None:
        """None if there are no words."""
        if not tidy(words):
            return None
        parts = sentences(words)
        if not parts:  # a greeting, or thanks
            return Query(Intent.IDENTIFY, pointing=True, question=WHAT_IS_THIS)
        if self._foreign(" ".join(parts)):
            return Query(Intent.OPEN, subject=Subject.UNKNOWN, question=parts[0])
        choices = choices_in(words, self._names)
        listed = _listed(words, choices)
        query, doubtful = self._whole(parts, listed)
        left = unanswered(query, listed, lambda clause: self._whole([clause], [clause])[0])
        offering = next((clause for clause in listed if choices and f" {choices[-1]}" in clause), None)
        if offering == query.question or (offering and query.intent in _NAMING and not forms.WAY_UP.search(offering)):
            # "What is this? Tea or coffee?" is one question.
            left = tuple(clause for clause in left if clause != offering)
            query = self._choosing(replace(query, question=offering, choices=choices))
        query = replace(query, unanswered=(*query.unanswered, *left))
        query = unguessed(query) if doubtful and not query.subject else query
        query = suspected(query, self._suspicion) if self._suspicion and not query.subject else query
        return replace(query, genuine=any(map(forms.GENUINE.search, parts)))

    def sought(self, words: str) -> Query:
        """What find is given: a thing's name, or a whole request for it."""
        parts = sentences(without_commas(words))
        printed = self._keys(parts[0], sought=True) if len(parts) == 1 else ()
        return Query(Intent.FIND, printed) if printed else self._sought(parts)

    def wish(self, words: str) -> Wish | None:
        return wish_of(words)

    def strange_words(self, words: str) -> int:
        return strange_words(words, self._names)

    def _sought(self, parts: list[str]) -> Query:
        keywords = [subjects.by_keyword(part) for part in parts if not self._only_names(part)]
        return Query(Intent.FIND, self._targets(parts), gravest([each for each in keywords if each in ON_FOOT]))

    def _whole(self, parts: list[str], listed: list[str]) -> tuple[Query, bool]:
        """The head judges whole sentences, and what is answered is the first clause that asks."""
        asked = sorted(listed or parts, key=lambda part: not forms.QUESTION.match(part))
        keyword = gravest([subjects.by_keyword(part) or self._in_food(part) for part in parts])
        if query := self._by_form(asked, keyword):
            return query, False
        intent, learned, doubtful = self._judge.verdict(parts, asked)
        if intent is Intent.LIGHT and keyword is Subject.APPLIANCE and all(map(subjects.names_only_lamps, parts)):
            keyword = None
        theirs = self._suspicion.subject if self._suspicion else None
        return self._query(intent, asked, gravest([keyword, learned]) or theirs), doubtful

    def _by_form(self, asked: list[str], keyword: Subject | None) -> Query | None:
        first, intents = asked[0], {forms.intent_of(part) for part in asked}
        if printed := self._keys(first):  # where a key is tells nothing of the machine's state
            return Query(Intent.FIND, printed, question=first)
        if intents == {Intent.FIND}:
            query = self._sought(asked)
            if not query.targets and keyword:
                return Query(Intent.FIND, subject=keyword, question=first)
            return replace(query, targets=tuple(map(self._as_described, query.targets)), question=first)
        if all(map(forms.MORE.fullmatch, asked)):
            return self._more(asked[-1], keyword)
        if len(intents) == 1 and (intent := intents.pop()):
            return self._query(intent, asked, keyword)
        if len(asked) == 1 and forms.PLACE.fullmatch(first):  # which no vehicle in view makes dangerous
            return Query(Intent.OPEN, (Target("place", (PLACE,)),), question=first)
        if forms.asks_way_up(first):
            return Query(Intent.WAY_UP, subject=keyword if keyword in ON_FOOT else None, question=first)
        if print_wanted.PASSWORD_WANTED.fullmatch(first) and keyword not in ON_FOOT:
            return Query(Intent.LOOK_UP, fact=Fact.PASSWORD, question=first)
        if len(asked) == 1 and not _of_a_state(first, keyword) and (intent := self._boxed(first)):
            return self._query(intent, asked, keyword)
        return None

    def _keys(self, sentence: str, sought: bool = False) -> tuple[Target, ...]:
        """A strange word may seem to touch a danger. It is then sought as print alone, and only on a panel."""
        if printed := keys.keys_in(sentence, self._names, sought):
            return printed
        words = keys.bare_name(sentence, self._names, sought)
        subject = self._subject_of(Target(words)) if words else None
        return (Target(words, subject=subject, printed=bool(subject)),) if words and (subject or not sought) else ()

    def _more(self, sentence: str, keyword: Subject | None) -> Query:
        match = forms.MORE.fullmatch(sentence)
        about = (match["about"] or match["described"] or "") if match else ""
        if forms.WHOLE_PICTURE.fullmatch(about):
            return Query(Intent.MORE, pointing=True, question=sentence)
        subject = None if self._only_names(about) else keyword or self._judge.danger_in(sentence, guessed=True)
        targets = tuple(sought_in(about, self._names))
        return Query(Intent.MORE, targets, subject, pointing=not targets, question=sentence)

    def _foreign(self, text: str) -> bool:
        words = text.split()
        known = sum(word in heads.common_words() or bool(self._names.named(word)) for word in words)
        return not re.search("[a-z0-9]", text) or (len(words) >= _FEWEST_TO_JUDGE and known < len(words) * _ENGLISH)

    def _in_food(self, sentence: str) -> Subject | None:
        """ "What is in this cake?" asks for its ingredients, where "what is in this can?" asks what it is."""
        inside = re.fullmatch(r"what is (?:in|inside) (.+)", sentence)
        target, has = target_of(inside[1], self._names) if inside else None, self._names.catalogue.has
        dish = target and any(has(each, Trait.FOOD) and not has(each, Trait.PACKAGE) for each in target.ids)
        return Subject.ALLERGEN if dish else None

    def _boxed(self, sentence: str) -> Intent | None:
        """Where, or how many, of things that have names, with nothing else said of them but what they are on."""
        intent = Intent.COUNT if forms.COUNTING.match(sentence) else Intent.FIND
        if intent is Intent.FIND and not forms.SEEKING.match(sentence):
            return None
        targets = sought_in(sentence, self._names)
        said = [qualifier for target in targets for qualifier in target.qualifiers]
        plain = all(target.ids for target in targets) and all(map(_ON_FURNITURE.fullmatch, said))
        kinds = (kind for target in targets for kind in target.ids)
        worth = intent is Intent.COUNT and any(kind in ("money", "banknote") for kind in kinds)
        return intent if targets and plain and not worth else None

    def _query(self, intent: Intent, asked: list[str], subject: Subject | None) -> Query:
        first = asked[0]
        if print_wanted.asks_for_word(first):
            intent = Intent.LOOK_UP
        if intent in (Intent.FIND, Intent.COUNT) and subject and not _of_a_state(first, subject):
            # To be asked where a traffic light or the pills are is not to be asked what they show, or which they are.
            subject = None if forms.asks_for_things(first) and self._only_names(first) else subject
        query = Query(intent, subject=subject, pointing=bool(forms.POINTING.search(first)), question=first)
        if subject is not None:
            return self._touching(query, asked)
        match intent:
            case Intent.LOOK_UP:
                return _looking_up(query, asked, Fact.WORD)
            case Intent.FIND | Intent.COUNT:
                targets = self._targets(asked)
                return replace(query, targets=targets) if targets else replace(query, intent=Intent.IDENTIFY)
            case Intent.SIDES:
                return replace(query, sides=forms.sides_in(" ".join(filter(forms.intent_of, asked)) or first))
            case Intent.COLOUR:
                found = (sought_in(forms.coloured_in(part), self._names) for part in asked)
                meant = next(filter(None, found), [])
                targets = tuple(target for target in meant if target.ids)
                query = replace(query, unanswered=tuple(each.words for each in meant if targets and not each.ids))
                of_a_part = any(each.qualifiers for each in meant) or forms.coloured_in(first).startswith("the ")
                return replace(query, pointing=not (targets or (meant and of_a_part)), targets=targets)
            case Intent.VERIFY | Intent.OPEN:
                return self._for_the_model(query, first)
            case Intent.CLOTHES:
                otherwise = self._for_the_model(query, first)
                return replace(query, targets=self._mentioned(first), otherwise=otherwise)
            case Intent.LIGHT if forms.LAMP_STATE.search(first):
                return replace(query, targets=(Target("light", ("light_fitting",)),), pointing=True)
            case Intent.MONEY:
                return replace(query, otherwise=_looking_up(query, asked, Fact.TITLE))
        return query

    def _touching(self, query: Query, asked: list[str]) -> Query:
        """As print would answer it, unless no label could. The policy decides whether print may."""
        text, subject = " ".join(asked), query.subject
        if query.intent is Intent.READ and forms.READING.search(text):
            return query
        usual = {Subject.MEDICINE: Fact.TITLE, Subject.ALLERGEN: Fact.INGREDIENTS}
        looked_up = _looking_up(query, asked, usual.get(subject, Fact.WORD) if subject else Fact.WORD)
        if subject is Subject.ALLERGEN and looked_up.fact is not Fact.EXPIRY and _NO_LABEL_TELLS.search(text):
            return replace(query, intent=Intent.VERIFY if _yes_or_no(asked[0]) else Intent.OPEN)
        to_read = query.intent in PRINTED and (looked_up.fact is Fact.DISPLAY or bool(forms.READING.search(text)))
        return replace(looked_up, implied=not to_read)

    def _for_the_model(self, query: Query, sentence: str) -> Query:
        fragment = not forms.QUESTION.match(sentence)  # such as "clean?"
        yes_or_no = _yes_or_no(sentence) or (fragment and query.intent is Intent.VERIFY)
        query = replace(query, intent=Intent.VERIFY if yes_or_no else Intent.OPEN, targets=self._mentioned(sentence))
        if not (target := self._named_in(sentence) if yes_or_no else None):
            return query
        named = bool(target.ids) and not (target.qualifiers and self._restricted(target))
        return replace(query, pointing=True, fact=Fact.TITLE if named else None, targets=(target,))

    def _named_in(self, sentence: str) -> Target | None:
        """In "is this a banana?" or "is this cheddar?", but not in "is this shiny?" or "is that dog sitting?"."""
        what = forms.IS_THIS.fullmatch(sentence)
        target = target_of(what["what"], self._names) if what else None
        if not what or not target or what["article"]:
            return target
        words = what["what"]
        if not words.endswith(target.words) or re.search(r" an? ", words):
            return None
        return target if target.ids or not (forms.describes(words) or self._names.mentions(words)) else None

    def _mentioned(self, sentence: str) -> tuple[Target, ...]:
        things = (Target(sentence[each.start : each.end], (each.id,)) for each in self._names.mentions(sentence))
        return tuple(things) or tuple(map(Target, forms.SOMEONE.findall(sentence)[:1]))

    def _choosing(self, query: Query) -> Query:
        """Between names, as in "is this a cat or a dog?", it asks what the thing is and nothing of its state."""
        if query.otherwise:
            otherwise = replace(query.otherwise, question=query.question, choices=query.choices)
            return replace(query, otherwise=self._choosing(otherwise))
        if query.subject or query.intent not in (Intent.IDENTIFY, *FOR_THE_MODEL):
            return query
        offered = [target_of(each, self._names) for each in query.choices]
        named = all(each and each.ids and not each.qualifiers for each in offered)
        fact = Fact.TITLE if named else None
        return replace(query, intent=Intent.OPEN, fact=fact, targets=self._mentioned(query.question))

    def _targets(self, parts: list[str]) -> tuple[Target, ...]:
        """Those of every clause that asks for a thing. If none does, those of the likeliest to name one."""
        found = {part: targets for part in parts if (targets := sought_in(part, self._names))}
        named = [part for part in found if found[part][0].ids]
        chosen = [part for part in found if forms.asks_for_things(part) or self._only_names(part)]
        sought = dict.fromkeys(target for part in chosen or named[:1] or list(found)[:1] for target in found[part])
        return tuple(replace(target, subject=self._subject_of(target)) for target in sought)

    def _subject_of(self, target: Target) -> Subject | None:
        keyword = subjects.by_keyword(" ".join([*target.qualifiers[:1], target.words]))
        if target.ids:
            signal = any(self._names.catalogue.has(each, Trait.SIGNAL) for each in target.ids)
            return keyword if keyword is Subject.SIGNAL and target.qualifiers and not signal else None
        if not target.words.isascii() and not re.search("[a-z]", target.words):
            return Subject.UNKNOWN
        return keyword or self._judge.danger_in(f"find {target.words}")

    def _as_described(self, target: Target) -> Target:
        """To be shown the ring "that is still hot" would be heard as an answer, though that part is unchecked."""
        if target.subject or not target.qualifiers:
            return target
        subject = self._judge.danger_in(" ".join(["find the", target.words, *target.qualifiers]))
        # To find "the cake with no nuts" is to find a cake, but to find "nuts in the cake" is to say what is in it.
        a_dish = subject is Subject.ALLERGEN and not re.fullmatch(subjects.ALLERGEN, target.words, re.VERBOSE)
        return target if a_dish else replace(target, subject=subject)

    def _restricted(self, target: Target) -> bool:
        return any(self._names.catalogue.has(each, Trait.SIGNAL, Trait.VEHICLE) for each in target.ids)

    def _only_names(self, sentence: str) -> bool:
        targets = sought_in(sentence, self._names)
        return bool(targets) and all(target.ids and not target.qualifiers for target in targets)


def _listed(words: str, choices: Sequence[str]) -> list[str]:
    """A request's clauses, with the items of any list kept apart."""
    may_list = (forms.asks_for_things, forms.coloured_in, print_wanted.fact_in, print_wanted.asks_for_word)
    lists = any(test(part) for part in sentences(words) for test in may_list)
    lists &= not (choices and any(map(forms.coloured_in, sentences(words))))
    return clauses(sentences(without_commas(words) if lists else words))


def _looking_up(query: Query, asked: list[str], otherwise: Fact) -> Query:
    fact, targets = print_wanted.wanted(asked, otherwise)
    others = (print_wanted.wanted([part], otherwise) for part in asked if forms.REQUEST.match(part))
    targets = tuple(dict.fromkeys((*targets, *(each for alike, more in others if alike is fact for each in more))))
    return replace(query, intent=Intent.LOOK_UP, fact=fact, targets=targets)


def _of_a_state(sentence: str, subject: Subject | None) -> bool:
    """ "Any nuts?" and "is there a stove on?" only sound like searches."""
    switched = sentence.endswith((" on", " off")) and not sentence.startswith(("wh", "on "))
    return subject is Subject.ALLERGEN or (subject is Subject.APPLIANCE and switched)


def _yes_or_no(sentence: str) -> bool:
    return bool(forms.YES_NO.match(sentence)) and not re.search(r" or (?!not$)", sentence)
