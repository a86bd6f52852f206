"""Hearing's part of a bundle: Whisper in int8 for CTranslate2, and Silero's voice detector."""

import shutil
import tempfile
from importlib import metadata
from pathlib import Path

import numpy as np

from firstsight.bundle import sha256_of
from firstsight.bundle.manifest import HearingSpec, Origin
from firstsight.bundle.thresholds import HearingGates, VoiceGates
from firstsight.errors import FirstsightError
from firstsight.hearing import whisper
from firstsight.hearing.sound import RATE_HZ
from firstsight.languages.english.understanding import commands
from firstsight_export.agreement import cosine, relative_error, require
from firstsight_export.workshop import Made, digest, make

RECIPE = 1  # raise it when this builds something else

_DETECTOR_PACKAGE, _DETECTOR_FILE = "silero-vad", "silero_vad/data/silero_vad_16k_sequence.onnx"


def detector_origin() -> Origin:
    return Origin(name=_DETECTOR_PACKAGE, revision=metadata.version(_DETECTOR_PACKAGE), licence="MIT")


# For Silero VAD, from `bench hearing --split train`.
_VOICE = VoiceGates(voice_possible=0.3, voice_sure=0.6, least_voice_s=0.09, prominence_db=10.5)


def spec_of(folder: Path, gates: HearingGates | None) -> HearingSpec:
    from transformers import AutoConfig, AutoTokenizer

    if AutoConfig.from_pretrained(folder).model_type != "whisper":
        raise FirstsightError(f"The hearing model must be a Whisper, and the one in {folder} is not.")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    multilingual = AutoConfig.from_pretrained(folder).vocab_size >= 51865
    task = ("<|en|>", "<|transcribe|>") if multilingual else ()
    before = ("<|startofprev|>", *tokenizer.tokenize(f" {commands.LIKELY_WORDS}"))
    return HearingSpec(prompt=(*before, "<|startoftranscript|>", *task, "<|notimestamps|>"), voice=_VOICE, gates=gates)


def part(folder: Path, name: str) -> Made:
    detector = Path(str(metadata.distribution(_DETECTOR_PACKAGE).locate_file(_DETECTOR_FILE)))
    hashes = [sha256_of(path) for path in (*sorted(folder.glob("model*.safetensors")), detector)]
    return make(f"{name} hearing", digest(RECIPE, hashes), lambda out: _build(out, folder, detector))


def _build(out: Path, folder: Path, detector: Path) -> dict[str, dict[str, float]]:
    import ctranslate2
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    spec, extractor = HearingSpec(prompt=(), voice=_VOICE), WhisperFeatureExtractor.from_pretrained(folder)
    shutil.copyfile(detector, out / spec.detector)
    filters = extractor.mel_filters.astype(np.float32)
    np.save(out / spec.filters, filters)

    seconds = np.arange(3 * RATE_HZ) / RATE_HZ
    sweep = sum(np.sin(2 * np.pi * overtone * (110 + 30 * seconds) * seconds) / overtone for overtone in range(1, 25))
    samples = (0.1 * sweep * np.sin(3 * np.pi * seconds) ** 2).astype(np.float32)
    features = extractor(samples, sampling_rate=RATE_HZ, return_tensors="pt").input_features
    with torch.inference_mode():
        expected = WhisperModel.from_pretrained(folder, dtype=torch.float32).encoder(features)[0].numpy()
    ours = whisper.features(samples, filters)
    with tempfile.TemporaryDirectory(dir=out) as converted:
        ctranslate2.converters.TransformersConverter(str(folder)).convert(converted, quantization="int8", force=True)
        model = ctranslate2.models.Whisper(converted, "cpu", compute_type="int8")
        actual = np.array(model.encode(ctranslate2.StorageView.from_array(ours)))
        for name, file in spec.files.items():
            Path(converted, name).rename(out / file)
    return require(spec.filters, relative_error=(relative_error(features.numpy(), ours), 1e-3)) | require(
        spec.files["model.bin"], cosine_distance=(1 - cosine(expected, actual), 0.04)
    )
