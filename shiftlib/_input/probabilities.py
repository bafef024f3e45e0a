"""A classifier's probabilities, matched class by class with the source's prevalence."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shiftlib._display import listed
from shiftlib._input import arguments
from shiftlib._input.arguments import Labels
from shiftlib.errors import InvalidInput, NotIdentified

CERTAIN = 1 - 1e-6  # a probability of 1, as single precision or clipping leaves it


def with_prior(
    target_probabilities: ArrayLike, source_prevalence: ArrayLike
) -> tuple[np.ndarray, np.ndarray, Labels]:
    """Both as arrays in one order, and the names of the classes in that order."""
    target_probabilities = arguments.named_table(target_probabilities, "target_probabilities")
    probabilities = arguments.numbers(target_probabilities, "target_probabilities", 2)
    classes, prior = _classes_and_prior(target_probabilities, source_prevalence)
    if probabilities.shape[1] != len(prior):
        raise InvalidInput(
            f"target_probabilities has {probabilities.shape[1]} columns, but source_prevalence "
            f"has {len(prior)} classes. Pass one column a class, in the same order."
        )
    arguments.require_size(cells=1, classes=len(prior))
    arguments.require_distribution(prior.sum(), "source_prevalence")
    row_totals = probabilities @ np.ones_like(prior)  # faster than sum, over short rows
    arguments.require_distribution(row_totals, "Each row of probabilities")
    # The first row nearly always settles this, and saves a pass over the rest.
    if probabilities[0].max() > CERTAIN and (probabilities.max(axis=1) > CERTAIN).all():
        raise InvalidInput(
            "Every probability is 0 or 1, so EM would only count the predictions. For predicted "
            "labels, use BBSE: label_shift_risk(Problem.from_samples(y_true, y_pred, target_pred))."
        )
    if not prior.all():
        raise NotIdentified(
            f"The class in column {prior.argmin()} has source prevalence 0, so nothing shows what "
            "it looks like. Label some rows of it, or remove its column."
        )
    return probabilities, prior, classes


def _classes_and_prior(
    probabilities: ArrayLike, prevalence: ArrayLike
) -> tuple[Labels, np.ndarray]:
    """A Series is read by its labels alone: pandas may keep any whole numbers as a RangeIndex."""
    prior = arguments.numbers(prevalence, "source_prevalence", 1)
    positions = tuple(range(len(prior)))
    columns = tuple(probabilities.columns) if isinstance(probabilities, pd.DataFrame) else positions
    if not isinstance(prevalence, pd.Series):
        return columns, prior

    classes = tuple(prevalence.index)
    arguments.require_distinct(classes, "source_prevalence")
    if set(columns) == set(classes):
        order = [classes.index(name) for name in columns]
        return tuple(classes[place] for place in order), prior[order]
    # scikit-learn sorts the labels themselves, whatever order a pandas category gives them.
    in_sorted_order = tuple(sorted(classes, key=lambda name: (isinstance(name, str), name)))
    if columns == positions and classes == in_sorted_order:
        return classes, prior
    raise InvalidInput(
        f"The columns are {listed(columns)} and the prevalences are for {listed(classes)}, so "
        "their order is unclear. Pass a DataFrame with a column named after each class, or pass "
        "the prevalences as a list in the order of the columns."
    )
