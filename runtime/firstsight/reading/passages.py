"""Rows into what is spoken as one sentence: a row of a table, a sentence of prose, or the lines of a sign."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from firstsight.languages.printed import Flow
from firstsight.meaning.page import Found, Mark, Part, Passage, Row

# Past this many letters, a passage ends with its row. The first is short, so that speech starts at once.
_FIRST_LETTERS, _FIRST_TYPESET_LETTERS, _LETTERS, _MOST_LETTERS = 45, 110, 240, 400


def passages(findings: Iterable[Found], flow: Flow) -> Iterator[Part]:
    """All but the rows pass through, in their places."""
    waiting: list[Row] = []
    first = True
    for found in findings:
        runs_on = isinstance(found, Row) and waiting and found.block == waiting[0].block and not found.tabular
        runs_on = runs_on and not (isinstance(found, Row) and _is_the_next_item(waiting[0], found, flow))
        if waiting and not runs_on:
            yield Passage(tuple(waiting))
            waiting, first = [], False
        if not isinstance(found, Row):
            yield found
            continue
        for part, ends in [(found, True)] if found.tabular else _sentences(found, flow):
            waiting.append(part)
            letters = sum(len(row.text) for row in waiting)
            # A file's next row costs only its speech, so it is waited for if it would still make a short passage.
            short = max(_FIRST_LETTERS, _FIRST_TYPESET_LETTERS - len(found.text)) if found.typeset else _FIRST_LETTERS
            enough = short if first else _LETTERS
            long = part.words[-1] is found.words[-1] and letters >= enough
            over = part.words[-1] is found.words[-1] and found.typeset and not found.followed
            if ends or over or letters >= _MOST_LETTERS or (long and flow.may_pause_after(part.words[-1].text)):
                yield Passage((*waiting[:-1], replace(part, unfinished=not ends and found.followed)))
                waiting, first = [], False
    if waiting:
        yield Passage(tuple(waiting))


def _is_the_next_item(begun: Row, row: Row, flow: Flow) -> bool:
    """A number may as well end a wrapped sentence, so it needs one before it."""
    first = row.words[0].text
    return flow.opens_an_item(first) and (len(first) == 1 or flow.opens_an_item(begun.words[0].text))


def _sentences(row: Row, flow: Flow) -> Iterator[tuple[Row, bool]]:
    """The row in parts, each with whether it ends a sentence. A footnote's number stays with the sentence before it."""
    if len(row.cells) > 1:
        yield row, flow.ends_sentence(row.words[-1].text, "")
        return
    (cell,), start, last = row.cells, 0, ""
    for index, word in enumerate(cell.words, 1):
        following = cell.words[index] if index < len(cell.words) else None
        last = last if word.mark is Mark.FOOTNOTE else word.text
        ends = flow.ends_sentence(last, following.text if following else "")
        if ends or not following:
            yield replace(row, cells=(replace(cell, words=cell.words[start:index]),)), ends
            start = index
