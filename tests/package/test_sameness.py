"""When two values, two names or two IDs are the same."""

import pandas as pd
import pytest

from shiftlib._input import sameness


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (" north ", "north"),
        ("40", "40.0"),
        ("007", "7"),
        ("'007", "007"),
        ("TRUE", "True"),
        ("12,5", "12.50"),
        ("0.14285714285714285", "0.142857"),
        ("1234567.4", "1.23457e+06"),
        ("0.1234565", "0.12345649"),
        ("12e4567890", "120e4567889"),
        ("a\r\nb", "a\nb"),
    ],
)
def test_the_same_value(one, other):
    assert sameness.same(one, other) and sameness.same(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("north", "North"),
        ("1.0", "1.4"),
        ("1", "1.00001"),
        ("0.142857", "0.14286"),
        ("0", "1e-9"),
        ("12345678901234567890", "12345678901234567891"),
        ("12e4567890", "12e4567891"),
        ("12e4567890", "1.5"),
        ("1e99999999999999999999", "1"),
        ("nan", "1"),
        ("inf", "-inf"),
        ("", "0"),
    ],
)
def test_another_value(one, other):
    assert not sameness.same(one, other) and not sameness.same(other, one)


@pytest.mark.parametrize(
    ("wanted", "among", "places"),
    [
        (["7", "12.0", "a"], ["012", "007", "A"], [1, 0, -1]),
        (["007", "7", "07"], ["7", "007"], [1, 0, -1]),
        (["007", "7"], ["7"], [-1, 0]),
        (["73.9", "1e5", "100", "0"], ["073.90", "100000", "1", "00"], [0, -1, -1, 3]),
        (["1.1", "1.10"], ["1.10"], [-1, 0]),
    ],
)
def test_leading_zeros_count_only_where_they_tell_ids_apart(wanted, among, places):
    assert sameness.places(pd.Index(wanted), pd.Index(among)).tolist() == places


def test_a_name_is_found_in_any_spelling_unless_two_would_fit():
    wanted = ["YES ", 1.0, "true", "x", "X ", None, float("nan")]
    assert sameness.named(wanted, ["Yes", "1", "x", "X", "nan"]).tolist() == [
        0,
        1,
        1,
        2,
        -1,
        -1,
        -1,
    ]
