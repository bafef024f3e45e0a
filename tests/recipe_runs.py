"""Run chapter 12 on other files and settings, as a reader would."""

import contextlib
import io
from pathlib import Path

import numpy as np
import pandas as pd

from tools.chapters import CHAPTERS, tagged

MINE = {
    "SOURCE_CSV": "s.csv",
    "TARGET_CSV": "t.csv",
    "LABEL": "outcome",
    "FEATURES": [],
    "ID": "case",
    "BUDGET": 60,
}


def run(notebook=CHAPTERS[12], **settings):
    """The chapter's variables once the reader's report is made, and what it printed."""
    names, printed = {}, io.StringIO()
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    with contextlib.redirect_stdout(printed):
        exec(next(cell for cell in cells if tagged(cell, "settings")).source, names)
        names |= settings
        exec(next(cells).source.replace("display(report)", "pass"), names)
    return names, printed.getvalue()


def customers(seed, rows=600):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows))

    def named(churns):
        return np.where(churns, "churn", "stay")

    return pd.DataFrame(
        {
            "case": [f"C-{n}" for n in range(rows)],
            "outcome": named(x + z / 2 + rng.normal(size=rows) > 0.5),
            "prediction": named(x > 0.5),
            "score": 1 / (1 + np.exp(-x)),
            "trees": named(x + z / 2 > 0.5),
            "spend": 100 + 20 * z,
            "age": rng.integers(18, 80, rows),
            "region": rng.choice(["north", "south", "east"], rows),
        }
    )


SOURCE, TARGET = customers(0), customers(1)


def write(source=SOURCE, target=None, name="t.csv", **options):
    source.to_csv("s.csv", index=False)
    target = TARGET.drop(columns="outcome") if target is None else target
    target.to_csv(name, index=False, **options)


def read_list(number=1, folder="**"):
    (path,) = Path("results").glob(f"{folder}/to-label*-{number}.csv")
    return path, pd.read_csv(path, dtype=str, keep_default_na=False)


def fill(number=1, rows=None, folder="**", target=TARGET):
    """Label a list from the top with the truth."""
    path, table = read_list(number, folder)
    truth = target.set_index("case").outcome[table["case"].str.lstrip("'")].tolist()
    table.loc[table.index[:rows], "true label"] = truth[:rows]
    table.to_csv(path, index=False)
    return path, table
