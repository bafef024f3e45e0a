"""Bias and coverage of everything that labels measure, by number of classes and order of lists.

A classifier with a score is wrong on 8% of rows, and a rival on 3%. Of three classes or
more, the last is rare.
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

import shiftlib as sl
from benchmarks.timing import header, row
from shiftlib import confusion
from shiftlib.study.draws import together
from shiftlib.study.means import class_shares

ROWS, DRAWS = 4000, 500
CLASSES = (2, 3, 5, 10, 20, 50)
RARE = 0.03
RISK: dict = {}
RIVAL, PRECISION = {"rival": "rival"}, {"precision_of": 0}
# Each is a run of lists, and each list is its draws: chapter 12 shuffles several into one list.
PLANS: dict[str, list[list[tuple[int, dict]]]] = {
    "Random rows": [],
    "Risk": [[(100, RISK)]],
    "Risk, then rival": [[(30, RISK)], [(100, RIVAL)]],
    "Rival, then risk": [[(100, RIVAL)], [(30, RISK)]],
    "Both in one list": [[(50, RIVAL), (50, RISK)]],
    "Precision, risk, rival": [[(30, PRECISION)], [(60, RISK)], [(40, RIVAL)]],
}
ESTIMATES = ("risk", "group", "difference", *confusion.METRICS)


def population(classes: int, rng: np.random.Generator) -> pd.DataFrame:
    rare = min(RARE, 1 / classes) if classes > 2 else 0.3
    y = rng.choice(classes, ROWS, p=[(1 - rare) / (classes - 1)] * (classes - 1) + [rare])
    doubt = rng.random(ROWS)

    def wrong_where(wrong: np.ndarray) -> np.ndarray:
        return (y + wrong * rng.integers(1, classes, ROWS)) % classes

    prediction = wrong_where(rng.random(ROWS) < 0.24 * doubt**2)
    rival = wrong_where(rng.random(ROWS) < 0.03)
    table = {"y": y, "prediction": prediction, "rival": rival, "score": 1 - doubt}
    return pd.DataFrame(table).assign(group=rng.random(ROWS) < 0.5)


def labelled(
    study: sl.Study, truth: pd.Series, plan: str, filled: float, rng: np.random.Generator
) -> sl.Study:
    if not PLANS[plan]:
        return study.with_labels(truth.sample(round(100 * filled), random_state=rng), "random")
    for aims in PLANS[plan]:
        holding, draws = study, []
        for budget, aim in aims:
            draws.append(holding.draw(budget, rng=rng, **aim))
            holding = holding.with_labels(pd.Series(), draws[-1])
        draw = together(draws, rng) if len(draws) > 1 else draws[0]
        study = study.with_labels(truth[draw.ids[: round(len(draw.ids) * filled)]], draw)
    return study


def trial(classes: int, plan: str, filled: float = 1, draws: int = DRAWS) -> dict[str, float]:
    """The risk's bias, and each estimate's coverage. A metric's is that of its worse class."""
    rng = np.random.default_rng(classes)
    source, target = population(classes, rng), population(classes, rng)
    study = sl.Study(
        source, target.drop(columns="y"), label="y", prediction="prediction", score="score"
    )
    wrong = target.prediction != target.y
    *ratios, rows = precision_recall_fscore_support(target.y, target.prediction)
    true_metrics = np.transpose([*ratios, rows / ROWS])
    gap = np.mean(target.rival != target.y) - wrong.mean()

    truths = wrong.mean(), wrong[target.group].mean(), gap

    found = defaultdict(list)
    for _ in range(draws):
        audited = labelled(study, target.y, plan, filled, rng)
        risk = audited.risk()
        found["bias"].append(risk.value - wrong.mean())
        results = risk, audited.by("group").loc[True], audited.compare("rival")
        for name, result, truth in zip(ESTIMATES, results, truths):
            found[name].append(result.low <= truth <= result.high)
        # The table of `metrics` has no share, and no row for a range.
        measures = confusion.from_labels(study.problem, class_shares(audited._sample(), 0.95), 0.95)
        held = (measures.low <= true_metrics + 1e-9) & (true_metrics - 1e-9 <= measures.high)
        for metric, column in zip(confusion.METRICS, held[[0, -1]].T):
            found[metric].append(column)
        found["recall_width"].append(measures.high[0, 1] - measures.low[0, 1])
        seen = target[audited._labels.known & (target.y == 0)]
        exact = sl.share_interval(sum(seen.prediction == 0), len(seen), interval="clopper-pearson")
        found["binomial_width"].append(np.ptp(exact))
    return {name: float(np.mean(values, axis=0).min()) for name, values in found.items()}


def main() -> None:
    designs = list(product(CLASSES, PLANS, (1, 0.5)))
    with ProcessPoolExecutor() as cores:
        trials = list(cores.map(trial, *zip(*designs)))
    found = pd.DataFrame(trials, pd.MultiIndex.from_tuples(designs))

    header("Lists", "Filled", "Largest bias", *(name.capitalize() for name in ESTIMATES))
    for (plan, filled), some in found.groupby(level=[1, 2], sort=False):
        worst = (f"{some[name].min():.1%}" for name in ESTIMATES)
        row(plan, "whole" if filled == 1 else "half", f"{some.bias.abs().max():.4f}", *worst)
    print()
    widths = found.xs(("Random rows", 1), level=[1, 2])
    header("Classes", *map(str, CLASSES))
    row("A recall's width, from 100 random labels", *(f"{w:.3f}" for w in widths.recall_width))
    row("The exact binomial interval's", *(f"{w:.3f}" for w in widths.binomial_width))
