"""A real broker and hub around a scripted pipeline, for tests that need no models."""

import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partialmethod
from unittest import mock

import pytest

from firstsight import languages
from firstsight.config import Settings
from firstsight.hub.hub import Hub
from firstsight.link import certificate, pairings
from firstsight.link.mqtt import MqttLink
from firstsight.link.supervisor import EmbeddedBroker
from firstsight.meaning.events import Audio, Done, Handover, Sentence, Tick, Utterance
from firstsight.speech.voice import DELIVERY, Voice
from firstsight.wearable import Wearable

RATE_HZ = 22050


def until(condition, timeout_s=60):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "the condition never held"
        time.sleep(0.01)
    return result


def voiced(text, seconds=0.1):
    """PCM that is particular to its text."""
    size = 2 * round(seconds * RATE_HZ)
    return Audio((text.encode() * size)[:size], RATE_HZ)


def utterance(text, kind="headline", seconds=0.1, **fields):
    return Utterance(Sentence(kind, "template", text, **fields), voiced(text, seconds))


def spoken_by(pipeline, text):
    """Without Piper's noise, so that Whisper hears the same in every run."""
    steady = replace(DELIVERY, noise_scale=0.0, noise_w_scale=0.0)
    with mock.patch.object(Voice, "_synthesise", partialmethod(Voice._synthesise, delivery=steady)):
        return pipeline.utter(Sentence("notice", "template", text), Settings()).audio


def printed(text, seconds=0.1, runs_on=False):
    """A sentence of a reading."""
    sentence = Sentence("detail", "ocr", text, quoted=tuple(text.rstrip(".").split()), runs_on=runs_on)
    return Utterance(sentence, voiced(text, seconds))


def echo(request, cancel):
    """Names the picture's first bytes."""
    name = request.image[:20].decode(errors="replace")
    if request.stream:
        yield Tick()
    else:
        yield utterance(f"{name} ahead.", seconds=60 if name == "long" else 0.1)
        yield Handover()
        yield utterance(f"More about {name}.", "detail")
    yield Done("ok", stages_ms={"echo": 1.0})


class Scripted:
    def __init__(self, script=echo):
        self.script = script
        self.requests = []
        self.forgotten = 0

    def answer(self, request, cancel):
        self.requests.append(request)
        yield from self.script(request, cancel)

    def glimpse(self, request, cancel):
        yield Done("ok")

    def utter(self, sentence, settings):
        return Utterance(sentence, voiced(sentence.text))

    def say(self, message, settings):
        return self.utter(languages.notice(languages.chosen(settings.language), message), settings)

    def forget(self):
        self.forgotten += 1


class Rig(ExitStack):
    """With no `link` it starts the embedded broker. `links` are served as well."""

    def __init__(
        self,
        pipeline=None,
        link=None,
        port=None,
        links=(),
        observer=None,
        hung_s=60,
        opener=None,
        ears=None,
        switch=None,
    ):
        super().__init__()
        self.pipeline, self.port = pipeline or Scripted(), port
        self.failure = None
        with ExitStack() as stack:
            if link is None:
                self.broker = stack.enter_context(closing(EmbeddedBroker("127.0.0.1", 0)))
                self.port = self.broker.port
                link = MqttLink(self.broker.credentials, "127.0.0.1", self.port, shared=False)
            self.hub = Hub([link, *links], observer, switch)
            for each in (link, *links):
                stack.enter_context(closing(each)).start(self.hub)
            thread = threading.Thread(target=self._run, args=(hung_s, opener, ears), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(self.hub.stop)
            self.push(stack.pop_all())

    def _run(self, hung_s, opener, ears):
        try:
            self.hub.run(self.pipeline, hung_s, opener=opener, ears=ears)
        except Exception as error:
            self.failure = error
            raise

    def wearable(self, who="glasses"):
        credentials = pairings.pair(who) if isinstance(who, str) else who
        return self.enter_context(Wearable(credentials, port=self.port))


class Mosquitto:
    """Set up as docs/serving.md says, on a free port of loopback."""

    def __init__(self, folder, logins, companions):
        self.program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
        if not self.program:
            pytest.skip("needs Mosquitto")
        folder.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "passwords").write_text("".join(f"{name}:{password}\n" for name, password in logins.items()))
        subprocess.run(["mosquitto_passwd", "-U", folder / "passwords"], check=True)
        rules = "".join(f"user {name}\ntopic readwrite firstsight/#\n" for name in companions)
        (folder / "acl").write_text(f"pattern readwrite firstsight/%u/#\n{rules}")
        self.configuration = folder / "mosquitto.conf"
        self.configuration.write_text(
            f"listener {self.port} 127.0.0.1\n"
            f"certfile {certificate.certificate_file()}\nkeyfile {certificate.key_file()}\n"
            f"allow_anonymous false\npassword_file {folder}/passwords\nacl_file {folder}/acl\n"
            "set_tcp_nodelay true\nmax_packet_size 16777216\n"
            "user root\nlog_dest none\n"  # as root it would otherwise become a user who cannot read these files
        )
        self.start()

    def start(self):
        self.process = subprocess.Popen([self.program, "-c", self.configuration])
        until(self._listening)

    def close(self):
        self.process.kill()
        self.process.wait()

    def _listening(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
