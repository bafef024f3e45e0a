import re

import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from shiftlib import figures
from shiftlib._study.results import Risk
from shiftlib.reporting import verdicts
from shiftlib.reporting.records import Row
from tests.tables import draw_problem, with_target, with_unseen_cell, worked_rows

from_counts = sl.Problem.from_counts


def text(problem, **options):
    report = sl.report(problem, **options)
    return " ".join(f"{report} {report.details}".split())


def test_the_worked_example():
    report = sl.report(sl.worked_example())
    frame = report.to_frame()
    assert frame.risk.tolist() == pytest.approx(
        [0.7, 0.66, 0.74, 0.75, 0.731968, 0.800221], abs=1e-6
    )
    margin = 1.96 * np.sqrt(0.7 * 0.3 / 1000)
    assert frame.low[:3].tolist() == pytest.approx([0.7 - margin, 0.622, 0.703], abs=0.005)
    assert frame.high[:3].tolist() == pytest.approx([0.7 + margin, 0.696, 0.775], abs=0.005)
    assert report == sl.report(sl.worked_example())
    assert "by up to 2.4" in text(sl.worked_example()) and "Tells little" not in report.details


def test_level_and_interval_reach_every_row():
    usual = sl.report(with_target(50, 50)).to_frame()
    narrow = sl.report(with_target(50, 50), level=0.5).to_frame()
    assert (narrow.high.values[:3] < usual.high.values[:3]).all()
    assert (narrow.risk.values[3:] < usual.risk.values[3:]).all()
    assert sl.report(with_target(50, 50), interval="wald").rows[3].risk == pytest.approx(
        0.7196, 1e-5
    )


@pytest.mark.parametrize(
    ("problem", "phrases"),
    [
        (
            with_target(90, 10),
            ["Label shift (constrained): 0.750", "dropped out", "class 1 = 1.360"],
        ),
        (with_target(9900, 100), ["No such world fits"]),
        (with_unseen_cell(), ["No estimate", "[0.528, 0.728]", "Merging absorbed 20%"]),
        (from_counts([[30, 60], [10, 20]], [7, 3], [0, 1]), ["look alike"]),
        (from_counts([[75, 70], [25, 30]], [72, 28], [0, 1]), ["nearly alike", "over half"]),
        (from_counts([[9, 1]] * 40, [5] * 40, [0] * 40), ["too many cells", "em_prevalence"]),
        (from_counts([[2, 3], [800, 195]], [70, 30], [0, 1]), ["overlap is poor"]),
    ],
)
def test_trouble_is_a_row_or_a_remark(problem, phrases):
    assert [phrase for phrase in phrases if phrase not in text(problem)] == []


@pytest.mark.parametrize("seed", range(60))
def test_no_sparse_table_breaks_the_report(seed):
    rng = np.random.default_rng(seed)
    m, k = rng.integers(1, 6), rng.integers(2, 5)
    source, target = rng.poisson(0.8, (m, k)), rng.poisson(1, m)
    source[rng.integers(m), rng.integers(k)] += 1
    target[rng.integers(m)] += 1
    report = sl.report(from_counts(source, target, rng.integers(0, k, m)))
    for row in report.rows:
        assert row.note if row.risk is None else -1e-9 <= row.risk <= 1 + 1e-9
    assert "nan" not in f"{report} {report.details}".lower()


def test_predictions_alone_are_never_called_covariate_shift():
    problem = sl.Problem.from_samples(*worked_rows())
    for result in [
        sl.covariate_shift_risk(problem),
        sl.robust_bound(problem, interval="wald"),
        sl.confidence_bound(problem),
        sl.sensitivity_bound(problem, 2),
        sl.bootstrap(problem, "covariate"),
        text(problem),
    ]:
        assert "P(Y given prediction) transfers" in str(result)
        assert "covariate" not in str(result).lower()


