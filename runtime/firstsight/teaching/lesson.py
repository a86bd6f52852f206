"""From a name and its photos to a thing that can be stored, or to the reason why it cannot."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from firstsight import languages
from firstsight.config import Camera
from firstsight.errors import FirstsightError
from firstsight.languages import Language
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.messages import Objection, Say
from firstsight.meaning.scene import Scene, Support
from firstsight.reading.reader import Reader
from firstsight.teaching import labels, prints
from firstsight.teaching.look import LABEL_SIDE_PX, Look
from firstsight.teaching.prints import Print
from firstsight.teaching.store import OwnThing, Photo
from firstsight.teaching.subject import looks_like_medicine, subject_of
from firstsight.vision.check import flaw_of
from firstsight.vision.frame import decode
from firstsight.vision.sight import Sight

_PERSON_SHARE = 0.1  # of the frame. A smaller one is a passer-by, and hardly changes the embedding
_ANY_FIELD_OF_VIEW_DEG = 60.0  # no direction is kept


class Unteachable(FirstsightError):
    def __init__(self, title: str, objection: Objection) -> None:
        super().__init__(f"{title} {languages.load().words(Say.OBJECTION(objection=objection))} Nothing was taught.")
        self.objection = objection


@dataclass(frozen=True)
class Example:
    title: str
    scene: Scene
    look: Look
    flaw: str | None


class Teacher:
    def __init__(self, sight: Sight, reader: Reader, language: Language | None = None) -> None:
        self._sight, self._reader = sight, reader
        self._names = (language or languages.load()).names(sight.catalogue)

    def example(self, path: Path | bytes, camera: Camera | None = None) -> Example:
        title = str(path) if isinstance(path, Path) else "The picture"
        try:
            frame = decode(path, camera)
        except FirstsightError as error:
            raise FirstsightError(f"{title}: {error}. Nothing was taught.") from error
        glance = self._sight.see(frame, _ANY_FIELD_OF_VIEW_DEG)
        look = Look(
            frame, glance.embedding, lambda: decode(path, camera, LABEL_SIDE_PX), self._sight, lambda: self._reader
        )
        return Example(title, glance.scene, look, flaw_of(frame.image))

    def thing(self, name: str, examples: Sequence[Example], known: OwnThing | None = None) -> OwnThing:
        """`known` is what this wearer has already taught by that name."""
        catalogue = self._sight.catalogue
        mentioned = [mention.id for mention in self._names.mentions(name)]
        subjects = [subject.id for each in examples if (subject := subject_of(each.scene, catalogue))]
        kind = Counter(subjects or mentioned[-1:] or ["thing"]).most_common(1)[0][0]
        medicine = (
            bool(known and known.medicine)
            or self._names.suggests_medicine(name)
            or any(catalogue.has(each, Trait.MEDICINE) for each in mentioned)
            or any(looks_like_medicine(each.scene, catalogue) or each.look.label.medicinal for each in examples)
        )
        for example in examples:
            if objection := _objection(example, medicine, catalogue):
                raise Unteachable(example.title, objection)
        earlier = [photo.label for photo in known.photos] if known else []
        if medicine:
            examples = _of_one_label(examples, earlier)
        salt = next((label.salt for label in earlier if label.salt), prints.new_salt())
        photos = tuple(dict.fromkeys(_kept_of(example, salt, medicine) for example in examples))
        return OwnThing(name=name, kind=kind, medicine=medicine, recogniser=self._sight.embedding_model, photos=photos)


def _objection(example: Example, medicine: bool, catalogue: Catalogue) -> Objection | None:
    scene, label = example.scene, example.look.label
    if _only_a_barcode(example):
        return None
    if example.flaw:
        return Objection(example.flaw)
    seen = [thing for thing in scene.things if not thing.boxed or scene.share(thing) >= _PERSON_SHARE]
    prominent = [each for each in seen if each.support >= Support.POSSIBLE]
    subject = subject_of(scene, catalogue)
    on_a_package = bool(label.main and subject and catalogue.has(subject.id, Trait.PACKAGE))
    if any(catalogue.has(each.id, Trait.PERSON) and not (each.shown_in and on_a_package) for each in prominent):
        return Objection.PERSON
    if not subject and any(catalogue.has(each.id, Trait.SIGNAL, Trait.STAIRS) for each in prominent):
        return Objection.SIGNAL
    if medicine and not label.main:
        return Objection.NO_LABEL
    if scene.hopeless and not label.main:
        return Objection.HOPELESS
    return None


def _of_one_label(examples: Sequence[Example], earlier: Sequence[Print]) -> list[Example]:
    """The photos of a medicine that can be kept. A reading that most of them contradict is a misreading.

    A barcode alone is kept only if there is no label, since it would name any patient's pack.
    """
    worded = [each for each in examples if not _only_a_barcode(each)]
    whole = [each for each in worded if _is_whole(each.look)]
    readings = Counter(each.look.label.verbatim for each in whole)
    if worded and not whole:
        raise Unteachable(worded[0].title, Objection.PARTLY_READ)
    usual, count = next(iter(readings.most_common(1)), ("", 0))
    first = next((label for label in earlier if label.verbatim), None)
    for example in whole:
        label = example.look.label
        if label.verbatim != usual and 2 * count <= readings.total():
            raise Unteachable(example.title, Objection.TWO_LABELS)
        if label.verbatim == usual and first and not labels.exactly_the_same(first, label):
            raise Unteachable(example.title, Objection.ANOTHER_LABEL)
    if first and not whole:
        raise Unteachable(examples[0].title, Objection.ANOTHER_LABEL)
    return [each for each in whole if each.look.label.verbatim == usual] or list(examples)


def _is_whole(look: Look) -> bool:
    """A label's outline may pass for print that is cut off, so the words themselves must be at the edge."""
    at_edge = look.label.cut and any(each.kind == "frame" and each.gap < labels.TOUCHING for each in look.obstacles)
    return bool(look.label.verbatim) and not at_edge


def _only_a_barcode(example: Example) -> bool:
    label = example.look.label
    return bool(label.barcode) and not (label.main or label.medicinal)


def _kept_of(example: Example, salt: bytes, medicine: bool) -> Photo:
    look = example.look
    if _only_a_barcode(example):  # one barcode looks like any other
        return Photo(label=Print(barcode=look.label.barcode))
    label = prints.print_of(look.label, salt, medicine, look.obstacles if medicine else ())
    return Photo(embedding=look.vector.astype("<f2").tobytes(), label=label)
