"""Checks each part on the board itself. For all but Wi-Fi, it plays the companion."""

import time
from collections.abc import Callable, Iterator

from firstsight import protocol
from firstsight.errors import FirstsightError
from firstsight.flash import orientation
from firstsight.flash.console import BoardConsole
from firstsight.link import pairings
from firstsight.link.serial import HELLO
from firstsight.meaning.events import Audio
from firstsight.meaning.scene import Scene
from firstsight.vision.frame import Frame

PRESS_S = 20.0
POSE_S = 60.0
JOIN_S = 15.0  # for each network
LINK_S = 90.0
TRIES = 3
AHEAD_S = 0.5
CHUNK_BYTES = 2048

POSES = (
    "Wear me. Hold a cup at arm's length, a little to your left. Press.",
    "Now a little to your right. Press.",
    "Now ahead of you, and higher. Press.",
)
WIFI_REMEDIES = {
    "no_wifi": "it joined no network. Check the name and password with --wifi; the board has 2.4 GHz only",
    "no_companion": "it joined Wi-Fi, but no companion answered. Run `firstsight serve` on that network, and let its "
    "port through any firewall. If the network blocks mDNS, give this computer's address with --host",
    "not_paired": "the broker's certificate or the wearable's password was refused. Try --pair-again",
}


