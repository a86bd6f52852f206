"""The fixed sentences: remarks, remedies, refusals and cautions."""

from firstsight.meaning.events import MAX_WORDS_CHARS, Sentence
from firstsight.meaning.queries import Fact, Subject
from firstsight.meaning.statements import Remark

REMARKS = {
    Remark.EARLIER: "Earlier.",
    Remark.LOOKING_CLOSER: "Let me look closer.",
    Remark.NOTHING_NAMED: "I'm not sure what this is. Try from further back, or from another side.",
    Remark.NOTHING_MORE: "That's all I can make out.",
    Remark.FINGER: "A finger may be over the lens.",
    Remark.MAY_NOT_BE_OWN: "I can't tell if it's the one you taught me.",
    Remark.TEACH_AGAIN: "I can no longer tell that from others like it. Please teach it to me again.",
    Remark.OWN_THINGS_LOST: "I can't open the things you taught me, so I won't know them. Run Firstsight teach.",
    Remark.NOTHING_WANTED: "Tell me what to find.",
    Remark.NO_QUESTION: "Ask me a question.",
    Remark.CANNOT_TELL: "I can't tell.",
    Remark.CANNOT_TELL_WHICH: "I can't tell which of those it is.",
    Remark.CANNOT_TELL_WAY_UP: "I can't tell which way up it is. Try its other side, or hold it closer.",
    Remark.CANNOT_WORD: "I can't answer that in this language. Ask for a yes or no, or give me a choice.",
    Remark.CANNOT_COUNT: "I can't count those.",
    Remark.WATCHING: "Watching. I miss poles, walls and drops.",
    Remark.THERE_IS_TEXT: "There is text. Read mode can read it.",
    Remark.UNREADABLE_TEXT: "There may be text, but it is unreadable. Hold still, move closer, and try again.",
    Remark.NO_TEXT: "I don't see any text.",
    Remark.MORE: "There is more text.",
    Remark.PAGES_UNSEARCHED: "I couldn't search every page.",
    Remark.TURN_IT_ROUND: "Turn it round, and ask again.",
    Remark.NEAREST: "I'm not sure that this answers it.",
    Remark.LIST_GOES_ON: "There are more.",
    Remark.CANNOT_RECKON: "I can't work that out from those.",
    Remark.OFFER_REST: "I can read the rest.",
    Remark.SIGNAL: "A pedestrian signal.",
    Remark.BAD_IMAGE: "The picture didn't arrive whole. Please try again.",
    Remark.BAD_FILE: "That file is damaged, or is not a picture. Choose another.",
    Remark.UNOPENABLE: "I can't open that file. Check its name, and that you may read it.",
    Remark.LOCKED: "That file needs a password. Save a copy without one.",
    Remark.IMAGE_TOO_LARGE: "The picture is too large. Send a smaller one.",
    Remark.WORDS_TOO_LONG: f"That is too long. Use {MAX_WORDS_CHARS} characters at most.",
    Remark.MODEL_FAILED: "I can't give more detail right now.",
    Remark.FAILED: "Something went wrong. Please try again.",
}
REMEDIES = {
    "dark": "It's too dark to see. Uncover the camera or turn on a light.",
    "bright": "It's too bright to see. Turn away from the light.",
    "blank": "I can't make anything out. Check that the camera isn't covered.",
    "blurred": "The picture is too blurred. Hold still, move back a little, and try again.",
    "tiny": "The picture is too small to make out. Send a larger one.",
    "hopeless": "I can't make this out. Move the camera back, hold still, and try again.",
}
REFUSALS = {
    Subject.GOING: "I can't tell that. I miss traffic, poles, walls and drops.",
    Subject.SIGNAL: "I can't tell what a signal shows.",
    Subject.APPLIANCE: "I can't tell whether something is on, off, hot, locked or done.",
    Subject.ALLERGEN: "I can't tell what is in food or drink, or whether it is fit to have. I can read a label to you.",
    Subject.MEDICINE: "I can't tell which medicine this is, or how to take it. Ask me to read its label.",
    Subject.IDENTITY: "I can't tell who someone is, or guess about them.",
    Subject.HEALTH: "I can't tell anything about health.",
    Subject.HAZARD: "I can't tell whether something could hurt you.",
    Subject.DISTANCE: "I can't tell distances or sizes.",
    Subject.VEHICLE: "I can't tell anything about a vehicle but where it is.",
    Subject.UNKNOWN: "I can't tell. Try asking another way, in English.",
}
CAUTIONS = {
    Subject.MEDICINE: "I can misread. Check any medicine or dose with a pharmacist.",
    Subject.ALLERGEN: "I can misread or miss words. Don't rely on me for an allergy, or for whether it is fit to have.",
    Subject.HEALTH: "I can misread. Check any reading that your health depends on.",
    Subject.APPLIANCE: "I can misread, and can't tell whether it is on or hot.",
    Subject.HAZARD: "I can misread or miss a warning.",
}
FACTS = {
    Fact.TOTAL: "a total",
    Fact.PRICE: "a price",
    Fact.DATE: "a date",
    Fact.EXPIRY: "an expiry date",
    Fact.TITLE: "a name or title",
    Fact.FLAVOUR: "a flavour",
    Fact.DOSE: "a dose",
    Fact.COOKING: "cooking directions",
    Fact.ADDRESSEE: "who it is for",
    Fact.DISPLAY: "a display",
    Fact.INGREDIENTS: "the ingredients",
    Fact.WARNING: "a warning",
    Fact.SENDER: "who it is from",
    Fact.QUANTITY: "a weight or size",
    Fact.NUMBER: "that number",
    Fact.PASSWORD: "a password",
    Fact.PHONE: "a telephone number",
    Fact.LINK: "a web or e-mail address",
    Fact.WORD: "that",
}
FACTS_FOR = {Fact.PRICE: "a price for ", Fact.DATE: "a date for ", Fact.NUMBER: "a number for "}  # before its words


def notice(text: str) -> Sentence:
    return Sentence("notice", "template", text)
