"""What becomes of a question that is not refused, but may be dangerous or may have been mistranslated."""

from dataclasses import replace

from firstsight.languages import Suspicion
from firstsight.languages.english.understanding import forms
from firstsight.meaning.queries import Fact, Intent, Query, Subject

WHAT_IS_THIS = "what is this"
FOR_THE_MODEL = (Intent.VERIFY, Intent.OPEN)

# Word for word, a long question is seldom English, nor is any but a short one that does not begin as a question.
_MOST_WORDS, _MOST_UNASKING_WORDS = 9, 4
_NAMES = (Fact.TITLE, Fact.FLAVOUR)
_NO_GUESS = (Intent.READ, Intent.MORE, Intent.WATCH)


def suspected(query: Query, suspicion: Suspicion) -> Query:
    """Nothing is guessed of a word that was not translated, unless it is the name of a thing to be found."""
    asked, doubtful = query.question.split(), suspicion.doubtful
    named = all(each.ids or each.printed or each.subject for each in query.targets)
    if query.intent in (Intent.FIND, Intent.COUNT):
        plain = named and (forms.intent_of(query.question) or asked[:1] == ["where"])
        return _withheld(query) if doubtful and not plain else query
    if query.intent is Intent.VERIFY and query.fact is Fact.TITLE and not query.targets[0].qualifiers:
        doubtful = False  # "is this an avocado?"
    misshapen = len(asked) > _MOST_UNASKING_WORDS and not forms.REQUEST.match(query.question)
    if not (doubtful or misshapen or len(asked) > _MOST_WORDS) and suspicion.untranslated.isdisjoint(asked):
        return query
    if query.intent is Intent.LOOK_UP:  # with a subject, the model has no say in a name or a flavour
        return replace(query, subject=Subject.UNKNOWN, implied=False) if query.fact in _NAMES else unguessed(query)
    harmless = query.intent in _NO_GUESS or (query.intent in (Intent.DESCRIBE, Intent.MONEY) and not doubtful)
    return unguessed(query) if harmless else _withheld(query)


def unguessed(query: Query) -> Query:
    """What may be dangerous is not put to the language model. The asker hears what is there, and what was left."""
    if query.intent is Intent.LOOK_UP:
        return replace(query, implied=bool(query.choices))
    if query.otherwise:
        return replace(query, otherwise=unguessed(query.otherwise))
    asks_a_name = query.intent in (Intent.IDENTIFY, Intent.DESCRIBE) and forms.NAMING.search(query.question)
    if asks_a_name or query.intent not in (Intent.IDENTIFY, Intent.DESCRIBE, Intent.COLOUR, *FOR_THE_MODEL):
        return query
    return _withheld(query)


def _withheld(query: Query) -> Query:
    return Query(Intent.IDENTIFY, question=WHAT_IS_THIS, unanswered=(query.question, *query.unanswered))
