"""The course's explorers. Each call returns a new widget that shares no state with any other."""

from shiftlib.explorers.budget import spend_labels
from shiftlib.explorers.corrections import covariate_shift, label_shift
from shiftlib.explorers.decisions import make_the_decision, move_the_threshold
from shiftlib.explorers.features import beyond_the_table, guess_then_correct
from shiftlib.explorers.table import four_numbers, your_table
from shiftlib.explorers.uncertainty import three_uncertainties, worst_case
from shiftlib.explorers.worlds import possible_worlds, sensitivity

__all__ = [
    "four_numbers",
    "possible_worlds",
    "covariate_shift",
    "label_shift",
    "worst_case",
    "three_uncertainties",
    "your_table",
    "sensitivity",
    "beyond_the_table",
    "guess_then_correct",
    "spend_labels",
    "move_the_threshold",
    "make_the_decision",
]
