"""The whole path to English, on a scripted scene, label and language model. It needs no model and no download."""

import io
from dataclasses import replace
from functools import cache
from threading import Event
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from firstsight import languages, pipeline
from firstsight.bundle.thresholds import Confidences, DetailMargins, Doubts, Likenesses, ModelTrust
from firstsight.config import Settings
from firstsight.languages.english.understanding import Understanding
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Done, Request, Sentence
from firstsight.meaning.page import Cell, Label, Passage, Row, Word
from firstsight.meaning.queries import Query
from firstsight.meaning.scene import Box, Scene, Support, Thing
from firstsight.model import Completion, Handle
from firstsight.model.asking import Asking
from firstsight.model.prompts import Prompts
from firstsight.modes.context import Context
from firstsight.reading.legends import Legends
from firstsight.reading.pose import Pose
from firstsight.samples import PHOTO
from firstsight.view.tools import Tools
from firstsight.vision.frame import Frame, decode
from firstsight.vision.naming.evidence import Evidence
from firstsight.vision.naming.lexicon import Lexicon, Look
from firstsight.vision.salience import angle_deg, support_of
from firstsight.wearer import Wearer

SIZE = (640, 480)
ENGLISH = languages.load()
NAMES = ENGLISH.names(built_in())
DOUBTS = Doubts(spoken_probability=0.12, stated_probability=0.4, answer_margin=1.0, least_share=0.01)
LOOKS = ("kitchen", "letter", "fence", "barrier", "cheese")  # all that the recogniser knows
VECTORS = np.eye(len(LOOKS))
VECTORS[LOOKS.index("barrier")] = [0, 0, 0.96, 0.28, 0]
RECOGNISER = SimpleNamespace(
    likenesses=Likenesses(labelled_possible=0.89, labelled_sure=0.92, plain_possible=0.95, plain_sure=0.975)
)


def thing(label, x=260, y=140, w=120, h=200, confidence=0.995, salience=1.0, name=None, **more):
    box, support = Box(x, y, w, h), support_of(confidence, Confidences())
    seen = Thing.detected(label, box, confidence, salience, angle_deg(box, Frame(None, *SIZE), 60))
    return replace(seen, **{"id": id_of(name) if name else seen.id, "support": support} | more)


def unboxed(name, role="subject", support=Support.SURE, **more):
    return Thing(id_of(name), role, support, 0.9, **more)


def id_of(name):
    return NAMES.named(name) or name


def words_of(message):
    return ENGLISH.words(message)


def passage(text):
    return Passage((Row((Cell(tuple(map(Word, text.split())), Box(0, 0, 100, 20)),)),))


def encoded(image, form="JPEG"):
    data = io.BytesIO()
    image.save(data, form)
    return data.getvalue()


@cache
def _backdrop():
    return decode(PHOTO).image.resize(SIZE)


def picture(*things):
    """A photo with a pattern of its own wherever there is a thing."""
    image = _backdrop().copy()
    for each in (each for each in things if each.boxed):
        x, y, w, h = map(round, each.box)
        pattern = np.random.default_rng(len(each.label)).integers(0, 255, (5, 5, 3), np.uint8)
        image.paste(Image.fromarray(pattern).resize((w or 1, h or 1), Image.Resampling.NEAREST), (x, y))
    return encoded(image, "BMP")


def page(*rows, size=(800, 600)):
    """Each row is text, x, y and the size of its type."""
    image = Image.new("RGB", size, "white")
    for text, x, y, size_px in rows:
        ImageDraw.Draw(image).text((x, y), text, "black", ImageFont.load_default(size_px))
    return image


