"""What a bundle says of itself: each model's files, inputs and thresholds."""

from typing import Literal

from pydantic import Field

from firstsight.bundle.thresholds import (
    AnswerTrust,
    Confidences,
    DetailMargins,
    Doubts,
    Frozen,
    HearingGates,
    Likenesses,
    ModelTrust,
    NamingThresholds,
    Prior,
    VoiceGates,
)

BUNDLE_VERSION = 4
HEAD_VERSION = 1

GraphName = Literal["detector", "ranker", "recogniser", "pooler", "tower", "projector", "qagnet"]
HeadName = Literal["money", "clothes", "doors", "way_up"]  # small models on the recogniser's features
Precision = Literal["int8", "float16", "float32"]  # int8 is for CPUs, and float16 for GPUs
Quantization = Literal["Q8_0", "IQ4_NL", "Q4_0", "Q4_K_M"]  # of the language model

_MODEL_GRAPHS: tuple[GraphName, ...] = ("tower", "projector", "qagnet")
_WHISPER_FILES = {name: f"whisper.{name}" for name in ("model.bin", "config.json", "vocabulary.json")}


def head_file(name: HeadName) -> str:
    return f"head.{name}.npz"


class Origin(Frozen):
    name: str  # a hub name, or a folder's name
    revision: str
    licence: str


class FileRecord(Frozen):
    size_bytes: int
    sha256: str


class DetectorSpec(Frozen):
    canvas: tuple[int, int]  # width and height for a landscape frame
    slots: int  # how many objects it can report
    labels: list[str]
    prior: Prior = Prior()
    confidences: Confidences = Confidences()


class RecogniserFiles(Frozen):
    catalogue: str = "catalogue.toml"
    looks: str = "looks.npz"  # each name's vectors
    text: tuple[str, str, str] = ("text.int8.onnx", "text.tokenizer.json", "text.tokens.npy")


class RecogniserSpec(Frozen):
    model: str  # the hash of its source's weights, which no quantization changes
    side_px: int
    scale: float
    bias: float
    thresholds: NamingThresholds
    likenesses: Likenesses | None = None  # without them, only its label names a taught thing, and it is hedged
    files: RecogniserFiles = RecogniserFiles()


class Template(Frozen):
    """The chat prompt around an image and a request. Only these parts may hold control tokens."""

    before_image: str
    after_image: str
    after_request: str


class Measured(Frozen):
    """What was measured of a language model. Whatever lacks its measure is hedged."""

    detail_margins: DetailMargins | None = None
    doubts: Doubts | None = None
    answers: AnswerTrust | None = None
    description: AnswerTrust | None = None
    margin_correction: tuple[float, float] = (1.0, 0.0)  # a factor and a shift, measured with the int8 tower
    calibrated: ModelTrust | None = None  # by `calibrate`, in place of all that the preset gave but the correction

    def trust(self, tower: Precision) -> ModelTrust:
        """The other forms of the tower merge no patches, and have no drift to undo."""
        correction = self.margin_correction if tower == "int8" else (1.0, 0.0)
        trust = self.calibrated or ModelTrust(
            margins=self.detail_margins, doubts=self.doubts, answers=self.answers, description=self.description
        )
        return trust.model_copy(update={"correction": correction})


class LanguageSpec(Measured):
    """Our fused model, whose tower and projector are among the graphs."""

    file: str
    image_px: int
    image_tokens: int
    template: Template
    fusion_trained: bool
    qagnet_px: int | None = None  # QAGNet's input side, where it orders and feeds the detail in the ranker's place

    @property
    def files(self) -> tuple[str, ...]:
        return (self.file,)


class PairSpec(Measured):
    """A GGUF pair, which llama.cpp's multimodal library runs."""

    file: str = "language.gguf"
    mmproj: str
    image_tokens: int  # the most that the library is asked for. It adds an overview to tiles, and some towers are fixed
    template: Template  # the library adds what marks an image's start and end
    spaced: bool  # whether a space comes between the template and the answer

    @property
    def files(self) -> tuple[str, ...]:
        return self.file, self.mmproj


class EncoderSpec(Frozen):
    """The sentence encoder that routes questions."""

    file: str = "encoder.onnx"
    tokenizer: str = "encoder.tokenizer.json"


class HearingSpec(Frozen):
    prompt: tuple[str, ...]  # Whisper's tokens
    files: dict[str, str] = _WHISPER_FILES
    filters: str = "whisper.filters.npy"
    detector: str = "voices.onnx"
    voice: VoiceGates
    gates: HearingGates | None = None  # without them, what was heard is always said back


class VoiceSpec(Frozen):
    """Of a language other than English."""

    file: str
    phrases: tuple[str, str]


class Manifest(Frozen):
    version: int = BUNDLE_VERSION
    preset: str
    detector: DetectorSpec
    recogniser: RecogniserSpec
    language: LanguageSpec | PairSpec
    voice: str
    voices: dict[str, VoiceSpec] = Field(default_factory=dict)  # by language
    encoder: EncoderSpec = EncoderSpec()
    hearing: HearingSpec | None = None
    graphs: dict[GraphName, dict[Precision, str]]
    references: dict[GraphName, str] = Field(default_factory=dict)  # the outputs that a GPU's engine must match
    sources: dict[str, Origin]
    agreement: dict[str, dict[str, float]]  # each file against its PyTorch source
    files: dict[str, FileRecord]

    def has_model_of(self, other: "Manifest") -> bool:
        """Whether both have one language model, which is shown a picture and asked in one way."""
        return self._model() == other._model()

    def with_trust(self, trust: ModelTrust | None) -> "Manifest":
        return self.model_copy(update={"language": self.language.model_copy(update={"calibrated": trust})})

    def _model(self) -> object:
        graphs = [file for name in _MODEL_GRAPHS for file in self.graphs.get(name, {}).values()]
        hashes = [self.files[file].sha256 for file in (*self.language.files, *graphs)]
        return hashes, self.language.model_dump(exclude=set(Measured.model_fields))
