"""A reader's labels are hours of work: chapter 12 uses each one, or says why it did not."""

import contextlib
import csv
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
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
    assert all(words in page for words in ("Error rate by region", "Rival:", "Threshold:"))


def stop(**settings):
    with pytest.raises(Stopped) as caught:
        run(**MINE | settings)
    return str(caught.value)


def marks(message):
    return re.findall(r'"(\w+)" to SAME_ROWS', message)


def stored():
    return {path: path.read_bytes() for path in Path("results").glob("*/[dt]*")}


def is_listed(rows, first=None):
    return rows["case"].isin(read_list()[1]["case"][:first])


@pytest.mark.parametrize("id_column", ["case", None])
@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda rows: rows.assign(note="new"), {}),
        (lambda rows: rows.assign(age=rows.age.where(is_listed(rows), 99)), {}),
        (lambda rows: rows.assign(age=1.0 * rows.age, region=" " + rows.region), {}),
        (lambda rows: rows.astype({"spend": "float32"}), {"sep": ";"}),
        (lambda rows: rows, {"float_format": "%g"}),
        (lambda rows: rows.rename(columns=str.upper), {}),
    ],
)
def test_labels_survive_a_target_whose_listed_rows_read_the_same(id_column, change, options):
    run(**MINE | {"ID": id_column})
    fill()
    before, _ = risk(ID=id_column)
    write(target=change(BLIND), **options)
    assert risk(ID=id_column)[0] == before and len(all_listed()) == 60


def test_labels_survive_a_sort_other_settings_and_a_renamed_folder():
    run(**MINE)
    fill()
    before, _ = risk()
    assert risk(PREDICTION="trees", SCORE=None, LOSS={("churn", "stay"): 9})[0].labels == 60
    write(target=BLIND.sort_values("age"), name="sorted.csv")
    Path("results/t").rename("results/sorted")
    after, _ = risk(TARGET_CSV="sorted.csv")
    assert (after.value, after.low) == pytest.approx((before.value, before.low))
    assert len(all_listed()) == 60


