"""A bar waits two seconds before it appears, so one bar must span the whole of a long call."""

import numpy as np
import pytest

import shiftlib as sl


@pytest.fixture
def bars(monkeypatch):
    """The steps that each bar was given, by its name."""
    seen = {}

    def record(steps, desc, **_):
        taken = []
        seen.setdefault(desc, []).append(taken)
        for step in steps:
            taken.append(step)
            yield step

    monkeypatch.setattr("shiftlib._display.tqdm", record)
    return seen


def test_one_bar_spans_a_report(bars):
    report = sl.report(sl.worked_example())
    assert bars["Report"] == [list(report.rows)]
    assert "Linear programme" not in bars  # a notebook would print a line for each inner bar


def test_one_bar_spans_every_fit_of_the_weights(bars):
    source, target = np.random.default_rng(0).normal(size=(2, 200, 2))
    sl.density_ratio(source=source, target=target, rng=0)
    (steps,) = bars.pop("Fitting")
    assert len(steps) > 1 and not bars
