"""Other ways from a frame to speech. Each has the machine and a process to itself, and pays for no broker."""

import itertools
import multiprocessing
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar
from unittest import mock

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import LanguageSpec, PairSpec, Quantization
from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Done, Request, Utterance
from firstsight.speech.voice import Voice
from firstsight.system.files import replacing_folder
from firstsight_bench.latency.frames import Frames
from firstsight_bench.latency.timing import Run, Timing, is_detail, names_an_object
from firstsight_bench.latency.usage import Usage
from firstsight_bench.upstream import folder_of

if TYPE_CHECKING:
    from firstsight_bench.latency.peer_llama import Choice, LlamaPeer

MAX_TOKENS = 40
TOWER_TYPES = ("Q8_0", "Q4_0", "F16", "BF16")
LANGUAGE_TYPES: tuple[Quantization, ...] = ("Q8_0", "Q4_0", "IQ4_NL")

Result = TypeVar("Result")


class Peer(Protocol):
    image_tokens: int
    settings: str

    def pieces(self, jpeg: bytes, prompt: str) -> Iterator[str]:
        """The text of each token of a greedy answer, lazily."""


def transformers(bundle: Bundle, backend: str, prompt: str, warm_up: bytes, frames: Frames) -> Run:
    return _apart(_transformers, folder_of(bundle.manifest.sources["vlm"]), bundle, backend, prompt, warm_up, frames)


def llama_cpp(bundle: Bundle, backend: str, prompt: str, warm_up: bytes, frames: Frames) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        languages, towers = _apart(_ggufs, bundle, Path(folder), LANGUAGE_TYPES, TOWER_TYPES)
        best = _apart(_fastest, languages, towers, bundle, backend, warm_up)
        return _apart(_llama_cpp, best, bundle, backend, prompt, warm_up, frames)


@contextmanager
def plain(bundle: Bundle, backend: str, folder: Path, trial: bytes | None = None) -> Iterator["LlamaPeer"]:
    """The bundle's model as published, in this process. Files are kept in `folder`.

    It is in eight bits, or with a `trial` picture in whatever is fastest. A pair is only ever its own two files.
    """
    from firstsight_bench.latency.peer_llama import Choice, LlamaPeer

    types = (LANGUAGE_TYPES, TOWER_TYPES) if trial else (LANGUAGE_TYPES[:1], TOWER_TYPES[:1])
    languages, towers = _ggufs(bundle, folder, *types)
    choice = _fastest(languages, towers, bundle, backend, trial) if trial else Choice(languages[0], towers[0])
    with closing(LlamaPeer(choice, bundle.manifest.language, gpu=backend != "cpu")) as peer:
        yield peer


def own_stages(bundle: Bundle, backend: str, warm_up: bytes, frames: Frames) -> Run:
    """Firstsight's pipeline in float32, one stage after another."""
    return _apart(_own_stages, bundle, backend, warm_up, frames)


def first_sentence(pieces: Iterator[str]) -> Iterator[str]:
    """Asks for no token beyond the one that ends the sentence."""
    text = ""
    for piece in itertools.islice(pieces, MAX_TOKENS):
        yield piece
        text += piece
        if re.search(r"[^\W\d].*[.!?\n]", text):
            return


def _apart(work: Callable[..., Result], *arguments: Any) -> Result:
    """Memory is watched from here, where watching cannot slow the work."""
    with (
        mock.patch.dict(os.environ, PYTHONSAFEPATH="1"),  # nothing is imported from the working folder
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        Usage(pool.submit(os.getpid).result()) as usage,
    ):
        result = pool.submit(work, *arguments).result()
    if isinstance(result, Run):
        result.peak_mb = usage.peak_mb
    return result


def _transformers(folder: Path, bundle: Bundle, backend: str, *task: Any) -> Run:
    def load() -> Peer:
        from firstsight_bench.latency.peer_transformers import TransformersPeer

        assert isinstance(bundle.manifest.language, LanguageSpec)
        return TransformersPeer(folder, bundle.manifest.language, gpu=backend != "cpu")

    return _time_peer(load, bundle, *task)


