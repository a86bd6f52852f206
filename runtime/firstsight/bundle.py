"""A bundle: the folder of graphs, GGUF and voice that export hands to the runtime."""

import hashlib
import json
import math
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from firstsight import config
from firstsight.errors import FirstsightError

BUNDLE_VERSION = 2
DEFAULT_PRESET = "edge"
MANIFEST = "manifest.json"

GraphName = Literal["detector", "ranker", "recogniser", "pooler", "tower", "projector", "qagnet"]
Precision = Literal["int8", "float16", "float32"]  # int8 is for CPUs, and float16 for GPUs
Quantization = Literal["Q8_0", "IQ4_NL", "Q4_0", "Q4_K_M"]  # of the language model


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Origin(Frozen):
    name: str  # a hub name, or a folder's name
    revision: str
    licence: str


class FileRecord(Frozen):
    size_bytes: int
    sha256: str


class Prior(Frozen):
    """What is added to the ranker's score. Eyes dwell on a bat or a spoon; people speak first of the batter or cup."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    size: float = 0.0  # times the logarithm of the box's share of the frame
    bonus: float = 0.0  # for the favoured classes
    favoured: tuple[str, ...] = ()

    def of(self, label: str, share: float) -> float:
        return self.size * math.log(max(share, 1e-6)) + self.bonus * (label in self.favoured)


class Confidences(Frozen):
    """The detector's confidence from which a box is..."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    kept: float = 0.7
    possible: float = 0.85
    likely: float = 0.9
    sure: float = 0.98


class DetectorSpec(Frozen):
    canvas: tuple[int, int]  # width and height for a landscape frame
    slots: int  # how many objects it can report
    labels: list[str]
    prior: Prior = Prior()
    confidences: Confidences = Confidences()


Features = dict[str, float]


class Judge(Frozen):
    """A logistic model of whether a claim is true, and the chances from which the claim has each support."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    weights: Features
    bias: float
    possible: float
    likely: float
    sure: float

    def chance(self, features: Features) -> float:
        log_odds = self.bias + sum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(log_odds / 2)) / 2


class NamingThresholds(Frozen):
    """What `train naming` fits to a recogniser. A share is of the recogniser's choice among all that it knows."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    box: Judge  # that a box is what the detector calls it
    subject: Judge  # that a name is true of what the picture is of
    presence: Judge  # that a thing is anywhere in the picture
    hand: Judge  # that a person's box is the wearer's hand
    holding: Judge
    stairs: Judge
    crossing: Judge
    door: Judge
    sought_door: float  # the chance from which one is offered to someone who asks for it
    door_probe: list[float]
    # No set has labels to fit these to.
    picture_border: float = 0.3
    finger_share: float = 0.01  # of a window that is smooth and ruddy, which few others are
    nothing_share: float = 0.5
    setting_share: float = 0.01
    setting_possible: float = 0.6  # its share among places alone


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
    files: RecogniserFiles = RecogniserFiles()


class Template(Frozen):
    """The chat prompt around an image and a request. Only these parts may hold control tokens."""

    before_image: str
    after_image: str
    after_request: str


class DetailMargins(Frozen):
    """How far the model must prefer "Yes" to "No", when asked its own claim, for that claim to be..."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    spoken: float
    stated: float  # with no hedge


class Doubts(Frozen):
    """Where the model's own word stops being trusted. A margin is the logit of "Yes" less that of "No"."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    spoken_probability: float = 0.12  # a sentence is cut before any word that is less likely
    stated_probability: float = 0.4  # of a stated sentence's least likely word
    answer_margin: float = 1.0  # either way, for a yes or a no
    least_share: float = 0.01  # of the frame. It cannot see a smaller thing, and makes its detail up


class LanguageSpec(Frozen):
    file: str
    image_px: int
    image_tokens: int
    template: Template
    fusion_trained: bool
    qagnet_px: int | None = None  # QAGNet's input side, where it orders and feeds the detail in the ranker's place
    detail_margins: DetailMargins | None = None  # without them, all detail is hedged
    doubts: Doubts = Doubts()
    margin_correction: tuple[float, float] = (1.0, 0.0)  # a factor and a shift, measured with the int8 tower

    def corrected(self, margin: float, tower: Precision) -> float:
        """Without the drift that was measured. The other forms of the tower merge no patches, and drift otherwise."""
        factor, shift = self.margin_correction if tower == "int8" else (1.0, 0.0)
        return margin * factor + shift


