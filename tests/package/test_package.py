"""Each public function explains itself."""

import inspect

import pytest

import shiftlib as sl
from shiftlib import explorers, figures

FUNCTIONS = [
    *(getattr(module, name) for module in (sl, explorers, figures) for name in module.__all__),
    *(sl.Problem.from_counts, sl.Problem.from_samples, sl.Problem.risk),
    *(sl.datasets.load_adult, sl.datasets.load_flights, sl.datasets.load_survey),
]


@pytest.mark.parametrize(
    "function", [*filter(inspect.isroutine, FUNCTIONS)], ids=lambda f: f.__name__
)
def test_a_docstring_has_every_parameter_and_an_example(function):
    text = inspect.getdoc(function)
    described = text.partition("Parameters\n")[2].partition("Returns\n")[0]
    parameters = set(inspect.signature(function).parameters) - {"self"}
    assert [name for name in parameters if name not in described] == []
    assert "Returns\n" in text and "Examples\n--------\n>>> " in text
