"""Prints what the companion says, and plays it where there is a sound output."""

import threading

import click

from firstsight.meaning.events import Audio
from firstsight.protocol import Chunk, End, Text
from firstsight.speech.output import OutputError, Player


class Listener:
    def __init__(self, output_device: str, mute: bool) -> None:
        self.speaking = False
        self._request = 0
        self._lock = threading.Lock()
        self._player = None
        try:
            if not mute:
                self._player = Player(output_device, on_lost=lambda error: click.echo(error, err=True))
        except OutputError as error:
            click.echo(f"Not speaking aloud. {error}", err=True)

    def hear(self, message: Chunk | Text | End) -> None:
        self.hush(message.request)
        self.speaking = not isinstance(message, End)
        if isinstance(message, Text):
            click.echo(message.text)
        elif isinstance(message, Chunk) and self._player:
            try:
                self._player.play(Audio(message.pcm, message.rate_hz))
            except OutputError:
                self._player = None  # it has said so itself

    def hush(self, request: int) -> None:
        """Drop what is left of any request before this one."""
        with self._lock:
            if request != self._request:
                self._request, self.speaking = request, False
                if self._player:
                    self._player.stop()

    def drain(self) -> None:
        if self._player and not self._player.lost:
            self._player.wait()

    def close(self) -> None:
        if self._player:
            self._player.close()
