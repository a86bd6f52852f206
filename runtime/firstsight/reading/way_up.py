"""Which way up print is, surely enough to say so."""

import numpy as np

from firstsight.meaning.page import Edge
from firstsight.reading.lines import strip_of
from firstsight.reading.ocr import STRIP_PX, Ocr
from firstsight.reading.pose import STUBBY, evidence, flipped
from firstsight.reading.survey import Survey

_SAMPLES, _SAMPLE_HEIGHTS = 5, 8
_LEAST_LEAD = 4.0  # in sure characters
_AGREEING = 0.75  # of all that the lines show: a packet's side panels may run other ways


def top_of(ocr: Ocr, image: np.ndarray) -> Edge | None:
    """A pose that will do for reading may be a guess, so the largest lines are read both ways."""
    survey = Survey(ocr, image)
    survey.look()
    if not survey.posed:
        survey.settle_pose()
    if not survey.posed:
        return None
    lead = against = 0.0
    long = (line for line in survey.lines if line.heights >= STUBBY)
    for line in sorted(long, key=lambda line: -line.prominence)[:_SAMPLES]:
        strip = strip_of(survey.image, line.middle(_SAMPLE_HEIGHTS), STRIP_PX)
        margin = evidence(ocr.read_strip(strip)) - evidence(ocr.read_strip(flipped(strip, -1, -1)))
        if margin > 0 and not line.standing:
            lead += margin
        else:
            against += abs(margin)
    return survey.pose.edge(Edge.TOP) if lead >= max(_LEAST_LEAD, _AGREEING * (lead + against)) else None
