"""Asks a bundle questions whose answers are known, and stores the judges that fit what it proposed."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from firstsight import config, languages
from firstsight.bundle import Bundle
from firstsight.bundle.thresholds import AnswerTrust
from firstsight.errors import FirstsightError
from firstsight.meaning.answers import Kind
from firstsight.pipeline import Pipeline
from firstsight.system.files import write_atomically
from firstsight_export.answers.question import Question
from firstsight_export.answers.questions import made
from firstsight_export.answers.verdicts import Verdict
from firstsight_export.progress import reported
from firstsight_export.trust import claims, fitting
from firstsight_export.workshop import digest

log = logging.getLogger(__name__)

_QUESTIONS_A_PACKAGE = 12
_ASKED = TypeAdapter(list[fitting.Asked])


def calibrated(
    bundle: Bundle, backend: str, data: Path, most: int, packages: int | None, tongue: str | None = None
) -> tuple[AnswerTrust, dict[str, list[tuple[int, int]]]]:
    """With each kind's counts, which are empty if it got no judge."""
    tongue = tongue and languages.load(tongue.lower()).code
    questions = list(claims.with_yes_or_no(made(data, "train", most)))
    backdrops = sorted({each.photo for each in questions})
    count = len(questions) // _QUESTIONS_A_PACKAGE if packages is None else packages
    questions += claims.about_packages(count, backdrops)
    with Pipeline(bundle, backend) as pipeline:
        before = pipeline.model.trust.model_copy(update={"tongue": tongue} if tongue else {})
        pipeline.model.trust = before.model_copy(update={"answers": None})  # so that nothing is judged yet
        job = digest(
            version("firstsight"),
            bundle.manifest.files,
            (pipeline.backend, before.tongue),
            [(q.picture, q.text) for q in questions],
        )
        progress = config.cache() / "calibration" / f"{job}.json"
        fits = fitting.fits(_asked(pipeline, questions, progress))
    if not fits:
        progress.unlink(missing_ok=True)
        raise FirstsightError(f"{len(questions)} questions are too few to measure anything. The bundle is as it was.")
    trust = AnswerTrust(judges={kind: fit.judge for kind, fit in fits.items()})
    bundle.with_trust(before.model_copy(update={"answers": trust}))
    progress.unlink(missing_ok=True)
    return trust, {kind.value: fits[kind].counts if kind in fits else [] for kind in Kind}


def _asked(pipeline: Pipeline, questions: Sequence[Question], progress: Path) -> list[fitting.Asked]:
    asked: list[fitting.Asked] = []
    with suppress(FileNotFoundError, ValidationError):
        asked = _ASKED.validate_json(progress.read_bytes())
        log.info("Carrying on after %d questions.", len(asked))

    def save() -> None:
        write_atomically(progress, _ASKED.dump_json(asked))

    for question in reported(questions[len(asked) :], "Calibrating", save, "questions"):
        known = (each for each in claims.proposed(pipeline, question) if each.verdict is not Verdict.UNKNOWN)
        judged = [fitting.Claim(each.answer.kind.value, each.answer.evidence, each.true) for each in known]
        asked.append(fitting.Asked(question.picture, judged))
    save()
    return asked
