"""A scene's picture and speech, and the files that every page loads."""

import io
from pathlib import Path

from aiohttp import web

from firstsight.trials.review.visit import Page, Views, Visit, abort
from firstsight.vision.frame import BadImage, decode

_STATIC = Path(__file__).with_name("static")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".html": "text/html"}


def static(visit: Visit) -> Page:
    return static_file(visit.request.rel_url.name)


def static_file(name: str) -> Page:
    path = _STATIC / name
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


def frame(visit: Visit, scene_id: int) -> Page:
    record = visit.entry(scene_id).record
    path = visit.store.frame_path(record) or abort(404, "This scene's frame was not kept.")
    jpeg = io.BytesIO()
    try:
        decode(path, record.camera, short_side_px=960).image.save(jpeg, "JPEG", quality=90)
    except BadImage as error:
        abort(404, f"This frame cannot be shown: {error}.")
    return web.Response(body=jpeg.getvalue(), content_type="image/jpeg")


def speech(visit: Visit, scene_id: int) -> Page:
    """A browser can seek only in a file that is served in ranges, and aiohttp does that only for one on the disk."""
    entry, request = visit.entry(scene_id), visit.request
    del entry.record.sentences[max(0, visit.number("sentences", len(entry.record.sentences))) :]  # as its player began
    if visit.withholds(entry) or not entry.record.kept_sentences:
        abort(404, "This scene has no speech to play.")
    wav, headers = visit.speak(entry), {"Content-Type": "audio/wav", "Accept-Ranges": "bytes"}
    if "Range" not in request.headers or "If-Range" in request.headers:
        return web.Response(body=wav, headers=headers)
    try:
        part = range(len(wav))[request.http_range]
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{len(wav)}"
    except (ValueError, IndexError):
        abort(416, "The speech has no such part.")
    return web.Response(body=wav[request.http_range], status=206, headers=headers)


PAGES: Views = {"scenes/{scene_id}/frame.jpg": frame, "scenes/{scene_id}/speech.wav": speech}
PAGES |= {f"static/{name}": static for name in ("review.css", "review.js", "drafts.js", "icon.svg")}
