"""Answering for image files: what describe, find, read, ask and watch share."""

import contextlib
import json
import threading
import time
import wave
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from firstsight import config, languages
from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.cli._files import Listed, image_files
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import (
    MAX_WORDS_CHARS,
    Audio,
    Done,
    Event,
    Mode,
    Request,
    Seen,
    Sentence,
    Stream,
    Utterance,
)
from firstsight.meaning.scene import Thing
from firstsight.wearer import Notes


def image_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The arguments of `answer_images` that follow the mode and the words."""
    images = click.argument("images", nargs=-1, required=True, type=click.Path(readable=False), metavar="IMAGE...")
    return images(answer_options(command))


def answer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--backend", default="auto", show_default=True, help="The inference back end."),
        bundle_option,
        click.option("--mute", is_flag=True, help="Play nothing."),
        click.option("--wav", type=click.Path(dir_okay=False, path_type=Path), help="Save the speech in this file."),
        click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each answer. Plays nothing."),
        click.option("--brief", is_flag=True, help="The headline only."),
    ):
        command = option(command)
    return command


def answer_images(
    mode: Mode,
    words: str,
    images: Sequence[str],
    brief: bool,
    as_json: bool,
    wav: Path | None,
    mute: bool,
    bundle_path: Path | None,
    backend: str,
    recording: Audio | None = None,
    then: Sequence[str] = (),
) -> None:
    """A `recording` takes the place of the mode and the words, and needs no image. `then` are further questions."""
    from firstsight.pipeline import Pipeline
    from firstsight.speech.output import OutputError, Player

    if max(map(len, (words, *then))) > MAX_WORDS_CHARS:
        raise FirstsightError(f"That is over the limit of {MAX_WORDS_CHARS} characters.")
    settings = config.load_settings()
    settings = settings.model_copy(update={"detail": settings.detail and not brief})
    request = Request(b"", mode, words, settings, stream=Stream() if mode == "watch" else None, brief=brief)
    files = list(image_files(images)) or [Listed("")]
    if wav and wav.exists() and wav.stat().st_size and wav.suffix.lower() != ".wav":
        raise FirstsightError(f"--wav would overwrite {wav}, which is not a .wav file.")
    failed = False
    with contextlib.ExitStack() as stack:
        bundle = open_bundle(bundle_path, build=True)
        listeners: list[Callable[[Audio], None]] = []
        player = None
        if not (mute or as_json):
            try:
                player = stack.enter_context(Player(settings.output_device))
                listeners.append(player.play)
            except OutputError as error:
                click.echo(f"Not speaking aloud. {error}", err=True)
        needs_model = settings.detail and not recording and mode in ("describe", "ask")
        pipeline = stack.enter_context(Pipeline(bundle, backend, preload_model=needs_model))
        click.echo(f"Back end: {pipeline.backend}", err=True)
        ready = pipeline.warm(settings)
        if wav:
            listeners.append(stack.enter_context(_recording(wav, ready.audio.rate_hz)))
        answer: Callable[[Request, threading.Event], Iterable[Event]] = pipeline.answer
        heard = {}
        if recording:
            from firstsight.hearing.files import SpokenRequest

            spoken = SpokenRequest(pipeline, recording, settings.language)
            request, answer, heard = spoken.applied_to(request), spoken.answer, {"heard": spoken.words}
        for file in files:
            name = file.name
            if len(files) > 1 and not as_json and not request.stream:
                click.echo(f"{click.format_filename(name)}:")
            first = replace(request, image=Path(name) if images else b"", notes=Notes())
            for asked in (first, *(replace(first, words=each) for each in then)):
                if then and not as_json:
                    click.echo(f"> {asked.words}", err=True)
                events = [Done("error", file.error)] if file.error else answer(asked, threading.Event())
                result, said = _follow(name, events, listeners, show=not as_json)
                if request.stream:  # each frame waits until the last one's speech is over
                    request = replace(request, stream=replace(request.stream, heard=tuple(said)))
                if as_json:
                    click.echo(
                        json.dumps(
                            result | heard | ({"question": asked.words} if mode == "ask" and not recording else {})
                        )
                    )
                elif "error" in result:
                    click.echo(f"{click.format_filename(name)}: {result['error']}", err=True)
                failed |= "error" in result
                if player:
                    player.wait()
    if failed:
        raise SystemExit(1)


def _follow(
    name: str, events: Iterable[Event], listeners: list[Callable[[Audio], None]], show: bool
) -> tuple[dict[str, Any], list[Sentence]]:
    """Pass each sentence on as it comes. Returns the image's line of JSON, and the sentences."""
    result: dict[str, Any] = {"image": name, "status": "error", "first_audio_ms": None}
    result |= {"objects": [], "unboxed": [], "sentences": []}
    said, start = [], time.perf_counter()
    for event in events:
        if isinstance(event, Seen):
            result["objects"] = list(map(_object, event.scene.boxed))
            result["unboxed"] = [_unboxed(each) for each in event.scene.things if not each.boxed]
        elif isinstance(event, Utterance):
            said.append(event.sentence)
            result["sentences"].append(_sentence(event, round((time.perf_counter() - start) * 1000)))
            result["first_audio_ms"] = result["sentences"][0]["ready_ms"]
            for listener in listeners:
                listener(event.audio)
            if show:
                click.echo(event.sentence.text)
        elif isinstance(event, Done):
            result |= {"status": event.status} | ({"error": event.error} if event.error else {})
    return result, said


def _sentence(utterance: Utterance, ready_ms: int) -> dict[str, Any]:
    sentence = utterance.sentence
    return {
        "kind": sentence.kind,
        "source": sentence.source,
        "text": sentence.text,
        "spoken": sentence.spoken,
        "hedged": sentence.hedged,
        **({"refused": sentence.refused} if sentence.refused else {}),
        "ready_ms": ready_ms,
        "audio_ms": round(utterance.audio.duration_ms),
    }


def _object(thing: Thing) -> dict[str, Any]:
    return {
        "label": thing.label,
        "box": [round(value) for value in thing.box],
        "salience": round(thing.salience, 4),
    } | _recognised(thing)


def _unboxed(thing: Thing) -> dict[str, Any]:
    return {"role": thing.role} | _recognised(thing)


def _recognised(thing: Thing) -> dict[str, Any]:
    return {
        "id": thing.id,
        "name": languages.load(languages.ENGLISH).names(built_in()).name(thing.id),
        "confidence": round(thing.confidence, 4),
        "support": thing.support.name.lower(),
        "bearing": thing.bearing,
        "held": thing.held,
        "shown_in": thing.shown_in,
    }


@contextlib.contextmanager
def _recording(path: Path, rate_hz: int) -> Iterator[Callable[[Audio], None]]:
    with path.open("wb") as file, wave.open(file, "wb") as recording:
        recording.setparams((1, 2, rate_hz, 0, "NONE", ""))
        yield lambda audio: recording.writeframes(audio.pcm)
