"""Which way up print is, surely enough to say so."""

import numpy as np

from firstsight.page import Edge
from firstsight.reading.lines import strip_of
from firstsight.reading.ocr import STRIP_PX
from firstsight.reading.pose import STUBBY, evidence, flipped
from firstsight.reading.reader import Reader
from firstsight.reading.survey import Survey
from firstsight.vision.frame import Frame

_SAMPLES, _SAMPLE_HEIGHTS = 5, 8
_LEAST_LEAD = 4.0  # in sure characters
_AGREEING = 0.75  # of all that the lines show: a packet's side panels may run other ways


def top_of(reader: Reader, frame: Frame) -> Edge | None:
    """The edge of the picture that the top of the print is towards. A pose that will do for reading may be a guess."""
    ocr = reader._ocr
    survey = Survey(ocr, np.array(frame.image))
    survey.look()
    if not survey.posed:
        survey.settle_pose()
    if not survey.posed:
        return None
    lead = against = 0.0
    for line in sorted((line for line in survey.lines if line.heights >= STUBBY), key=lambda line: -line.prominence)[
        :_SAMPLES
    ]:
        strip = strip_of(survey.image, line.middle(_SAMPLE_HEIGHTS), STRIP_PX)
        margin = evidence(ocr.read_strip(strip)) - evidence(ocr.read_strip(flipped(strip, -1, -1)))
        if margin > 0 and not line.standing:
            lead += margin
        else:
            against += abs(margin)
    return survey.pose.edge(Edge.TOP) if lead >= max(_LEAST_LEAD, _AGREEING * (lead + against)) else None
