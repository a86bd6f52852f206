"""Each run of a sentence goes to a voice for its language."""

import json
from dataclasses import replace

import pytest

from firstsight import languages
from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Run, Sentence
from firstsight.meaning.statements import Naming, Place
from firstsight.speech import formants
from firstsight.speech.voice import Voice
from firstsight.speech.voices import Voices
from firstsight_export import phrases, voices
from tests.languages.test_wording import sighted, spoken


@pytest.fixture
def spanish_voice(bundle, tmp_path):
    """The English voice, labelled as a Spanish one, which the hub may not serve."""
    (model := tmp_path / "es.onnx").symlink_to(bundle.file(bundle.manifest.voice))
    config = json.loads(bundle.file(f"{bundle.manifest.voice}.json").read_bytes())
    (tmp_path / "es.onnx.json").write_text(json.dumps(config | {"espeak": {"voice": "es"}}))
    return model


def test_espeak_speaks_a_spanish_run_and_leaves_english_as_it_was(bundle, monkeypatch):
    piper, said, synthesise = Voice(bundle.file(bundle.manifest.voice))._piper, [], formants.synthesise
    before = piper.phonemize("It says: 12 metres.")
    monkeypatch.setattr(
        formants, "synthesise", lambda text, voice: said.append((text, voice)) or synthesise(text, voice)
    )
    mixed = Sentence("headline", "ocr", "It says: Salida.", runs=(Run("en", "It says:"), Run("es", "[[Salida]].")))
    assert 800 < Voices(bundle, languages.load()).utter(mixed, Settings()).audio.duration_ms < 3000
    assert ("Salida .", "es") in said and not any("says" in text for text, _ in said)
    assert piper.phonemize("It says: 12 metres.") == before


def test_a_chosen_voice_speaks_only_its_own_language(bundle, spanish_voice):
    own, settings = Voices(bundle, languages.load()), Settings(voice=str(spanish_voice))
    assert own.of("es", settings) is own._chosen(settings.voice) is not own.of("en", settings)


def test_an_exported_voice_has_its_headlines_recorded(bundle, spanish_voice, tmp_path, monkeypatch):
    script = phrases.translated_script(languages.load("es"), ["cup"])
    few = {name: script[name] for name in ("taza", "y\u2026", "perro", "a tu izquierda")}
    monkeypatch.setattr(phrases, "translated_script", lambda *_: few)
    monkeypatch.setattr("firstsight.config.cache", lambda: tmp_path)
    made = voices.part("es", spanish_voice, [])
    manifest = bundle.manifest.model_copy(update={"voices": {"es": made.spec}, "files": made.part.files})
    monkeypatch.setattr(Voice, "_synthesise", None)
    headline = spoken(Naming((sighted("cup"), sighted("dog")), Place(("left",))))
    utterance = Voices(replace(bundle, folder=made.part.folder, manifest=manifest), None).utter(
        headline, Settings(language="es")
    )
    assert utterance.audio.duration_ms > 800
    with pytest.raises(FirstsightError, match="for the language en"):
        voices.part("es", bundle.file(bundle.manifest.voice), [])
