"""From a preset to a bundle."""

import json
import logging
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import get_args

from firstsight.bundle import Bundle, keeping_calibration, sha256_of
from firstsight.bundle.manifest import DetectorSpec, GraphName, LanguageSpec, Manifest, Origin, Precision
from firstsight.engines.onnx import OnnxGraph
from firstsight.errors import FirstsightError
from firstsight.speech.voice import DELIVERY
from firstsight.vision.salience import Salience
from firstsight_export import gpu, hearing, parts, phrases, qagnet, sources, trained, voices, workshop
from firstsight_export.detr import DetectorGraph
from firstsight_export.fusion import Fusion
from firstsight_export.naming.source import RecogniserSource
from firstsight_export.preset import DetectorPart, Part, Preset, load_judges
from firstsight_export.query_detector import QueryDetectorGraph, class_names, is_detr
from firstsight_export.to_gguf import Language
from firstsight_export.vlm import Checkpoint
from firstsight_export.workshop import LanguageModel, Made, digest, make

log = logging.getLogger(__name__)

# Raise a part's number when its code changes what it builds, so that kept parts are built again.
RECIPES = {
    **{"detector": 4, "int8 detector": 1, "ranker": 3, "QAGNet": 1},
    **{"tower": 4, "projector": 1, "language model": 2, "voice": 3, "encoder": 1},
}


class DetectorSource:
    """A preset's detector, which training needs before there is a ranker."""

    def __init__(self, part: DetectorPart) -> None:
        self.part, self.name = part, Path(part.model).name
        self.folder = sources.fetch(part.model, revision=part.revision)
        if is_detr(self.folder):
            if part.confidences:
                raise FirstsightError("The runtime's thresholds are DETR's own, so leave out detector.confidences.")
        elif part.canvas[0] != part.canvas[1] or part.ranges:
            raise FirstsightError(f"{part.model} needs a square canvas and no ranges: it runs at one size, in float32.")
        self.fitted_to = trained.provenance(self.folder, part.canvas)
        if part.confidences:
            self.fitted_to["confidences"] = str(part.confidences)
        slots = json.loads((self.folder / "config.json").read_bytes()).get("num_queries", 0)
        labels = list(class_names(self.folder).values())
        if unknown := set(part.prior.favoured).difference(labels):
            raise FirstsightError(f"detector.prior favours {min(unknown)}, which is no class of {part.model}.")
        self.spec = DetectorSpec(canvas=part.canvas, slots=slots, labels=labels, prior=part.prior)

    @cached_property
    def float32(self) -> Made:
        def build(out: Path) -> parts.Agreement:
            if is_detr(self.folder):
                return parts.detector(out, DetectorGraph(self.folder), self.part.canvas)
            return parts.detector(out, QueryDetectorGraph(self.folder, self.part.confidences), self.part.canvas)

        return _make("detector", self.fitted_to, build, self.name)

    @cached_property
    def forms(self) -> list[Made]:
        """The CPU's comes last."""
        if not self.part.ranges:
            return [self.float32]
        ranges, exact = trained.load_ranges(self.part.ranges, self.fitted_to), self.float32
        build = partial(
            parts.detector_int8, exact=exact.folder / "detector.onnx", canvas=self.part.canvas, ranges=ranges
        )
        return [exact, _make("int8 detector", (exact.files, ranges), build, self.name)]

    def graph(self) -> OnnxGraph:
        [file] = self.forms[-1].files
        return OnnxGraph(self.forms[-1].folder / file)


