"""Faults brought about on purpose, in the companion that the soak started, each in the middle of an answer."""

import contextlib
import logging
import time
from collections.abc import Callable

import psutil

from firstsight.errors import FirstsightError
from firstsight.languages.english.notices import REMARKS
from firstsight.meaning.statements import Remark
from firstsight.wearable import Answer, ServeProcess
from firstsight_bench.soak.wearer import PATIENCE_S, Wearer, arrives, from_the_model, has, spoke

log = logging.getLogger(__name__)


def attempt(checks: dict[str, Callable[[], bool]]) -> dict[str, bool]:
    """One that raises has failed. The figures gathered so far are not lost with it."""
    passed = {}
    for title, check in checks.items():
        try:
            passed[title] = check()
        except (FirstsightError, psutil.Error) as error:
            log.warning("%s", error)
            passed[title] = False
        log.info("%s. %s.", title, "Yes" if passed[title] else "No")
    return passed


class Drills:
    def __init__(self, serve: ServeProcess, restart: Callable[[], object], wearer: Wearer, other: Wearer) -> None:
        """The model must have something to say of `wearer`'s own frame."""
        self._serve, self._restart, self._wearer, self._other = psutil.Process(serve.pid), restart, wearer, other

    def run(self) -> dict[str, bool]:
        drills = {
            "The model is killed: the wearer is told, and detail comes back": self._model_killed,
            "The model hangs: headlines go on, and the wearer is told": self._model_hangs,
            "The broker is killed: the wearer is told, and answers come back": self._broker_killed,
            "The link drops: answers come back": self._link_drops,
            "The companion is killed and started again: nothing is left behind, and answers come back": self._killed,
        }
        return attempt(drills)

    def _model_killed(self) -> bool:
        self._child("model.vlm").suspend()  # so that, however fast it is, it has not finished when it dies
        answer = self._begin()
        time.sleep(1)
        # One that dies before the answer has called on it is replaced, and nothing is lost. So its heirs die too.
        deadline_s = time.monotonic() + PATIENCE_S
        while REMARKS[Remark.MODEL_FAILED] not in answer.sentences and not answer.end and time.monotonic() < deadline_s:
            with contextlib.suppress(FirstsightError, psutil.NoSuchProcess):
                self._child("model.vlm").kill()
            time.sleep(0.05)
        return (
            REMARKS[Remark.MODEL_FAILED] in answer.sentences
            and arrives(self._begin(), from_the_model)
            and self._wearer.hush()
        )

    def _model_hangs(self) -> bool:
        model = self._child("model.vlm")
        model.suspend()
        try:
            answer = self._begin()
            headlines = self._answers(self._other)
            told = arrives(answer, lambda each: REMARKS[Remark.MODEL_FAILED] in each.sentences)
            return headlines and told and not model.is_running()
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                model.resume()

    def _broker_killed(self) -> bool:
        answer = self._begin()
        self._child("link.broker").kill()
        told = arrives(answer, lambda each: any("link dropped" in sentence for sentence in each.sentences))
        return told and self._answers(self._wearer)

    def _link_drops(self) -> bool:
        self._begin()
        self._wearer.drop_link()
        time.sleep(0.5)  # a heartbeat that had already arrived must not pass for a new link
        return self._answers(self._wearer)

    def _killed(self) -> bool:
        """Starting it again is systemd's part. The wearable hears of it from the new id in the heartbeat."""
        before = self._wearer.wait_for_companion().hub
        self._begin()
        children = self._serve.children(recursive=True)
        self._serve.kill()
        deadline_s = time.monotonic() + PATIENCE_S
        while any(map(_is_alive, children)):
            if time.monotonic() > deadline_s:
                return False
            time.sleep(0.05)
        self._restart()
        return self._wearer.wait_for_companion().hub != before and self._answers(self._wearer)

    def _begin(self) -> Answer:
        return self._wearer.send(self._wearer.own_frame).wait_until(spoke, PATIENCE_S)

    def _answers(self, wearer: Wearer) -> bool:
        wearer.wait_for_companion()
        return (
            arrives(wearer.send(wearer.own_frame), lambda each: spoke(each) and has(each, "headline")) and wearer.hush()
        )

    def _child(self, module: str) -> psutil.Process:
        for child in self._serve.children():
            if _is_alive(child) and f"firstsight.{module}" in child.cmdline():
                return child
        raise FirstsightError(f"The companion has no {module} process.")


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
