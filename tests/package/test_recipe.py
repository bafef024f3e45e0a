"""Chapter 12's settings and its two files."""

import contextlib
import re
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shiftlib.recipe import Stopped
from tests.recipe_runs import MINE, SOURCE, TARGET, read_list, run, write
from tools.chapters import CHAPTERS, NOTEBOOKS, code_of

ROWS = "Stay; stay \n" * 200 + "churn;stay\n" * 300 + "stay;CHURN\n" * 400 + "churn;churn\n" * 100
PLAIN = MINE | {"SCORE": None, "ID": None}


@pytest.fixture(autouse=True)
def course(tmp_path):
    with contextlib.chdir(tmp_path):
        write()
        yield


def write_worked_example(change=lambda text: text):
    Path("s.csv").write_text(change("Outcome;Prediction\n" + ROWS), encoding="utf-8-sig")
    Path("t.csv").write_text(change("prediction\n" + "stay\n" * 70 + "churn\n" * 30), "utf-8")


def risks(**settings):
    return run(**settings)[0]["report"].to_frame().risk


def refusal(**settings):
    with pytest.raises(Stopped) as caught:
        run(**MINE | settings)
    (line,) = caught.value._render_traceback_()
    assert "\n" not in line and not list(Path().glob("results/*/report*"))
    return line


def test_the_worked_example_without_features():
    write_worked_example()
    assert risks(**PLAIN)[:4].tolist() == pytest.approx([0.7, 0.66, 0.74, 0.75])
    page = Path("results/t/report-1.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("74.0%", "s.csv and t.csv", "private-sector"))
    assert page.count("src=") == page.count('src="data:') == 1


def test_one_loss_reaches_every_estimate():
    shutil.copytree(NOTEBOOKS / "samples", "samples")
    frame = run(LOSS={("High", "low"): 5})[0]["report"].to_frame()

    def cost(rows):
        return np.mean((rows.income != rows.prediction) * np.where(rows.income == "high", 5, 1))

    target = pd.read_csv("samples/target.csv").merge(pd.read_csv("samples/true_labels.csv"))
    assert frame.risk["Source risk"] == pytest.approx(cost(pd.read_csv("samples/source.csv")))
    assert frame.low["Covariate shift"] < cost(target) < frame.high["Covariate shift"]


def test_spellings_of_one_label_are_one_class():
    composed, decomposed = (unicodedata.normalize(form, "Déjà") for form in ("NFC", "NFD"))
    write_worked_example(lambda text: text.replace("CHURN", decomposed).replace("churn", composed))
    assert risks(**PLAIN, CLASSES=["STAY", decomposed])["Label shift"] == pytest.approx(0.74)


@pytest.mark.parametrize("classes", [None, [0, 1], [True, False], ["TRUE", "FALSE", 1, 0]])
def test_true_and_false_are_one_and_zero(classes):
    truth, predicted = SOURCE.outcome == "churn", SOURCE.prediction == "churn"
    source = pd.DataFrame({"outcome": truth.map(str).str.upper(), "prediction": 1.0 * predicted})
    write(source, pd.DataFrame({"prediction": [0, 1, 1] * 20}))
    found = risks(**PLAIN, CLASSES=classes, LOSS={(1, 0): 1})
    assert found["Source risk"] == pytest.approx(np.mean(truth != predicted))


def test_one_blank_does_not_turn_a_code_into_another():
    source, target = (rows.assign(shop=rows.age // 10 * 10) for rows in (SOURCE, TARGET))
    settings = MINE | {"FEATURES": ["shop"], "CATEGORICAL": ["shop"], "BUDGET": 0}
    write(source, target)
    clean = risks(**settings)["Covariate shift"]
    write(source, target.assign(shop=target.shop.mask(target.index == 0)))
    assert "40.0" in Path("t.csv").read_text()
    assert risks(**settings)["Covariate shift"] == pytest.approx(clean, abs=0.005)


@pytest.mark.parametrize("name", ["true label", "Row in target file"])
def test_a_target_column_may_have_a_lists_own_heading(name):
    write(target=TARGET.drop(columns="outcome").assign(**{name: "x"}))
    for _ in range(2):
        run(**MINE | {"ID": None})
    assert f"{name} (in the target)" in read_list()[1]


@pytest.mark.parametrize("typo", ["chrun", "?", "#DIV/0!"])
def test_a_stray_label_stops_the_recipe_with_its_file_row_and_column(typo):
    write(SOURCE.assign(outcome=SOURCE.outcome.mask(SOURCE.index == 200, typo)))
    assert f"Row 202 of {Path.cwd() / 's.csv'} has {typo!r} under 'outcome'" in refusal()


def test_labels_and_predictions_that_share_no_class():
    write(SOURCE.assign(outcome=SOURCE.outcome.map({"churn": "yes", "stay": "no"})))
    for classes in (None, ["yes", "no", "churn", "stay"]):
        assert "PREDICTION must name classes" in refusal(CLASSES=classes)


def test_forty_thousand_classes():
    write(pd.DataFrame({"outcome": range(40_000), "prediction": range(40_000), "score": 1}))
    assert "over 1,000 classes" in refusal()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"LABEL": None}, "LABEL must be a column"),
        ({"FEATURES": "age"}, "FEATURES must be a list"),
        ({"FEATURES": ["outcome"]}, "FEATURES names the true label"),
        ({"FEATURES": ["case"]}, "FEATURES and SCORE cannot be used"),
        ({"LOSS": [[0, 1], [5, 0]]}, "LOSS must be {(true label"),
        ({"LOSS": {("gone", "stay"): 5}}, "LOSS names 'gone'"),
        ({"LOSS": {"churn": 5}}, "LOSS holds 'churn'"),
        ({"LOSS": {("churn", "stay"): "five"}}, "LOSS gives"),
        ({"SCORE": "case"}, "SCORE cannot be used"),
        ({"SOURCE_OPTIONS": {"sep": ";"}}, "SOURCE_OPTIONS must be"),
        ({"BUDGET": "many"}, "BUDGET must be"),
        ({"CLASSES": "churn"}, "CLASSES must be"),
        ({"PRECISION_OF": "gone"}, "PRECISION_OF names 'gone'"),
        ({"RIVAL": "region"}, "t.csv has 'south' under 'region'"),
        ({"RIVAL": ["trees", 3]}, "RIVAL must be"),
        ({"EARLIER_CSV": 3}, "EARLIER_CSV must be"),
        ({"GROUPS": ["age"]}, "GROUPS names 'age', which has 62 values"),
        ({"THRESHOLDS": "score"}, "THRESHOLDS must be"),
        ({"THRESHOLDS": ("region", "churn")}, "THRESHOLDS names 'region'"),
        ({"ID": "region"}, "has an earlier row's ID under 'region'"),
        ({"ID": "name"}, "t.csv has no columns named 'name'"),
        ({"TARGET_CSV": "absent.csv"}, "Cannot open /"),
    ],
)
def test_a_bad_setting_stops_with_one_line(settings, cause):
    assert cause in refusal(**settings)


