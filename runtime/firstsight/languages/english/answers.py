"""Short answers, and what to do when there is none."""

from firstsight.languages import ENGLISH, quoting, runs
from firstsight.languages.english.grammar import capitalised, listed, with_article
from firstsight.languages.english.names import Names
from firstsight.languages.english.notices import notice
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.answers import Answer, Hindrance, Kind, Lead, NoAnswer
from firstsight.meaning.events import Sentence

_REMEDIES = {
    Hindrance.BLUR: "Hold still, move back a little, and try again.",
    Hindrance.DARK: "Try again in more light.",
    Hindrance.FINGER: "Move your finger off the lens, and try again.",
    Hindrance.UNREADABLE: "Hold still, move closer to the print, and try again.",
    Hindrance.OTHER_SIDE: "Turn {} round, and try again.",
    Hindrance.VIEW: "Try from further back, or from another side.",
}
_LEADS = {Lead.CANNOT_TELL: "I can't tell. ", Lead.NO_MORE: "I can't tell more. ", None: ""}
_YES_OR_NO = {(True, False): "Yes.", (True, True): "Probably.", (False, False): "No.", (False, True): "Probably not."}


def sentence(statement: Answer | NoAnswer, names: Names, of_print: PrintLanguage) -> Sentence:
    if isinstance(statement, NoAnswer):
        thing = f"the {names.name(statement.thing)}" if statement.thing else "it"
        return notice(_LEADS[statement.lead] + _REMEDIES[statement.hindrance].format(thing))
    hedged, words = statement.hedged, _words(statement, names)
    quoted = tuple(words.split()) if statement.passage else ()
    if statement.passage and (language := quoting.language_of(statement.passage, of_print)) not in ("", ENGLISH):
        words = runs.run(language, words, of_print.spoken_in(language, words))
    if statement.yes is not None:
        text = _YES_OR_NO[statement.yes, hedged]
    elif statement.named and statement.about:
        name, verb = names.subject(statement.about[0].id, 1)
        text = f"The {name} {'may be' if hedged else verb} {words}."
    else:
        text = f"Possibly {words}." if hedged else f"{capitalised(words)}."
    return Sentence("headline", statement.by, text, statement.about, hedged, quoted=quoted)


def _words(answer: Answer, names: Names) -> str:
    if answer.colours:
        return listed(answer.colours)
    if not answer.words and answer.id:
        return names.indefinite(answer.id)
    one = answer.id and names.countable(answer.id) and not answer.words.endswith("s")
    a_name = answer.kind is Kind.NAME or (answer.kind is Kind.OPEN and names.named(answer.words))
    return with_article(answer.words) if one and a_name else answer.words
