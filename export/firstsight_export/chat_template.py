"""A GGUF's chat template, run once at export. No question ever passes through Jinja."""

import json
import re
from datetime import date
from typing import Any, NoReturn

import jinja2
from jinja2.ext import loopcontrols
from jinja2.sandbox import ImmutableSandboxedEnvironment

from firstsight.bundle.manifest import Template
from firstsight.errors import FirstsightError

_IMAGE, _REQUEST, _ANSWER = "<__image__>", "<__request__>", "<__answer__>"
_TODAY = date(2026, 1, 1)  # so that every export gives the same prompt, and keeps its calibration
_THINKING = {"<think>": "</think>", "[THINK]": "[/THINK]"}
_TRAINING_MARK = re.compile(r"(\{%[-+]?\s*)(end)?generation\b")  # transformers' own tag, which prints what it holds


def rendered(source: str, beginning: str, end: str) -> tuple[Template, bool]:
    """The prompt for a picture and a request, and whether a space comes before the answer.

    `beginning` and `end` are how the model's first and last tokens are written. As in llama.cpp's server, the picture
    is given as text, since the multimodal library adds the tokens that go round it.
    """
    environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols])
    environment.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
    environment.globals |= {"raise_exception": _refuse, "strftime_now": _TODAY.strftime}
    environment.globals |= {"bos_token": beginning, "eos_token": end, "enable_thinking": False}
    source = _TRAINING_MARK.sub(lambda mark: mark[1] + ("endif" if mark[2] else "if true"), source)
    fault = "it has no place for a request"
    for content in (str, lambda text: [{"type": "text", "text": text}]):  # a template may take only one of these
        turns: list[dict[str, Any]] = [
            {"role": "user", "content": content(_IMAGE + _REQUEST)},
            {"role": "assistant", "content": content(_ANSWER)},
        ]
        try:
            template = environment.from_string(source)
            asked = template.render(messages=turns[:1], add_generation_prompt=True)
            answered = template.render(messages=turns, add_generation_prompt=False)
        except Exception as error:  # it is a program, and may fail in any way
            fault = str(error)
            continue
        if asked.count(_IMAGE + _REQUEST) == 1:
            before, _, after = asked.partition(_IMAGE + _REQUEST)
            after = _thought_out(after)
            spaced = after.endswith(" ") or (f" {_ANSWER}" in answered and not after[-1:].isspace())
            return Template(before_image=before, after_image="", after_request=after.rstrip(" ")), spaced
    raise FirstsightError(fault)


def _thought_out(after_request: str) -> str:
    """A template with no switch for thinking opens a thought, which would be spoken. So it is closed at once."""
    for opening, closing in _THINKING.items():
        if after_request.rstrip().endswith(opening):
            return after_request + (f"\n{closing}\n\n" if after_request.endswith("\n") else closing)
    return after_request


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