def test_weighted_adds_a_row():
    problem = sl.Problem.from_samples(*worked_rows())
    weighted = sl.weighted_risk([1, 0, 0] * 50, [2, 1, 1] * 50)
    assert sl.report(problem, weighted=weighted).to_frame().risk[
        "Covariate shift"
    ] == pytest.approx(0.5)
    assert "No estimate. far apart" in text(problem, weighted=sl.NoSupport("far apart"))


def test_labels_stay_text():
    names = ["<u>", "$x^$", "_a"]
    report = sl.report(
        from_counts(9 * np.eye(3) + 1, [4, 3, 3], names, classes=names),
        populations=("<u>", "<u>"),
        about={"<u>": "<u>"},
    )
    assert "&lt;u&gt;" in report.to_html() and "<u>" not in report.to_html()
    assert "$x^$" in report.to_html()
    risks = pd.DataFrame(0.5, names, ["source", "covariate", "label", "truth"])
    chart = figures.scoreboard(risks)
    mosaic = figures.what_we_see(with_target(7, 3, names[:2], classes=names[:2], cells=names[1:]))
    for figure in (chart, mosaic, figures.report_chart(report)):
        assert figure.png().startswith(b"\x89PNG")  # read as mathematics, $x^$ would raise
    assert [label.get_text() for label in chart.axes[0].get_yticklabels()] == names


def test_a_report_adds_the_targets_sampling_error_to_known_weights():
    y, predicted, target = worked_rows()
    weighted = sl.weighted_risk(y != predicted, np.where(predicted, 0.6, 1.4))
    row = sl.report(sl.Problem.from_samples(y, predicted, target), weighted=weighted).rows[1]
    most = 1.96 * np.sqrt(0.66 * 0.34 * (1 / 862 + 1 / 100))
    assert (row.high - row.low) / 2 == pytest.approx(most, abs=0.012)


@pytest.mark.parametrize(
    ("loss", "rows"), [([[0, 1], [5, 0]], 1000), ([[0, 1], [5, 0]], 900), ([[0, 1], [0, 0]], 1000)]
)
def test_an_error_rate_cannot_join_a_report_on_costs(loss, rows):
    y, predicted, target = worked_rows()
    weighted = sl.weighted_risk((y != predicted)[:rows], np.ones(rows))
    with pytest.raises(sl.InvalidInput, match="another loss"):
        sl.report(sl.Problem.from_samples(y, predicted, target, loss=loss), weighted=weighted)


def test_fine_cells_contradict_label_shift_on_those_cells():
    report = sl.report(from_counts([[100, 200], [100, 100], [400, 100]], [10, 60, 30], [0, 0, 1]))
    marked = [row for row in report.rows if row.objections]
    assert [row.kind for row in marked] == ["estimate", "robust bound", "confidence bound"]
    assert all(row.against.startswith("On the 3 cells") and "36%" in row.against for row in marked)
    assert "0.740" not in report.summary and "Under label shift" not in str(report)


def audited_report():
    problem, (y, predicted, _) = with_target(7000, 3000), worked_rows()
    weighted = sl.weighted_risk(y != predicted, np.where(predicted, 0.6, 1.4))
    return sl.report(problem, weighted=weighted, audit=sl.audit(problem, [[40, 660], [80, 220]]))


def test_the_audit_comes_first_and_judges_every_assumption():
    report = audited_report()
    frame = report.to_frame()
    assert frame.index.is_unique and frame.risk.iloc[0] == pytest.approx(0.74)
    assert report.summary.startswith("For the target, the classifier's error rate is about 0.740")
    assert frame.index[frame.against != ""].tolist() == [
        "Covariate shift",
        "Covariate shift on cells",
        "Robust bound",
        "95% confidence bound, covariate shift on cells",
    ]
    assert "0.080 from" in frame.against["Covariate shift"]
    assert "-0.040 comes from the mix of rows, and +0.080" in " ".join(str(report).split())