EDITS = {
    "a typo": lambda rows: rows.assign(region=rows.region.mask(is_listed(rows, 1), "nort")),
    "a column changed in every row": lambda rows: rows.assign(age=rows.age + 1),
    "a column removed": lambda rows: rows.drop(columns="spend"),
    "five digits": lambda rows: rows.round({"spend": 2}),
    "a listed row removed": lambda rows: rows[~is_listed(rows, 1)],
    "another classifier": lambda rows: rows.assign(prediction=rows.trees, score=1 - rows.score),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_of_a_listed_row_needs_one_confirmation_which_rewrites_nothing(edit):
    run(**MINE)
    fill()
    files, edited = stored(), EDITS[edit](BLIND)
    write(target=edited)
    mark = marks(stop())
    labels = 60 - len(BLIND) + len(edited)
    assert risk(SAME_ROWS=mark, BUDGET=0)[0].labels == labels and stored() == files

    # The mark is for the listed rows alone, and for this version of them.
    unlisted = edited.age.where(is_listed(edited), 99)
    write(target=edited.assign(note="new", age=unlisted)[::-1])
    assert risk(SAME_ROWS=mark)[0].labels == labels
    write(target=edited.assign(age=edited.age + 5))
    assert marks(stop(SAME_ROWS=mark)) not in ([], mark)


def test_the_stop_counts_the_changed_rows_and_shows_three():
    run(**MINE)
    ids = fill()[1]["case"][:5]
    write(target=BLIND.assign(age=BLIND.age + BLIND["case"].isin(ids)))
    shown = re.findall(r"(C-\d+)\D+(\d+)\W+under 'age'\D+(\d+)", message := stop())
    ages = BLIND.set_index("case").age
    assert "5 listed rows" in message
    assert shown == [(id, str(ages[id]), str(ages[id] + 1)) for id in ids[:3]]


@pytest.mark.parametrize(
    ("id_column", "target"),
    [
        (None, customers(2)),
        (None, BLIND.sort_values("age")),
        (None, pd.concat([BLIND.drop(index=570), BLIND[:1].assign(case="new")])),
        (None, BLIND.assign(age=BLIND.age + 1)),
        ("case", BLIND.assign(case="next " + BLIND["case"])),
    ],
)
def test_no_mark_is_offered_where_the_rows_may_have_moved(id_column, target):
    run(**MINE | {"ID": id_column})
    fill()
    files = stored()
    write(target=target)
    assert marks(stop(ID=id_column)) == marks(stop(ID="case")) == [] and stored() == files


def test_without_ids_only_a_new_classifier_can_be_vouched_for():
    run(**MINE | {"ID": None})
    fill()
    files = stored()
    write(target=EDITS["another classifier"](BLIND))
    assert risk(SAME_ROWS=marks(stop(ID=None)))[0].labels == 60 and stored() == files


def test_without_ids_the_advice_to_undo_and_set_one_works():
    run(**MINE | {"ID": None})
    fill()
    before, _ = risk()
    write(target=EDITS["a typo"](BLIND).sort_values("age"))
    assert risk(SAME_ROWS=marks(stop()))[0].value == pytest.approx(before.value)


def test_another_id_column_is_learnt_only_while_the_rows_are_in_place():
    numbered = BLIND.assign(n=range(len(BLIND)))
    exported_again = BLIND.sort_values("age").assign(n=range(len(BLIND)))
    write(target=numbered)
    run(**MINE | {"ID": "n"})
    fill()
    write(target=exported_again)
    assert marks(stop(ID="case")) == []
    write(target=numbered)
    before, _ = risk(ID="case")
    write(target=exported_again)
    assert risk(ID="case")[0].value == pytest.approx(before.value)


@pytest.mark.parametrize("batch", [BLIND, BLIND[:300], BLIND.assign(age=BLIND.age + 1)])
def test_a_target_under_a_new_name_borrows_no_labels(batch):
    run(**MINE)
    fill()
    write(target=batch, name="next.csv")
    hints = []
    for _ in range(2):
        names, printed = run(**MINE | {"TARGET_CSV": "next.csv"})
        assert names["report"].rows[0].kind == "source"
        assert "results/t" not in printed + names["report"].to_html()
        hints.append(len(re.findall(r"results/next\b(?!/)", printed)))
    assert hints == [1, 0]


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
    ],
)
def test_a_list_that_cannot_be_used_is_named(name):
    run(**MINE)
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


TRAPS = ["=1+1", "+1", "@SUM(A1)", "-2+3", "007", "1e5", "1.10", "1/2", "TRUE", "123456789012"]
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
    assert marks(stop(**settings)) == []


def test_labels_answer_only_the_question_that_was_asked():
    run(**MINE)
    fill()
    assert "'outcome'" in stop(LABEL="trees")


def test_a_backup_in_another_folder_is_not_read():
    run(**MINE)
    path, table = fill()
    for copy in ("results/t - Copy", "results/t/.ipynb_checkpoints"):
        shutil.copytree("results/t", copy)
    table.assign(**{"true label": BLIND.set_index("case").prediction[table["case"]].values}).to_csv(
        path, index=False
    )
    found, printed = risk()
    assert found.value == 0 and "Copy" not in printed and "checkpoints" not in printed


@pytest.mark.parametrize("left", [["spend", "age", "region"], ["region"]])
def test_a_list_whose_ids_alone_were_sorted_is_refused(left):
    run(**MINE)
    path, table = fill()
    table[["case", "true label", *left]].to_csv(path, index=False)
    assert risk()[0].labels == 60
    table[["case", "true label", *left]].assign(case=sorted(table["case"])).to_csv(
        path, index=False
    )
    assert str(path.absolute()) in stop()


