"""A course folder that an earlier version wrote and a reader worked in, opened by this one."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from shiftlib import cli
from shiftlib.recipe import old_lists
from shiftlib.recipe.records import Record
from tests.recipe_runs import MINE, TARGET, fill, read_list, run, write

RECIPE = Path("12_your_own_data.ipynb")
SETTINGS = """
SOURCE_CSV, TARGET_CSV = "s.csv", "t.csv"  # my files
LABEL, FEATURES, BUDGET = "outcome", [], {budget}
LOSS = {{("churn", "stay"): 3}}
"""
RUN_IT = f"""
import json
for cell in json.load(open("{RECIPE}", encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]))
    if "report" in globals():
        break
print(report.rows[0].risk)
"""


def worked_with(release, folder, settings, second_list):
    """That version's own code draws two lists. The reader fills one and a half of them."""

    def released(code):
        command, environment = (
            [sys.executable, "-c", code],
            os.environ | {"PYTHONPATH": str(release)},
        )
        return subprocess.run(command, env=environment, check=True, capture_output=True).stdout

    def add_to_settings(text):
        notebook = nbformat.read(RECIPE, 4)
        (cell,) = (cell for cell in notebook.cells if "settings" in cell.metadata.get("tags", []))
        cell.source += text
        nbformat.write(notebook, RECIPE)

    with contextlib.chdir(folder):
        released("from shiftlib.cli import main; main(['lab', '--no-start', '.'])")
        write()
        for budget in (60, 100):
            add_to_settings(SETTINGS.format(budget=budget) + settings)
            released(RUN_IT)
        fill(1)
        fill(second_list, rows=20)
        return folder, float(released(RUN_IT).splitlines()[-1])


@pytest.fixture(scope="module")
def worked_in(tmp_path_factory, checkout):
    return worked_with(checkout("ac36922"), tmp_path_factory.mktemp("course"), "", 61)


@pytest.fixture
def audited_risk(worked_in, tmp_path):
    """The risk that version 0.2 gave, with a copy of its folder as the working one."""
    shutil.copytree(worked_in[0], tmp_path / "course")
    with contextlib.chdir(tmp_path / "course"):
        yield worked_in[1]


THEIRS = MINE | {"ID": None, "BUDGET": 100, "LOSS": {("churn", "stay"): 3}}


def upgraded(**settings):
    cli.main(["lab", "--no-start", "."])
    names, printed = run(**THEIRS | settings)
    return names["report"].rows[0], printed


def test_the_readers_chapter_stays_and_their_labels_count_in_the_new_one(audited_risk):
    theirs = {path: path.read_bytes() for path in (RECIPE, *Path("results").glob("*.csv"))}
    for _ in range(2):
        audit, printed = upgraded()
        assert audit.risk == pytest.approx(audited_risk) and audit.left_out == pytest.approx(0)
        assert printed.count("Used results/to-label") == 2 and "Wrote" not in printed
    assert theirs == {path: path.read_bytes() for path in theirs}
    assert b"keep_lists" in Path("12_your_own_data-new.ipynb").read_bytes()


def test_old_lists_survive_a_new_column_and_a_sorted_list(audited_risk):
    write(target=TARGET.drop(columns="outcome").assign(note="new"))
    path, table = read_list(61)
    table.sort_values("age").assign(remark="hard").to_csv(path, index=False)
    audit, _ = upgraded(ID="case")
    assert audit.risk == pytest.approx(audited_risk) and audit.left_out == pytest.approx(0)


def test_an_old_list_that_was_cut_to_its_finished_rows(audited_risk):
    path, table = read_list(61)
    table[:20].to_csv(path, index=False)
    assert upgraded()[0].risk == pytest.approx(audited_risk)


def test_old_lists_wait_for_their_rows_and_their_classifier_and_then_serve_any(audited_risk):
    other = {"PREDICTION": "trees", "SCORE": "spend", "BUDGET": 0}
    row, printed = upgraded(**other)
    assert row.kind == "source" and printed.count("Not used: results/to-label") == 2
    write(target=TARGET.drop(columns="outcome").assign(age=TARGET.age + 1))
    row, printed = upgraded(BUDGET=0)
    assert row.kind == "source" and printed.count("Not used: results/to-label") == 2
    write()
    upgraded()
    assert upgraded(**other)[0].kind == "audit"


@pytest.mark.parametrize("aims", ["", 'RIVAL, PRECISION_OF, ID = "trees", "churn", "case"'])
def test_the_last_releases_chapter_and_lists_still_work(checkout, tmp_path, aims):
    folder, risk = worked_with(checkout("4d3ab50"), tmp_path, aims, 2)
    with contextlib.chdir(folder):
        theirs = {path: path.read_bytes() for path in (RECIPE, *Path("results").glob("t/[dt]*"))}
        cli.main(["lab", "--no-start", "."])
        found = run(nbformat.read(RECIPE, 4))[0]["study"].risk()
        assert theirs == {path: path.read_bytes() for path in theirs}
        assert found.labels == 80 and found.low < risk < found.high
        if not aims:
            assert found.value == pytest.approx(risk)
            return
        # That version did not record which rows each aim could reach.
        files = run(nbformat.read(RECIPE, 4))[0]["files"]
        reach = old_lists.reach(Record.read(Path("results/t/draw-1.json")), TARGET.index, files)
        kinds = (TARGET.prediction == "churn") + 2 * (TARGET.prediction != TARGET.trees)
        assert pd.factorize(reach)[0].tolist() == pd.factorize(kinds)[0].tolist()


def test_old_lists_follow_their_targets_folder_and_a_copy_cannot_take_them(audited_risk):
    shutil.copy("t.csv", "copy.csv")
    upgraded(TARGET_CSV="copy.csv")
    assert upgraded()[0].risk == pytest.approx(audited_risk)
    Path("t.csv").rename("march.csv")
    Path("results/t").rename("results/march")
    assert upgraded(TARGET_CSV="march.csv", SCORE=None)[0].kind == "audit"


def test_old_lists_that_the_last_release_gave_a_record_still_count(audited_risk, checkout):
    code = (
        "from shiftlib import recipe; import json; "
        f"cells = json.load(open({str(checkout('4d3ab50') / 'notebooks' / RECIPE)!r}))['cells']; "
        "exec(''.join(cells[1]['source'])); "
        f"recipe.keep_lists(recipe.read_files(globals() | {THEIRS!r}))"
    )
    environment = os.environ | {"PYTHONPATH": str(checkout("4d3ab50"))}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert len(list(Path("results").glob("draw-*.json"))) == 2
    assert upgraded()[0].risk == pytest.approx(audited_risk)
    assert upgraded(PREDICTION="trees")[0].kind == "audit"
