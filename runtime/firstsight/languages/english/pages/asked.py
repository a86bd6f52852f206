"""What a question wants of a page, by its words alone."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from firstsight.languages.english.pages.terms import days_in, terms_in, words_in

PAGE = r"""(?:letters?|pages?|papers?|documents?|notices?|notes?|forms?|leaflets?|flyers?|posters?|menus?|receipts?
    |bills?|invoices?|statements?|e ?mail|messages?|invitation|sheet|timetable|labels?|tags?|signs?|mail|post)"""
# What is taken along is no dose.
CARRIED = re.compile(r"\b(?:take|have)((?: \w+){0,2}) (?:with (?:me|us|him|her|them)|along)\b")
NUMBERS = {
    word: number
    for number, words in enumerate(
        ["a an one", "two both couple pair", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
    for word in words.split()
} | {"eleven": 11, "twelve": 12, "dozen": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}


class Task(Enum):
    PICK = auto()  # the lines that answer
    GIST = auto()
    LIST = auto()  # of all that is priced
    COUNT = auto()  # the same
    LEAST = auto()
    MOST = auto()
    DIFFERENCE = auto()
    SHARE = auto()  # of a bill, among so many
    PERCENTAGE = auto()  # of a bill
    UNDER = auto()
    OVER = auto()
    FIRST = auto()  # of a timetable
    LAST = auto()


class Want(Enum):
    """The kind of value."""

    MONEY = auto()
    TIME = auto()
    WHEN = auto()
    DURATION = auto()
    NUMBER = auto()
    PERSON = auto()
    PLACE = auto()
    CONDITION = auto()
    REASON = auto()
    MANNER = auto()
    PAYMENT = auto()  # the way of it
    ACTION = auto()  # that is asked of the reader
    PLURAL = auto()
    WHETHER = auto()


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.VERBOSE)


_IT = rf"(?:(?:this|that|the|my|our)\ (?:\w+\ )?{PAGE}|this|it|that|here)"
_MONEY = r"(?:pounds?|dollars?|euros?|quid|bucks|ringgit|rupees?)"
_FIGURE = rf"(?P<whole>\d+|{'|'.join(word for word, number in NUMBERS.items() if number > 1)})"
_BOUND = rf"\ (?:an?\ )?(?P<whole>\d+|{'|'.join(NUMBERS)})(?:\ (?P<cents>\d\d))?(?:\ {_MONEY}|$)"
_COSTLY = r"(?:expensive|costly|pricey)"
_GOODS = r"(?:items?|things|stuff|products|groceries|purchases|shopping|dishes|food|prices|charges)"
# They are tried in order. What each matches is no part of what is sought.
_TASKS = {
    Task.SHARE: _rule(
        rf"(?:split|shar|divid)\w*\ (?:\w+\ ){{0,4}}?{_FIGURE}(?!\ \d)|half\ (?:of\ )?the\ (?:total|bill)"
    ),
    Task.PERCENTAGE: _rule(rf"(?<!\d\ ){_FIGURE}\ (?:per\ ?cent\ (?:tip|of)|tip)"),
    Task.UNDER: _rule(
        rf"(?:under|below|(?:less|cheaper)\ than|up\ to|(?<=get\ )for|(?<=have\ )for|afford\ \w+){_BOUND}"
    ),
    Task.OVER: _rule(rf"(?:over|above|(?:more|dearer)\ than){_BOUND}"),
    Task.DIFFERENCE: _rule(rf"difference|how\ much\ (?:more|less|cheaper|dearer)(?:\ {_COSTLY})?"),
    Task.LEAST: _rule(
        rf"""cheap(?:er|est)|(?:less|least)\ {_COSTLY}|costs?\ (?:me\ )?(?:less|(?:the\ )?least)|most\ affordable
        |less(?=\ than\ the\b)
        |(?:low|small)e(?:r|st)(?:\ (?:price[sd]?|cost|charge|amount))?"""
    ),
    Task.MOST: _rule(
        rf"""(?:dear|prici|costli)e(?:r|st)|(?:more|most)\ {_COSTLY}|(?:costs?|spend)\ (?:me\ )?(?:more|(?:the\ )?most)
        |more(?=\ than\ the\b)
        |(?:high|bigg|larg)e(?:r|st)(?:\ (?:price[sd]?|cost|charge|amount|expense))?"""
    ),
    Task.COUNT: _rule(rf"^how\ many\ (?:different\ )?{_GOODS}"),
    Task.LIST: _rule(
        rf"""^what\ (?:{_GOODS}\ |all\ |else\ )?(?:did|have|has|am|are|was|were)\ (?:i|we|they)
            \ (?:just\ |been\ |being\ )?
            (?:buy(?:ing)?|bought|get|got|order(?:ed)?|purchased?|have|had|eat|drink|spend\ \w+\ on
            |(?:pay(?:ing)?|paid|charged?|billed?)\ (?:me\ |us\ )?for)(?:\ (?:on\ |in\ )?{_IT})?$
        |^what\ (?:is|was)\ (?:on|in)\ (?:this|the|my|our)\ (?:menu|receipt|bill|invoice|order|list)$
        |^what\ (?:do|does|can)\ (?:they|you|i|we)\ (?:have|sell|serve|offer|order|do\ here)$
        |^(?:what|which|list|read|tell)\ (?:(?:me|us|out|are|were|all)\ )*(?:the\ )?(?:{_GOODS}|\w+\ prices)
            (?:\ are\ there|(?:\ (?:are|were))?\ (?:on|in)\ {_IT})?$|itemi[sz]e"""
    ),
    Task.GIST: _rule(
        rf"""^what\ (?:is|was)\ {_IT}\ (?:an?\ \w+\ |\w+\ )??(?:all\ )?
            (?:about|regarding|concerning|in\ \w+\ (?:with|to))$
        |^what\ (?:is|was)\ (?:this|the|that)\ (?:(?:an?\ )?\w+\ ){{0,2}}for$
        |^what\ (?:is|does)\ {_IT}\ (?:telling|tell|asking|ask|want|mean)(?:\ \w+){{0,3}}$
        |^what\ (?:(?:kind|sort|type)\ of\ )?{PAGE}\ is\ (?:this|it)$|^what\ is\ this\ {PAGE}$
        |^what\ do\ they\ want(?:\ from\ me)?$
        |^(?:why|what(?=\ \w+\ they\ .*about$))\ .*\b(?:writ\w+|wrote|sent\ (?:me\ )?this|contact\w+)\b.*
        |summar\w+|gist|sum\ (?:it|this)\ up|main\ points?|(?:subject|topic|purpose)(?=\ of|$)"""
    ),
    Task.FIRST: _rule(r"first|earliest"),
    Task.LAST: _rule(r"last(?=\ \w)(?!\ (?:year|month|week|time|for))|latest|final"),
}
_WANTS = {
    Want.TIME: _rule(r"what\ times?|(?<!many\ )hours|how\ (?:early|late)"),
    Want.DURATION: _rule(r"how\ (?:long|soon|often|many\ (?=days|weeks|months|minutes)\w+)"),
    Want.WHEN: _rule(r"^when|(?:what|which)\ (?:days?|date|month)|by\ when"),
    Want.MONEY: _rule(
        r"""how\ much(?=$|\ (?:is|are|was|were|for|would|will|does|do|did|to|an?|the|money)\b)
        |costs?|prices?|altogether|together|in\ total
        |total\ (?:for|of)|(?:comes?|add\ up)\ to$|^what\ would\b(?=.*\bbe$)"""
    ),
    Want.NUMBER: _rule(r"how\ (?:many|much)|(?=numbers?\b)"),
    Want.PAYMENT: _rule(r"^(?:how|which)(?=\ .*\b(?:pay|paid)(?:\ with)?$)|^did(?=\ \w+\ pay\ .*(?:cash|card))"),
    Want.PERSON: _rule(r"^who(?:m|se)?|(?<='s\ )name"),
    Want.PLACE: _rule(r"^where|which\ way"),
    Want.CONDITION: _rule(r"^what\ (?:\w+\ ){0,4}if"),
    Want.REASON: _rule(r"^why"),
    Want.MANNER: _rule(r"^how"),
    Want.ACTION: _rule(r"^(?:what\ )?(?:do|should|must)\ (?:i|we)(?=\ (?:(?:need|have)\ to\ )?(?:do|need)(?:\ \w+)?$)"),
    Want.PLURAL: _rule(
        r"""^(?:what|which)(?=\ (?:\w+\ )?\w+s\ (?:are|do|can|have|were|did)|\ (?:are|were|is\ (?:there|for))\b
        |\ \w+\ \w+\ (?:have|got)\ for\ )"""
    ),
    Want.WHETHER: _rule(r"^(?:is|are|am|was|were|do|does|did|has|have|can|could|will|would|should|may|any)"),
}
# What the print is on, and how the question is put, are not in the answer.
_ASIDE = _rule(
    rf"""(?:on|in|of|from|to|does)\ (?:this|the|my)\ (?:\w+\ )?{PAGE}|this\ {PAGE}|(?:on|of)\ (?:this|these)\ \w+
    |(?:this|that|in\ the)\ (?:box|bottle|can|tin|jar|bag|pack\w*|carton|tube|container|product|item|card)
    |costs?|prices?|altogether|together|combined|add\ up|{_MONEY}
    |allowed|possible|available|anywhere|options?|choices?|sorts?(?!\ code)"""
)


# The words that a page would use.
_PRINTED_AS = {
    re.compile(r"(?<=^what)(.*)\bmade (?:of|from|out of)$"): r"\1material",
    re.compile(r"\b(?:before|without|excluding) (?:the )?(?:vat|tax|gst)\b"): "subtotal",
    re.compile(r"\bsets? (?:me|us) back\b"): "cost",
    CARRIED: r"bring\1",
}
_NAMING = re.compile(r"\b(?:an?|the|my|our|any|his|her|their|much(?: is| are| was| were| for)?|many|which|what)\b")


@dataclass(frozen=True)
class Asked:
    question: str
    task: Task
    want: Want | None
    rest: str  # its words, less those that set the task and the want
    figure: int = 0  # that the task needs: a bound in cents, a number of shares, or a percentage

    @property
    def terms(self) -> list[str]:
        return terms_in(self.rest)

    @property
    def things(self) -> list[str]:
        """Those of its terms that follow "the" or the like. A page may put a verb otherwise, but seldom these."""
        terms = self.terms
        runs = (
            takewhile(terms.__contains__, words_in(part.replace(" and ", " ")))
            for part in _NAMING.split(self.question)[1:]
        )
        return list(dict.fromkeys(word for run in runs for word in run))

    @property
    def excludes(self) -> bool:
        """It asks for what lacks something, and the likeliest line is then the one that has it."""
        return bool(
            re.search(r"\b(?:without|except|(?:with|has|have) no|(?:doesn't|don't) (?:have|come))\b", self.question)
        )

    @property
    def days(self) -> frozenset[int]:
        return days_in(self.question.replace(" sun ", " ").removesuffix(" sun"))


def asked_in(question: str, picking: bool = False) -> Asked:
    """With `picking`, the words of any other task are taken as words to look for."""
    for pattern, words in _PRINTED_AS.items():
        question = pattern.sub(words, question)
    tasks = ((task, found) for task, rule in _TASKS.items() if not picking and (found := rule.search(question)))
    task, found = next(tasks, (Task.PICK, None))
    if task in (Task.LEAST, Task.MOST) and re.match(r"wh(?:en|ere|y)\b", question):
        task, found = Task.PICK, None
    rest = question.replace(found[0], " ") if found else question
    want = next((want for want, rule in _WANTS.items() if rule.search(question)), None)
    if want not in (None, Want.CONDITION):
        rest = _WANTS[want].sub(lambda each: "hours" * (each[0] == "hours"), rest.strip())
    figure = 0
    if found and "whole" in found.groupdict():
        figure = NUMBERS.get(whole := found["whole"] or "two") or int(whole)
        if "cents" in found.groupdict():  # the last price that is within it
            inclusive = re.match("up|for|afford", found[0])
            figure = 100 * figure + int(found["cents"] or 0) + (0 if inclusive else -1 if task is Task.UNDER else 1)
    return Asked(question, task, want, " ".join(_ASIDE.sub(" ", rest).split()), figure)
