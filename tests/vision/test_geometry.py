import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.meaning.scene import Box
from firstsight.vision import prepare
from firstsight.vision.frame import Frame
from firstsight.vision.salience import angle_deg

edges = st.tuples(st.floats(0, 1), st.floats(0, 1)).map(sorted)
boxes = st.lists(st.tuples(edges, edges).map(lambda e: (e[0][0], e[1][0], e[0][1], e[1][1])), max_size=8)


def test_the_smaller_box_owns_what_they_share():
    owned = prepare.ownership(np.array([[0, 0, 0.25, 1], [0, 0, 1, 1]]), columns=2, rows=1)
    assert owned.tolist() == [[0.5, 0], [0.5, 1]]


@given(boxes)
def test_no_cell_is_owned_twice_and_coverage_adds_up_to_area(corners):
    corners = np.array(corners).reshape(-1, 4)
    assert prepare.ownership(corners, 8, 6).sum(axis=0).max() <= 1
    areas = (corners[:, 2] - corners[:, 0]) * (corners[:, 3] - corners[:, 1])
    assert prepare.coverage(corners, 64).sum(axis=0) / 64 == pytest.approx(areas, abs=1e-5)


def test_tokens_run_row_by_row():
    assert prepare.coverage(np.array([[0.5, 0, 1, 0.5]]), 4)[:, 0].tolist() == [0, 1, 0, 0]


def test_the_field_of_view_spans_the_long_side():
    assert angle_deg(Box(0, 0, 0, 0), Frame(None, 640, 480), 90) == pytest.approx(-45)
    assert angle_deg(Box(480, 0, 0, 0), Frame(None, 480, 640), 90) == pytest.approx(36.87, abs=0.01)
