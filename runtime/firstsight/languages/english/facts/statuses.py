"""Print anywhere on a page that can undo its date or its sum: "Status: Cancelled", "Do not pay"."""

import re

from firstsight.languages.english.facts.spans import Print, Span

_VOID = r"cancell?ed|void(?:ed)?\W*$|withdrawn|superseded"
OF_A_DATE = re.compile(
    rf"""\b(?:{_VOID}|postponed|re-?(?:scheduled|arranged|booked)|(?:been|is|was|have)\ (?:moved|changed)|moved\ to
    |called\ off|on\ hold|provisional(?:ly)?|tentative|unconfirmed|(?:not(?:\ yet)?(?:\ been)?|to\ be)\ confirmed|tbc
    |(?:not|cannot|no\ longer)\ (?:be\ )?(?:go(?:ing)?\ ahead|tak(?:e|ing)\ place)|no\ longer|do\ not\ (?:attend|come)
    |we\b.{{0,30}}\b(?:cancel|postpone|move|re-?schedule|re-?arrange)|^\W*cancellation(?:\ notice)?\W*$)(?!\w)""",
    re.I | re.VERBOSE,
)
OF_A_SUM = re.compile(
    rf"""\b(?:{_VOID}|(?:do\ not|don't|no\ need\ to)\ (?:(?:need|have)\ to\ )?(?:pay|send\ (?:a\ )?payment)|not\ a\ bill
    |nothing\ (?:more\ )?to\ pay|no\ payment\ (?:is\ )?(?:due|needed|required|necessary)|in\ credit|credit\ note|we\ owe
    |paid\ in\ full|^paid\W*$|(?:been|already)\ (?:paid|refunded|waived)|(?:by|your)\ direct\ debit|auto-?\ ?pay
    |past\ due|overdue|arrears)(?!\w)""",
    re.I | re.VERBOSE,
)
_FIELD = re.compile(r"^(?!marital)(?:\w+ )?status\b", re.I)
_SUPPOSED = re.compile(
    r"\b(?:if|unless|(?:can|cannot|may|could)(?: not)? be|(?:can|may) (?:also )?pay|sign up)\b", re.I
)


def of(page: Print, undoing: re.Pattern[str]) -> list[Span]:
    """A field called Status, whatever it holds; and what is said to be so, rather than what may be."""
    fields = [_filled(page, cell) for cell in page.cells if _FIELD.match(cell.text)]
    rows = (hit for row in page.rows for hit in row.found(undoing))
    sentences = (hit for sentence in page.sentences for hit in sentence.found(undoing))
    supposed = {spot for each in page.sentences for hit in each.found(_SUPPOSED) for spot in each.onwards(hit).spots}
    stated = (hit for hit in dict.fromkeys((*rows, *sentences)) if hit.spots[-1] not in supposed)
    legible = (hit for hit in (*fields, *stated) if any(word.sure for word in hit.spots[0].cell.words))
    return list(legible)


def _filled(page: Print, label: Span) -> Span:
    line = next(line for line in page.lines if label.spots[0] in line.spots).onwards(label)
    return line if re.search(r"\w", _FIELD.sub("", line.text)) else line + page.below(label)
