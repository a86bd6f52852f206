"""Open questions about a page. Their words seldom show that they are about print, so the picture has to."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from firstsight.languages.printed import Reply
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Handover
from firstsight.meaning.page import Cut, Page, Passage, Unread
from firstsight.meaning.queries import Fact, Intent, Query
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Notice, NotPrinted, Opening, PrintNote, Quote, Refusal, Remark, Unchecked
from firstsight.modes.context import Context, Step
from firstsight.policy import quotes

MOST_PAGES = 20  # to search in silence

_OF_A_PICTURE = (Intent.COLOUR, Intent.SIDES, Intent.MORE, Intent.WATCH, Intent.WAY_UP)
_OF_THE_WHOLE = (Intent.READ, Intent.DESCRIBE)  # which say something of any page
_OF_A_PRODUCT = (Fact.TITLE, Fact.FLAVOUR, Fact.DISPLAY)
_PAPER_SHARE = 0.3  # of what the recogniser takes the whole picture for


def answered(context: Context, query: Query, earlier: bool = False) -> Generator[Step, None, bool]:
    """False if it has said nothing, and the query is to go on its usual way."""
    printed, policy = context.tools.printed, context.policy
    if query.intent is Intent.IDENTIFY and query.unanswered and not (query.pointing or printed.is_open(query)):
        # It was kept from the language model as doubtful, but a quotation is no guess.
        query = replace(query, question=query.unanswered[0], unanswered=query.unanswered[1:])
    placed = any(target.taught or target.printed for target in query.targets)
    if query.intent in _OF_A_PICTURE or placed or not printed.is_open(query):
        return False
    if query.intent is Intent.FIND and any(printed.is_usual_legend(target.words) for target in query.targets):
        return False  # a sign passes for a page, and its direction is what is wanted
    if isinstance(policy.admit(quotes.of_a_page(query, named := printed.named_subject(query))), Refusal):
        return False
    refused = isinstance(policy.admit(query), Refusal)
    read_anyway = query.intent is Intent.LOOK_UP and query.fact not in _OF_A_PRODUCT and not (refused or query.choices)
    if not (read_anyway or (shows_a_page(context) and not _is_in_view(context, query))):
        return False
    yield Handover(to_model=False)
    page, reply, skipped = _best(context, query)
    if reply is None or not (reply.found or (shows_a_page(context) and query.intent not in _OF_THE_WHOLE)):
        return False
    lost = query.intent is Intent.FIND and any(target.own for target in query.targets)
    if (lost or (refused and named)) and not reply.found:
        return False
    # Only on a page may the print overrule what the question was taken to touch.
    subject = reply.subject or (query.subject if query.subject and not shows_a_page(context) else None)
    if isinstance(policy.admit(quotes.of_a_page(query, subject)), Refusal):
        return False
    yield from policy.once(Notice(Remark.EARLIER)) if earlier else ()
    yield from _told(page, reply)
    yield from [Notice(Remark.PAGES_UNSEARCHED)] * (skipped or (reply.partial and page.count > 1))
    yield from offer(page, reply.passages, more=page.count > 1 or bool(page.barcodes))
    return True


def shows_a_page(context: Context) -> bool:
    """Banknotes are paper too. So are signs in the street, whose words must not seem to answer whether to go."""
    if context.view.frame().typeset is not None:
        return True
    whole = context.view.glance.evidence.whole
    return bool(
        whole.share(Trait.PAPER, "label")[0] - whole.share("money", "street_sign", "road_sign")[0] >= _PAPER_SHARE
    )


def quoted(passages: Sequence[Passage], opening: Opening = Opening.FIRST) -> Iterator[Quote]:
    """Each is opened afresh, unless it follows on in the same block, so that two are never heard as one."""
    for index, passage in enumerate(passages):
        follows = index and passage.rows[0].block == passages[index - 1].rows[-1].block
        yield Quote(passage, Opening.NONE if follows else Opening.ALSO if index else opening)


def comments(page: Page, passages: Sequence[Passage]) -> Iterator[Quote]:
    """Any of them may overrule what is printed."""
    said = " ".join(passage.text for passage in passages)
    yield from (Quote(each, Opening.ALSO) for each in page.comments if each.text not in said)


def gaps(page: Page) -> Iterator[PrintNote]:
    if page.cut:
        yield PrintNote(Cut(page.cut))
    yield from (PrintNote(each) for each in Unread if each in page.unread and each is not Unread.BARCODE)
    yield from map(PrintNote, page.scripts)


def offer(page: Page, passages: Sequence[Passage], more: bool) -> Iterator[Notice]:
    words = sum(len(row.words) for row in page.rows)
    if more or words > sum(len(passage.words) for passage in passages):
        yield Notice(Remark.OFFER_REST)


def was_skipped(page: Page) -> bool:
    """Or it is the last that will be searched, of more."""
    return not page.unread.isdisjoint((Unread.PAGE, Unread.COSTLY_PAGE)) or page.number == MOST_PAGES < page.count


def _is_in_view(context: Context, query: Query) -> bool:
    """The keys that lie on a letter are not to be sought in its words."""
    if query.intent not in (Intent.FIND, Intent.COUNT):
        return False
    ids, catalogue = [each for target in query.targets for each in target.ids], context.policy.catalogue
    seen = (thing for thing in context.view.scene.things if thing.support >= Support.POSSIBLE)
    return any(catalogue.is_a(thing.id, *ids) for thing in seen)


def _best(context: Context, query: Query) -> tuple[Page, Reply | None, bool]:
    """The first page that answers, or else the first that has print; and whether any before it was not searched."""
    tools, skipped = context.tools, False
    first: tuple[Page, Reply | None] = Page(), None
    for page in islice(context.view.pages(), MOST_PAGES):
        study = partial(tools.printed.study, page, lambda texts: tools.encoder.embed(texts))
        with context.view.timed("page"):
            reply = context.view.once(("study", page.number), "outline", study).reply(query)
        if page.rows and (reply is None or reply.found):
            return page, reply, skipped
        first = first if first[0].rows else (page, reply)
        skipped |= was_skipped(page)
    return *first, skipped


def _told(page: Page, reply: Reply) -> Iterator[Step]:
    if not reply.found:
        yield Notice(Remark.NEAREST) if reply.passages else NotPrinted(Fact.WORD, reply.missing)
    yield from filter(None, [reply.reckoning])
    yield from quoted(reply.passages)
    yield from comments(page, reply.passages) if reply.passages or reply.reckoning else ()
    yield from [Notice(Remark.LIST_GOES_ON)] * reply.goes_on
    if reply.unreckoned:
        yield Notice(Remark.CANNOT_RECKON)
    if reply.found and reply.missing:
        yield NotPrinted(Fact.WORD, reply.missing)
    if reply.unchecked:
        yield Unchecked(reply.unchecked)
    if reply.doubtful:
        yield from gaps(replace(page, unread=page.unread | {Unread.PRINT}))
    elif reply.partial or reply.subject or not reply.found:
        yield from gaps(page)
