"""A GGUF pair as a part of a bundle. It is copied as it is, once it has been seen to run."""

import logging
import shutil
from contextlib import closing
from pathlib import Path
from threading import Event

from firstsight.bundle import sha256_of
from firstsight.bundle.manifest import Origin, PairSpec, Template
from firstsight.engines import mtmd
from firstsight.engines.llama_weights import Weights
from firstsight.errors import FirstsightError, ModelFailed
from firstsight.model import Prompt
from firstsight.model.pair import PairModel
from firstsight.model.prompts import YES_NO
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from firstsight_export import chat_template, sources
from firstsight_export.preset import PairPart
from firstsight_export.workshop import LanguageModel, digest, make

log = logging.getLogger(__name__)

RECIPE = 1
MMPROJ = "mmproj.gguf"
_TRIAL_S = 300.0  # this machine may be far slower than the one that will serve
_WHAT = Prompt("What is this? Give a very brief answer.", max_tokens=12)
_TRUE_OF = Prompt("Is there a cup? Answer yes or no."), Prompt("Is there a cat? Answer yes or no.")  # each of PHOTOS


def language_model(part: PairPart, preset_name: str) -> LanguageModel:
    model, mmproj = (sources.fetch_file(part.model, file, part.revision) for file in (part.file, part.mmproj))
    _check_kinds(model, mmproj)
    spec = spec_of(part, model)
    files = {spec.file: model, spec.mmproj: mmproj}
    hashes = [sha256_of(path) for path in files.values()]

    def build(out: Path) -> dict[str, dict[str, float]]:
        _try(spec, files)
        for name, path in files.items():
            shutil.copyfile(path, out / name)
        return {}

    made = make(f"{preset_name} language model", digest(RECIPE, hashes, spec), build)
    hub = "" if Path(part.model).is_dir() else f"{part.model}/"
    credits = {
        role: Origin(name=hub + path.name, revision=sha256, licence=part.licence)
        for role, path, sha256 in zip(("vlm", "mmproj"), files.values(), hashes, strict=True)
    }
    return LanguageModel(spec, [made], credits)


def spec_of(part: PairPart, model: Path) -> PairSpec:
    with closing(Weights(model, words_only=True)) as words:
        if words.metadata("split.count") not in ("", "0", "1"):
            raise FirstsightError(f"{model} is one of several parts. Join them with llama-gguf-split --merge.")
        template, spaced = _template(part, words)
    return PairSpec(mmproj=MMPROJ, image_tokens=part.image_tokens, template=template, spaced=spaced)


def _check_kinds(model: Path, mmproj: Path) -> None:
    for path in (model, mmproj):
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise FirstsightError(f"{path} is not a GGUF file. If it was downloaded, download it again.")
    if mtmd.has_tower(model):
        hint = "Give the language model too." if mtmd.has_tower(mmproj) else "Swap the two files."
        raise FirstsightError(f"{model} is a vision tower, which belongs after --mmproj. {hint}")
    if not mtmd.has_tower(mmproj):
        raise FirstsightError(
            f"{mmproj} holds no vision tower, or is damaged. Give the model's mmproj file. "
            "A model that has none cannot see."
        )


def _template(part: PairPart, words: Weights) -> tuple[Template, bool]:
    remedy = "Give one as pair.chat_template in a preset: see docs/other-models.md."
    if not (source := part.chat_template or words.metadata("tokenizer.chat_template")):
        raise FirstsightError(f"{words.path} has no chat template. {remedy}")
    beginning, end = words.ends
    try:
        template, spaced = chat_template.rendered(source, beginning, end)
    except FirstsightError as error:
        raise FirstsightError(f"The chat template of {words.path} cannot be used: {error}. {remedy}") from error
    if words.needs_beginning and not template.before_image.startswith(beginning):
        template = template.model_copy(update={"before_image": beginning + template.before_image})
    return template, spaced or words.adds_space_after(template.after_request)


def _try(spec: PairSpec, files: dict[str, Path]) -> None:
    """In a child, as it will be served, since llama.cpp ends the process over some faults."""
    names, never = " and ".join(path.name for path in files.values()), Event()
    with closing(PairModel(spec, files.__getitem__, "cpu")) as model:
        model.deadline_s, margins = _TRIAL_S, []
        try:
            for photo in PHOTOS:
                handle = model.look_at(decode(photo), never)
                [said] = model.complete([(handle, _WHAT)], never)
                log.info("Shown the sample photo %s, the model says: %r", photo.name, said.text.strip())
                margins.append([yes - no for yes, no in model.score([(handle, p) for p in _TRUE_OF], YES_NO, never)])
        except ModelFailed as error:
            raise FirstsightError(
                f"{names} do not run together: {str(error).rstrip('.')}. Check that both are whole, and of one model."
            ) from error
    (cup, no_cat), (no_cup, cat) = margins
    if not (cup > max(no_cup, 0) and cat > max(no_cat, 0)):
        log.warning("%s run, but cannot tell a cup from a cat. Check that they are of one model.", names)
