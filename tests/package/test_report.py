import re

import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from shiftlib import confusion, figures
from shiftlib._solvers.forecast import SoFar
from shiftlib.reporting.findings import Audited, Row, judged
from tests.tables import draw_problem, with_target, with_unseen_cell, worked_rows
from tools.chapters import NOTEBOOKS

from_counts = sl.Problem.from_counts


def text(problem, **options):
    report = sl.report(problem, **options)
    return " ".join(f"{report} {report.details}".split())


def percentages(text):
    return re.findall(r"\d+\.\d%", text)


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


def test_level_and_interval_reach_every_row():
    usual = sl.report(with_target(50, 50)).to_frame()
    narrow = sl.report(with_target(50, 50), level=0.5).to_frame()
    assert (narrow.high.values[:3] < usual.high.values[:3]).all()
    assert (narrow.risk.values[3:] < usual.risk.values[3:]).all()
    assert sl.report(with_target(50, 50), interval="wald").rows[3].risk == pytest.approx(
        0.7196, 1e-5
    )


@pytest.mark.parametrize(
    ("problem", "figures"),
    [
        (with_target(90, 10), ["Label shift (constrained): 0.750", "1.360"]),
        (with_unseen_cell(), ["[0.528, 0.728]", "20%"]),
        (from_counts([[2, 3], [800, 195]], [70, 30], [0, 1]), ["are worth 10."]),
    ],
)
def test_trouble_has_its_figures_in_the_details(problem, figures):
    assert [figure for figure in figures if figure not in text(problem)] == []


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
    assert not re.search(r"\bnan\b|\de-\d|[a-z]_[a-z]|=True", f"{report} {report.details}")
    leads = [paragraph.lead for paragraph in report.answers]
    assert leads[1:3] == ["Covariate shift", "Label shift"] and "44 real cases" in report.summary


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
    summary = sl.report(problem, weighted=sl.NoSupport("far apart", "Call this.")).summary
    assert "far apart" in summary and "74.0%" in summary and "Call this" not in summary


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


def test_a_misfit_goes_into_the_details_and_label_shift_stays_on_the_page():
    report = sl.report(from_counts([[100, 200], [100, 100], [400, 100]], [10, 60, 30], [0, 0, 1]))
    marked = [row for row in report.rows if row.against]
    assert [row.kind for row in marked] == ["estimate", "robust bound", "confidence bound"]
    assert all("36%" in row.against for row in marked)
    assert "74.0%" in report.summary and "36%" not in report.summary and "36%" in report.details


def audited_report():
    problem, (y, predicted, _) = with_target(7000, 3000), worked_rows()
    weighted = sl.weighted_risk(y != predicted, np.where(predicted, 0.6, 1.4))
    return sl.report(problem, weighted=weighted, audit=sl.audit(problem, [[40, 660], [80, 220]]))


def test_the_audit_comes_first_and_judges_every_assumption():
    report = audited_report()
    frame = report.to_frame()
    assert frame.index.is_unique and frame.risk.iloc[0] == pytest.approx(0.74)
    assert percentages(report.summary)[0] == "74.0%" and "66.0%" not in report.summary
    assert frame.index[frame.against != ""].tolist() == [
        "Covariate shift",
        "Covariate shift on cells",
        "Robust bound",
        "95% confidence bound, covariate shift on cells",
    ]
    assert "0.080 from" in frame.against["Covariate shift"]
    assert re.search(r"-4.0 points from the mix of cells, and\s+\+8.0 points", report.details)


def test_only_uneven_chances_come_with_the_word_on_weights():
    problem = with_target(70, 30)
    summaries = [
        sl.report(problem, audit=sl.audit(problem, labelled)).summary
        for labelled in ([[1, 6], [1, 2]], [[1, 6], [5, 15]], [[10, 60], [10, 20]])
    ]
    assert ["weighted back" in summary for summary in summaries] == [False, True, False]
    assert "more labels" not in summaries[-1]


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
        audited = Audited(SoFar.of(audit), confusion.shares_in(audit), audit, is_even=False)
        rows = [Row("estimate", "", "", model, 0.15, 0.1, 0.2) for model in audit.p_values]
        alarms.append(bool(judged(rows, sl.label_shift_fit(problem), audited, 0.95)[1].against))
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
    assert (
        "20.0%" not in report.summary
        and "0.200" not in report.details
        and "unknown (" in str(report)
    )
    assert pd.isna(report.to_frame().risk["Audited risk"])


def test_rows_without_overlap_lead_the_report_with_their_column():
    rng = np.random.default_rng(0)
    source = pd.DataFrame({"age": rng.uniform(20, 60, 2000), "y": rng.random(2000) < 0.2})
    target = pd.DataFrame({"age": rng.uniform(20, 70, 2000)})
    study = sl.Study(
        source.assign(g=False), target.assign(g=False), label="y", prediction="g", features=["age"]
    )
    report = study.report()
    assert re.search(r"between 1\d.\d% and 3\d.\d%.* [12]\d% of .*in age.* 44 real", report.summary)
    assert pd.isna(report.to_frame().risk["Covariate shift"])


def test_a_level_past_what_the_simulation_can_show_still_tests_the_assumptions():
    problem = with_target(7000, 3000)
    audit = sl.audit(problem, [[200, 3300], [400, 1100]])
    assert sl.report(problem, audit=audit, level=0.999).to_frame().against["Covariate shift"]


SOURCE, TARGET = (pd.read_csv(NOTEBOOKS / f"samples/{name}.csv") for name in ("source", "target"))
TRUTH = pd.read_csv(NOTEBOOKS / "samples/true_labels.csv").income
COSTS = {("high", "low"): 5}


