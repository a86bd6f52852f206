"""Spoken words that are not a question about the picture.

A command is a whole request, so that "is this a stop sign?" stops nothing.
"""

import re

from firstsight.languages.english.names import Names
from firstsight.languages.english.understanding.heads import common_words
from firstsight.languages.english.understanding.tidy import sentences, tidy
from firstsight.meaning.messages import Say
from firstsight.meaning.wishes import Command, Light, OfCompanion, Task, Unlearning, Wish

# Whisper is told that this was said just before, which settles how it writes a lone "spell" or "read". It names no
# thing, since Whisper would put that in place of one that it heard badly. For the same reason it lacks "shut down"
# and "yes".
LIKELY_WORDS = (
    "Describe. Read this. Watch. Stop. Repeat. Back. Next. Resume. Spell. Faster. Slower. Louder. Quieter. "
    "Pause recording. Help. Find it. Where are they? Guide me to it. Is there one? What is this?"
)

_CAPTION = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*")  # such as [Music]
_NOTHING = re.compile(r"(?:(?:you|bye|oh|ah|h?m+|huh|the|i|a|no|for watching) ?)*")  # what Whisper makes of a cough
_PLAINLY_ASKED = re.compile(r"what (?:is|are) (?:this|that|it|these|those)(?: (?:thing|item|one))?|what am i holding")
_DEGREE = r"(?:(?:a (?:little )?bit|a little|much) )?"
_SPEAK = rf"(?:(?:speak|talk|read|go|be|make it) )?{_DEGREE}"
_PART = r"(?: (?:a|one|the))?(?: (?:sentence|line|one|part|paragraph))?"
_RECORDING = r"(?:the )?recording"
_BARE: dict[Command | Task | Unlearning | Light, str] = {
    "pause recording": rf"(?:pause|paws|stop|don't|do not) (?:{_RECORDING}|record(?: this)?)",
    "resume recording": rf"(?:resume|continue|start|restart) {_RECORDING}(?: again)?",
    "stop": r"(?:stop|pause|paws|cancel|(?:be )?quiet|silence|never ?mind|that is enough)"
    r"(?: (?:it|that|now|talking|speaking|reading|watching|looking|(?:the )?(?:light|tone)(?: mode| tone)?))?",
    "repeat": r"repeat(?: (?:it|that))?|(?:say (?:it|that) |say )?again|what did you say|pardon",
    "flag": r"flag(?: (?:it|that))?|that (?:is|was) wrong",
    "resume": r"(?:resume|continue|go on reading|carry on|keep reading)(?: reading)?|read (?:on|the rest)",
    "next": rf"(?:next|skip(?: (?:it|that))?){_PART}",
    "back": rf"(?:(?:go )?back|previous){_PART}",
    "spell": r"spell(?: (?:it|that|this))?(?: (?:out|for me))?|how (?:is (?:it|that) spel\w+|do you spell (?:it|that))",
    "faster": rf"{_SPEAK}(?:faster|quicker|more quickly)|speed up",
    "slower": rf"{_SPEAK}(?:slower|more slowly)|slow down",
    "louder": rf"{_SPEAK}louder|speak up|volume up|turn (?:it|the volume) up|turn up the volume",
    "quieter": rf"{_SPEAK}(?:quieter|softer|more quietly)|volume down|turn (?:it|the volume) down|turn down the volume",
    "help": r"help(?: me)?|what can (?:i say|i ask|you do)",
    "watch": r"(?:start |keep )?watch(?:ing)?(?: mode)?",
    "light": r"(?:(?:start|play|use) (?:the )?)?(?:lights?|lite)(?: (?:mode|tone|meter|detector|probe))?"
    r"|(?:follow|detect) (?:the )?light",
    "forget": r"(?:no )?(?:forget|don't remember|do not remember) (?:that|this|it)(?: (?:one|name))?|wrong name",
    "undo": r"(?:no )?undo(?: (?:it|that))?",
    "aim": r"aim and read|help me (?:aim|read this)|guide me to the (?:text|print|writing)",
}
_ITSELF = r"(?:yourself|(?:the )?(?:companion|computer|jetson)|first ?sight)"
_OFF = r"(?:shut ?(?:down|off)|power ?(?:down|off)|(?:turn|switch) off)"
_OF_COMPANION: dict[OfCompanion, str] = {
    "status": r"how (?:are|r) (?:you|u)(?: (?:doing|feeling|running|holding up))?(?: (?:today|now))?|how do you feel"
    rf"|how is it going|how are things|how is {_ITSELF}(?: doing)?|is (?:anything|something) wrong(?: with you)?"
    r"|(?:are you|is everything) (?:feeling |doing )?(?:ok|okay|all ?right|fine|well|working)|are you (?:too )?hot"
    r"|what is wrong with you|(?:(?:what is )?your |system )?status(?: (?:report|check))?",
    "shut down": rf"(?:{_OFF}(?: {_ITSELF})?|(?:shut|power) {_ITSELF} down|(?:shut|power|turn|switch) {_ITSELF} off)"
    r"(?: now)?",
}
# Not "yeah" or "OK", which people say without meaning anything, and Whisper writes for a grunt.
_YES = re.compile(r"(?:ok |okay )?(?:yes|confirm)(?: (?:please|confirm|shut ?down|now))*")
_WITH_WORDS: dict[Task | Unlearning, str] = {
    "remember": r"(?:remember|learn|save) (?:this|that|these|those|it)(?: one)? (?:as|is|are|has) (.+)",
    "guide": r"(?:guide|lead|take|point|direct) me (?:to|towards?|2) (.+)",
    "forget": r"forget (?!about )(.+)",
}
# A speaker's correction of themselves. "No" and "sorry" are one only before a new start, as "no added sugar" is not.
_CORRECTION = re.compile(
    r".+ (?:i meant?|or rather|make that|scratch that|correction|(?:no|sorry|wait|actually|oops)(?= (?:my|our|the) )) "
    r"(?:to say |as )?"
)
_BEFORE_AN_APOLOGY = re.compile(r"[.!?] *(?=sorry\W+(?:my|our|the) )", re.IGNORECASE)  # or it is dropped as courtesy


