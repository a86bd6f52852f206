"""What one system said of one photo."""

from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Dropped, Sentence, Status
from firstsight.meaning.scene import Thing
from firstsight_bench.datasets import Dataset
from firstsight_bench.metrics.mentions import sentences


class Answer(BaseModel):
    status: Status = "ok"
    sentences: list[Sentence] = []
    objects: list[Thing] = []
    dropped: list[Dropped] = []
    headline_ms: float = 0.0  # how long it takes to hear

    @classmethod
    def from_text(cls, text: str) -> "Answer":
        return cls(sentences=[Sentence("detail", "model", sentence) for sentence in sentences(text)])

    @property
    def text(self) -> str:
        """The description. A notice is no part of it."""
        return "\n".join(sentence.text for sentence in self.sentences if sentence.kind != "notice")

    @property
    def headline(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.kind == "headline"]

    @property
    def from_model(self) -> list[str]:
        return [sentence.text for sentence in self.sentences if sentence.source == "model"]

    @property
    def details(self) -> list[str]:
        """The model's sentences, and the setting where the recogniser gave it. Print is not counted."""
        return [each.text for each in self.sentences if each.kind == "detail" and each.source != "ocr"]

    def headline_only(self) -> "Answer":
        return Answer(status=self.status, sentences=self.headline, objects=self.objects, headline_ms=self.headline_ms)


class _Caption(BaseModel):
    photo: int | str = Field(validation_alias=AliasChoices("image_id", "file_name"))
    caption: str


def read_captions(path: Path, dataset: Dataset) -> dict[Path, Answer]:
    """Another system's captions in COCO's results format, for each photo's path."""
    try:
        captions = TypeAdapter(list[_Caption]).validate_json(path.read_text(encoding="utf-8-sig"))
    except (ValidationError, UnicodeError) as error:
        raise FirstsightError(
            f'{path} is not UTF-8 JSON like [{{"image_id": 139, "caption": "A room."}}]. '
            "Each entry needs a caption, and an image_id or a file_name."
        ) from error
    paths = {key: photo.path for photo in dataset.photos for key in (photo.id, photo.path.name)}
    answers = {}
    for entry in captions:
        if photo := paths.get(str(entry.photo)):
            if photo in answers:
                raise FirstsightError(f"{path} has two captions for {photo.name}. Keep one.")
            answers[photo] = Answer.from_text(entry.caption)
    if not answers:
        raise FirstsightError(f"No image_id or file_name in {path} is a photo of {dataset.name}.")
    return answers
