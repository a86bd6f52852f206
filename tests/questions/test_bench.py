import pytest

from firstsight_bench.questions import receipts


@pytest.mark.parametrize(
    ("field", "quoted", "truth", "verdict"),
    [
        ("total", "It says: Total (GST 6.00%), RM 1,204.50.", "RM1204.5", "right"),
        ("total", "It says: Total 19.20.", "$9.20", "wrong"),
        ("total", "It says: Total 9.20. ; Total 9.00.", "9.20", "among"),
        ("total", "It says: Total unreadable.", "9.20", "none"),
        ("date", "It says: Date: 24 Mar 2018.", "24 MAR 2018", "right"),
        ("date", "It says: 15-03-13.", "15-03-18", "wrong"),
    ],
)
def test_a_receipt_s_answer_is_right_only_with_that_value_alone(field, quoted, truth, verdict):
    assert receipts.verdict(field, quoted, truth) == verdict