def test_awkward_values_pass_through_a_list():
    values = ["12e4567890", "one\rtwo", "a\r\nb", "'quoted", " =1", "123456789012", "NaN", "1,5"]
    target = BLIND.assign(note=np.resize(values, len(BLIND)))
    write(target=target, quoting=csv.QUOTE_ALL)
    run(**MINE)
    path, table = read_list()
    table.assign(**{"true label": "stay"}).to_csv(path, index=False, quoting=csv.QUOTE_ALL)
    assert risk()[0].labels == len(table) == 60
    write(target=target.replace("12e4567890", "12e4567891"), quoting=csv.QUOTE_ALL)
    assert marks(stop())


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_full_disk_leaves_no_part_of_a_record_a_list_or_a_report(monkeypatch, writes):
    whole, allowed = Path.write_bytes, iter(range(writes))

    def write_bytes(path, content):
        if next(allowed, None) is None:
            whole(path, content[:100])
            raise OSError("No space left on device")
        whole(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_bytes)
        stop()
    run(**MINE)
    fill()
    assert risk()[0].labels == 60
    assert sorted(path.stem for path in Path("results/t").iterdir()) == [
        "draw-1",
        "report-1",
        "report-2",
        "to-label-1",
    ]


def test_the_advice_for_a_damaged_and_then_lost_record_works():
    run(**MINE)
    path, _ = fill()
    run(**MINE | {"BUDGET": 90})
    later = fill(2)[0], Path("results/t/draw-2.json")
    before, _ = risk()
    record = Path("results/t/draw-1.json")
    record.write_text(record.read_text()[:500])
    assert record.name in stop()
    record.unlink()
    assert record.name in stop() and not record.exists()
    moved = {place: place.rename(place.name) for place in (path, *later)}
    run(**MINE)
    for place, aside in moved.items():
        aside.replace(place)
    assert risk()[0] == before


def test_several_rivals_share_one_list_that_shows_none_of_them():
    target = BLIND.assign(young=np.where(BLIND.age < 21, "churn", BLIND.prediction))
    write(target=target)
    run(**MINE)
    fill()
    run(**MINE | {"RIVAL": ["trees", "young"], "BUDGET": 120})
    _, table = read_list(2)
    rows = target.set_index("case").loc[table["case"]]
    differs = rows[["trees", "young"]].ne(rows.prediction, axis=0)
    assert differs.any(axis=1).all() and differs.any().all()
    assert not {"prediction", "score", "trees", "young"} & set(table)


def test_an_earlier_batch_is_measured_by_its_own_lists():
    run(**MINE)
    fill()
    earlier = run(**MINE)[0]["study"]
    later = customers(2).assign(prediction="stay")
    write(target=later.drop(columns="outcome"), name="next.csv")
    settings = MINE | {"TARGET_CSV": "next.csv", "EARLIER_CSV": "t.csv", "BUDGET": 200}
    run(**settings)
    fill(folder="next", target=later)
    names, _ = run(**settings)
    gap = names["study"].since(earlier)
    assert re.search(
        rf"{100 * gap.value:.1f} points \(\+?{100 * gap.low:.1f} to", names["report"].summary
    )
    assert len(list(Path("results/t").glob("to-label*"))) == 1


def test_an_earlier_batch_needs_labels_and_another_name():
    write(name="old.csv")
    assert "EARLIER_CSV has no labels" in stop(EARLIER_CSV="old.csv")
    assert "results/t." in stop(EARLIER_CSV="t.csv")
    assert "is a list" in stop(EARLIER_CSV="results/t/to-label-1.csv")


def test_a_list_is_no_source():
    run(**MINE)
    path, table = fill()
    BLIND[["case", "prediction", "score"]].merge(table).to_csv("merged.csv", index=False)
    for source in (path, "merged.csv"):
        assert "EARLIER_CSV" in stop(SOURCE_CSV=source, LABEL="true label")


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


def test_a_renumbered_id_cannot_be_vouched_for_while_the_former_one_knows_better():
    write(target=BLIND.assign(n=range(len(BLIND))))
    run(**MINE)
    fill()
    before, _ = risk(ID="n")
    write(target=BLIND.sort_values("age").assign(n=range(len(BLIND))))
    assert marks(stop(ID="n")) == []
    assert risk(ID="case")[0].value == pytest.approx(before.value)


def test_an_earlier_batch_needs_neither_todays_id_nor_its_score():
    write(target=BLIND[["prediction", "age"]], name="old.csv")
    run(**MINE | {"TARGET_CSV": "old.csv", "ID": None, "SCORE": None})
    path, table = read_list()
    table.assign(**{"true label": "stay"}).to_csv(path, index=False)
    assert "Since old" in run(**MINE, EARLIER_CSV="old.csv")[0]["report"].summary