class Sight:
    """The parts of a preset that turn a frame into the fusion's inputs, and so come before its training."""

    def __init__(self, preset: Preset) -> None:
        log.info("Fetching the models of the %s preset.", preset.name)
        self.preset = preset
        self.detector = DetectorSource(preset.detector)
        self._ranker = trained.load_ranker(preset.detector.ranker, self.detector.fitted_to)
        self.salience_weights = preset.detector.ranker
        self.slots, self.feature_width = self.detector.spec.slots, self._ranker.feature_width
        self._qagnet, qagnet_px = None, None
        if preset.qagnet and preset.qagnet.checkpoint:
            self.salience_weights, qagnet_px = preset.qagnet.checkpoint, preset.qagnet.side_px
            self._qagnet = qagnet.load_qagnet(self.salience_weights, qagnet_px)
            self.slots, self.feature_width = qagnet.QUERIES, qagnet.WIDTH
        elif preset.qagnet:
            log.warning(
                "No QAGNet checkpoint was given with --qagnet, so our own ranker will order and feed the detail."
            )
        self._qagnet_px = qagnet_px

    @cached_property
    def vlm(self) -> Checkpoint:
        if self.preset.pair:
            raise FirstsightError(f"The {self.preset.name} preset runs a GGUF pair as it is, so it has no fusion.")
        return Checkpoint(sources.fetch(self.preset.vlm.model, revision=self.preset.vlm.revision))

    @cached_property
    def language(self) -> LanguageSpec:
        part = self.preset.vlm
        return LanguageSpec(
            file=parts.GGUF,
            image_px=self.vlm.image_px,
            image_tokens=self.vlm.image_tokens,
            template=part.template,
            qagnet_px=self._qagnet_px,
            detail_margins=part.detail_margins,
            doubts=part.doubts,
            answers=load_judges(part.answers),
            description=load_judges(part.description),
            margin_correction=part.margin_correction,
            fusion_trained=bool(part.fusion),
        )

    @cached_property
    def fitted_to(self) -> dict[str, str]:
        return self.detector.fitted_to | {
            "vlm": self.vlm.identity,
            "template": digest(*dict(self.preset.vlm.template).values()),
            "salience_sha256": sha256_of(self.salience_weights),
            "qagnet_px": str(self._qagnet_px),
        }

    @cached_property
    def ranker(self) -> Made:
        detector = self.detector
        exact = detector.float32.folder / "detector.onnx"
        ingredients = sha256_of(self.preset.detector.ranker), detector.spec
        return _make(
            "ranker", ingredients, lambda out: parts.ranker(out, self._ranker, exact, detector.spec), detector.name
        )

    def salience(self) -> Salience:
        return Salience(self.detector.graph(), OnnxGraph(self.ranker.folder / "ranker.onnx"), self.detector.spec)

    @cached_property
    def qagnet(self) -> Made | None:
        model, side_px = self._qagnet, self.language.qagnet_px
        if not (model and side_px):
            return None
        ingredients = self.fitted_to["salience_sha256"], side_px
        return _make("QAGNet", ingredients, lambda out: parts.qagnet(out, model, side_px), self.salience_weights.stem)

    @cached_property
    def tower(self) -> Made:
        vlm, merges = self.vlm, self.preset.vlm.merges
        ingredients = vlm.identity, vlm.preparation, vlm.config.to_json_string(), merges
        return _make("tower", ingredients, lambda out: parts.tower(out, vlm, merges), Path(self.preset.vlm.model).name)


