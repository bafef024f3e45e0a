import csv
import re

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.metrics import precision_score, recall_score

import shiftlib as sl
from teaching import exam as exams
from teaching import exam_labels
from teaching.build import printable
from teaching.exam import INFEASIBLE, LABELS, LARGEST_CLASS, PAPERS, SHIFT, exam_text
from teaching.exam_shift import Variant


@pytest.mark.parametrize("feasible", [True, False])
def test_exam_answers_agree_with_shiftlib_and_are_tidy(feasible):
    kind = SHIFT if feasible else INFEASIBLE
    for seed in range(0, len(kind.variants()), 3 if feasible else 10):
        exam = kind.variant(seed)
        in_a, steps = exam.percent_a * exam.target_rows // 100, exam.working
        source = [exam.source[:2], exam.source[2:]]
        problem = sl.Problem.from_counts(source, [in_a, exam.target_rows - in_a], [0, 1])
        bound = sl.robust_bound(problem, interval="wald", level=2 * norm.cdf(2) - 1)
        expected = {
            "source": sl.source_risk(problem).value,
            "covariate": sl.covariate_shift_risk(problem).value,
            "covariate_worst": bound.ranges["covariate"][1],
            "bound": bound.value,
        }
        assert ("label_worst" in steps) == (bound.ranges["label"] is not None)
        if feasible:
            assert steps["trap"] > bound.value + 1e-9 and steps["e_a"] != steps["r_1"]
            fit = sl.label_shift_risk(problem)
            expected |= {"label": fit.value, "prevalence": fit.prevalence[1]}
        else:
            with pytest.raises(sl.Infeasible) as caught:
                sl.label_shift_risk(problem)
            expected["prevalence"] = caught.value.prevalence[1]
        assert {name: float(steps[name]) for name in expected} == pytest.approx(expected)

        paper, key = (exam_text(seed, kind, answers=shown) for shown in (False, True))
        assert float(re.search(r"bound is \*\*(.*)\*\*", key)[1]) == pytest.approx(bound.value)
        assert not re.search(r"\.\d{5}", key) and "R_T" not in paper
        assert all((1000 * steps[rate]).denominator == 1 for rate in ("e_a", "e_b", "u_0", "u_1"))
        if not feasible:  # the working by hand and the test must lead to one verdict
            distance = float(re.search(r"It is (\S+) standard deviations", key)[1])
            assert ("we reject" in key) == (distance > 1.96) != ("do not reject" in key)


@pytest.mark.parametrize("paper", PAPERS, ids=["shift", "infeasible", "labels"])
@pytest.mark.parametrize("first", [0, 987_654_321])
def test_seeds_in_a_row_give_different_papers_and_codes(paper, first):
    count = len(paper.variants())
    chosen = [paper.variant(first + step) for step in range(count)]
    assert len(set(chosen)) == count >= LARGEST_CLASS
    assert len({exam.code for exam in chosen}) == count


@pytest.mark.parametrize(
    ("percent", "misfit", "distance", "verdict"),
    [(80, "0.05", "1.0", "do not reject"), (90, "0.15", "3.1", "we reject")],
)
def test_the_infeasible_key_judges_the_miss(percent, misfit, distance, verdict):
    # Class 1 has 3/4 of its 400 rows in a, so the deviation is sqrt(3/16 (1/100 + 1/400)) = 0.048.
    exam = Variant((300, 300, 300, 100), percent, 100)
    key = exam_text(0, INFEASIBLE._replace(variants=lambda: [exam]), answers=True)
    assert f"misfit is {misfit}." in key and f"0.048$. It is {distance} standard" in key
    assert verdict in key


@pytest.fixture
def class_set(tmp_path, monkeypatch):
    """Write 30 papers from the command line, and give each page with its row of answers."""

    def write(*options):
        published = []
        (tmp_path / "exams").mkdir()
        monkeypatch.setattr(exams, "BUILT", tmp_path)
        monkeypatch.setattr(exams, "write_pdf", lambda text, *_: published.append(text))
        exams.main(["350", "--class-set", "30", *options])
        (text,), (table,) = published, tmp_path.glob("exams/*.csv")
        rows = {row["Paper"]: row for row in csv.DictReader(table.read_text().splitlines())}
        pages = text.split("#pagebreak()")
        assert len(pages) == len(rows) == 30
        return [(page, rows.pop(re.search(r"paper (\w+)", page)[1])) for page in pages]

    return write


@pytest.mark.parametrize(("options", "paper"), [([], SHIFT), (["--infeasible"], INFEASIBLE)])
def test_a_class_set_and_its_table_match(class_set, options, paper):
    for page, row in class_set(*options):
        assert "Name:" in page and "R_T" not in page
        counts = [list(map(int, found)) for found in re.findall(r"(\d+) \| (\d+) \| (\d+)", page)]
        problem = sl.Problem.from_counts([c[:2] for c in counts], [c[2] for c in counts], [0, 1])
        bound = sl.robust_bound(problem, interval="wald", level=2 * norm.cdf(2) - 1)
        assert float(row["4. Bound"]) == pytest.approx(bound.value)
        assert float(row["1. Source risk"]) == pytest.approx(sl.source_risk(problem).value)
        assert row["Paper"] == paper.variant(int(row["Seed"])).code