def wish_of(words: str) -> Wish | None:
    """Whatever is not a command is a question. None if there is nothing but courtesy, or a caption of a sound."""
    if asked := _of_companion(words):
        return Wish(asked)
    said = " ".join(sentences(_BEFORE_AN_APOLOGY.sub(", ", _CAPTION.sub("", words))))
    if _NOTHING.fullmatch(said):
        return None
    once = " ".join(dict.fromkeys(said.split()))  # "stop, stop"
    for what, form in _BARE.items():
        if re.fullmatch(form, said) or re.fullmatch(form, once):
            return Wish(what)
    for task, form in _WITH_WORDS.items():
        if match := re.fullmatch(form, said):
            return Wish(task, _CORRECTION.sub("", match[1], count=1))
    plain = _PLAINLY_ASKED.fullmatch(". ".join(sentences(words)))  # no other question would get its answer
    return Wish("ask", words, echo=None if plain else Say.ASKED(words=words))


def command(words: str) -> Wish | None:
    return wish if (wish := wish_of(words)) and wish.what != "ask" else None


def _of_companion(words: str) -> OfCompanion | None:
    if _YES.fullmatch(" ".join(dict.fromkeys(tidy(words).split()))):  # `sentences` would drop it as courtesy
        return "yes"
    said = " ".join(sentences(words))
    return next((what for what, form in _OF_COMPANION.items() if re.fullmatch(form, said)), None)


def strange_words(words: str, names: Names) -> int:
    """How many are no command, no thing's name, and not common in blind people's questions."""
    wish = wish_of(words)
    if wish and not wish.words:
        return 0
    said = tidy(words).split()  # few requests are one word, unless that is a command or a name
    return sum(not ((word in common_words() and len(said) > 1) or names.named(word)) for word in said)
