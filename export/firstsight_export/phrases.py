"""The phrasebook.

Piper garbles a short word that stands alone, so each phrase is cut from a whole sentence at a word boundary.
"""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
from piper import PiperConfig, PiperVoice
from piper.patch_voice_with_alignment import add_alignment_output

from firstsight.engines.onnx import cores
from firstsight.languages import Translated
from firstsight.languages.english import headline, wording
from firstsight.speech.phrasebook import Recording, key, lead_key
from firstsight.speech.voice import DELIVERY, sounding

_FADE_S = 0.004


class Cut(NamedTuple):
    """A sentence to voice, and the gaps between its words at which the phrase begins and ends."""

    sentence: str
    after: int | None = None
    before: int | None = None


def script(labels: Sequence[str]) -> dict[str, Cut]:
    """By the key of each recording."""
    subjects = dict.fromkeys([*headline.subjects(labels), *headline.other_names()])
    return (
        {key(each): Cut(f"{each} ahead.", before=-1) for each in subjects}
        | {lead_key(each): Cut(f"{each} {noun}.", before=-1) for each, noun in headline.leads()}
        | {key(each): Cut(f"Person {each}.", after=0) for each in headline.directions()}
        | {key(headline.AND): Cut(f"Person {headline.AND} cat ahead.", 0, 1)}
        | {each: Cut(each) for each in wording.settings()}
    )


def translated_script(language: Translated, labels: Sequence[str]) -> dict[str, Cut]:
    cuts = {}
    for role, words, beside in language.recorded(labels):
        gaps = len(beside.split())
        if role == "place":
            cuts[key(words)] = Cut(f"{beside} {words}.", after=gaps - 1)
        else:
            cuts[lead_key(words) if role == "lead" else key(words)] = Cut(f"{words} {beside}.", before=-gaps)
    return cuts


def record(model: Path, cuts: dict[str, Cut]) -> dict[str, Recording]:
    graph, options = onnx.load(model), onnxruntime.SessionOptions()
    add_alignment_output(graph)
    options.intra_op_num_threads = 1  # a sentence for each core is quicker than all of them on one sentence
    piper = PiperVoice(
        onnxruntime.InferenceSession(graph.SerializeToString(), options, providers=["CPUExecutionProvider"]),
        PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
    )
    with ThreadPoolExecutor(cores()) as pool:
        return dict(zip(cuts, pool.map(partial(_recorded, piper), cuts.values()), strict=True))


def _recorded(piper: PiperVoice, cut: Cut) -> Recording:
    (chunk,) = piper.synthesize(cut.sentence, DELIVERY, include_alignments=True)
    phonemes, samples = chunk.phoneme_alignments or [], chunk.audio_float_array
    ends = np.cumsum([phoneme.num_samples for phoneme in phonemes])
    middles = [end - each.num_samples // 2 for each, end in zip(phonemes, ends, strict=True) if each.phoneme == " "]
    start, end = (None if gap is None else middles[gap] for gap in (cut.after, cut.before))
    for edge in filter(None, (start, end)):
        samples = samples * np.minimum(np.abs(np.arange(len(samples)) - edge) / (_FADE_S * chunk.sample_rate), 1)
    samples = samples[start:end]
    return Recording(samples, sounding(samples, chunk.sample_rate).start)
