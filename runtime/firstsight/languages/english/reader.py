"""The rules of English print, through which that of other languages is matched too."""

from firstsight.languages.english import cautions, facts, flow, legends, medicines, misreadings, numbers, pages
from firstsight.languages.english.pages import routing
from firstsight.languages.english.readouts import display_words
from firstsight.languages.printed import Flow, Misreadings


class Reader:
    misreadings: Misreadings = misreadings
    flow: Flow = flow
    spoken, look_up = staticmethod(numbers.spoken), staticmethod(facts.look_up)
    is_open, named_subject = staticmethod(routing.is_open), staticmethod(routing.named_subject)
    study = staticmethod(pages.Study)
    signs_in, is_signal = staticmethod(cautions.signs_in), staticmethod(cautions.is_signal)
    legend_fit, is_usual_legend = staticmethod(legends.fit), staticmethod(legends.is_usual)
    display_words = staticmethod(display_words)
    is_a_medicines, strengths = staticmethod(medicines.is_a_medicines), staticmethod(medicines.strengths)
