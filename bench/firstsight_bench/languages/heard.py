"""How requests in a language are understood, typed and spoken."""

import json
import re
import threading
from pathlib import Path
from typing import cast

from pydantic import RootModel

from firstsight.errors import FirstsightError
from firstsight.hearing import sound
from firstsight.hearing.ears import Ears
from firstsight.languages import Translated
from firstsight.pipeline import Pipeline
from firstsight.policy import Policy
from firstsight_bench.daily.findings import Findings
from firstsight_bench.hearing.understanding import word_errors
from firstsight_bench.intervals import mean, share
from firstsight_bench.questions import routing
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export import intents as labels
from firstsight_export.stored import read_json


def intents(pipeline: Pipeline, code: str, questions: Path, translations: Path) -> Findings:
    translated = read_json(translations, RootModel[dict[str, str]], "translations by fingerprint").root
    tested = labels.labelled(labels.questions_in(questions).test, routing.LABELS)
    given = {key: (text, label) for text, label in tested if (key := labels.fingerprint(text)) in translated}
    if not given:
        raise FirstsightError(f"{translations} translates none of VizWiz's test questions.")
    policy, own = Policy(pipeline.tools.catalogue), pipeline.tools.listener(code).understanding
    samples = {
        key: {
            "given": label,
            "en": routing.outcome(text, pipeline.tools.understanding, policy),
            code: routing.outcome(translated[key], own, policy),
        }
        for key, (text, label) in given.items()
    }
    rows: dict[str, Row] = {
        language: {
            "questions": count(len(samples)),
            "right intent": mean(each[language] == each["given"] for each in samples.values()),
            "refused": mean(each[language] == routing.REFUSE for each in samples.values()),
        }
        for language in ("en", code)
    }
    gap = mean((each["en"] == each["given"]) - (each[code] == each["given"]) for each in samples.values())
    behind = target("Share of right intents, behind English", "at most", 0.05, gap, "The intents are model-labelled.")
    return Findings(Figures(title="Translated questions", rows=rows), [behind], samples)


def speech(pipeline: Pipeline, code: str, folder: Path) -> Findings:
    """Whisper's likeliest words, before any gate, since these recordings are no requests."""
    language = cast(Translated, pipeline.tools.listener(code).language)
    clips = [each for each in json.loads((folder / "transcripts.json").read_bytes()) if each["language"] == code]
    samples, errors = {}, []
    with Ears(pipeline) as ears:
        ears.recogniser.start()
        for clip in clips:
            asked = sound.samples_of(sound.read(folder / clip["file"])), code, language.likely_words
            hypotheses = ears.recogniser.call("transcribe", asked, threading.Event()).hypotheses
            samples[clip["file"]] = {"text": clip["text"], "heard": hypotheses[0].words if hypotheses else ""}
            wanted, got = (re.findall(r"\w+", each.lower()) for each in samples[clip["file"]].values())
            errors.append((word_errors(wanted, got), len(wanted)))
    row = {"recordings": count(len(clips)), "words": count(sum(n for _, n in errors)), "word errors": share(errors)}
    return Findings(Figures(title="Read speech", rows={code: row}), [], samples)
