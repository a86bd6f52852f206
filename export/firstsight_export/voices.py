"""The part of a bundle for a language other than English: its voice, and its recorded headlines."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from firstsight import languages
from firstsight.bundle import sha256_of
from firstsight.bundle.manifest import Origin, VoiceSpec
from firstsight.errors import FirstsightError
from firstsight.languages.translated.folder import Folder, folders
from firstsight.speech import phrasebook
from firstsight.speech.voice import DELIVERY, Voice
from firstsight_export import phrases, sources
from firstsight_export.workshop import Made, digest, make

log = logging.getLogger(__name__)

RECIPE = 1  # raise it when this builds something else


class Spoken(NamedTuple):
    spec: VoiceSpec
    part: Made
    origin: Origin


def part(code: str, given: Path | None, labels: Sequence[str]) -> Spoken | None:
    """Of the voice that is `given`, or else of that which the language names. None if that cannot be had."""
    language = languages.load(code)
    assert isinstance(language, languages.Translated)
    if not (found := _given(given, code) if given else _named(code)):
        return None
    (model, origin), script = found, phrases.translated_script(language, labels)
    spec = VoiceSpec(file=f"voice.{code}.onnx", phrases=(f"phrases.{code}.npz", f"phrases.{code}.npy"))

    def build(out: Path) -> dict[str, dict[str, float]]:
        for suffix in ("", ".json"):
            shutil.copyfile(f"{model}{suffix}", out / f"{spec.file}{suffix}")
        phrasebook.save(out, phrases.record(model, script), Voice(model).pace, spec.phrases)
        return {}

    key = digest(RECIPE, origin.revision, script, language.pace, DELIVERY)
    return Spoken(spec, make(f"{code} voice", key, build), origin)


def _given(model: Path, code: str) -> tuple[Path, Origin]:
    if (own := Voice(model).language) != code:
        raise FirstsightError(f"{model} is a voice for the language {own}, and not for {code}.")
    return model, Origin(name=model.name, revision=sha256_of(model), licence="see the voice's own page")


def _named(code: str) -> tuple[Path, Origin] | None:
    voice = Folder(folders()[code]).about.voice
    try:
        if not voice.file:
            raise FirstsightError("Its folder names none.")
        model, _ = (sources.fetch_file(voice.model, voice.file + suffix) for suffix in ("", ".json"))
    except FirstsightError as error:
        cause = str(error).partition("\n")[0]
        log.warning(
            "The language %s has no voice of its own, so espeak-ng's will speak it. "
            "Export again, or give one with --language %s=FILE. %s",
            *(code, code, cause),
        )
        return None
    return model, Origin(name=f"{voice.model}/{voice.file}", revision=sha256_of(model), licence=voice.licence)
