"""Salience-ordered captions, made as the paper makes them: detect, rank, and have a VLM write in that order."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from firstsight.bundle.thresholds import ModelTrust
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import ModelStatement, Sighting
from firstsight.model import Completion, Prompt
from firstsight.model.prompts import SETTING, Prompts
from firstsight.modes.sightings import sightings_in
from firstsight.policy import PLACES, Policy
from firstsight.vision.frame import BadImage
from firstsight_export import classes, english
from firstsight_export.caption_set import Captioned, CaptionSet, Turn, name_in
from firstsight_export.labelled import Labelled
from firstsight_export.progress import reported

log = logging.getLogger(__name__)

Complete = Callable[[Prompt], Completion]
# Shows a photo to the writer. Gives its ranked scene, or None if it is unusable, and a way to have sentences completed.
Look = Callable[[Path], tuple[Scene, Complete] | None]


def write_captions(photos: Sequence[Labelled], look: Look, writer: str, out: Path, trust: ModelTrust) -> CaptionSet:
    """Photos that `out` already has are kept, so an interrupted run carries on."""
    written = CaptionSet.load(out) if out.exists() else CaptionSet(writer=writer)
    if written.writer != writer:
        raise FirstsightError(f"{out} holds captions by {written.writer}, not {writer}. Choose another file.")
    try:
        for photo in reported(photos, "Captions", also=lambda: written.save(out)):
            if (name := name_in(out, photo.path)) not in written.photos:
                try:
                    if seen := look(photo.path):
                        written.photos[name] = caption(photo, *seen, trust)
                except BadImage as error:
                    log.warning("%s is left out: %s.", photo.path, error)
    finally:
        written.save(out)
    return written


def caption(photo: Labelled, scene: Scene, complete: Complete, trust: ModelTrust) -> Captioned:
    """`trust` says how unsure of a word the writer may be."""
    groups, source = ordered(photo, scene)
    prompts, policy = Prompts(built_in()), Policy(built_in(), trust=trust)
    present = ({label for label, _ in photo.boxes} or set(_detected(scene))) | set(groups)
    sentences, turns = [], []

    def written(asked: Sequence[Prompt]) -> str | None:
        for prompt in asked:
            for claim in prompts.claims(prompt, complete(prompt)):
                rest = claim.sentence.removeprefix(prompt.opener)
                absent = frozenset(mention.label for mention in classes.mentions(rest)) - present
                if not policy.objection(ModelStatement(claim, unwitnessed=absent)):
                    turns.append(Turn(request=prompt.request, opener=prompt.opener, rest=rest))
                    return claim.sentence
        return None

    for group in groups.values():
        sentences.append(written([] if policy.restricted(group.id) else prompts.about(group)) or _named(group))
    if groups and (setting := written([SETTING])):
        sentences.append(setting)
    return Captioned(order=list(groups), order_source=source, caption=" ".join(sentences), turns=turns)


def ordered(photo: Labelled, scene: Scene) -> tuple[dict[str, Sighting], Any]:
    """The top three things, by class. People's word on what is there, and on what matters, goes before the models'."""
    detected = _detected(scene)
    votes: Counter[str] = Counter()
    places: Counter[str] = Counter()
    for text in photo.captions:
        first = {mention.label: mention.start for mention in reversed(classes.mentions(text))}
        votes.update(first.keys())
        places.update(first)
    boxed: dict[str, list[Thing]] = {}
    for label, box in photo.boxes:
        boxed.setdefault(label, []).append(Thing.detected(label, box, 1.0))
    # A box in a far corner would make "the person" into "the people", so a sure detection sets the number.
    by_boxes = {label: Sighting(built_in().id_of(label), tuple(things)) for label, things in boxed.items()}
    groups = {label: detected.get(label, sighting) for label, sighting in by_boxes.items()} or detected
    mentioned = sorted(votes, key=lambda label: (-votes[label], places[label]))
    by_people = [label for label in photo.rated or mentioned if label in groups]
    labels = list(dict.fromkeys(by_people + [label for label in detected if label in groups]))[:PLACES]
    source = "ranker" if not by_people else "ratings" if photo.rated else "captions"
    return {label: groups[label] for label in labels}, source


def _detected(scene: Scene) -> dict[str, Sighting]:
    sure = (each for each in sightings_in(scene, built_in()) if each.boxed and each.support is Support.SURE)
    return {each.boxed[0].label: each for each in sure}


def _named(group: Sighting) -> str:
    """For what the writer may not, or could not, elaborate."""
    name, verb = english.names().subject(group.id, len(group.things))
    return f"There {verb} {name if verb == 'are' else english.names().indefinite(group.id)}."
