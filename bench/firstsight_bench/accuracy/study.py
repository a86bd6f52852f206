"""One accuracy run: which rows go over which photos, and the tables that they fill."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from firstsight.bundle.manifest import Precision
from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Thing
from firstsight.vision.frame import BadImage, decode
from firstsight_bench import environment, page
from firstsight_bench.accuracy import fixations, speech, targets
from firstsight_bench.accuracy.answer import Answer, read_captions
from firstsight_bench.accuracy.runner import Runner
from firstsight_bench.accuracy.speech import Case
from firstsight_bench.accuracy.verdicts import Verdicts
from firstsight_bench.datasets import Dataset, Photo
from firstsight_bench.intervals import bootstrap
from firstsight_bench.metrics.detection import AveragePrecision
from firstsight_bench.metrics.wordnet import MISSING, WordNet
from firstsight_bench.results import Figures, Results, Row

log = logging.getLogger(__name__)

GALLERY_PHOTOS = 8
MIN_FOLD_PHOTOS = 10
_AP_RESAMPLES = 300

# Each row's title, and whether it has detail, its precision, and whether its photos are degraded.
_SPOKEN: dict[str, tuple[str, bool, Precision, bool]] = {
    "headline": (targets.HEADLINE, False, "int8", False),
    "camera": ("Headline, wearable's camera", False, "int8", True),
    "detail": (targets.WHOLE, True, "int8", False),
    "camera-detail": ("Whole speech, wearable's camera", True, "int8", True),
    "float32": ("Headline, float32", False, "float32", False),
    "float32-detail": ("Whole speech, float32", True, "float32", False),
}


class Study:
    def __init__(
        self, runner: Runner, wordnet: WordNet | None, verdicts: Verdicts, split: str, most: int | None, most_slow: int
    ) -> None:
        self._verdicts = verdicts
        self._runner, self._wordnet, self._split, self._most, self._most_slow = runner, wordnet, split, most, most_slow
        self._tables: list[Figures] = []
        self._samples: dict[str, dict] = {}
        self._evidence = targets.Evidence()
        self.gallery: list[page.Block] = []
        if wordnet is None:
            log.warning("%s METEOR and Wu-Palmer SCMI are left out.", MISSING)

    @staticmethod
    def usual_rows(dataset: Dataset, every: Collection[str], alone: bool) -> Collection[str]:
        """Among several sets, the slow rows go only to those on which they can be scored in full."""
        return every if alone or _is_main(dataset) else ("headline", "ranking", "folds")

    def add(self, dataset: Dataset, rows: Collection[str], caption_files: Sequence[Path]) -> None:
        photos = dataset.chosen(self._split, self._most)
        if not photos:
            raise FirstsightError(f"{dataset.name} has no photos in its {self._split} split. Try --split all.")
        name = f"{dataset.name}, {self._split} split" if dataset.has("split") and self._split != "all" else dataset.name
        others = {f"Captions in {path}": read_captions(path, dataset) for path in caption_files}
        answered = dict(self._answered(name, photos, rows))
        for title, captions in others.items():
            answered[title] = [(photo, captions[photo.path]) for photo in photos if photo.path in captions]
            if missing := len(photos) - len(answered[title]):
                log.warning(
                    "%s: %d of the %d photos of %s have none, and are left out.", title, missing, len(photos), name
                )
        if answered:
            self._score(dataset, name, answered)
        if "ap" in rows and dataset.boxed:
            self._detection(dataset, name, photos)
        if "ranking" in rows and dataset.has("fixations"):
            log.info("%s: ranking.", name)
            viewed = self._viewed(photos)
            note = "The shipped head was fitted to the train split." if self._split != "test" else ""
            prior = self._runner.bundle.manifest.detector.prior
            ours = {targets.RANKER: fixations.head(viewed), targets.HEAD: fixations.with_prior(viewed, prior, -1)}
            self._ranking(f"{name}: ranking", ours | fixations.context(viewed), note)
        if "folds" in rows and dataset.has("fixations"):
            self._folds(dataset)

    def results(self) -> Results:
        if not self._tables:
            raise FirstsightError("Those rows have nothing to measure in that data.")
        setup = {"Split": self._split, "WordNet": "3.0" if self._wordnet else "missing"}
        if self._runner.used:
            bundle = self._runner.bundle
            setup |= environment.of_bundle(bundle, self._runner.backend) | {"Runtime's source": self._runner.source}
        return Results(
            kind="accuracy",
            setup=setup | environment.describe(),
            targets=self._evidence.targets(self._wordnet),
            tables=self._tables,
            samples=self._samples,
        )

    def _answered(
        self, name: str, photos: list[Photo], rows: Collection[str]
    ) -> Iterator[tuple[str, list[tuple[Photo, Answer]]]]:
        few = photos[: self._most_slow]
        for row, (title, detail, precision, degraded) in _SPOKEN.items():
            if row not in rows:
                continue
            chosen = few if detail else photos
            log.info("%s: %s, %d photos.", name, title.lower(), len(chosen))
            pairs = list(zip(chosen, self._runner.spoken(chosen, detail, precision, degraded), strict=True))
            yield title, pairs
            if row == "detail" and (len(few) < len(photos) or "headline" not in rows):
                yield targets.ITS_HEADLINE, [(photo, answer.headline_only()) for photo, answer in pairs]
        if "unguided" in rows:
            log.info("%s: the VLM unguided, %d photos.", name, len(few))
            yield targets.UNGUIDED, list(zip(few, self._runner.unguided(few), strict=True))

    def _score(self, dataset: Dataset, name: str, answered: dict[str, list[tuple[Photo, Answer]]]) -> None:
        rows = {
            title: [Case(photo, answer, self._true_order(dataset, photo), dataset.boxed) for photo, answer in pairs]
            for title, pairs in answered.items()
        }
        order = "True order: people's fixations. The names are model-labelled." if dataset.has("fixations") else ""
        self._tables += [
            Figures(
                title=f"{name}: order and wording",
                note=order,
                rows={title: speech.order_and_wording(cases, self._wordnet) for title, cases in rows.items()},
                plotted=["SCMI"],
            ),
            Figures(
                title=f"{name}: truth",
                note="An object that people did not label counts as wrong, even if it is there."
                if dataset.boxed
                else "",
                rows={t: speech.truth(cases) for t, cases in rows.items()},
                plotted=["CHAIR, mentions"],
            ),
            Figures(
                title=f"{name}: the model's sentences",
                rows={
                    title: speech.detail(cases, title.startswith(targets.WHOLE))
                    for title, cases in rows.items()
                    if not title.startswith((targets.HEADLINE, targets.ITS_HEADLINE))
                },
            ),
            Figures(
                title=f"{name}: whether those sentences are true",
                note=f"Judge: {self._verdicts.judge}",
                rows={t: self._verdicts.row(cases) for t, cases in rows.items() if t.startswith(targets.WHOLE)},
            ),
            Figures(title=f"{name}: refusals", rows={title: speech.refusals(cases) for title, cases in rows.items()}),
        ]
        for title, cases in rows.items():
            self._samples[f"{name}. {title}"] = {case.photo.path.name: _sample(case, self._verdicts) for case in cases}
        if _is_main(dataset):
            self._evidence.main = self._evidence.main or (name, rows)
        if targets.WHOLE in rows and (_is_main(dataset) or not self._evidence.whole):
            self._evidence.whole = (name, rows[targets.WHOLE])
        if dataset.has("unrecognizable_votes") and (voted := rows.get(targets.HEADLINE) or rows.get(targets.WHOLE)):
            self._evidence.refusals = (name, speech.refusals(voted))
        own = {c.photo.path: c for title in (targets.HEADLINE, targets.WHOLE) for c in rows.get(title, [])}
        self._show_worst(name, list(own.values()) or next(iter(rows.values())))

    def _true_order(self, dataset: Dataset, photo: Photo) -> list[str]:
        return self._viewed([photo])[0].true_order() if photo.fixations else dataset.true_order(photo)

    def _viewed(self, photos: Sequence[Photo]) -> list[fixations.Viewed]:
        answers = self._runner.spoken(photos, detail=False, precision="int8", degraded=False)
        return [_view(photo, answer.objects) for photo, answer in zip(photos, answers, strict=True)]

    def _ranking(self, title: str, rows: dict[str, Row], note: str) -> None:
        note = f"Against people's fixations, on the int8 detector's boxes. {note}".strip()
        self._tables.append(Figures(title=title, note=note, rows=rows, plotted=["Spearman"]))

    def _folds(self, dataset: Dataset) -> None:
        photos = sorted(dataset.chosen("train", self._most), key=lambda photo: photo.path)
        if len(photos) < MIN_FOLD_PHOTOS:
            log.warning("%s: cross-validation needs %d photos in the train split.", dataset.name, MIN_FOLD_PHOTOS)
            return
        log.info("%s: cross-validation, %d photos.", dataset.name, len(photos))
        folds = self._runner.cross_validated(photos)
        viewed = [_view(photo, things) for photo, things in zip(photos, folds.head, strict=True)]
        blind = [replace(view, things=things) for view, things in zip(viewed, folds.without_queries, strict=True)]
        rows = {
            targets.RANKER: fixations.with_prior(viewed, self._runner.bundle.manifest.detector.prior, 1),
            targets.HEAD: fixations.head(viewed),
            f"{targets.HEAD}, query features zeroed": fixations.head(blind),
        }
        self._ranking(f"{dataset.name}, train split: five-fold ranking", rows | fixations.context(viewed), "")
        self._evidence.spearman = (dataset.name, rows[targets.RANKER]["Spearman"])

    def _detection(self, dataset: Dataset, name: str, photos: list[Photo]) -> None:
        log.info("%s: detector AP, %d photos.", name, len(photos))
        reference, tuned = (
            AveragePrecision(photos, [answer.objects for answer in detect(photos)])
            for detect in (self._runner.reference, self._runner.detected)
        )
        estimate = partial(bootstrap, range(len(photos)), resamples=_AP_RESAMPLES)
        lost = estimate(lambda draw: reference(draw) - tuned(draw))
        rows: dict[str, Row] = {
            "Untuned, float32 at 640x480": {"AP": estimate(reference)},
            "Bundle, int8": {"AP": estimate(tuned), "AP lost": lost},
        }
        self._tables.append(Figures(title=f"{name}: detector", note=f"On {len(photos)} photos.", rows=rows))
        if _is_main(dataset) or not self._evidence.ap_lost:
            self._evidence.ap_lost = (name, lost)

    def _show_worst(self, name: str, cases: list[Case]) -> None:
        def badness(case: Case) -> float:
            return len(case.faults()) + (0 if case.scmi is None else 1 - case.scmi)

        cards = []
        for case in sorted(filter(badness, cases), key=badness, reverse=True)[:GALLERY_PHOTOS]:
            facts = {
                "Said": " ".join(sentence.text for sentence in case.answer.sentences),
                "People's order": f"{', '.join(case.true_order)} (SCMI {case.scmi:.2f})" if case.true_order else "",
                "Faults": " ".join(case.faults()),
            }
            try:
                picture = page.thumbnail(decode(case.photo.path).image)
            except BadImage:
                continue
            cards.append(page.Card(picture, case.photo.path.name, {item: fact for item, fact in facts.items() if fact}))
        if cards:
            self.gallery += [page.Heading(f"{name}: worst cases"), page.Gallery(cards)]


def _is_main(dataset: Dataset) -> bool:
    """Like COCO, on which the targets are set."""
    return bool(dataset.boxed) and dataset.has("captions")


def _view(photo: Photo, things: Sequence[Thing]) -> fixations.Viewed:
    size = photo.size
    if size is None:
        frame = decode(photo.path)
        size = frame.width, frame.height
    return fixations.Viewed([t for t in things if t.confidence >= fixations.MIN_CONFIDENCE], size, photo.fixations)


def _sample(case: Case, verdicts: Verdicts) -> dict[str, object]:
    return {
        "status": case.answer.status,
        "text": " ".join(sentence.text for sentence in case.answer.sentences),
        "true_order": case.true_order,
        "scmi": case.scmi,
        "faults": case.faults(),
        "dropped": case.answer.dropped,
        "verdicts": {sentence.text: right for sentence, right in verdicts.of(case)},
    }