def _ggufs(
    bundle: Bundle, folder: Path, language_types: Sequence[Quantization], tower_types: Sequence[str]
) -> tuple[list[Path], list[Path]]:
    if isinstance(spec := bundle.manifest.language, PairSpec):
        return [bundle.file(spec.file)], [bundle.file(spec.mmproj)]
    kept = folder / "-".join([*language_types, *tower_types])
    if not kept.is_dir():
        with replacing_folder(kept) as draft:
            _write_ggufs(folder_of(bundle.manifest.sources["vlm"]), draft, language_types, tower_types)
    return sorted(kept.glob("*.language")), sorted(kept.glob("*.tower"))


def _write_ggufs(source: Path, out: Path, language_types: Sequence[Quantization], tower_types: Sequence[str]) -> None:
    """The published language model, and its tower, in each type that might be the fastest."""
    from gguf import GGMLQuantizationType

    from firstsight.engines.llama import quantize
    from firstsight_bench.latency.mmproj import write_mmproj
    from firstsight_export.to_gguf import Language, write_float16
    from firstsight_export.vlm import Checkpoint

    for kind in tower_types:
        write_mmproj(source, out / f"{kind}.tower", GGMLQuantizationType[kind])
    write_float16(Language(Checkpoint(source), None), out / "whole")
    for quantization in language_types:
        quantize(out / "whole", out / f"{quantization}.language", quantization)
    (out / "whole").unlink()


def _fastest(languages: list[Path], towers: list[Path], bundle: Bundle, backend: str, jpeg: bytes) -> "Choice":
    from firstsight_bench.latency.peer_llama import fastest

    return fastest(languages, towers, bundle.manifest.language, backend != "cpu", jpeg)


def _llama_cpp(choice: "Choice", bundle: Bundle, backend: str, *task: Any) -> Run:
    def load() -> Peer:
        from firstsight_bench.latency.peer_llama import LlamaPeer

        return LlamaPeer(choice, bundle.manifest.language, gpu=backend != "cpu")

    return _time_peer(load, bundle, *task)


def _time_peer(load: Callable[[], Peer], bundle: Bundle, prompt: str, warm_up: bytes, frames: Frames) -> Run:
    def answer(jpeg: bytes) -> Timing:
        clock = _Clock()
        pieces = [(clock.ms(), piece) for piece in first_sentence(peer.pieces(jpeg, prompt))]
        text = "".join(piece for _, piece in pieces).strip()
        if not voice.speak(text, Settings()).pcm:
            return Timing(text)
        return Timing(text, first_audio_ms=clock.ms(), first_token_ms=pieces[0][0], tokens=len(pieces))

    loading = _Clock()
    peer, voice = load(), Voice(bundle.folder / bundle.manifest.voice)
    start_up_s = loading.ms() / 1000
    answer(warm_up)
    spec = bundle.manifest.language
    if isinstance(spec, LanguageSpec) and peer.image_tokens != (ours := spec.image_tokens):
        raise FirstsightError(f"A peer took {peer.image_tokens} image tokens to our {ours}, which is no fair race.")
    timings = {name: answer(jpeg) for name, jpeg in frames.items()}
    return Run(timings, start_up_s, settings=f"{peer.settings}, {peer.image_tokens} image tokens")


def _own_stages(bundle: Bundle, backend: str, warm_up: bytes, frames: Frames) -> Run:
    from firstsight.pipeline import Pipeline

    def answer(jpeg: bytes) -> Timing:
        clock, timing = _Clock(), Timing()
        for event in pipeline.answer(Request(jpeg), threading.Event()):
            if isinstance(event, Utterance):
                if not timing.text and names_an_object(event.sentence.kind, event.sentence.text):
                    timing.first_audio_ms = clock.ms()
                if is_detail(event.sentence) and timing.first_detail_ms is None:
                    timing.first_detail_ms = clock.ms()
                timing.text = f"{timing.text} {event.sentence.text}".strip()
            elif isinstance(event, Done) and event.status == "error":
                raise FirstsightError(f"An answer failed in float32: {event.error}")
            elif isinstance(event, Done) and event.status == "ok":
                timing.stages_ms = event.stages_ms
        return timing

    with Pipeline(bundle, backend, "float32") as pipeline:
        answer(warm_up)
        timings = {name: answer(jpeg) for name, jpeg in frames.items()}
    return Run(timings)


class _Clock:
    def __init__(self) -> None:
        self._start_s = time.perf_counter()

    def ms(self) -> float:
        return (time.perf_counter() - self._start_s) * 1000
