"""On the 44 pairs: did the risk change, and which of five classifiers is the best?"""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import shiftlib as sl
from benchmarks.pairs import classified, pairs
from benchmarks.timing import header, row
from benchmarks.with_labels import BUDGET, DRAWS, labelled, random_rows, scored, study_of

RIVALS = {
    "boosted": lambda: HistGradientBoostingClassifier(random_state=0),
    "tree": lambda: DecisionTreeClassifier(max_depth=4, random_state=0),
    "neighbours": lambda: make_pipeline(StandardScaler(), KNeighborsClassifier(15)),
    "bayes": GaussianNB,
}


def since(source: pd.DataFrame, target: pd.DataFrame, draws: int) -> dict[str, float]:
    """The earlier batch is half of the held-out source, and the other half plans both lists."""
    rng, (source, before) = np.random.default_rng(0), (source[::2], source[1::2])
    earlier, now = (study_of(source, rows, "prediction", "confidence") for rows in (before, target))
    gaps = [
        labelled(now, target, BUDGET, rng=rng).since(labelled(earlier, before, BUDGET, rng=rng))
        for _ in range(draws)
    ]
    truth = target.error.mean() - before.error.mean()
    return scored("since", [(gap.low, gap.high) for gap in gaps], truth)


def regrets(source: pd.DataFrame, target: pd.DataFrame, draws: int) -> dict[str, float]:
    """The chosen classifier's risk minus the best one's. Ties are broken at random."""
    rng, names = np.random.default_rng(0), ["prediction", *RIVALS]
    errors = target[names].ne(target.y, axis=0)
    regret = errors.mean() - errors.mean().min()
    study = sl.Study(source, target.drop(columns="y"), label="y", prediction="prediction")

    def of_the_best(values: pd.Series) -> float:
        return regret[values.index[np.isclose(values, values.min())]].mean()

    aimed = []
    for _ in range(draws):
        table = labelled(study, target, BUDGET, rival=names, rng=rng).compare(names)
        aimed.append(of_the_best(table.value.dropna().astype(float)))
    at_random = [of_the_best(errors.iloc[rows].mean()) for rows in random_rows(target, draws, rng)]
    return {"aimed": float(np.mean(aimed)), "random": float(np.mean(at_random))}


def one_pair(name: str, draws: int = DRAWS) -> dict[str, float]:
    features = pairs()[name].features
    with threadpool_limits(1):  # each core has a pair of its own
        source, target = classified(pairs()[name])
        for rival, model in RIVALS.items():  # the choice makes no use of these source rows
            target[rival] = model().fit(source[features], source.y).predict(target[features])
        return since(source, target, draws) | regrets(source, target, draws)


def main() -> None:
    with ProcessPoolExecutor() as cores:
        found = pd.DataFrame(cores.map(one_pair, pairs()))
    coverage, aimed, random = found.since_coverage, found.aimed.mean(), found.random.mean()
    header("`since`: mean coverage", "Worst pair", "Mean width")
    row(f"{coverage.mean():.1%}", f"{coverage.min():.1%}", f"{found.since_width.mean():.3f}")
    print()
    header("Mean regret: one list for all", "Random rows", "Ratio")
    row(f"{aimed:.4f}", f"{random:.4f}", f"{aimed / random:.2f}")
