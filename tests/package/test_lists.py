"""A reader's labels are hours of work: chapter 12 uses each one, or says why it did not."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from shiftlib.recipe import Stopped
from tests.recipe_runs import MINE, TARGET, customers, fill, read_list, run, write

BLIND = TARGET.drop(columns="outcome")
WRONG = TARGET.outcome != TARGET.prediction


@pytest.fixture(autouse=True)
def course(tmp_path):
    with contextlib.chdir(tmp_path):
        write()
        yield


def risk(**settings):
    names, printed = run(**MINE | settings)
    return names["study"].risk(), printed


def all_listed():
    lists = (pd.read_csv(path) for path in Path("results").glob("*/to-label*.csv"))
    return pd.concat(lists)["case"]


def test_a_list_hides_the_classifiers_and_the_report_names_it():
    run(**MINE, RIVAL="trees")
    path, table = fill()
    assert path == Path("results/t/to-label-1.csv")
    assert list(table) == ["case", "true label", "spend", "age", "region"]
    found, printed = risk(RIVAL="trees", GROUPS=["region"], THRESHOLDS=("score", "Churn"))
    assert found.labels == 60 and found.low < WRONG.mean() < found.high
    page = Path("results/t/report-2.html").read_text(encoding="utf-8")
    assert "Used results/t/to-label-1.csv: 60 of 60" in printed and "60 of 60" in page
    assert all(words in page for words in ("By region", "The rival", "best of 10 thresholds"))


def with_typo(rows):
    first = rows["case"] == read_list()[1]["case"][0]
    return rows.assign(region=rows.region.mask(first, "nort"))


@pytest.mark.parametrize("id_column", ["case", None])
@pytest.mark.parametrize(
    ("change", "options"),
    [
        (with_typo, {}),
        (lambda rows: rows.assign(note="new"), {}),
        (lambda rows: rows.drop(columns="spend"), {}),
        (lambda rows: rows.round({"spend": 0, "score": 6}), {"sep": ";"}),
        (lambda rows: rows.assign(age=rows.age * 12), {}),
    ],
)
def test_labels_survive_an_edited_target(id_column, change, options):
    run(**MINE | {"ID": id_column})
    fill()
    before, _ = risk(ID=id_column)
    write(target=change(BLIND), **options)
    assert risk(ID=id_column)[0] == before and len(all_listed()) == 60


def test_labels_survive_a_sorted_target_a_new_name_and_a_late_id():
    run(**MINE)
    fill()
    before, _ = risk()
    write(target=BLIND.sort_values("age"), name="sorted.csv")
    after, _ = risk(TARGET_CSV="sorted.csv", ID=None)
    assert (after.value, after.low) == pytest.approx((before.value, before.low))
    assert len(all_listed()) == 60


def test_labels_survive_another_classifier_score_and_costs():
    run(**MINE)
    fill()
    assert risk(PREDICTION="trees", SCORE=None, LOSS={("churn", "stay"): 9})[0].labels == 60
    write(target=BLIND.assign(prediction=BLIND.trees, score=1 - BLIND.score))
    assert risk()[0].labels == 60 and len(all_listed()) == 60


def test_a_label_whose_row_has_gone_is_mentioned():
    run(**MINE)
    _, table = fill()
    write(target=BLIND[BLIND["case"] != table["case"][3]])
    found, printed = risk()
    assert found.labels == 59 and "Left out 1 label whose row" in printed


@pytest.mark.parametrize(
    ("id_column", "target"),
    [
        ("case", customers(2)),
        (None, customers(2)),
        ("case", BLIND.assign(case="next " + BLIND["case"])),
        ("case", customers(2)[["case", "prediction", "score"]]),
        (None, BLIND.drop(index=570)),  # only the last few listed rows move
        (None, BLIND.sort_values("age")),
        ("case", customers(2)[["case", "prediction", "score"]].assign(years=1)),
    ],
)
def test_another_batch_under_the_same_name_is_refused(id_column, target):
    run(**MINE | {"ID": id_column})
    fill()
    write(target=target)
    with pytest.raises(Stopped, match=r"t.csv does not match /.*to-label-1.csv"):
        run(**MINE | {"ID": id_column})


def test_another_batch_under_a_new_name_starts_afresh():
    run(**MINE)
    fill()
    write(target=customers(2).drop(columns="outcome"), name="next.csv")
    names, printed = run(**MINE | {"TARGET_CSV": "next.csv"})
    assert names["report"].rows[0].kind == "source" and "Wrote results/next/" in printed
    assert "Not used: results/t/to-label-1.csv" in printed


def test_a_list_may_be_sorted_respelt_and_saved_with_semicolons():
    run(**MINE)
    path, table = fill(rows=40)
    before, _ = risk()
    table = table.assign(**{"true label": table["true label"].str.upper() + " "})
    table.sort_values("age").iloc[:, ::-1].to_csv(path, sep=";", index=False)
    saved = path.read_bytes()
    assert risk()[0] == before and before.skipped == 0 and path.read_bytes() == saved


def test_a_list_that_was_sorted_and_cut_to_its_finished_half_gives_a_wide_interval():
    run(**MINE)
    path, table = fill()
    table.sort_values("true label")[:30].to_csv(path, index=False)
    found, printed = risk()
    assert found.skipped > 20 and found.high - found.low > 0.4 and "were skipped" in printed


def test_one_unsure_row_is_no_fault():
    run(**MINE)
    path, table = fill()
    table.loc[5, "true label"] = "Unsure"
    table.to_csv(path, index=False)
    assert (risk()[0].labels, risk()[0].skipped) == (59, 1)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [("true label", "chrun", "'chrun' under 'true label'"), ("case", "C-x", "'C-x' under 'case'")],
)
def test_a_slip_in_a_list_is_named(column, value, cause):
    run(**MINE)
    path, table = fill()
    table.loc[3, column] = value
    table.to_csv(path, index=False)
    with pytest.raises(Stopped, match=re.escape(f"Row 5 of {path.absolute()} has {cause}")):
        risk()


@pytest.mark.parametrize(
    "name",
    [
        "results/t/done.csv",
        "results/t/to-label-1 (1).csv",
        "results/t/to-label-1.xlsx",
        "to-label-1.csv",
        "samples/to-label-1.csv",
        "results/t/done/to-label-1.csv",
    ],
)
def test_a_list_that_cannot_be_used_is_named(name):
    run(**MINE)
    Path(name).parent.mkdir(exist_ok=True)
    fill()[0].rename(name)
    printed = run(**MINE)[1]
    assert f"Not used: {name}, because" in printed and "to-label-1.csv is missing" in printed
    assert "Wrote" not in printed


def test_later_lists_serve_the_new_question_and_repeat_no_row():
    run(**MINE)
    fill()
    assert "PRECISION_OF has no labels of its own" in risk(PRECISION_OF="churn")[1]
    run(**MINE | {"PRECISION_OF": "churn", "BUDGET": 80})
    run(**MINE | {"PRECISION_OF": "churn", "RIVAL": "trees", "BUDGET": 110})
    rows = TARGET.set_index("case")
    second, third = (rows.loc[read_list(number)[1]["case"]] for number in (2, 3))
    assert (second.prediction == "churn").all() and (third.prediction != third.trees).all()
    assert all_listed().nunique() == len(all_listed()) == 110
    assert "No list is shortened" in risk()[1]


def test_a_rival_with_few_disputed_rows_leaves_the_rest_to_the_risk():
    write(target=BLIND.assign(twin=BLIND.prediction.mask(BLIND.index < 9, BLIND.trees)))
    run(**MINE, RIVAL="twin")
    assert len(read_list()[1]) == 60
    assert "RIVAL has no effect" in run(**MINE | {"RIVAL": "twin", "BUDGET": 70})[1]


def test_labels_in_the_targets_own_column():
    write(target=TARGET.assign(outcome=TARGET.outcome.where(TARGET.index % 6 == 0)))
    names, printed = run(**MINE | {"BUDGET": 0})
    assert names["report"].rows[0].kind == "source" and "Not used: 100 labels under" in printed
    assert risk(TARGET_LABELS_ARE_RANDOM=True)[0].labels == 100
    assert not all_listed().isin(TARGET["case"][::6]).any()
    write()
    assert "has no effect" in run(**MINE, TARGET_LABELS_ARE_RANDOM=True)[1]


TRAPS = ["=1+1", "+1", "@SUM(A1)", "-2+3", "007", "1e5", "1.10", "1/2", "TRUE", "12345678901234567"]
TRAPS += ["MAR1", "2-Sep", "2024-01-05", "5 pm", "'quoted"]
HARMLESS = ["12.5", "a word", "case 12", "A-1001", "3f2a9c", "market1", "E123", "-3"]


def test_ids_are_shown_as_written_unless_a_spreadsheet_would_change_them():
    ids = [*TRAPS, *HARMLESS]
    write(target=BLIND[: len(ids)].assign(case=ids))
    run(**MINE)
    path, table = read_list()
    expected = {*(f"'{text}" for text in TRAPS), *HARMLESS}
    assert set(table["case"]) == expected
    if shutil.which("soffice"):  # where there is a spreadsheet, ask it too
        profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", "csv", path], check=True)
        assert set(pd.read_csv(path.name, dtype=str, encoding="latin-1").iloc[:, 0]) == expected
    table.assign(**{"true label": "stay"}).to_csv(path, index=False)
    assert risk()[0].labels == len(ids)


def test_the_reader_can_vouch_for_one_version_of_the_file_and_no_later_one():
    run(**MINE)
    fill()
    write(target=BLIND.assign(age=BLIND.age + 1, spend=-BLIND.spend))
    with pytest.raises(Stopped, match="differ under 'spend', 'age'") as caught:
        risk()
    marks = re.findall(r'"(\w+)" to SAME_ROWS', str(caught.value))
    assert risk(SAME_ROWS=marks)[0].labels == 60
    write(target=customers(2))
    with pytest.raises(Stopped):
        risk(SAME_ROWS=marks)


def ranked(seed):
    return customers(seed)[["prediction", "score"]].sort_values("score")


def rare(seed):
    return customers(seed).assign(
        prediction=lambda rows: rows.prediction.where(rows.score > 0.85, "stay")
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ranked(1), ranked(2)),
        (ranked(1), ranked(1).drop(index=ranked(1).index[570])),
        (rare(1)[["prediction"]], rare(2)[["prediction"]]),
        (BLIND.drop(columns="case"), customers(2)[["trees"]].set_axis(["guess"], axis=1)),
    ],
)
def test_files_with_little_to_tell_them_apart_are_not_taken_for_one_batch(first, second):
    settings = MINE | {"ID": None, "SCORE": None}
    write(target=first)
    run(**settings)
    settings |= {"PREDICTION": second.columns[0]}
    source = customers(0).assign(guess="stay")
    write(source, second, "next.csv")
    assert "Used" not in run(**settings | {"TARGET_CSV": "next.csv", "BUDGET": 0})[1]
    write(source, second)
    with pytest.raises(Stopped, match="does not match"):
        run(**settings)


def test_labels_answer_only_the_question_that_was_asked():
    run(**MINE)
    fill()
    with pytest.raises(Stopped, match="labels are for 'outcome', and LABEL is now 'trees'"):
        risk(LABEL="trees")


def test_a_backup_never_overrides_a_correction():
    run(**MINE)
    path, table = fill()
    for copy in ("results/t - Copy", "results/t/.ipynb_checkpoints"):
        shutil.copytree("results/t", copy)
    before, printed = risk()
    assert before.labels == 60 and "checkpoints" not in printed
    table.assign(**{"true label": "stay"}).to_csv(path, index=False)
    with pytest.raises(Stopped, match="is 'stay' in .*t/to-label-1.csv, and 'churn' in .*Copy"):
        risk()


def test_a_list_whose_ids_alone_were_sorted_is_refused():
    run(**MINE)
    path, table = fill()
    table.assign(case=sorted(table["case"])).to_csv(path, index=False)
    with pytest.raises(Stopped, match="sorted alone"):
        risk()


def test_answers_under_another_heading_are_mentioned():
    run(**MINE)
    path, table = read_list()
    table.assign(label="stay").to_csv(path, index=False)
    assert "Not used: 'label' in to-label-1.csv" in run(**MINE)[1]


def test_ids_may_come_late_lose_their_zeros_and_be_renamed():
    target = BLIND.assign(number=[f"{n:04}" for n in range(len(BLIND))])
    write(target=target)
    run(**MINE | {"ID": None})
    fill()
    before, _ = risk(ID="number")
    write(target=target.assign(no=target.number.astype(int)).drop(columns="number")[::-1])
    after, _ = risk(ID="no")
    assert (after.labels, after.value) == (60, pytest.approx(before.value))


def test_a_score_that_is_also_a_feature_stays_hidden():
    run(**MINE | {"FEATURES": ["score", "age"]})
    assert "score" not in read_list()[1]


def test_a_small_group_as_a_target_of_its_own_shares_its_labels_both_ways():
    run(**MINE)
    _, table = fill()
    write(target=BLIND[BLIND.region == "east"], name="east.csv")
    assert risk(TARGET_CSV="east.csv")[0].labels == (table.region == "east").sum()
    path = Path("results/east/to-label-1.csv")
    more = pd.read_csv(path)
    more.assign(**{"true label": "stay"}).to_csv(path, index=False)
    assert risk()[0].labels == 60 + len(more) and all_listed().is_unique
