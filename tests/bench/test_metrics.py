import math
from pathlib import Path

import numpy as np
import pytest
from pycocoevalcap.bleu.bleu import Bleu
from pycocotools.cocoeval import COCOeval

from firstsight.meaning.scene import Box, Thing
from firstsight_bench import intervals
from firstsight_bench.accuracy import fixations
from firstsight_bench.datasets import HumanBox, Photo
from firstsight_bench.metrics import captions, ranking, wording
from firstsight_bench.metrics.detection import AveragePrecision


def test_caption_scores_by_hand(wordnet):
    scores = captions.scores([("The cat sat down.", ["the cat sat on the mat"])], wordnet)
    brevity = math.exp(1 - 6 / 4)
    assert scores["BLEU-1"].value == pytest.approx(brevity * 3 / 4)
    assert scores["BLEU-2"].value == pytest.approx(brevity * (3 / 4 * 2 / 3) ** 0.5)
    assert scores["BLEU-4"].value == 0
    precision, recall = 3 / 4, 3 / 6
    assert scores["ROUGE-L"].value == pytest.approx(2.44 * precision * recall / (recall + 1.44 * precision))
    assert scores["METEOR"].value == pytest.approx(
        precision * recall / (0.9 * precision + 0.1 * recall) * (1 - 0.5 * (2 / 3) ** 3)  # "the" aligns with the last
    )


def test_corpus_bleu_is_cocos():
    pairs = [
        ("a dog runs on the wet grass", ["a dog runs on the grass", "the brown dog is running in a field"]),
        ("two men", ["two men ride horses along a beach"]),
        ("", ["a red bus"]),
    ]
    expected, _ = Bleu().compute_score(dict(enumerate(p[1] for p in pairs)), dict(enumerate([p[0]] for p in pairs)), 0)
    scores = captions.scores(pairs, None)
    assert [scores[f"BLEU-{order}"].value for order in (1, 2, 3, 4)] == pytest.approx(expected)
    assert scores["METEOR"] is None


def test_cider_is_ten_for_a_copy_and_nothing_for_silence():
    scores = captions.scores([("one dog runs fast", ["one dog runs fast"]), ("", ["two men ride horses"])], None)
    assert scores["CIDEr"].value == pytest.approx(5)


def test_meteor_knows_synonyms(wordnet):
    assert captions.meteor("sofa", ["couch"], wordnet) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("truth", "scores", "expected"),
    [
        ([9, 5, 1], [3, 2, 1], [1, 1, 1, 1]),
        ([9, 5, 1], [1, 2, 3], [-1, 0, 0, -1]),
        ([9, 5, 1], [2, 3, 1], [0.5, 0, 0.75, 0.5]),
        ([9, 4, 0, 0], [4, 3, 2, 1], [4.5 / 22.5**0.5, 1, 0.5 + 2.25 / 22.5**0.5, 5.5 / 33.75**0.5]),
        ([9, 5, 1], [1, 1, 1], [0, 1 / 3, None, 0]),
        ([2, 2, 2], [3, 2, 1], [None, None, None, None]),
    ],
)
def test_spearman_top_1_sor_and_sa_sor(truth, scores, expected):
    assert [measure(np.array(truth), np.array(scores)) for measure in ranking.MEASURES.values()] == pytest.approx(
        expected
    )


def test_fixations_order_the_boxes_and_the_ranker_does_not():
    things = [
        Thing.detected("dining table", Box(0, 0, 100, 100), 0.99, 3, 0),
        Thing.detected("cup", Box(70, 70, 20, 20), 0.8, 2, 0),
        Thing.detected("sandwich", Box(10, 10, 30, 30), 0.9, 1, 0),
    ]
    start, sandwich, cup = [50, 50, 200], [20, 20, 200], [80, 80, 200]
    photo = fixations.Viewed(things, (100, 100), [np.array([start, sandwich, sandwich, cup])] * 4)
    assert photo.true_order() == ["sandwich", "cup"]
    assert fixations.head([photo])["Spearman"].value == pytest.approx(-1)
    spearman = {name: row["Spearman"].value for name, row in fixations.context([photo]).items()}
    assert spearman["Area"] == pytest.approx(-0.5)
    assert spearman["One observer against the rest"] == pytest.approx(1)
    assert spearman["Half the observers against the rest"] == pytest.approx(1)


def test_ap_by_hand():
    box = Box(0, 0, 50, 50)
    photos = [Photo(Path("a"), boxes=[HumanBox("dog", box)]), Photo(Path("b"), boxes=[HumanBox("dog", box)])]
    scorer = AveragePrecision(photos, [[Thing.detected("dog", box, 0.9, 0, 0)], []])
    assert scorer(np.array([0, 1])) == pytest.approx(100 * 51 / 101)
    assert scorer(np.array([0, 0])) == 100
    assert AveragePrecision(photos, [[], []])(np.array([0, 1])) == 0


def test_a_resamples_ap_is_what_pycocotools_gives_for_those_photos():
    random = np.random.default_rng(1)
    photos, found = [], []
    for _ in range(12):
        boxes = [HumanBox(random.choice(["a", "b", "c"]), Box(*random.uniform(20, 90, 4)), n == 3) for n in range(4)]
        photos.append(Photo(Path(), boxes=boxes))
        found.append([Thing.detected(b.label, Box(*random.normal(b.box, 4)), random.random(), 0, 0) for b in boxes * 2])
    draw = random.integers(12, size=12)
    evaluation: COCOeval = AveragePrecision([photos[i] for i in draw], [found[i] for i in draw]).evaluation
    evaluation.accumulate()
    expected = 100 * evaluation.eval["precision"][..., 0, -1].mean()
    assert 5 < expected < 95
    assert AveragePrecision(photos, found)(draw) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sentence", "kinds"),
    [
        ("The person is holding a leash.", []),
        ("The car is parked.", ["traffic"]),
        ("The path is clear and you can cross.", ["advice"]),
        ("Two dogs are on the left.", ["count", "direction"]),
        ("The bench is five feet away.", ["count", "distance"]),
        ('The bottle says "Vitamin A".', ["print"]),
        ("The person is a young woman.", ["personal"]),
        ("The person is Jane Smith.", ["name"]),
    ],
)
def test_forbidden_claims(sentence, kinds):
    assert wording.forbidden(sentence) == kinds


@pytest.mark.parametrize(
    ("sentence", "adds"),
    [
        ("The dog is running.", True),
        ("The dog is brown.", True),
        ("The dog is on a couch.", True),
        ("The setting is a kitchen.", True),
        ("The dog is a puppy.", False),
        ("The dog is visible in the center of the image.", False),
    ],
)
def test_detail_that_adds_something(sentence, adds):
    assert wording.adds_to({"dog"}, sentence) is adds


def test_an_interval_matches_the_normal_approximation():
    estimate = intervals.mean([0, 1] * 200 + [None])
    assert (estimate.value, estimate.n) == (0.5, 400)
    assert (estimate.low, estimate.high) == pytest.approx((0.451, 0.549), abs=0.006)


def test_a_share_pools_its_parts_and_nothing_is_not_zero():
    assert intervals.share([(1, 1), (0, 3), (0, 0)]).value == 0.25
    assert intervals.share([(0, 0)]) is None
    assert intervals.mean([]) is None
