"""The stored survey is what the package gives today."""

import pytest

import shiftlib as sl
from benchmarks import pairs
from benchmarks.with_labels import with_labels
from benchmarks.without_labels import without_labels

SURVEY = sl.datasets.load_survey()


def test_the_rule_picks_the_stored_pairs():
    assert list(SURVEY.index) == list(pairs.pairs())
    assert SURVEY.index.str.split(":").str[0].value_counts().tolist() == [20, 18, 6]


@pytest.mark.parametrize(
    "name", ["income: Male to Female", "lateness: Sep to Apr", "destination: LGA to JFK"]
)
def test_a_row_can_be_computed_again(name):
    pair = pairs.pairs()[name]
    source, target = pairs.classified(pair, rival=True)
    again = without_labels(source, target, pair.features)
    assert again.pop("gamma") == pytest.approx(SURVEY.gamma[name], rel=0.1)
    labelled = with_labels(source, target, pair.features, draws=100)
    again |= {column: value for column, value in labelled.items() if column.endswith("_width")}
    # Another release of scikit-learn may grow other trees, and of NumPy draw other labels.
    assert again == pytest.approx(SURVEY.loc[name, list(again)].to_dict(), abs=0.012)
    assert again["truth"] == pytest.approx(SURVEY.truth[name], abs=1e-3)


@pytest.mark.parametrize("interval", ["audit", "rival", "subgroup", "difference", "two_lists"])
def test_every_interval_of_a_study_covers(interval):
    coverage = SURVEY[f"{interval}_coverage"]
    assert coverage.mean() >= 0.94 and coverage.min() >= 0.91


def test_a_comparison_is_three_times_narrower_than_on_random_rows():
    widths = SURVEY.filter(like="_width").mean()
    assert 3 * widths.difference_width <= widths[["paired_width", "ppi_difference_width"]].min()
