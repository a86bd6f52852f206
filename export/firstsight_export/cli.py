"""`firstsight export` and `firstsight train`."""

import os
import shutil
from functools import partial
from pathlib import Path
from typing import get_args

import click

from firstsight.bundle import DEFAULT_PRESET, default_folder
from firstsight.bundle.manifest import HeadName
from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.errors import FirstsightError

CALIBRATION_PHOTOS = 24

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

preset_option = click.option(
    "--preset", default=DEFAULT_PRESET, show_default=True, help="edge, tiny, jetson, paper, or a TOML file."
)
ranker_option = click.option("--ranker", type=_FILE, help="Weights from train ranker.")
qagnet_option = click.option(
    "--qagnet", type=_FILE, help="QAGNet's ResNet-50 checkpoint, to order and feed the detail."
)
epochs_option = click.option("--epochs", type=click.IntRange(1), default=2, show_default=True)
data_argument = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
out_option = click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write."
)


def plain_output() -> None:
    """Progress bars are noise to a screen reader. Each step logs a line instead."""
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


@click.command()
@preset_option
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="The bundle's folder.  [default: in the cache]"
)
@ranker_option
@qagnet_option
@click.option("--fusion", type=_FILE, help="Weights from train fusion.")
@click.option("--untrained", is_flag=True, help="Leave the preset's fusion out, which gives the base model.")
@click.option(
    "--gguf", type=_FILE, metavar="MODEL", help="A language model that llama.cpp runs, in place of the preset's."
)
@click.option("--mmproj", type=_FILE, help="That model's vision tower.")
@click.option(
    "--image-tokens",
    type=click.IntRange(16, 4096),
    help="The most that such a pair is asked to make of a picture. Fewer are faster.  [default: 256, or the preset's]",
)
@click.option("--no-hearing", is_flag=True, help="Leave Whisper out, so that the bundle takes no spoken requests.")
@click.option(
    "--language",
    "wanted",
    multiple=True,
    metavar="CODE[=VOICE]",
    help="Add a language's voice, or the Piper file VOICE. May be repeated.  [default: those that wearers have chosen]",
)
def export(
    preset: str,
    out: Path | None,
    ranker: Path | None,
    qagnet: Path | None,
    fusion: Path | None,
    untrained: bool,
    gguf: Path | None,
    mmproj: Path | None,
    image_tokens: int | None,
    no_hearing: bool,
    wanted: tuple[str, ...],
) -> None:
    """Build a bundle from a preset's models. An interrupted export carries on where it stopped."""
    if fusion and untrained:
        raise click.UsageError("Give --fusion or --untrained, not both.")
    if bool(gguf) != bool(mmproj):
        raise click.UsageError("Give --gguf and --mmproj together. A model that has no mmproj file cannot see.")
    plain_output()
    spoken = _languages(wanted)
    from firstsight_export import build
    from firstsight_export.preset import load_preset

    chosen = load_preset(preset).with_weights(ranker, qagnet)
    if gguf and mmproj:
        chosen = chosen.with_pair(gguf, mmproj)
    if chosen.pair and (fusion or untrained or qagnet):
        raise click.UsageError("A GGUF pair is run as it is, so leave out --fusion, --untrained and --qagnet.")
    if image_tokens:
        if not chosen.pair:
            raise click.UsageError("--image-tokens is for a GGUF pair.")
        chosen = chosen.model_copy(update={"pair": chosen.pair.model_copy(update={"image_tokens": image_tokens})})
    if fusion or untrained:
        chosen = chosen.with_fusion(fusion)
    if no_hearing:
        chosen = chosen.model_copy(update={"hearing": None})
    click.echo(build.export(chosen, out or default_folder(chosen.name), spoken).folder)


def _languages(wanted: tuple[str, ...]) -> dict[str, Path | None]:
    """Each is loaded now, so that a wrong one costs no wait."""
    from firstsight import config, languages
    from firstsight.link import pairings

    if not wanted:
        chosen = {config.load_settings().language, *(each.language for each in pairings.load().values())}
        wanted = tuple(languages.chosen(code).code for code in sorted(filter(None, chosen)))
    named = {code.strip().lower(): file for code, _, file in (each.partition("=") for each in wanted)}
    if missing := next((file for file in named.values() if file and not Path(file).expanduser().is_file()), None):
        raise click.UsageError(f"There is no voice at {missing}. Give a Piper .onnx file.")
    others = (code for code in named if languages.load(code).code != languages.ENGLISH)
    return {code: Path(named[code]).expanduser() if named[code] else None for code in others}


