"""Which questions are put to a page's entries. A plain request for one `Fact` is better served by its finder."""

import re

from firstsight.languages.english import cautions, facts, subjects
from firstsight.languages.english.pages.asked import CARRIED, Task, Want, asked_in
from firstsight.languages.english.pages.index import Index
from firstsight.languages.english.pages.terms import terms_in
from firstsight.languages.english.understanding import forms, print_wanted
from firstsight.meaning.page import Page
from firstsight.meaning.queries import Fact, Intent, Query, Subject, Target

_APPEARANCE = "|".join(sorted(forms.APPEARANCES - {"open", "closed"}))
_LOOKS = re.compile(
    rf"""\b(?:colou?r\w*|{forms.COLOUR_WORD}$|hand\ ?writ\w+|pictures?\ (?:of|on)|(?:this|the)\ (?:picture|photo|image)
    |looks?(?:\ like|$)|blurr\w+|(?:front|back|right|other)\ side|logo|shape|blank|focus
    |legible|readable|crumpled|folded|whole\ page|language|font)\b
    |^(?:is|are)\ (?:this|it|that|the\ (?:page|paper))\ (?:{_APPEARANCE})$""",
    re.VERBOSE,
)
_OF_THE_BILL = re.compile(
    r"\b(?:total|owe[ds]?|owing|balance|amount\ due|bill|invoice|receipt)\b(?<!on\ this\ bill)(?<!on\ this\ receipt)",
    re.X,
)
_WHAT_IT_IS = re.compile(r"(?:what|which) (?:\w+ )*(?:(?:is|are) (?:this|it|that|these)(?: \w+){0,2}|is|are|holding)")
_OF_READING = frozenset(
    terms_in("text words written writing print printed label page paper letter aloud everything rest screen")
)
_IDLE = frozenset(terms_in("pay paid spend spent charged amount money due number shop store restaurant place company"))
_DIET = re.compile(
    r"""\b(?:free|without|no|not|allerg\w+|intoleran\w+|vegan|vegetarian|halal|kosher|co?eliac|gluten|lactose|safe
    |suitable|contains?|ingredients?)\b|^(?!what).*\b(?:eat|drink)\b""",
    re.VERBOSE,
)
_NAMES = (Fact.ADDRESSEE, Fact.SENDER, Fact.TITLE)  # of which "who do I report to?" and "can I make it?" ask none
_ASKS = re.compile(r"(?:what|which|anything|tell me (?:about )?the|read (?:me |out )*the|is there)\b")
_SAYS = re.compile(r"\b(?:says?|text|written|words)\b")
_IS_IT = re.compile(r"(?:is|are) (?:this|it|these|that|they) (?!ok|safe|all|suitable)")


def named_fact(query: Query) -> Fact | None:
    """Its own words ask for it, so that it is no guess of the head's."""
    return query.fact if query.fact is print_wanted.fact_in(query.question) else None


def is_open(query: Query) -> bool:
    question, fact = query.question, named_fact(query)
    asked = asked_in(question)
    if not question or _LOOKS.search(question) or print_wanted.asks_for_word(question):
        return False
    if asked.task not in (Task.PICK, Task.FIRST, Task.LAST):
        return fact not in (Fact.DOSE, Fact.WORD)
    asked = asked_in(question, picking=True)
    if (asked.want is None and not _ASKS.match(question)) or (query.intent is Intent.READ and _SAYS.search(question)):
        return False
    if query.choices and _IS_IT.match(question):
        return False
    if query.intent is Intent.VERIFY and query.fact:  # "is this a receipt?"
        return False
    if fact is Fact.WORD:  # a nutrient, whose finder would give all fat for one kind of it
        return bool(re.search(r"\b(?:\w*saturated|trans|added)\b", question))
    if fact in (Fact.EXPIRY, Fact.WARNING, Fact.PASSWORD, Fact.LINK):
        return False
    if fact in (Fact.DOSE, Fact.INGREDIENTS, Fact.COOKING):  # whose words have everyday senses too
        return True
    if fact is None:
        bare = asked.want in (None, Want.PLURAL, Want.WHETHER) or re.search(r"\b(?:says?|read|see)\b", question)
        return bool(set(asked.terms) - _OF_READING) or not bare
    own = question if fact is Fact.TOTAL else print_wanted.PATTERNS[fact].sub(" ", question)
    others = set(asked.terms) & set(terms_in(own)) - _IDLE - _OF_READING
    if fact is Fact.TOTAL:
        several = " and " in question or " plus " in question
        return several or (
            not _OF_THE_BILL.search(question)
            and (bool(others) or not re.match(r"(?:how much|what) (?!.*already)", question))
        )
    return bool(others) or (not has_another_way(query) and fact in _NAMES)


