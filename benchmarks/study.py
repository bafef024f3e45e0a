"""Each call of a `Study` with 200 labels in hand, and chapter 12 on two large files."""

import contextlib
import io
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

import shiftlib as sl
from benchmarks.timing import header, milliseconds, row
from tools.chapters import CHAPTERS, cells

SIZES = (4_000, 40_000, 400_000)
FEATURES = ["age", "spend", "region"]
RIVALS = {"a": 0.5, "b": 0.55, "c": 0.65, "d": 0.7}  # each a threshold on the score


def customers(rows: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    x, z, noise = rng.normal(size=(3, rows))
    return pd.DataFrame(
        {
            "case": [f"C-{number}" for number in range(rows)],
            "outcome": np.where(x + z / 2 + noise > 0.5, "churn", "stay"),
            "prediction": np.where(x > 0.5, "churn", "stay"),
            "rival": np.where(x + z / 2 > 0.5, "churn", "stay"),
            "score": 1 / (1 + np.exp(-x)),
            "age": rng.integers(18, 80, rows),
            "spend": 100 + 20 * z,
            "region": rng.choice(["north", "south", "east"], rows),
        }
    )


def calls(rows: int) -> dict[str, Callable[[], object]]:
    source, target = customers(rows, 0), customers(rows, 1)
    target = target.assign(
        **{name: np.where(target.score > cut, "churn", "stay") for name, cut in RIVALS.items()}
    )
    truth = target.set_index("case").outcome

    def build() -> sl.Study:
        return sl.Study(
            source, target, label="outcome", prediction="prediction", score="score", id="case"
        )

    blank = build()
    draw = blank.draw(200, rng=0)
    answers = truth[draw.ids]
    study = blank.with_labels(answers, draw)
    earlier = sl.Study(source, source, label="outcome", prediction="prediction", score="score")
    first = earlier.draw(200, rng=0)
    earlier = earlier.with_labels(source.outcome[first.ids], first)
    return {
        "Study": build,
        "draw": lambda: study.draw(100, rng=0),
        "with_labels": lambda: blank.with_labels(answers, draw),
        "risk": study.risk,
        "by": lambda: study.by("region"),
        "compare": lambda: study.compare("rival"),
        "draw, for four rivals": lambda: study.draw(100, rival=list(RIVALS), rng=0),
        "compare, four rivals": lambda: study.compare(list(RIVALS)),
        "since": lambda: study.since(earlier),
        "thresholds": lambda: study.thresholds("score", "churn"),
        "metrics": study.metrics,
        "change": study.change,
        "labels_needed": lambda: study.labels_needed(0.02),
    }


def chapter_12(folder: str) -> tuple[float, float]:
    """Seconds to the reader's report, and the most megabytes that the whole process held."""
    names: dict[str, object] = {}
    start = time.perf_counter()
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        exec(cells(12, "settings")[0].source, names)
        names.update(SOURCE_CSV="s.csv", TARGET_CSV="t.csv", LABEL="outcome")
        names.update(FEATURES=FEATURES, ID="case", RIVAL="rival")
        exec(CHAPTERS[12].cells[-1].source, names)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def write_files(folder: str, rows: int) -> None:
    customers(rows, 0).to_csv(f"{folder}/s.csv", index=False)
    customers(rows, 1).drop(columns="outcome").to_csv(f"{folder}/t.csv", index=False)


def main() -> None:
    whole = []
    for rows in SIZES:  # first, and each in a new process, since a peak of memory is inherited
        fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
        with tempfile.TemporaryDirectory() as folder, fresh:
            fresh.submit(write_files, folder, rows).result()
            whole.append(fresh.submit(chapter_12, folder).result())
    times = [{name: milliseconds(call) for name, call in calls(rows).items()} for rows in SIZES]

    header("Rows in each sample", *(f"{rows:,}" for rows in SIZES))
    for name in times[0]:
        call, _, case = name.partition(", ")
        row(", ".join(filter(None, [f"`{call}`", case, "ms"])), *(column[name] for column in times))
    row("Chapter 12, from files to a report, seconds", *(seconds for seconds, _ in whole))
    row("Its process's peak memory, MB", *(megabytes for _, megabytes in whole))
