"""The stored survey is what the package gives today."""

import numpy as np
import pytest

import shiftlib as sl
from benchmarks import pairs, questions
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
    for interval in ("audit", "rival", "subgroup", "difference", "two_lists"):
        assert labelled[f"{interval}_coverage"] >= 0.91
    assert 1.5 * labelled["difference_width"] < labelled["paired_width"]
    # Another release of scikit-learn may grow other trees, and of NumPy draw other labels.
    assert again == pytest.approx(SURVEY.loc[name, list(again)].to_dict(), abs=0.012)
    assert again["truth"] == pytest.approx(SURVEY.truth[name], abs=1e-3)


def test_since_covers_and_one_list_for_five_classifiers_cuts_the_regret():
    found = questions.one_pair("income: Private to Self-emp-not-inc", draws=80)
    assert found["since_coverage"] >= 0.92 and found["aimed"] < 0.6 * found["random"]


def test_a_reports_warning_states_the_surveys_record():
    held = [
        SURVEY.truth.between(SURVEY[f"{model}_low"], SURVEY[f"{model}_high"])
        for model in ("corrected", "label")
    ]
    missed = 1 - np.mean(held)
    words = {1: "about a quarter of", 2: "about half", 3: "about three quarters of"}
    warning = f"on {len(SURVEY)} real cases, such intervals missed it {words[round(4 * missed)]}"
    assert warning in sl.report(sl.worked_example()).summary
