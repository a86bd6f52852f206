"""Look up: the sentences or rows of print that answer a question, and then an offer of the rest."""

from collections.abc import Iterator

from firstsight.languages.printed import Lines
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Handover, Seen
from firstsight.meaning.page import Cut, Page, Unread
from firstsight.meaning.queries import Fact, Query
from firstsight.meaning.statements import Headline, Notice, NotPrinted, Opening, PrintNote, Remark
from firstsight.modes import displays
from firstsight.modes.context import Context, Step
from firstsight.modes.page import MOST_PAGES, comments, gaps, offer, quoted, shows_a_page, was_skipped

# What was not read could undo what was, as a warning undoes a dose.
_CONDITIONAL = (Fact.DOSE, Fact.INGREDIENTS, Fact.WARNING, Fact.COOKING)


def look_up(context: Context, query: Query) -> Iterator[Step]:
    assert query.fact
    printed = context.tools.printed
    yield Handover(to_model=False)
    if query.fact is Fact.DISPLAY and (yield from displays.asked(context)):
        return
    first: tuple[Page, Lines] | None = None
    pages, skipped = 0, False
    for page in context.view.pages():
        answer, pages = printed.look_up(page, query.fact, query.targets), pages + 1
        if answer.exact:
            yield from (PrintNote(code, asked=query.fact) for code in answer.barcodes)
            named = (PrintNote(code, context.view.taught.name_of(code)) for code in page.barcodes)
            yield from (note for note in named if note.own_name and query.fact is Fact.TITLE)
            yield from quoted(answer.passages)
            yield from comments(page, answer.passages)
            if answer.rivals:
                yield Notice(Remark.CANNOT_TELL_WHICH)
            if answer.missing:
                yield NotPrinted(query.fact, answer.missing)
            if query.fact in _CONDITIONAL:
                yield from gaps(page)
            elif query.fact is Fact.TITLE and page.cut:  # half a title would pass for the whole
                yield PrintNote(Cut(page.cut))
            yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
            yield from offer(page, answer.passages, more=pages > 1 or len(page.barcodes) > len(answer.barcodes))
            return
        if first is None or (page.rows and not first[0].rows):
            first = page, answer
        skipped |= was_skipped(page)
        if pages == MOST_PAGES:
            break
    assert first
    page, answer = first
    if not page.rows:
        yield from _without_print(context, page)
        yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
        return
    yield NotPrinted(query.fact, answer.missing)
    # To hear which medicine or food it is may settle the matter. Any other print would only be in the way.
    nearest = answer.passages or (printed.look_up(page, Fact.TITLE).passages if query.subject else ())
    yield from quoted(nearest, Opening.FIRST if answer.passages else Opening.LARGEST)
    yield from comments(page, nearest) if answer.passages else ()
    yield from _remedy(context, page)
    yield from [Notice(Remark.PAGES_UNSEARCHED)] * skipped
    yield from offer(page, nearest, more=pages > 1 or bool(page.barcodes))


def _remedy(context: Context, page: Page) -> Iterator[Step]:
    """What would bring more print into view. A page is all there, but a thing in the hand has other sides."""
    if page.cut or page.unread or page.scripts:
        yield from gaps(page)
    if not page.cut and not shows_a_page(context):
        yield Notice(Remark.TURN_IT_ROUND)


def _without_print(context: Context, page: Page) -> Iterator[Step]:
    """What is in view tells the asker whether to turn the thing round, or to aim elsewhere."""
    yield from (PrintNote(code, context.view.taught.name_of(code)) for code in page.barcodes)
    if page.unread or page.scripts:
        yield from map(PrintNote, page.scripts)
        yield from (Notice(Remark.UNREADABLE_TEXT) if each is Unread.PRINT else PrintNote(each) for each in page.unread)
        return
    context.view.check()  # only now, because a page of fine print can pass for a blank one
    yield Notice(Remark.NO_TEXT)
    yield Seen(context.view.scene)
    yield Headline(first := context.headline()[:1])
    if any(context.policy.catalogue.has(each.id, Trait.PACKAGE, Trait.PAPER) for each in first):
        yield Notice(Remark.TURN_IT_ROUND)