def incomes(labels=0, target=TARGET, unsure=(), rng=0, **options):
    study = sl.Study(
        SOURCE, target, label="income", prediction="prediction", score="score", **options
    )
    if not labels:
        return study
    draw = study.draw(labels, rng=rng)
    return study.with_labels(TRUTH[draw.ids].mask(np.isin(range(labels), unsure), "unsure"), draw)


def answer(report, lead):
    return next(paragraph.text for paragraph in report.answers if paragraph.lead.startswith(lead))


def test_covariate_shift_stands_once_by_its_finest_estimate_and_a_score_is_no_feature():
    report = incomes().report()
    risks = report.to_frame().risk.dropna().map("{:.1%}".format)
    assert risks["Covariate shift"] in report.summary and risks["Label shift"] in report.summary
    assert risks["Covariate shift on cells"] not in str(report)
    assert "feature" not in f"{report} {report.details}".lower()


def test_the_fullest_page_has_under_250_words_before_its_tables():
    target = TARGET.assign(always="high", never="low")
    names = ("private-sector workers", "local-government workers")
    earlier = incomes(100, TARGET[:1000], loss=COSTS)
    for labels, unsure in ((0, ()), (100, (3, 9, 20, 40, 60)), (400, ())):
        report = incomes(labels, target, unsure, loss=COSTS, names=names).report(
            rival=["boosted", "always", "never"], thresholds=("score", "high"), earlier=earlier
        )
        in_view = report.to_html().partition("<body>")[2].partition("<table")[0]
        assert len(re.sub("<[^>]*>", " ", in_view).split()) <= 250


def test_the_old_figures_stand_beside_the_new():
    page, wrong = str(incomes(200).report(groups=["married"])), SOURCE.income != SOURCE.prediction
    precision = 1 - wrong[SOURCE.prediction == "high"].mean()
    recall = 1 - wrong[SOURCE.income == "high"].mean()
    assert re.search(rf"precision +{precision:.0%} +\d+%", page)
    assert re.search(rf"recall +{recall:.0%} +\d+%", page)
    assert re.search(rf"yes +49% +\d+ +{wrong[SOURCE.married == 'yes'].mean():.1%} +\d", page)


def test_unsure_rows_do_not_hand_the_sweep_to_a_worse_threshold():
    study = incomes(100, unsure=(3, 9, 20, 40, 60), loss=COSTS)
    assert re.match(
        r"Switch to .* 0.23\.", answer(study.report(thresholds=("score", "high")), "Thr")
    )


def test_a_saving_is_stated_as_a_share_of_the_cost():
    study = incomes(
        400, TARGET.assign(lower=np.where(TARGET.score > 0.2, "high", "low")), loss=COSTS
    )
    saving = -study.compare("lower").value / study.risk().value
    assert f"saves about {saving:.0%} of the cost" in answer(study.report(rival="lower"), "Rival")


def verdict_on(right, wrong, others):
    """A rival is right on so many disputed labels, and wrong on so many, beside copies of ours."""
    rows = pd.DataFrame({"g": [0] * 10_000, "rival": 1} | dict.fromkeys(range(others), 0))
    study = sl.Study(pd.DataFrame({"y": [0, 1], "g": 0}), rows, label="y", prediction="g")
    study = study.with_labels(pd.Series([1] * right + [0] * wrong, dtype=object), "random")
    text = answer(study.report(rival=["rival", *range(others)]), "Rival")
    return "Switch" in text, "confirm" in text


def test_a_winner_must_hold_when_the_five_per_cent_is_shared():
    assert verdict_on(61, 39, others=0) == (True, False)  # p = 0.028
    assert verdict_on(61, 39, others=4) == (False, True)
    assert verdict_on(65, 35, others=4) == (True, False)  # p = 0.003
    assert verdict_on(45, 55, others=4) == verdict_on(45, 55, others=0) == (False, False)


def test_without_labels_no_threshold_is_named():
    assert not re.search(r"\d", answer(incomes().report(thresholds=("score", "high")), "Threshold"))


def test_no_number_on_a_page_has_an_exponent():
    tiny = TARGET.assign(p=TARGET.score / 1e6, shop=(TARGET.age // 40).mask(TARGET.index == 0))
    study = incomes(100, tiny, loss={("high", "low"): 2e-5, ("low", "high"): 1e-5})
    report = study.report(groups=["shop"], thresholds=("p", "high"))
    assert not re.search(r"\de-\d|\bnan\b|\b1\.0\b", f"{report} {report.details}")


def test_of_a_rival_and_a_threshold_only_the_larger_gain_says_to_switch():
    rivals = {"slight": np.where(TARGET.score > 0.42, "high", "low"), "perfect": TRUTH}
    study = incomes(600, TARGET.assign(**rivals), loss=COSTS)
    for rival, lead in (("slight", "Threshold"), ("perfect", "Rival")):
        report = study.report(rival=rival, thresholds=("score", "high"))
        assert report.summary.count("saves") == 2 and report.summary.count("Switch") == 1
        assert "Switch" in answer(report, lead)


def test_a_threshold_does_not_become_proven_by_being_named_as_a_rival():
    target = TARGET.assign(rule=np.where(TARGET.score >= 0.32, "high", "low"))
    verdicts = set()
    for seed in range(12):
        study = incomes(100, target, rng=seed, loss={("high", "low"): 3})
        if study.compare("rule").high < 0:
            verdicts.add(
                "saves" in answer(study.report(rival="rule", thresholds=("score", "high")), "Rival")
            )
    assert False in verdicts
