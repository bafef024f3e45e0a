"""A table or a value of another type gives the same result, or its true cause."""

from decimal import Decimal
from types import MappingProxyType

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import shiftlib as sl

RNG = np.random.default_rng(0)
SOURCE, TARGET = (
    pd.DataFrame({"x": RNG.normal(mean, size=400), "z": RNG.normal(size=400)}) for mean in (0, 0.7)
)
LOSSES = SOURCE.x > 0.7
TABLES = {
    "polars": lambda table: pl.DataFrame(table.to_dict("list")),
    "records": lambda table: table.to_records(index=False),
    "a list of dicts": lambda table: table.to_dict("records"),
    "a read-only mapping": lambda table: MappingProxyType(table.to_dict("list")),
}
POLARS = TABLES["polars"]


@pytest.mark.parametrize("kind", TABLES)
def test_features_are_matched_by_name(kind):
    source, target = TABLES[kind](SOURCE), TABLES[kind](TARGET[["z", "x"]])
    expected = sl.risk_from_features(LOSSES, source=SOURCE, target=TARGET, rng=0).value
    assert sl.risk_from_features(LOSSES, source=source, target=target, rng=0).value == expected
    with pytest.raises(sl.InvalidInput, match="same columns"):
        sl.density_ratio(source=source, target=TABLES[kind](TARGET.rename(columns={"z": "w"})))


@pytest.mark.parametrize("kind", TABLES)
def test_cells_are_matched_by_name(kind):
    old, new, predicted = SOURCE > 0, TARGET > 0, [False] * 400
    problems = [
        sl.Problem.from_samples(LOSSES, predicted, predicted, x=x, target_x=target_x)
        for x, target_x in ((old, new), (TABLES[kind](old), TABLES[kind](new[["z", "x"]])))
    ]
    assert problems[0].target.tolist() == problems[1].target.tolist()


def test_a_study_takes_polars_and_a_databases_decimals():
    source, target = (
        rows.round(3).assign(y=rows.x > 0.7, g=rows.z > 0) for rows in (SOURCE, TARGET)
    )
    as_decimals = target.assign(x=target.x.map(str).map(Decimal))
    columns = {"label": "y", "prediction": "g", "score": "x", "loss": {(True, False): Decimal(5)}}
    expected = sl.Study(source, target, **columns).problem
    for tables in ((POLARS(source), POLARS(target)), (source, as_decimals)):
        found = sl.Study(*tables, **columns).problem
        assert (found.source == expected.source).all() and found.loss.max() == 5


def test_probabilities_are_matched_by_name():
    chances = POLARS(pd.DataFrame([[0.6, 0.4]] * 70 + [[0.2, 0.8]] * 30, columns=["ill", "well"]))
    found = sl.em_prevalence(chances, pd.Series({"well": 0.6, "ill": 0.4}))
    assert found.classes == ("ill", "well") and found.prevalence == pytest.approx([0.88, 0.12])


COUNTS, CLASSES = [[200, 300], [400, 100]], ["well", "ill"]
SWAPPED = pl.DataFrame({"ill": [3, 1], "well": [2, 4]})
PROBLEM = sl.Problem.from_counts(COUNTS, [70, 30], CLASSES, classes=CLASSES)
ROWS = pd.DataFrame(
    {"y": [0, 1], "g": [0, 1], "lists": [[0], [1]], "day": pd.date_range("2020", periods=2)}
)
STUDY = sl.Study(ROWS, ROWS, label="y", prediction="g")


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("order", lambda: sl.Problem.from_counts(SWAPPED, [7, 3], CLASSES, classes=CLASSES)),
        (
            "order",
            lambda: sl.Problem.from_counts(COUNTS, [7, 3], CLASSES, classes=CLASSES, loss=SWAPPED),
        ),
        ("order", lambda: sl.audit(PROBLEM, SWAPPED)),
        ("order", lambda: PROBLEM.risk(SWAPPED / 10)),
        ("not a dict", lambda: sl.Study(ROWS.to_dict(), ROWS, label="y", prediction="g")),
        ("not a Series", lambda: STUDY.compare(ROWS.g)),
        ("sparse", lambda: sl.density_ratio(source=sparse.eye(9), target=sparse.eye(9))),
        ("sparse", lambda: sl.audit(PROBLEM, sparse.csr_array(COUNTS))),
        ("LazyFrame", lambda: sl.density_ratio(source=SWAPPED.lazy(), target=SWAPPED)),
        ("complex", lambda: sl.weighted_risk(np.array([1j, 1]), [1, 1])),
        ("times", lambda: STUDY.thresholds("day", 1)),
        ("lists", lambda: STUDY.compare("lists")),
        ("lists", lambda: STUDY.report(groups=["lists"])),
        ("lists", lambda: sl.Study(ROWS, ROWS, label="y", prediction="g", id="lists")),
        ("from polars", lambda: STUDY.with_labels(pl.Series([0, 1]), "random")),
        ("float", lambda: sl.bootstrap(PROBLEM, "label", level=Decimal("0.9"))),
        ("about", lambda: sl.report(PROBLEM, about="March")),
    ],
)
@pytest.mark.filterwarnings("ignore::polars.exceptions.PerformanceWarning")
def test_what_cannot_be_used_names_its_true_cause(cause, call):
    with pytest.raises(sl.InvalidInput, match=cause):
        call()
