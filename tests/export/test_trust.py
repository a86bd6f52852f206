"""Fitting the judges of answers."""

import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from firstsight.bundle import MANIFEST, Bundle
from firstsight.cli import main
from firstsight.samples import PHOTOS
from firstsight_export.trust import claims, fitting, packages


def asked(count, chance_of):
    random = np.random.default_rng(0)
    for number in range(count):
        agreement, noise = random.normal(0, 3, 2)
        true = bool(random.random() < chance_of(agreement, noise))
        yield fitting.Asked(str(number), [fitting.Claim("name", {"agreement": agreement, "noise": noise}, true)])


def test_what_is_stated_and_hedged_is_as_often_true_on_new_questions():
    every = list(asked(6000, lambda agreement, _: 1 / (1 + np.exp(-agreement))))
    judge = fitting.fits(every[:2000])["name"].judge
    chances = np.array([judge.chance(each.claims[0].evidence) for each in every[2000:]])
    truths = np.array([each.claims[0].true for each in every[2000:]])
    stated, hedged = chances >= judge.sure, (judge.possible <= chances) & (chances < judge.sure)
    assert stated.sum() > 400 and truths[stated].mean() >= 0.96
    assert hedged.sum() > 400 and truths[hedged].mean() >= 0.73


def test_a_model_that_is_seldom_right_states_nothing_and_no_evidence_is_turned_round():
    judge = fitting.fits(list(asked(600, lambda _, noise: 0.7 if noise < 0 else 0.3)))["name"].judge
    assert judge.sure > 1 and judge.weights["noise"] == 0


def test_a_kind_with_few_answers_gets_no_judge():
    assert fitting.fits(list(asked(15, lambda *_: 0.5))) == {}


def test_a_drawn_package_is_the_same_each_time_and_some_hide_the_answer():
    assert packages.drawn(3, PHOTOS) == packages.drawn(3, PHOTOS)
    assert {each.answerable for each in claims.about_packages(6, PHOTOS)} == {True, False}


@pytest.fixture
def copied(bundle, tmp_path):
    folder = tmp_path / "bundle"
    folder.mkdir()
    for name in bundle.manifest.files:
        (folder / name).symlink_to(bundle.folder / name)
    shutil.copy(bundle.folder / MANIFEST, folder)
    return folder


def test_too_few_questions_leave_the_bundle_as_it_was(copied, tmp_path):
    (tmp_path / "own" / "images").mkdir(parents=True)
    shutil.copy(PHOTOS[1], tmp_path / "own" / "images" / "a.jpg")
    images = [{"file_name": "a.jpg", "question": "What is the cat doing?", "answers": ["sitting"]}]
    (tmp_path / "own" / "annotations.json").write_text(json.dumps({"images": images}))
    before = Bundle.open(copied).identity
    result = CliRunner().invoke(main, ["calibrate", str(tmp_path / "own"), "--bundle", str(copied)])
    assert result.exit_code == 1 and "too few" in result.output
    assert Bundle.open(copied).identity == before
