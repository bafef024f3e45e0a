"""What a `Study` finds from 100 labels, over many draws, against the target's hidden truth."""

from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

import shiftlib as sl

BUDGET = 100
DRAWS = 500  # so that a coverage has a standard error of one point
FEW_DRAWS = 40  # for a mean width, which varies far less
RARE = 0.05  # a class that is predicted in no more of the target than this
CHEAP_ERRORS = 0.1  # how often the simulated cheap labeller is wrong
MARGIN = 0.04  # for labels_needed: within reach of the smallest target

Found = dict[str, float]


def scored(name: str, ends: ArrayLike, truth: float) -> Found:
    low, high = np.transpose(ends)
    covers = (low - 1e-12 <= truth) & (truth <= high + 1e-12)
    return {f"{name}_coverage": covers.mean(), f"{name}_width": np.mean(high - low)}


def gaps(target: pd.DataFrame) -> np.ndarray:
    """The rival's loss minus the classifier's, on each row."""
    return (target.rival != target.y).to_numpy(float) - target.error.to_numpy(float)


def with_labels(
    source: pd.DataFrame, target: pd.DataFrame, features: list[str], draws: int = DRAWS
) -> Found:
    rng, first = np.random.default_rng(0), target[features[0]]
    target = target.assign(upper=first > first.median())
    study = study_of(source, target, "prediction", "confidence")
    found = _intervals(
        study, study_of(source, target, "rival", "rival_confidence"), target, draws, rng
    )
    found |= _at_random(target, draws, rng) | _forecasts(study, target, rng)
    found |= _cheap_labeller(source, target, rng) | _rare_precision(study, target, draws, rng)
    return found | {"differing_share": np.mean(target.rival != target.prediction)}


def study_of(source: pd.DataFrame, target: pd.DataFrame, prediction: str, score: str) -> sl.Study:
    return sl.Study(source, target.drop(columns="y"), label="y", prediction=prediction, score=score)


def labelled(study: sl.Study, target: pd.DataFrame, budget: int, **options: object) -> sl.Study:
    draw = study.draw(budget, **options)  # type: ignore[arg-type]
    return study.with_labels(target.y[draw.ids], draw)


def _intervals(
    study: sl.Study, switched: sl.Study, target: pd.DataFrame, draws: int, rng: np.random.Generator
) -> Found:
    ends = defaultdict(list)
    for _ in range(draws):
        draw = study.draw(BUDGET, rng=rng)
        answers = target.y[draw.ids]
        audited = study.with_labels(answers, draw)
        results = {
            "audit": audited.risk(),
            "rival": switched.with_labels(answers, draw).risk(),
            "subgroup": audited.by("upper").iloc[-1],
            "difference": labelled(study, target, BUDGET, rival="rival", rng=rng).compare("rival"),
        }
        # The hardest two lists: the second is crowded into the few rows where the two disagree.
        disputed = target.index[target.rival != target.prediction]
        if len(disputed.difference(draw.ids)):
            audited = labelled(audited, target, BUDGET, rival="rival", rng=rng)
        results["two_lists"] = audited.risk()
        for name, result in results.items():
            ends[name].append((result.low, result.high))

    truths = {
        "audit": target.error.mean(),
        "rival": np.mean(target.rival != target.y),
        "subgroup": target.error[target.upper].mean(),
        "difference": gaps(target).mean(),
        "two_lists": target.error.mean(),
    }
    found: Found = {}
    for name, truth in truths.items():
        found |= scored(name, ends[name], truth)
    return found


def random_rows(target: pd.DataFrame, draws: int, rng: np.random.Generator) -> np.ndarray:
    return np.array([rng.choice(len(target), BUDGET, replace=False) for _ in range(draws)])


def _at_random(target: pd.DataFrame, draws: int, rng: np.random.Generator) -> Found:
    """Wilson's interval for the risk, and the usual paired interval for the difference."""
    rows, errors = random_rows(target, draws, rng), target.error.to_numpy()
    wilson = sl.share_interval(errors[rows].sum(axis=1), BUDGET, interval="wilson")
    sample = gaps(target)[rows]
    mean, margin = sample.mean(axis=1), 1.96 * sample.std(axis=1, ddof=1) / np.sqrt(BUDGET)
    paired = np.transpose([mean - margin, mean + margin])
    found = scored("random", np.transpose(wilson), errors.mean())
    return found | scored("paired", paired, gaps(target).mean())


def _forecasts(study: sl.Study, target: pd.DataFrame, rng: np.random.Generator) -> Found:
    """`labels_needed` with no labels and with 100, beside the number that simulation finds."""
    simulated = float(BUDGET)
    for _ in range(3):  # a width falls as the square root of the labels, so this settles at once
        budget = min(round(simulated), len(target))
        risks = [labelled(study, target, budget, rng=rng).risk() for _ in range(FEW_DRAWS)]
        margin = np.mean([risk.high - risk.low for risk in risks]) / 2
        simulated = float(budget * (margin / MARGIN) ** 2)
    pilots = [labelled(study, target, BUDGET, rng=rng) for _ in range(FEW_DRAWS)]
    forecasts = np.array([pilot.labels_needed(MARGIN) for pilot in pilots])
    return {
        "needed_simulated": simulated,
        "needed_before": study.labels_needed(MARGIN),
        "needed_after": float(np.median(forecasts)),
        "needed_close": np.mean(np.abs(forecasts / simulated - 1) <= 0.3),
    }


def _cheap_labeller(source: pd.DataFrame, target: pd.DataFrame, rng: np.random.Generator) -> Found:
    """Its answers, wrong at random, serve as the cells."""
    classes = source.y.max() + 1

    def with_answers(rows: pd.DataFrame) -> pd.DataFrame:
        wrong = rng.random(len(rows)) < CHEAP_ERRORS
        return rows.assign(cheap=(rows.y + wrong * rng.integers(1, classes, len(rows))) % classes)

    study = study_of(with_answers(source), with_answers(target), "prediction", "cheap")
    risks = [labelled(study, target, BUDGET, rng=rng).risk() for _ in range(FEW_DRAWS)]
    return {"cheap_width": float(np.mean([risk.high - risk.low for risk in risks]))}


def _rare_precision(
    study: sl.Study, target: pd.DataFrame, draws: int, rng: np.random.Generator
) -> Found:
    """The mean miss of a rare class's precision: at random, planned, and half aimed at it."""
    shares = target.prediction.value_counts(normalize=True)
    if shares.min() > RARE:
        return {}
    rare = shares.idxmin()
    precision = 1 - target.error[target.prediction == rare].mean()

    def miss(audited: sl.Study) -> float:
        table = audited.metrics().set_index(["class", "metric"])
        return abs(table.value[rare, "precision"] - precision)

    misses = defaultdict(list)
    for _ in range(draws // 5):
        misses["planned"].append(miss(labelled(study, target, BUDGET, rng=rng)))
        aimed = labelled(study, target, BUDGET // 2, precision_of=rare, rng=rng)
        misses["aimed"].append(miss(labelled(aimed, target, BUDGET // 2, rng=rng)))
    for rows in random_rows(target, draws, rng):
        # Draws with no such prediction have no estimate. Leaving them out favours random labels.
        errors = target.error[rows][target.prediction[rows] == rare]
        if len(errors):
            misses["random"].append(abs(1 - errors.mean() - precision))
    found = {f"precision_miss_{name}": float(np.mean(values)) for name, values in misses.items()}
    return found | {"rare_share": shares.min()}
