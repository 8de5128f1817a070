from datetime import UTC, datetime

import numpy as np
import pytest

from fsalgos.corpus.times import read_times
from fsalgos.errors import InputError


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-05T10:00:00+08:00", (2024, 3, 5, 2)),
        ("2024/3/5 9:07", (2024, 3, 5, 9, 7)),
        ("2024.3.5", (2024, 3, 5)),
        ("２０２４年３月５日 星期二 下午3点20分", (2024, 3, 5, 15, 20)),
        ("2024年3月5日 下午15:30", (2024, 3, 5, 15, 30)),
        ("2024年3月5日晚上20点", (2024, 3, 5, 20)),
        ("2024年03月05日10:30", (2024, 3, 5, 10, 30)),
        ("2024年3月", (2024, 3, 1)),
        ("Tue, 5 Mar 2024 10:00:00 -0500", (2024, 3, 5, 15)),
        ("March 5th, 2024 3pm", (2024, 3, 5, 15)),
        ("5-MAR-1987 15:01:01", (1987, 3, 5, 15, 1, 1)),
        ("20240305", (2024, 3, 5)),
        ("202403", (2024, 3, 1)),
        ("20240305101112", (2024, 3, 5, 10, 11, 12)),
        ("25.03.2024 08:00", (2024, 3, 25, 8)),
        ("3/25/24", (2024, 3, 25)),
    ],
)
def test_dates_as_people_write_them(cell, expected):
    assert read_times([cell], str).tolist() == [datetime(*expected, tzinfo=UTC).timestamp()]


def test_one_date_settles_the_order_of_the_others():
    assert np.argsort(read_times(["01/02/2024", "02/01/2024", "13/01/2024"], str)).tolist() == [1, 2, 0]
    assert np.argsort(read_times(["01/02/2024", "02/01/2024", "01/13/2024"], str)).tolist() == [0, 2, 1]
    assert read_times(["10", "9", "45000.5"], str).tolist() == [10, 9, 45000.5]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "01/02/2024 may be 2024-02-01 or 2024-01-02"),
        (["13/01/2024", "14/01/2024", "01/15/2024"], "01/15/2024 cannot be read day first"),
        (["2024-01-01", ""], "document 1 has no date"),
        (["2024-01-01", "March 5", "soon"], "'March 5', which is no date with a year, and 1 more"),
    ],
)
def test_doubtful_dates_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        read_times(cells, str)
