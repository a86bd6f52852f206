"""What the pipeline would say, without the cost of voicing it."""

from firstsight import pipeline as path
from firstsight.config import Settings
from firstsight.meaning.events import Request, Sentence
from firstsight.meaning.scene import Scene
from firstsight.pipeline import Pipeline
from firstsight.vision.frame import Frame

FIELD_OF_VIEW_DEG = Settings().field_of_view_deg


def said(pipeline: Pipeline, request: Request) -> list[Sentence]:
    context = pipeline.context(request)
    return [step for step in path.sentences(context, path.steps(context)) if isinstance(step, Sentence)]


def scene_of(pipeline: Pipeline, frame: Frame) -> Scene:
    return pipeline.tools.sight.see(frame, FIELD_OF_VIEW_DEG).scene