def needs_a_finder(index: Index, query: Query, subject: Subject | None) -> bool:
    """No line is picked by its meaning where a near miss could do harm."""
    fact, page = query.fact, index.page
    if subject is Subject.MEDICINE and fact in (Fact.DOSE, Fact.TITLE):
        return fact is Fact.DOSE or bool(re.match(rf"which\b|{_IS_IT.pattern}|{_WHAT_IT_IS.pattern}$", query.question))
    if subject is Subject.ALLERGEN and (_DIET.search(query.question) or not index.goods):
        return fact is not Fact.INGREDIENTS or bool(named_subject(query) or named_fact(query) or allergens_in(query))
    if fact is Fact.INGREDIENTS and named_fact(query):
        return bool(facts.look_up(page, fact).passages) and not index.goods
    return fact is Fact.COOKING and facts.look_up(page, fact).exact


def allergens_in(query: Query) -> list[Target]:
    return list(map(Target, re.findall(rf"\b{subjects.ALLERGEN}\b", query.question, re.VERBOSE)))


def has_another_way(query: Query) -> bool:
    """Whether a finder, or the look of the thing, may answer where no line does. A total is no answer for a part."""
    fact = named_fact(query)
    if fact is Fact.DATE:
        return bool(re.search(r"\bdated?\b", query.question))
    if fact in _NAMES:
        return not re.search(r"\b(?:i|we)\b.*\b(?:to|for|make)\b|\w's name", query.question)
    partly = fact in (None, Fact.TOTAL, Fact.PRICE, Fact.DOSE, Fact.INGREDIENTS, Fact.WORD)
    return not partly or bool(_WHAT_IT_IS.fullmatch(query.question))


def named_subject(query: Query) -> Subject | None:
    """Its own words touch it."""
    return subjects.by_keyword(query.question)


def subject_on(page: Page, query: Query) -> Subject | None:
    """The head takes many a plain question about a page for a dangerous one. So the print must bear its guess out."""
    text = " ".join(row.text for row in page.rows).lower()
    signs = cautions.signs_in(text)
    if CARRIED.search(query.question) and not signs.dose_of_medicine:
        return subjects.by_keyword(asked_in(query.question).question)
    if named := named_subject(query):
        return named
    if signs.dose_of_medicine and (query.subject or query.fact is Fact.DOSE):
        return Subject.MEDICINE
    if query.subject and re.search(r"\b(?:ok|okay|all ?right|fine|safe|harm\w*|hurt|risk\w*)\b", query.question):
        return query.subject
    if query.subject is Subject.MEDICINE or query.fact is Fact.DOSE:
        return Subject.MEDICINE if cautions.Sign.MEDICINE in signs else None
    if query.subject is Subject.ALLERGEN or query.fact is Fact.INGREDIENTS:
        labelled = re.search(r"\b(?:ingredients|allerg\w+|contains?)\b", text)
        return Subject.ALLERGEN if labelled or allergens_in(query) else None
    guarded = query.subject in (Subject.HEALTH, Subject.HAZARD, Subject.APPLIANCE)
    return query.subject if guarded and query.subject and subjects.PATTERNS[query.subject].search(text) else None