class Stage:
    """It stands for the tools, and for each model in them. Give it a real `reader` or `understanding` if need be."""

    catalogue, embedding_model, prompts = built_in(), "a recogniser@1", Prompts(built_in())
    language, asking, taught, policy = ENGLISH, Asking(built_in()), Tools.taught, Tools.policy
    listener = Tools.listener
    lexicon = Lexicon(built_in(), list(map(Look, LOOKS)), VECTORS, 10, -10)
    text_tower = type("Tower", (), {"embed": lambda _, text: np.zeros(len(LOOKS))})()
    encoder = SimpleNamespace(embed=lambda texts: np.eye(1, 384) * [["eat" in t or "meal" in t] for t in texts])
    paper, shown = False, None  # whether it all looks like a page; and what its last patch looks like
    notes = None  # give it Notes, for its requests to be one conversation
    trust = ModelTrust(margins=DetailMargins(spoken=1.5, stated=4), doubts=DOUBTS)

    def __init__(self, *things, **script):
        detector = SimpleNamespace(labels=list(built_in().labels))
        self.bundle = SimpleNamespace(manifest=SimpleNamespace(detector=detector, recogniser=RECOGNISER))
        self.wearer, self._taught, self.streams = Wearer(), WeakKeyDictionary(), WeakKeyDictionary()
        self._understandings = {}
        self.sight = self.model = self.reader = self
        self.understanding, self.printed = _by_rule(), languages.of_print()
        self.things, self.scene_fields = things, {}
        self.margins, self.margin = {}, -5.0  # by a word of the question, and for all others
        self.reply = " white."  # or a function of the prompt
        self.unseen = set()  # ids that the recogniser does not bear out
        self.largest = Label()
        self.calls, self.ranked, self.done = [], 0, None
        vars(self).update(script)

    def steps(self, mode="describe", words="", image=None, stream=None, age_s=0.0, brief=False, **settings):
        """`mode` may be a Query, which then stands for what was understood."""
        query, mode = (mode, "ask") if isinstance(mode, Query) else (None, mode)
        request = Request(image or picture(*self.things), mode, words, Settings(**settings), stream=stream)
        understanding = self.understanding
        self.understanding = SimpleNamespace(question=lambda _: query) if query else understanding
        context = Context(replace(request, age_s=age_s, brief=brief, notes=self.notes), self, self.wearer, Event())
        steps = list(pipeline.sentences(context, pipeline.steps(context)))
        self.understanding, self.done = understanding, steps[-1]
        assert isinstance(self.done, Done)
        return steps

    def sentences(self, *arguments, **options):
        return [step for step in self.steps(*arguments, **options) if isinstance(step, Sentence)]

    def said(self, *arguments, **options):
        return [sentence.text for sentence in self.sentences(*arguments, **options)]

    def see(self, frame, field_of_view_deg):
        self.ranked += 1
        things = sorted(self.things, key=lambda each: not each.boxed)
        scene = replace(Scene(*SIZE, tuple(things)), **self.scene_fields)
        ranking = SimpleNamespace(scene=scene, corners=np.zeros((1, 4)), features=np.zeros((1, 1)))
        evidence = Evidence(frame, field_of_view_deg, np.zeros((4, 1)), self, self.lexicon)
        seen = {"ranking": ranking, "scene": scene, "evidence": evidence}
        return SimpleNamespace(frame=frame, field_of_view_deg=field_of_view_deg, **seen)

    def pool(self, patches, corners):
        looks = ["letter" if self.paper else "kitchen"] * len(corners)
        return VECTORS[list(map(LOOKS.index, [*looks[1:], self.shown] if self.shown else looks))]

    def likeness(self, glance, words):
        return glance.evidence.windows.with_words(np.zeros(len(LOOKS)))

    def pages(self, *_):
        return iter(self.largest.passage.rows if self.largest.passage else ())

    def skim(self, frame):
        return self.label(frame), self.largest.passage.rows if self.largest.passage else ()

    def legends(self, frame):
        return Legends((), np.array(frame.image), Pose(), np.array([1.0, 0.0]))

    def sees_digits(self, frame):
        return False

    def display(self, frame):
        return None

    def head(self, name):
        return None

    def seek(self, glance, words, ids=()):
        return tuple(each for each in self.things if built_in().is_a(each.id, *ids or [words]))

    def bears_out(self, glance, thing, box=None):
        return thing not in self.unseen

    def label(self, frame):
        self.calls.append(("label",))
        return self.largest

    def look(self, glance, cancel):
        self.calls.append(("look",))
        return Handle(None)

    def score(self, asked, texts, cancel):
        questions = [prompt.request for _, prompt in asked]
        self.calls += [("probe", question) for question in questions]
        margins = (next((m for word, m in self.margins.items() if word in each), self.margin) for each in questions)
        return [[margin, *[0] * (len(texts) - 1)] for margin in margins]

    def complete(self, asked, cancel):
        return [self._completed(prompt) for _, prompt in asked]

    def _completed(self, prompt):
        self.calls.append(("complete", prompt.request))
        reply = self.reply(prompt) if callable(self.reply) else self.reply
        return reply if isinstance(reply, Completion) else Completion(reply, True, ((0, 0.9),))


@cache
def _by_rule():
    """With no encoder, it understands only what names the catalogue's things plainly."""
    return Understanding(None, NAMES)
