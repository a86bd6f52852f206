"""Building the recogniser's parts of a bundle. Every function returns its files' agreement with their source."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from firstsight.bundle.manifest import RecogniserFiles
from firstsight.engines.onnx import OnnxGraph
from firstsight.meaning import catalogue
from firstsight.samples import PHOTOS
from firstsight.vision import prepare
from firstsight.vision.frame import decode
from firstsight.vision.naming.lexicon import Look, save_looks
from firstsight.vision.recogniser import REGION_SLOTS, Recogniser, embed_texts, unit
from firstsight_export import quantize
from firstsight_export.agreement import cosine, relative_error, require
from firstsight_export.naming import siglip
from firstsight_export.parts import FLOAT_ERROR, Agreement
from firstsight_export.to_onnx import write_onnx

_FILES = RecogniserFiles()


def images(out: Path, folder: Path) -> Agreement:
    """The tower in both precisions, and the pooler, against transformers' own embedding."""
    model = siglip.load_siglip(folder)
    side_px = model.config.vision_config.image_size
    image, other = (decode(photo).image for photo in PHOTOS)
    sample = prepare.pixels(image, (side_px, side_px))
    tower, pooler = siglip.ImageTower(model), siglip.Pooler(model)
    with torch.no_grad():
        source = model.vision_model(tower.normalise(torch.tensor(sample)))
        tower.smooth(torch.tensor(prepare.pixels(other, (side_px, side_px))))
    expected, patches = unit(source.pooler_output[0].numpy()), source.last_hidden_state[0].numpy()
    write_onnx(tower, {"pixels": sample}, tower.OUTPUTS, out / "recogniser.onnx")
    regions = np.ones((REGION_SLOTS, len(patches)), np.float32)
    write_onnx(pooler, {"patches": patches, "regions": regions}, pooler.OUTPUTS, out / "pooler.onnx")
    del model, tower, pooler
    quantize.quantize_matmuls(out / "recogniser.onnx", out / "recogniser.int8.onnx")
    exact, rounded = (
        Recogniser(OnnxGraph(out / name), OnnxGraph(out / "pooler.onnx"), side_px)
        for name in ("recogniser.onnx", "recogniser.int8.onnx")
    )
    return (
        require("recogniser.onnx", relative_error=(relative_error(patches, exact.patches(image)), FLOAT_ERROR))
        | require("pooler.onnx", relative_error=(relative_error(expected, exact.pool(patches)[0]), FLOAT_ERROR))
        | require("recogniser.int8.onnx", cosine_distance=(1 - cosine(expected, rounded.embed(image)), 0.02))
    )


def words(out: Path, folder: Path) -> Agreement:
    """The text tower, in int8 only, with its shortened vocabulary, against transformers' with the whole one."""
    model = siglip.load_siglip(folder)
    graph, tokenizer, table = (out / name for name in _FILES.text)
    texts = ["this is a photo of a carton of oat milk.", "a £10 note, crème fraîche & a 9-volt battery"]
    whole = Tokenizer.from_file(str(folder / "tokenizer.json"))
    ids = torch.tensor([whole.encode(text).ids for text in texts])
    siglip.write_vocabulary(folder, model, tokenizer, table)
    tower = siglip.TextTower(model)
    with torch.no_grad():
        expected = model.text_model(ids).pooler_output.numpy()
        sample = model.text_model.embeddings.token_embedding(ids[:1])
    exact = out / "text.onnx"
    write_onnx(tower, {"tokens": sample.numpy()}, tower.OUTPUTS, exact)
    del model, tower
    quantize.quantize_blocks(exact, graph)
    exact.unlink()
    return require(
        graph.name, cosine_distance=(1 - cosine(expected, embed_texts(texts, graph, tokenizer, table)), 0.01)
    )


def names(out: Path, prompts: Sequence[tuple[Look, str]], vectors: Mapping[str, np.ndarray]) -> Agreement:
    """The catalogue, and a vector for each way that its things look, so that the text tower is seldom needed."""
    shutil.copyfile(catalogue.SOURCE, out / _FILES.catalogue)
    looks, texts = zip(*prompts, strict=True)
    save_looks(out / _FILES.looks, looks, np.array([vectors[text] for text in texts]))
    return {}