def _refuse_to_overwrite(out: Path, suffix: str = ".safetensors") -> None:
    if out.exists() and out.suffix.lower() != suffix:
        raise FirstsightError(f"--out would overwrite {out}, which is not a {suffix} file.")


@click.group()
def train() -> None:
    """Fit Firstsight's own weights."""
    plain_output()


@train.command("ranker")
@data_argument
@out_option
@preset_option
@click.option("--validate/--no-validate", default=True, help="Also report five-fold cross-validation.")
def train_ranker(data: Path, out: Path, preset: str, validate: bool) -> None:
    """Fit the graph head to the train split of DATA: OSIE's fixations, or a trial's export."""
    from firstsight.vision.salience import Detector
    from firstsight_export import build, osie, ranker, trained
    from firstsight_export.preset import load_preset

    _refuse_to_overwrite(out)
    photos = [photo for photo in osie.load(data) if photo.split == "train"]
    source = build.DetectorSource(load_preset(preset).detector)
    detector = Detector(source.graph(), source.spec)
    if any(photo.fixations for photo in photos):
        examples, reduce = ranker.examples_of(photos, detector)
        gaze = None
    else:  # ratings cannot teach where people look, so the preset's gaze readout stays
        current = trained.load_ranker(source.part.ranker, source.fitted_to)
        examples, reduce = ranker.examples_of(photos, detector, current.reduce)
        gaze = current.gaze
    trained.save_ranker(out, ranker.fit(examples, reduce, gaze), source.fitted_to)
    click.echo(f"Fitted to {len(examples)} photos and saved in {out}. Give it to train fusion and export as --ranker.")
    if validate and len(examples) >= 2 * ranker.FOLDS:
        spearman = ranker.mean_spearman(examples, ranker.cross_validate(examples, reduce, gaze=gaze))
        click.echo(f"Spearman correlation, cross-validated: {spearman:.3f}")


@train.command("captions")
@data_argument
@out_option
@bundle_option
@click.option("--vlm", help="The writer: a model in transformers, by hub name or folder.  [default: the bundle's]")
def train_captions(data: Path, out: Path, bundle_path: Path | None, vlm: str | None) -> None:
    """Write salience-ordered captions for DATA: a folder of photos, or a COCO-layout folder's train split.

    Run it again to resume.
    """
    from firstsight.pipeline import Pipeline
    from firstsight_export import captions, labelled, sources, writers

    photos, bundle = labelled.training_photos(data), open_bundle(bundle_path, build=True)
    writer = writers.TransformersWriter(sources.fetch(vlm)) if vlm else None
    with Pipeline(bundle, preload_model=False) as pipeline:
        look = partial(writers.look, pipeline, writer)
        written = captions.write_captions(photos, look, vlm or bundle.identity, out, pipeline.model.trust)
    click.echo(f"{out} holds {sum(bool(photo.caption) for photo in written.photos.values())} model-labelled captions.")


@train.command("fusion")
@click.argument("captions", type=_FILE)
@out_option
@preset_option
@ranker_option
@qagnet_option
@epochs_option
def train_fusion(captions: Path, out: Path, preset: str, ranker: Path | None, qagnet: Path | None, epochs: int) -> None:
    """Fit the projector, the fusion layer and LoRA to CAPTIONS, from train captions. Run it again to resume."""
    from firstsight_export import build, fusion_training
    from firstsight_export.preset import load_preset

    _refuse_to_overwrite(out)
    work = out.with_name(f".{out.name}.work")
    work.mkdir(parents=True, exist_ok=True)
    sight = build.Sight(load_preset(preset).with_weights(ranker, qagnet))
    count = fusion_training.train(sight, captions, out, work, "mlp", epochs)
    shutil.rmtree(work)
    click.echo(f"Fitted to {count} photos and saved in {out}. Give it to export as --fusion.")