@pytest.mark.parametrize("count", ["0", "301"])
def test_the_size_of_a_class_set_is_limited(count, capsys):
    with pytest.raises(SystemExit):
        exams.main(["1", "--class-set", count])
    assert "from 1 to 300" in capsys.readouterr().err


def test_the_second_paper_worked_by_hand():
    # Rates 20/100 and 6/50 at shares 0.7 and 0.3. The source's rates are 0.05 and 0.2.
    exam = exam_labels.Variant(((570, 30), (80, 320)), (14_000, 6_000), ((80, 20), (6, 44)), 9)
    assert exam.answers() == {
        "1. Risk": "0.176",  # 0.14 + 0.036
        "2. Mix": "-0.015",  # 0.095 - 0.11
        "2. Rates": "0.081",  # 0.176 - 0.095
        "3. Precision": "0.88",
        "3. Recall": "0.653",  # 0.264 / 0.404
        "4. Rival minus classifier": "-0.7",  # 0.7 (0.8 - 1.8)
        "4. Break-even": "0.1",
        "4. Interval": "0.12 to 0.28",
        "4. Verdict": "switch",
        "5. Labels": "1451",  # 10,000 * 0.176 * 0.824 = 1450.24
    }


def answers_from(page):
    """What shiftlib and scikit-learn make of the table and the cost on a printed page."""
    lines = re.findall(r"^\| \$[ab]\$(.*)", page, re.MULTILINE)
    table = np.array([re.findall(r"\d+", line) for line in lines], dtype=int)
    source, target, labelled = table[:, :2], table[:, 2], table[:, 3:]
    problem = sl.Problem.from_counts(source, target, [0, 1])
    loss = [[0, 1], [int(re.search(r"missed case costs (\d+)", page)[1]), 0]]
    ours, rival = (
        sl.audit(sl.Problem.from_counts(source, target, predictions, loss=loss), labelled).value
        for predictions in ([0, 1], [1, 1])
    )
    risk, covariate = sl.audit(problem, labelled).value, sl.covariate_shift_risk(problem).value
    tiles = {"y_true": [0, 1, 0, 1], "y_pred": [0, 0, 1, 1]}
    tiles["sample_weight"] = (labelled * (target / labelled.sum(axis=1))[:, None]).ravel()
    return {
        "1. Risk": risk,
        "2. Mix": covariate - sl.source_risk(problem).value,
        "2. Rates": risk - covariate,
        "3. Precision": precision_score(**tiles),
        "3. Recall": recall_score(**tiles),
        "4. Rival minus classifier": rival - ours,
    }


def test_the_second_papers_table_follows_from_the_printed_page(class_set):
    for page, row in class_set("--labels"):
        assert "Name:" in page and "Marks:" not in page
        expected = answers_from(page)
        risk = expected["1. Risk"]
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=5.1e-4)
        needed = int(row["5. Labels"])
        enough, too_few = 2 * np.sqrt(risk * (1 - risk) / np.array([needed, needed - 1]))
        assert enough - 1e-12 <= 0.02 < too_few


def test_every_verdict_occurs_and_wilsons_interval_would_give_the_same():
    cases = {(exam.labelled[0], exam.missed_case, exam.verdict) for exam in LABELS.variants()}
    assert {verdict for *_, verdict in cases} == {"switch", "keep", "open"}
    for (zeros, ones), cost, verdict in cases:
        low, high = binomtest(ones, zeros + ones).proportion_ci(method="wilson")
        assert (verdict == "switch") == (cost * low > 1 - low)
        assert (verdict == "keep") == (cost * high < 1 - high)


def test_the_second_papers_key_gives_the_tables_answers():
    for seed in range(0, len(LABELS.variants()), 25):
        key, row = exam_text(seed, LABELS, answers=True), LABELS.variant(seed).answers()
        assert re.findall(r"\\mathbf\{(.*?)\}", key) == list(row.values())[:6]
        verdict, needed = re.findall(r"(?:so|is) \*\*(.*?)\*\*", key)
        assert row["4. Verdict"] in verdict and needed == row["5. Labels"]
        assert not re.search(r"\.\d{4}", key)


def test_lecture_3s_key_follows_from_its_worksheet_which_is_on_no_exam_paper(tmp_path):
    sheet, key = (printable(name, tmp_path) for name in ("worksheet-3", "worksheet-3-key"))
    expected = answers_from(sheet)
    *answers, needed = map(float, re.findall(r"\\mathbf\{(.*?)\}", key))
    assert answers == pytest.approx(list(expected.values()), abs=5.1e-4)
    assert needed == pytest.approx(4 * expected["1. Risk"] * (1 - expected["1. Risk"]) / 0.02**2)

    zeros, ones = exam_labels.PRACTICE.labelled[0]
    low, high = binomtest(ones, zeros + ones).proportion_ci(method="wilson")
    first, second = map(int, re.findall(r"missed case costs? (\d+)", sheet))
    assert high < 1 / (1 + first) and low < 1 / (1 + second) < high
    assert re.findall(r"o \*\*(.*?)\*\*", key) == ["keep the detector", "the choice is open"]
    assert exam_labels.PRACTICE.source not in {exam.source for exam in LABELS.variants()}
