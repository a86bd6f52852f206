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
from firstsight_export import parts, phrases, sources
from firstsight_export.workshop import Made, digest, make

log = logging.getLogger(__name__)

RECIPE = 1  # raise it when this builds something else


class Spoken(NamedTuple):
    spec: VoiceSpec
    part: Made
    origin: Origin | None  # None if it borrows the English voice


def part(code: str, given: Path | None, english: Path, labels: Sequence[str]) -> Spoken:
    """With no voice `given`, that which the language names, or failing that the English one."""
    language = languages.load(code)
    assert isinstance(language, languages.Translated)
    model, origin = _given(given, code) if given else _named(code)
    spec = VoiceSpec(
        file=f"voice.{code}.onnx" if model else parts.VOICE, phrases=(f"phrases.{code}.npz", f"phrases.{code}.npy")
    )
    script, borrowed = phrases.translated_script(language, labels), None if model else languages.sounds(code)

    def build(out: Path) -> parts.Agreement:
        for suffix in ("", ".json") * bool(model):
            shutil.copyfile(f"{model}{suffix}", out / f"{spec.file}{suffix}")
        recordings = phrases.record(model or english, script, borrowed)
        phrasebook.save(out, recordings, Voice(model or english).pace, spec.phrases)
        return {}

    key = digest(RECIPE, sha256_of(model or english), script, borrowed, language.pace, DELIVERY)
    return Spoken(spec, make(f"{code} voice", key, build), origin)


def _given(model: Path, code: str) -> tuple[Path, Origin]:
    if (own := Voice(model).language) != code:
        raise FirstsightError(f"{model} is a voice for the language {own}, and not for {code}.")
    return model, Origin(name=model.name, revision=sha256_of(model), licence="see the voice's own page")


def _named(code: str) -> tuple[Path | None, Origin | None]:
    voice = Folder(folders()[code]).about.voice
    try:
        if not voice.file:
            raise FirstsightError("Its folder names none.")
        model, _ = (sources.fetch_file(voice.model, voice.file + suffix) for suffix in ("", ".json"))
    except FirstsightError as error:
        cause = str(error).partition("\n")[0]
        log.warning(
            "The language %s has no voice of its own, so the English one will speak it, with a strong accent. "
            "Export again, or give one with --language %s=FILE. %s",
            *(code, code, cause),
        )
        return None, None
    return model, Origin(name=f"{voice.model}/{voice.file}", revision=sha256_of(model), licence=voice.licence)
