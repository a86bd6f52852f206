"""Look up: the sentences or rows of print that answer a question, and then an offer of the rest."""

from collections.abc import Iterator, Sequence

from firstsight.languages.printed import Lines
from firstsight.meaning.events import Handover, Seen
from firstsight.meaning.page import Cut, Page, Passage, Unread
from firstsight.meaning.queries import Fact, Query
from firstsight.meaning.statements import Headline, Notice, NotPrinted, Opening, PrintNote, Quote, Remark, WayUp
from firstsight.modes.context import Context, Step

# What was not read could undo what was, as a warning undoes a dose.
_CONDITIONAL = (Fact.DOSE, Fact.INGREDIENTS, Fact.WARNING, Fact.COOKING)
_MOST_PAGES = 20  # to search in silence


def look_up(context: Context, query: Query) -> Iterator[Step]:
    assert query.fact
    printed = context.tools.printed
    yield Handover(to_model=False)
    first: tuple[Page, Lines] | None = None
    pages, skipped = 0, False
    for page in context.view.pages():
        answer, pages = printed.look_up(page, query.fact, query.targets), pages + 1
        if answer.exact:
            yield from (PrintNote(code, asked=query.fact) for code in answer.barcodes)
            named = (PrintNote(code, context.view.taught.name_of(code)) for code in page.barcodes)
            yield from (note for note in named if note.own_name and query.fact is Fact.TITLE)
            yield from _quotes(answer.passages, Opening.FIRST)
            yield from _comments(page, answer.passages)
            if answer.rivals:
                yield Notice(Remark.CANNOT_TELL_WHICH)
            if answer.missing:
                yield NotPrinted(query.fact, answer.missing)
            if query.fact in _CONDITIONAL:
                yield from _gaps(page)
            elif query.fact is Fact.TITLE and page.cut:  # half a title would pass for the whole
                yield PrintNote(Cut(page.cut))
            yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
            yield from _offer(page, answer.passages, more=pages > 1 or len(page.barcodes) > len(answer.barcodes))
            return
        if first is None or (page.rows and not first[0].rows):
            first = page, answer
        skipped |= not page.unread.isdisjoint((Unread.PAGE, Unread.COSTLY_PAGE)) or pages == _MOST_PAGES < page.count
        if pages == _MOST_PAGES:
            break
    assert first
    page, answer = first
    if not page.rows:
        yield from _without_print(context, page)
        yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
        return
    yield NotPrinted(query.fact, answer.missing)
    nearest = answer.passages or printed.look_up(page, Fact.TITLE).passages
    yield from _quotes(nearest, Opening.FIRST if answer.passages else Opening.LARGEST)
    yield from _comments(page, nearest) if answer.passages else ()
    yield from _gaps(page)
    yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
    yield from _offer(page, nearest, more=pages > 1 or bool(page.barcodes))


def way_up(context: Context, query: Query) -> Iterator[Step]:
    """From the print alone, since the language model says no whichever way up a thing is."""
    yield Handover(to_model=False)
    if not (top := context.view.top):
        context.view.check()
    yield WayUp(top) if top else Notice(Remark.CANNOT_TELL_WAY_UP)


def _quotes(passages: Sequence[Passage], opening: Opening) -> Iterator[Quote]:
    """Each is opened afresh, unless it follows on in the same block, so that two are never heard as one."""
    for index, passage in enumerate(passages):
        follows = index and passage.rows[0].block == passages[index - 1].rows[-1].block
        yield Quote(passage, Opening.NONE if follows else Opening.ALSO if index else opening)


def _comments(page: Page, quoted: Sequence[Passage]) -> Iterator[Quote]:
    """Any of them may overrule what is printed."""
    said = " ".join(passage.text for passage in quoted)
    yield from (Quote(each, Opening.ALSO) for each in page.comments if each.text not in said)


def _gaps(page: Page) -> Iterator[PrintNote]:
    if page.cut:
        yield PrintNote(Cut(page.cut))
    yield from (PrintNote(each) for each in Unread if each in page.unread and each is not Unread.BARCODE)


def _offer(page: Page, quoted: Sequence[Passage], more: bool) -> Iterator[Notice]:
    words = sum(len(row.words) for row in page.rows)
    if more or words > sum(len(passage.words) for passage in quoted):
        yield Notice(Remark.OFFER_REST)


def _without_print(context: Context, page: Page) -> Iterator[Step]:
    """What is in view tells the asker whether to turn the thing round, or to aim elsewhere."""
    yield from (PrintNote(code, context.view.taught.name_of(code)) for code in page.barcodes)
    if page.unread:
        yield from (Notice(Remark.UNREADABLE_TEXT) if each is Unread.PRINT else PrintNote(each) for each in page.unread)
        return
    context.view.check()  # only now, because a page of fine print can pass for a blank one
    yield Notice(Remark.NO_TEXT)
    yield Seen(context.view.scene)
    yield Headline(context.headline()[:1])