@train.command("roles")
@bundle_option
def train_roles(bundle_path: Path | None) -> None:
    """Fit, in place, the head that tells a label's brand, kind and flavour from the rest of its print."""
    from firstsight.engines.encoder import Encoder
    from firstsight.languages.english.roles import STORED
    from firstsight_export.trust import roles

    roles.fit(Encoder(open_bundle(bundle_path, build=True)), STORED)
    click.echo(f"Saved in {STORED}.")


@train.command("intents")
@click.argument("questions", type=_FILE)
@bundle_option
def train_intents(questions: Path, bundle_path: Path | None) -> None:
    """Fit the heads that understand questions to the train split of VizWiz's QUESTIONS, in the source tree."""
    from firstsight.engines.encoder import Encoder
    from firstsight.languages.english.understanding import heads
    from firstsight_export import intents

    intents.fit(questions, Encoder(open_bundle(bundle_path, build=True)).embed).save(heads.STORED)
    click.echo(f"Saved in {heads.STORED}.")


@train.command("naming")
@data_argument
@out_option
@preset_option
def train_naming(data: Path, out: Path, preset: str) -> None:
    """Fit the recogniser's thresholds to the train splits of DATA's grocery, things, coco, stairs, rooms and doors."""
    from firstsight_export import build, trained
    from firstsight_export.naming import fitting
    from firstsight_export.naming.source import RecogniserSource
    from firstsight_export.preset import load_preset

    _refuse_to_overwrite(out, ".json")
    fitting.check_sets(data)
    chosen = load_preset(preset)
    source = RecogniserSource(chosen.recogniser)
    sets = fitting.look_at(data, build.Sight(chosen).salience(), source.recogniser(), source.lexicon())
    trained.save_thresholds(out, fitting.fit(sets), source.fitted_to)
    click.echo(f"Saved in {out}. Name it as recogniser.thresholds in a preset file.")


@train.command("head")
@click.argument("name", type=click.Choice(get_args(HeadName)))
@data_argument
@out_option
@preset_option
def train_head(name: HeadName, data: Path, out: Path, preset: str) -> None:
    """Fit the head for one everyday job to the train splits of the sets in DATA."""
    from firstsight_export.everyday import heads
    from firstsight_export.naming.source import RecogniserSource
    from firstsight_export.preset import load_preset

    _refuse_to_overwrite(out, ".npz")
    source = RecogniserSource(load_preset(preset).recogniser)
    heads.save(out, name, heads.fit(name, data, source), source.identity)
    click.echo(f"Saved in {out}. Name it as recogniser.heads.{name} in a preset file.")


@train.command("vectors")
@out_option
@preset_option
def train_vectors(out: Path, preset: str) -> None:
    """Keep the recogniser's vector for each of the catalogue's names, so that export need not compute them."""
    from firstsight_export.naming import vectors
    from firstsight_export.naming.source import RecogniserSource
    from firstsight_export.preset import load_preset

    _refuse_to_overwrite(out, ".npz")
    source = RecogniserSource(load_preset(preset).recogniser)
    vectors.save(out, source.vectors(), source.identity)
    click.echo(f"Saved in {out}. Name it as recogniser.vectors in a preset file.")


@train.command("ranges")
@data_argument
@out_option
@preset_option
def train_ranges(data: Path, out: Path, preset: str) -> None:
    """Measure the detector's int8 activation ranges on DATA: a folder of photos, or a COCO-layout train split."""
    from firstsight.vision import prepare
    from firstsight.vision.frame import decode
    from firstsight_export import build, labelled, quantize, trained
    from firstsight_export.preset import load_preset

    photos = labelled.training_photos(data)
    source = build.DetectorSource(load_preset(preset).detector)
    images = (decode(photo.path).image for photo in photos[:: -(-len(photos) // CALIBRATION_PHOTOS)])
    samples = ({"pixels": prepare.pixels(image, prepare.canvas_for(image, source.part.canvas))} for image in images)
    trained.save_ranges(
        out, quantize.measure_ranges(source.float32.folder / "detector.onnx", samples), source.fitted_to
    )
    click.echo(f"Saved in {out}. Name it as detector.ranges in a preset file.")
