"""The whole path to English, on a scripted scene, label and language model. It needs no model and no download."""

import io
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from firstsight import pipeline
from firstsight.bundle import Confidences, DetailMargins, Doubts, Likenesses
from firstsight.catalogue import built_in
from firstsight.config import Settings
from firstsight.engines.model import Completion
from firstsight.english import vocabulary
from firstsight.english.names import Names
from firstsight.english.understanding import Understanding
from firstsight.events import Done, Request, Sentence
from firstsight.meaning import Query
from firstsight.modes.context import Context
from firstsight.modes.tools import Tools
from firstsight.page import Cell, Label, Passage, Row, Word
from firstsight.samples import PHOTO
from firstsight.scene import Box, Scene, Support, Thing, Unboxed
from firstsight.vision.frame import Frame, decode
from firstsight.vision.salience import angle_deg, support_of
from firstsight.wearer import Wearer

SIZE = (640, 480)
NAMES = Names(built_in())


def thing(label, x=260, y=140, w=120, h=200, confidence=0.995, salience=1.0, **more):
    box, support = Box(x, y, w, h), support_of(confidence, Confidences())
    fields = {"name": built_in().name_of(label), "support": support} | more
    return Thing(label, box, confidence, salience, angle_deg(box, Frame(None, *SIZE), 60), **fields)


def unboxed(name, role="subject", support=Support.SURE, **more):
    return Unboxed(name, role, support, 0.9, **more)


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
    for each in (each for each in things if isinstance(each, Thing)):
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

    catalogue, names, embedding_model = built_in(), NAMES, "a recogniser@1"
    taught = Tools.taught

    def __init__(self, *things, **script):
        language = SimpleNamespace(
            doubts=Doubts(),
            detail_margins=DetailMargins(spoken=1.5, stated=4),
            qagnet_px=None,
            image_px=32,
            image_tokens=4,
        )
        detector = SimpleNamespace(labels=list(vocabulary.CLASSES))
        manifest = SimpleNamespace(language=language, detector=detector, likenesses=Likenesses())
        self.bundle = SimpleNamespace(manifest=manifest)
        self.wearer, self._taught = Wearer(), WeakKeyDictionary()
        self.sight = self.model = self.reader = self
        self.understanding = _by_rule()
        self.things, self.scene_fields = things, {}
        self.margins, self.margin = {}, -5.0  # by a word of the question, and for all others
        self.reply = " white."  # or a function of the prompt
        self.unseen = set()  # nouns that the recogniser does not bear out
        self.printed = Label()
        self.calls, self.ranked, self.done = [], 0, None
        self._streams = {}
        vars(self).update(script)

    def steps(self, mode="describe", words="", image=None, stream=None, age_s=0.0, brief=False, **settings):
        """`mode` may be a Query, which then stands for what was understood."""
        query, mode = (mode, "ask") if isinstance(mode, Query) else (None, mode)
        request = Request(image or picture(*self.things), mode, words, Settings(**settings), stream=stream)
        context = Context.alone(replace(request, age_s=age_s, brief=brief), self, self.wearer)
        if stream:
            context.memory = self._streams.setdefault(stream.id, context.memory)
            context.memory.heard.extend(stream.heard)
        understanding = self.understanding
        self.understanding = SimpleNamespace(question=lambda _: query) if query else understanding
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
        boxed, others = (tuple(each for each in self.things if isinstance(each, kind)) for kind in (Thing, Unboxed))
        scene = replace(Scene(*SIZE, boxed, others), **self.scene_fields)
        ranking = SimpleNamespace(scene=scene, corners=np.zeros((1, 4)), features=np.zeros((1, 1)))
        return SimpleNamespace(frame=frame, field_of_view_deg=field_of_view_deg, ranking=ranking, scene=scene)

    def seek(self, glance, words, names=()):
        return tuple(each for each in self.things if any(built_in().is_a(each.name, name) for name in names or [words]))

    def bears_out(self, glance, name, box=None):
        return name not in self.unseen

    def label(self, frame, box=None):
        self.calls.append(("label",))
        return self.printed

    def look(self, view, cancel, reuse=False):
        self.calls.append(("look", reuse))
        return {}

    def probe(self, questions, cancel):
        self.calls += [("probe", question) for question in questions]
        return [next((m for word, m in self.margins.items() if word in each), self.margin) for each in questions]

    def complete(self, prompts, cancel):
        return [self._completed(prompt) for prompt in prompts]

    def _completed(self, prompt):
        self.calls.append(("complete", prompt.request))
        reply = self.reply(prompt) if callable(self.reply) else self.reply
        return reply if isinstance(reply, Completion) else Completion(reply, True, ((0, 0.9),))


@cache
def _by_rule():
    """With no encoder, it understands only what names the catalogue's things plainly."""
    return Understanding(None, NAMES)