def export(preset: Preset, target: Path, languages: Mapping[str, Path | None] | None = None) -> Bundle:
    """`languages` are those beside English, each with any voice that is given for it."""
    target = target.resolve()
    workshop.check_target(target)
    given = None
    if preset.pair:  # first, so that a wrong file costs no wait
        from firstsight_export import pair  # llama.cpp may have been built without what it needs

        given = pair.language_model(preset.pair, preset.name)
    sight = Sight(preset)
    detector = sight.detector
    recogniser = RecogniserSource(preset.recogniser)
    naming = recogniser.spec(trained.load_thresholds(preset.recogniser.thresholds, recogniser.fitted_to))
    credits = {
        "detector": _source(preset.detector, detector.folder),
        "ranker": _weights(preset.detector.ranker, "Apache-2.0"),
        "recogniser": _source(preset.recogniser, recogniser.folder),
    }
    voice, _ = (
        sources.fetch_file(preset.voice.model, preset.voice.file + suffix, preset.voice.revision)
        for suffix in ("", ".json")
    )
    encoder, words = (
        sources.fetch_file(preset.encoder.model, file, preset.encoder.revision)
        for file in (preset.encoder.file, "tokenizer.json")
    )
    credits["voice"] = _source(preset.voice, voice.parents[len(Path(preset.voice.file).parts) - 1])
    credits["encoder"] = _source(preset.encoder, words.parent)

    model, script = given or _fused(sight), phrases.script(detector.spec.labels)
    credits |= model.credits
    made = [
        *detector.forms,
        sight.ranker,
        recogniser.images,
        recogniser.words,
        recogniser.names,
        recogniser.heads,
        *model.parts,
        _make("voice", (sha256_of(voice), script, DELIVERY), lambda out: parts.voice(out, voice, script)),
        _make("encoder", (sha256_of(encoder), sha256_of(words)), lambda out: parts.encoder(out, encoder, words)),
    ]
    wanted = ((code, voices.part(code, own, detector.spec.labels)) for code, own in (languages or {}).items())
    spoken = {code: each for code, each in wanted if each}
    made += [each.part for each in spoken.values()]
    credits |= {f"{code} voice": each.origin for code, each in spoken.items()}
    ears = None
    if preset.hearing:
        whisper = sources.fetch(preset.hearing.model, revision=preset.hearing.revision)
        ears = hearing.spec_of(whisper, preset.hearing.gates)
        made.append(hearing.part(whisper, Path(preset.hearing.model).name))
        credits |= {"hearing": _source(preset.hearing, whisper), "voice detector": hearing.detector_origin()}
    made += gpu.forms(made, detector.spec, naming, model.spec)
    files = {name: record for part in made for name, record in part.files.items()}
    graphs = _graphs(set(files))
    manifest = Manifest(
        preset=preset.name,
        detector=detector.spec,
        recogniser=naming,
        language=model.spec,
        voice=parts.VOICE,
        voices={code: each.spec for code, each in spoken.items()},
        hearing=ears,
        graphs=graphs,
        references={name: gpu.reference_file(name) for name in graphs},
        sources=credits,
        agreement={name: measures for part in made for name, measures in part.agreement.items()},
        files=files,
    )
    workshop.publish(made, keeping_calibration(manifest, target), target)
    return Bundle.open(target)


def _fused(sight: Sight) -> LanguageModel:
    preset, vlm, language = sight.preset, sight.vlm, sight.language
    credits = {"vlm": _source(preset.vlm, vlm.folder)}
    if language.qagnet_px:
        credits["qagnet"] = _weights(sight.salience_weights, "none stated by its authors")
    adapter, adapted = None, ""
    if preset.vlm.fusion:
        adapter = trained.load_adapter(preset.vlm.fusion, sight.fitted_to, sight.feature_width, vlm.config.text_config)
        credits["fusion"] = _weights(preset.vlm.fusion, preset.vlm.licence)
        adapted = credits["fusion"].revision
    else:
        log.info("The fusion is untrained, so the language model is the base model.")
    fusion = adapter.fusion if adapter else Fusion("mlp", sight.feature_width, vlm.width)
    made = [
        *filter(None, [sight.qagnet]),
        sight.tower,
        _make(
            "projector",
            (vlm.identity, adapted, sight.slots, sight.feature_width),
            lambda out: parts.projector(out, vlm, fusion, sight.slots, sight.feature_width),
            preset.name,
        ),
        _make(
            "language model",
            (vlm.identity, adapted, language.template, preset.vlm.quantization),
            lambda out: parts.language(out, Language(vlm, adapter), language.template, preset.vlm.quantization),
            preset.name,
        ),
    ]
    return LanguageModel(language, made, credits)


def _graphs(files: set[str]) -> dict[GraphName, dict[Precision, str]]:
    graphs: dict[GraphName, dict[Precision, str]] = {}
    for name in get_args(GraphName):
        forms: dict[Precision, str] = {
            "float32": f"{name}.onnx",
            "int8": f"{name}.int8.onnx",
            "float16": gpu.half_file(name),
        }
        if forms["float32"] in files:
            graphs[name] = {precision: file for precision, file in forms.items() if file in files}
    return graphs


def _make(kind: str, ingredients: object, build: workshop.Builder, owner: str = "") -> Made:
    return make(f"{owner} {kind}".strip(), digest(RECIPES[kind], ingredients), build)


def _source(part: Part, folder: Path) -> Origin:
    local = Path(part.model).is_dir()
    return Origin(name=part.model, revision="local folder" if local else folder.name, licence=part.licence)


def _weights(path: Path, licence: str) -> Origin:
    return Origin(name=path.name, revision=sha256_of(path), licence=licence)
