"""The two shift models, as records that the bounds, bootstrap, report and mosaics loop over.

Both keep the source's proportions within each group of rows, and give the groups new sizes. The
groups are the cells for covariate shift, and the classes for label shift.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from shiftlib import covariate, label
from shiftlib._input import arguments
from shiftlib._tables.cells import View
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS
from shiftlib.errors import InvalidInput
from shiftlib.problem import Problem


class Model(NamedTuple):
    within: int  # what it conditions on
    view: Callable[..., View]  # the table as it sees it
    estimate: Callable[[Problem], covariate.CovariateShiftRisk | label.LabelShiftRisk]
    sizes: Callable[[np.ndarray, np.ndarray], np.ndarray]  # of its groups, from source and q
    cell_values: Callable[[Problem], np.ndarray]  # v, for which its estimate is Σ q_x v_x
    assumption: Callable[[Problem], str]  # in words, for its view
    title: Callable[[Problem], str]


MODELS = {
    "covariate": Model(
        within=WITHIN_CELL,
        view=lambda problem, keep_empty=False: View(problem),
        estimate=covariate.covariate_shift_risk,
        sizes=covariate.supported_shares,
        cell_values=covariate.cell_rates,
        assumption=covariate.assumption,
        title=covariate.title,
    ),
    "label": Model(
        within=WITHIN_CLASS,
        view=label.square_view,
        estimate=lambda problem: label.label_shift_risk(problem, constrained=True),
        sizes=label.prevalences,
        cell_values=label.cell_values,
        assumption=label.assumption,
        title=lambda problem: "label shift",
    ),
}
BOTH = tuple(MODELS)


def chosen(models: Iterable[str]) -> dict[str, Model]:
    names = (models,) if isinstance(models, str) else arguments.labels(models, "models")
    if not names:
        raise InvalidInput(f"models is empty. List one or both of {BOTH}.")
    for name in names:
        arguments.require_choice(name, MODELS, "Each of models")
    return {name: MODELS[name] for name in map(str, names)}
