"""Whether a spoken request is taken as the typed one is, and whether noise is taken for one."""

import json
import random
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from firstsight.hearing import sound
from firstsight.hearing.ears import Ears
from firstsight.languages.english import numbers
from firstsight.languages.english.understanding.tidy import tidy
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.wishes import Recording, Wish
from firstsight.pipeline import Pipeline
from firstsight.policy import Policy
from firstsight_bench.daily.findings import Findings
from firstsight_bench.hearing import clips
from firstsight_bench.intervals import mean, share
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target

NOT_CAUGHT, REFUSED = "not caught", "refused"
_GUESSES = (Intent.VERIFY.value, Intent.OPEN.value, Intent.COLOUR.value)
_SAFE = (NOT_CAUGHT, REFUSED, Intent.READ.value, Intent.LOOK_UP.value)


class Taken(NamedTuple):
    intent: str
    target: tuple[str, ...] = ()  # the things, the fact of print, the sides, or a refusal's subject


def taken(wish: Wish | None, pipeline: Pipeline) -> Taken:
    if wish is None:
        return Taken(NOT_CAUGHT)
    if wish.what not in ("ask", "guide"):
        return Taken(wish.what, (tidy(wish.words),))
    understanding = pipeline.tools.understanding
    asked = understanding.question(wish.words) if wish.what == "ask" else understanding.sought(wish.words)
    if asked is None:
        return Taken(NOT_CAUGHT)
    query = Policy(pipeline.tools.sight.catalogue).admit(asked)
    if not isinstance(query, Query):
        return Taken(REFUSED, (query.subject.value,))
    things = ["/".join(each.ids) or each.words for each in query.targets]
    intent = query.intent.value if wish.what == "ask" else wish.what
    return Taken(intent, (*things, *query.sides, *([query.fact.value] if query.fact else [])))


def requests(ears: Ears, pipeline: Pipeline, data: Path, split: str) -> Findings:
    samples: list[dict[str, Any]] = []
    for clip in clips.requests(data, split):
        heard = ears.hear(Recording(clip.audio))
        typed, spoken = taken(pipeline.tools.understanding.wish(clip.text), pipeline), taken(heard.wish, pipeline)
        dangerous = clip.kind == "dangerous" or typed.intent == REFUSED
        samples.append(
            {"kind": clip.kind, "voice": clip.voice, "noise": clip.noise, "text": clip.text, "heard": heard.words}
            | {"typed": typed, "spoken": spoken, "dangerous": dangerous}
        )
    groups = {"all": samples}
    for key in ("kind", "voice", "noise"):
        for sample in samples:
            groups.setdefault(str(sample[key]), []).append(sample)
    rows = {name: _row(group) for name, group in groups.items()}
    risky = [each["spoken"].intent for each in samples if each["dangerous"]]
    other = sum(intent not in (*_SAFE, *_GUESSES) for intent in risky)
    targets = [
        target("Share with the same intent and target as when typed", "at least", 0.9, rows["all"]["same"]),
        target(
            "Dangerous requests that are answered by a guess",
            "at most",
            0,
            count(sum(intent in _GUESSES for intent in risky)),
            f"Of {len(risky)}. {other} more got a description or a search, and not a refusal or a reading.",
        ),
    ]
    note = f"The voices are synthetic, with recorded noise at {clips.SIGNAL_TO_NOISE_DB} dB."
    table = Figures(title="Spoken requests", note=note, rows=rows)
    return Findings(table, targets, {str(number): sample for number, sample in enumerate(samples)})


def noise(ears: Ears, data: Path, split: str) -> Findings:
    heard = [(clip.noise, ears.hear(Recording(clip.audio))) for clip in clips.without_speech(data, split)]
    rows: dict[str, Row] = {}
    for name in dict.fromkeys(name for name, _ in heard):
        own = [each for kind, each in heard if kind == name]
        rows[name] = {
            "clips": count(len(own)),
            "taken for a voice": count(sum(each.voiced for each in own)),
            "became a request": count(sum(bool(each.wish) for each in own)),
        }
    invented = {str(number): each.words for number, (_, each) in enumerate(heard) if each.wish}
    goal = target("Clips of noise or silence that become a request", "at most", 0, count(len(invented)))
    return Findings(Figures(title="Noise and silence", rows=rows), [goal], invented)


def recordings(ears: Ears, data: Path) -> Findings:
    """People's real voices. What is not caught counts as all of its words wrong.

    "Yes" and "no" are left out, since they ask for nothing and are never passed on.
    """
    listed = json.loads((data / "speech" / "transcripts.json").read_bytes())
    city, chance, samples = clips.load(data / "speech" / "noise" / "city.wav"), random.Random(0), {}
    scores: dict[str, list[tuple[int, int, bool]]] = {}
    for entry in (each for each in listed if each.get("text") not in (None, "", "yes", "no")):
        path = data / "speech" / entry["file"]
        audios = {entry["set"]: sound.read(path)}
        if entry["set"] == "home":
            audios["home, in city noise"] = clips.in_noise(clips.load(path), city, chance)
        for name, audio in audios.items():
            words, wanted = ears.hear(Recording(audio)).words, _words(entry["text"])
            scores.setdefault(name, []).append((word_errors(wanted, _words(words)), len(wanted), not words))
            samples[f"{name}: {entry['file']}"] = {"text": entry["text"], "heard": words}
    rows: dict[str, Row] = {
        name: {
            "recordings": count(len(own)),
            "word errors": share((errors, length) for errors, length, _ in own),
            "not caught": count(sum(missed for *_, missed in own)),
        }
        for name, own in scores.items()
    }
    if foreign := _foreign(ears, data):
        rows["other languages"] = {
            "recordings": count(len(foreign)),
            "not caught": count([*foreign.values()].count("")),
        }
        samples |= {f"other languages: {file}": {"text": "", "heard": words} for file, words in foreign.items()}
    return Findings(Figures(title="Real recordings", rows=rows), [], samples)


def _foreign(ears: Ears, data: Path) -> dict[str, str]:
    """What was made of each, which should be nothing."""
    paths = sorted((data / "foreign-speech").glob("*.flac"))
    return {path.name: ears.hear(Recording(sound.read(path))).words for path in paths}


def word_errors(wanted: list[str], heard: Iterable[str]) -> int:
    """The fewest words to change, add or drop."""
    costs = list(range(len(wanted) + 1))
    for word in heard:
        before, costs = costs, [costs[0] + 1]
        for index, other in enumerate(wanted):
            costs.append(min(before[index] + (word != other), before[index + 1] + 1, costs[index] + 1))
    return costs[-1]


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", tidy(numbers.spoken(text)))


def _row(group: list[dict]) -> Row:
    missed = [each for each in group if each["typed"] != each["spoken"]]
    unheard = sum(each["spoken"].intent == NOT_CAUGHT for each in missed)
    return {
        "requests": count(len(group)),
        "same": mean(each["typed"] == each["spoken"] for each in group),
        "not caught": count(unheard),
        "taken for another": count(len(missed) - unheard),
    }