def test_a_colleague_reads_under_250_words():
    report = audited_report()
    in_view = report.to_html().partition("<body>")[2].partition("<details>")[0]
    assert len(re.sub("<[^>]*>", " ", in_view).split()) < 250 and len(str(report).split()) < 250
    assert "Robust bound" not in in_view and "Robust bound" in report.to_html()


def test_it_says_when_every_row_is_labelled_or_a_precision_rests_on_few():
    problem = with_target(70, 4)
    said = text(problem, audit=sl.audit(problem, [[10, 60], [1, 3]]))
    assert "Every row is labelled" in said and "more labels" not in said
    assert "Precision rests on only 4 labels for 1." in said


def test_an_estimate_lies_inside_its_interval():
    frame = sl.report(from_counts([[900, 60], [100, 140]], [1960, 40], [0, 1])).to_frame().dropna()
    assert frame.risk["Label shift (constrained)"] == pytest.approx(0.1)
    assert frame.risk.between(frame.low, frame.high).all()


def test_the_tests_of_one_assumption_share_one_chance_of_a_false_alarm():
    rng, alarms = np.random.default_rng(0), []
    world = np.array([[30, 2], [15, 5], [6, 12], [2, 28]]) / 100
    for _ in range(300):
        problem = draw_problem(rng, world, world, 2000, 2000, predictions=[0, 0, 1, 1])
        audit = sl.audit(problem, rng.multinomial([50] * 4, world / world.sum(axis=1)[:, None]))
        risk = Risk(audit.value, audit.low, audit.high, 200, 0, 0, 0.95)
        rows = [Row("estimate", "", "", model, 0.15, 0.1, 0.2) for model in audit.p_values]
        judged, _ = verdicts.judged(problem, rows, risk, audit.p_values, 0.95)
        alarms.append(bool(judged[1].objections))
    assert np.mean(alarms) <= 0.06


@pytest.mark.parametrize("cost", [1, 5000, 3e9])
def test_large_costs_stay_on_the_chart(cost):
    chart = figures.report_chart(sl.report(with_target(70, 30, loss=[[0, 1], [cost, 0]])))
    chart.agg.draw()
    (axes,) = chart.axes
    assert all(t.get_window_extent().x1 <= chart.bbox.x1 for t in axes.texts if t.get_text())
    assert f"{np.diff(axes.get_xticks())[0]:.3e}"[:5] in ("1.000", "2.000", "5.000")


def test_no_figure_that_stands_for_part_of_the_target_is_shown_as_its_risk():
    problem = with_target(700, 300)
    report = sl.report(problem, audit=sl.audit(problem, [[0, 0], [10, 40]]))
    assert "is between" in report.summary and "70% of the rows" in report.summary
    assert "0.200" not in f"{report} {report.details}" and "unknown (" in str(report)
    assert pd.isna(report.to_frame().risk["Audited risk"])
    assert "is unknown" in sl.report(problem, weighted=sl.NoSupport("far apart")).summary


def test_rows_without_overlap_lead_the_report_with_their_column():
    rng = np.random.default_rng(0)
    source = pd.DataFrame({"age": rng.uniform(20, 60, 2000), "y": rng.random(2000) < 0.2})
    target = pd.DataFrame({"age": rng.uniform(20, 70, 2000)})
    study = sl.Study(
        source.assign(g=False), target.assign(g=False), label="y", prediction="g", features=["age"]
    )
    report = study.report()
    assert re.search(r"is between 0.1\d+ and 0.3\d+ .* [12]\d.\d% of .* in 'age'", report.summary)
    assert pd.isna(report.to_frame().risk["Covariate shift"])


def test_a_level_past_what_the_simulation_can_show_still_tests_the_assumptions():
    problem = with_target(7000, 3000)
    audit = sl.audit(problem, [[200, 3300], [400, 1100]])
    assert sl.report(problem, audit=audit, level=0.999).to_frame().against["Covariate shift"]
