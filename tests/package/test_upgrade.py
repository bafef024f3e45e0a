"""A course folder that version 0.2 wrote and a reader worked in, opened by today's version."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from shiftlib import cli
from tests.recipe_runs import TARGET, fill, read_list, run, write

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
print(report.rows[0].risk)
"""


@pytest.fixture(scope="module")
def worked_in(tmp_path_factory, checkout):
    """That version's own code draws two lists. The reader fills one and a half of them."""
    folder, environment = tmp_path_factory.mktemp("course"), os.environ.copy()
    environment["PYTHONPATH"] = str(checkout("ac36922"))

    def released(code):
        command = [sys.executable, "-c", code]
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
            add_to_settings(SETTINGS.format(budget=budget))
            released(RUN_IT)
        fill(1)
        fill(61, rows=20)
        return folder, float(released(RUN_IT).splitlines()[-1])


@pytest.fixture
def audited_risk(worked_in, tmp_path):
    """The risk that version 0.2 gave, with a copy of its folder as the working one."""
    shutil.copytree(worked_in[0], tmp_path / "course")
    with contextlib.chdir(tmp_path / "course"):
        yield worked_in[1]


def upgraded(**settings):
    cli.main(["lab", "--no-start", "."])
    names, printed = run(nbformat.read(RECIPE, 4), **settings)
    return names["report"].rows[0], printed


def test_the_readers_file_is_kept_and_their_settings_and_labels_carry_over(audited_risk, capsys):
    theirs = RECIPE.read_bytes()
    shutil.copy(RECIPE, "my copy.ipynb")
    lists = {path: path.read_bytes() for path in Path("results").glob("*.csv")}
    for _ in range(2):
        audit, printed = upgraded()
        assert audit.risk == pytest.approx(audited_risk) and audit.left_out == pytest.approx(0)
        assert printed.count("Used results/to-label") == 2 and "Wrote" not in printed
    assert capsys.readouterr().out.count("with your settings. Your old file is kept as") == 2
    assert [path.read_bytes() for path in Path().glob("*from-0.2*")] == [theirs, theirs]
    assert "# my files" in RECIPE.read_text("utf-8")
    assert lists == {path: path.read_bytes() for path in lists}


def test_old_lists_survive_edits_made_before_the_upgrade(audited_risk):
    write(target=TARGET.drop(columns="outcome").round({"spend": 1}).assign(note="new"))
    path, table = read_list(61)
    table.sort_values("age").to_csv(path, index=False)
    audit, _ = upgraded(ID="case")
    assert audit.risk == pytest.approx(audited_risk) and audit.left_out == pytest.approx(0)


def test_an_old_list_that_was_cut_to_its_finished_rows(audited_risk):
    path, table = read_list(61)
    table[:20].to_csv(path, index=False)
    assert upgraded()[0].risk == pytest.approx(audited_risk)


def test_old_lists_wait_for_their_classifier_and_then_serve_any(audited_risk):
    other = {"PREDICTION": "trees", "SCORE": "spend", "BUDGET": 0}
    row, printed = upgraded(**other)
    assert row.kind == "source" and printed.count("under another PREDICTION or SCORE") == 2
    upgraded()
    assert upgraded(**other)[0].kind == "audit"


def test_an_untouched_recipe_is_simply_replaced(checkout, tmp_path, capsys):
    code = f"from shiftlib.cli import main; main(['lab', '--no-start', {str(tmp_path)!r}])"
    subprocess.run([sys.executable, "-c", code], cwd=checkout("ac36922"), check=True)
    assert b"labels_so_far" in (tmp_path / RECIPE).read_bytes()
    cli.main(["lab", "--no-start", str(tmp_path)])
    assert b"keep_lists" in (tmp_path / RECIPE).read_bytes()
    assert not list(tmp_path.glob("*from-0.2*")) and "Kept" not in capsys.readouterr().out


def test_a_recipe_whose_settings_cell_has_gone_is_still_kept(audited_risk, capsys):
    notebook = json.loads(RECIPE.read_text("utf-8"))
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    RECIPE.write_text(json.dumps(notebook))
    cli.main(["lab", "--no-start", "."])
    assert "by hand" in capsys.readouterr().out
    assert json.loads(Path("12_your_own_data-from-0.2.ipynb").read_text()) == notebook