class SelfTest:
    """Each check returns a line to report, or raises FirstsightError with a remedy. `tell` prints an instruction."""

    def __init__(self, console: BoardConsole, speak: Callable[[str], Audio], tell: Callable[[str], None]) -> None:
        self._console, self._speak, self._tell = console, speak, tell
        self._state = console.ask()
        self._numbers = {"boot": self._state.boot, "request": self._state.request}
        self._beat_at = 0.0
        self._heard: list[protocol.Capture | protocol.Control] = []
        self._voice: list[protocol.Voice] | None = None  # a list while the microphone is being tested

    def speaker_and_button(self) -> str:
        """The first instruction is given only aloud, so obeying it proves the speaker too."""
        self._tell("Listen to the wearable, and do as it says. If you hear nothing, wait.")
        self._say("This is your wearable. Press my button once.")
        if self._pressed():
            return "The speaker and the button work."
        self._tell("No press came. Press the wearable's button now.")
        if self._pressed():
            raise FirstsightError("The button works, but the speaker was not heard. Check the amplifier's wiring.")
        raise FirstsightError("The button does nothing. Check that it joins D0 to GND.")

    def camera(self, detect: Callable[[Frame], Scene]) -> str:
        for _ in range(TRIES):
            mounting = orientation.solve(*(self._cup(pose, detect) for pose in POSES))
            if mounting:
                name, (rotation_deg, mirrored) = self._state.name, mounting
                camera = pairings.load()[name].camera
                pairings.set_camera(
                    name, camera.model_copy(update={"rotation_deg": rotation_deg, "mirrored": mirrored})
                )
                self._say("Left and right are set.")
                mirroring = "mirrored" if mirrored else "not mirrored"
                return f"The camera works. It is turned {rotation_deg} degrees and is {mirroring}."
            self._instruct("I could not tell. Put other cups away, and move yours further.")
        raise FirstsightError("The camera's mounting is not known, so left and right may be swapped.")

    def microphone(self, hears_a_voice: Callable[[Audio], bool]) -> str:
        voice = self._voice = []
        self._beat_at = 0.0
        for attempt in range(TRIES):
            voice.clear()
            self._instruct("I heard no voice. " * bool(attempt) + "Hold my button, count to three, and let go.")
            if not any(voice and voice[-1].last for _ in self._waiting(POSE_S)):
                raise FirstsightError("No audio came in a minute. Hold the button until after its rising tone.")
            audio = Audio(b"".join(piece.pcm for piece in voice), voice[0].rate_hz)
            if [piece.index for piece in voice] != list(range(len(voice))):
                raise FirstsightError("Some of the microphone's audio was lost on its way. Try another cable.")
            if hears_a_voice(audio):
                self._voice = None
                return "The microphone works."
        raise FirstsightError(
            "The microphone hears no voice. Check its wiring, that L/R goes to GND, and that the card slot is empty."
        )

    def wifi(self) -> str:
        if not self._state.networks:
            return "There is no Wi-Fi network to test. Use `firstsight serve --serial`."
        self._tell("Testing Wi-Fi. Start `firstsight serve` in another terminal, if it is not running.")
        give_up = time.monotonic() + LINK_S + JOIN_S * len(self._state.networks)
        state = self._console.ask("untether")
        while state.wifi != "up":
            if time.monotonic() > give_up:
                raise FirstsightError(f"The wearable has no link: {WIFI_REMEDIES[state.wifi]}.")
            time.sleep(0.5)
            state = self._console.ask("untether")
        return f"The link works: the companion answered on {state.network}."

    def _cup(self, pose: str, detect: Callable[[Frame], Scene]) -> orientation.Point:
        for attempt in range(TRIES):
            jpeg = self._frame(f"I don't see a cup. {pose}" if attempt else pose)
            if place := orientation.locate_cup(jpeg, detect):
                return place
        raise FirstsightError("No cup was seen, so left and right may be swapped. Peel the lens's film, and add light.")

    def _frame(self, instruction: str) -> bytes:
        self._listen()
        self._heard.clear()
        faults = self._console.ask().camera_faults
        self._instruct(instruction)
        for _ in self._waiting(POSE_S):
            message = self._heard.pop(0) if self._heard else None
            if isinstance(message, protocol.Capture):
                return message.image
            if message:  # a stop: the camera failed, or the press came while the wearable spoke
                if self._console.ask().camera_faults > faults:
                    raise FirstsightError("The camera gave no picture. Check its ribbon and the Sense board's seating.")
                self._say(instruction)
        raise FirstsightError("The camera test waited a minute for a press. Left and right may be swapped.")

    def _pressed(self) -> bool:
        pressed = any(self._console.ask().presses > self._state.presses for _ in self._waiting(PRESS_S))
        if pressed:  # lets the frame that the press began go by, so that it is not taken for a pose
            any(self._heard for _ in self._waiting(protocol.SILENT_S))
        return pressed

    def _instruct(self, text: str) -> None:
        self._tell(text)
        self._say(text)

    def _say(self, text: str) -> None:
        """Returns when all of it has been sent, or a press has cut it short."""
        audio = self._speak(text)
        state = self._console.ask()
        self._listen()
        self._numbers = {"boot": state.boot, "request": state.request}
        numbers, start = dict(self._numbers), time.monotonic()
        for index, at in enumerate(range(0, len(audio.pcm), CHUNK_BYTES)):
            while time.monotonic() < start + at / 2 / audio.rate_hz - AHEAD_S:
                self._listen()
            if self._numbers != numbers:
                return
            pcm = audio.pcm[at : at + CHUNK_BYTES]
            self._send(protocol.Chunk(**numbers, index=index, rate_hz=audio.rate_hz, tone=False, pcm=pcm))

    def _waiting(self, seconds: float) -> Iterator[None]:
        give_up = time.monotonic() + seconds
        while time.monotonic() < give_up:
            self._listen()
            yield

    def _listen(self) -> None:
        if time.monotonic() >= self._beat_at:
            self._beat_at = time.monotonic() + protocol.BEAT_S
            self._console.port.write(HELLO)
            self._send(protocol.Beat(hub=0, size="QVGA", microphone=None if self._voice is None else "wearable"))
        for _, channel, payload in self._console.messages():
            message = protocol.decode(channel, payload)
            self._numbers = {"boot": message.boot, "request": message.request}
            if isinstance(message, protocol.Voice) and self._voice is not None:
                self._voice.append(message)
                if message.last:
                    self._send(protocol.End(boot=message.boot, request=message.request))
            elif isinstance(message, protocol.Capture | protocol.Control) and self._voice is None:
                self._heard.append(message)
                self._send(protocol.End(boot=message.boot, request=message.request))

    def _send(self, message: protocol.Down) -> None:
        self._console.port.write((self._state.name, message.channel, message.encode()))