def test_a_misspelt_setting_is_named():
    assert "'GROUP' is no setting" in run(**MINE, GROUP=["region"])[1]


def test_a_new_report_never_takes_an_old_number():
    Path("results/t/report-7").mkdir(parents=True)
    assert "results/t/report-8.html" in run(**MINE)[1]


def test_names_keep_the_readers_spelling():
    def respelt(rows):
        rows = rows.replace({"churn": "Yes", "stay": "No", "north": "Far North"})
        return rows.assign(shop=(rows.age // 40).mask(rows.index == 0)).rename(
            columns={"score": "Prob"}
        )

    write(respelt(SOURCE), respelt(TARGET))
    settings = {"SCORE": "prob", "GROUPS": ["region", "shop"], "TARGET_LABELS_ARE_RANDOM": True}
    names, _ = run(**MINE | settings)
    study, page = names["study"], str(names["report"])
    assert study.problem.classes == ("No", "Yes") and "Far North" in page
    assert re.findall(r"(?m)^  (\S+) .*%\)$", page.partition("by shop")[2])[:2] == ["0", "1"]
    assert "missing" in page and "nan" not in page
    assert study.thresholds("Prob", "Yes").equals(study.thresholds("prob", "yes"))


def test_a_score_with_more_classes_than_a_feature_may_have():
    rng = np.random.default_rng(0)
    y = np.arange(2500) % 250
    score = rng.random(2500)
    rows = pd.DataFrame({"outcome": y, "prediction": (y + (score < 0.1)) % 250, "score": score})
    write(rows, rows[rows.score < 0.5].drop(columns="outcome"))
    assert risks(**MINE | {"ID": None})["Covariate shift"] == pytest.approx(0.2, abs=0.03)


def test_the_chapters_export_gives_the_probability_of_the_named_class():
    from sklearn.linear_model import LogisticRegression

    rows = pd.DataFrame({"x": np.linspace(-3, 3, 50)})
    classifier = LogisticRegression().fit(rows, np.where(rows.x > 1, "fraud", "ok"))
    (code,) = filter(None, map(code_of, CHAPTERS[12].cells))
    exec(code, {"classifier": classifier, "held_out": rows, "batch": rows, "inputs": ["x"]})
    exported = pd.read_csv("target.csv")
    assert (exported.prediction == "fraud").equals(exported.score > 0.5)


def test_run_all_ends_on_the_readers_own_report():
    names = {}
    shutil.copytree(NOTEBOOKS / "samples", "samples")
    *earlier, last = CHAPTERS[12].cells
    for cell in (cell for cell in earlier if cell.cell_type == "code"):
        exec(cell.source, names)
    with pytest.raises(Stopped, match="absent.csv"):
        exec(last.source, names | {"TARGET_CSV": "absent.csv"})