class Likenesses(Frozen):
    """The cosine to a taught photo from which a thing is... `bench teaching --split train` measures them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    labelled_possible: float = 0.89  # unless its label's words differ
    labelled_sure: float = 0.92  # if they agree
    plain_possible: float = 0.95  # for a thing with no label
    plain_sure: float = 0.975


class EncoderSpec(Frozen):
    """The sentence encoder that routes questions."""

    file: str = "encoder.onnx"
    tokenizer: str = "encoder.tokenizer.json"


class HearingGates(Frozen):
    """What a recording must reach to become a request. They were set on `bench hearing --split train`."""

    voice_possible: float = 0.3  # the voice detector's chance, in a frame that is kept
    voice_sure: float = 0.6
    least_voice_s: float = 0.09
    prominence_db: float = 10.5  # over the background. A fainter voice may be a crowd's
    no_speech: float = 0.3  # the most, by Whisper's own reckoning
    log_probability: float = -1.0  # its mean for a token
    sure_log_probability: float = -0.4  # for a faint voice, and wherever the answer would be a guess
    strange_word_nats: float = 1.0  # taken from a hypothesis for each word that requests seldom have
    rival_nats: float = 2.0  # a hypothesis this near the best may be what was said
    # Whisper turns any language into English. Under each chance that it was English, the mean that its words need.
    # An accent or noise lowers that chance too, but leaves the words sure. Set on `--rows recordings`.
    doubtful_english: tuple[tuple[float, float], ...] = ((0.1, -0.15), (0.3, -0.5))


class HearingSpec(Frozen):
    prompt: tuple[str, ...]  # Whisper's tokens
    files: dict[str, str] = {name: f"whisper.{name}" for name in ("model.bin", "config.json", "vocabulary.json")}
    filters: str = "whisper.filters.npy"
    detector: str = "voices.onnx"
    gates: HearingGates = HearingGates()


class Manifest(Frozen):
    version: int = BUNDLE_VERSION
    preset: str
    detector: DetectorSpec
    recogniser: RecogniserSpec
    language: LanguageSpec
    voice: str
    encoder: EncoderSpec = EncoderSpec()
    likenesses: Likenesses = Likenesses()
    hearing: HearingSpec | None = None
    graphs: dict[GraphName, dict[Precision, str]]
    references: dict[GraphName, str] = {}  # the outputs that a GPU's engine must match
    sources: dict[str, Origin]
    agreement: dict[str, dict[str, float]]  # each file against its PyTorch source
    files: dict[str, FileRecord]


def default_folder(preset: str = DEFAULT_PRESET) -> Path:
    return config.cache() / "bundles" / preset


class OutdatedBundle(FirstsightError):
    def __init__(self, folder: Path, preset: str) -> None:
        options = [] if preset == DEFAULT_PRESET else ["--preset", preset]
        options += [] if folder.resolve() == default_folder(preset).resolve() else ["--out", str(folder)]
        command = shlex.join(["firstsight", "export", *options])
        super().__init__(f"The bundle in {folder} is from an older Firstsight. To upgrade it, run: {command}")


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> "Bundle":
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            if stored["version"] < BUNDLE_VERSION:
                raise OutdatedBundle(folder, stored["preset"])
            if stored["version"] != BUNDLE_VERSION:
                raise FirstsightError(f"The bundle in {folder} is version {stored['version']}. Upgrade Firstsight.")
            return cls(folder.resolve(), Manifest.model_validate(stored))
        except (FileNotFoundError, NotADirectoryError) as error:
            raise FirstsightError(f"{folder} is not a bundle: it has no {MANIFEST}.") from error
        except (ValueError, ValidationError, KeyError, TypeError) as error:
            raise FirstsightError(f"{folder / MANIFEST} is damaged. Copy or export the bundle again.") from error

    @property
    def identity(self) -> str:
        """The preset and a short hash of every file."""
        hashes = "".join(record.sha256 for _, record in sorted(self.manifest.files.items()))
        return f"{self.manifest.preset}-{hashlib.sha256(hashes.encode()).hexdigest()[:12]}"

    def file(self, name: str) -> Path:
        """The path of a file, once it is known to be whole: damaged weights would speak nonsense with confidence."""
        path, record = self.folder / name, self.manifest.files[name]
        if not path.is_file() or path.stat().st_size != record.size_bytes or sha256_of(path) != record.sha256:
            raise FirstsightError(f"{path} is missing or damaged. Copy or export the bundle again.")
        return path

    def graph(self, name: GraphName, precision: Precision) -> Path:
        return self.file(self.manifest.graphs[name][self.form(name, precision)])

    def form(self, name: GraphName, precision: Precision) -> Precision:
        """Graphs that int8 would not make faster exist in float32 only."""
        return precision if precision in self.manifest.graphs[name] else "float32"

    def verify(self) -> None:
        for name in self.manifest.files:
            self.file(name)
