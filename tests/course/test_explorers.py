"""What holds of every explorer and figure, without a browser."""

import itertools
import re

import ipywidgets
import matplotlib.style
import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from shiftlib import explorers, figures, synthetic
from shiftlib.explorers.mechanism import Explorer, count_slider, values_of
from tests.exploring import apply

each_explorer = pytest.mark.parametrize("name", explorers.__all__)
FAULTS = re.compile(r"\b(nan|inf|None)\b|-0\.0+\b|(?<![\d.,])1 (rows|errors|labels)\b")


def extremes(control):
    values = values_of(control)
    return values if isinstance(control, ipywidgets.ToggleButtons) else [values[0], values[-1]]


def test_an_error_in_a_callback_reaches_the_test():
    explorer = Explorer(lambda picture: lambda n: str(1 / n), n=count_slider("n", 1, 5))
    with pytest.raises(ZeroDivisionError):
        apply(explorer, n=0)


def test_the_search_for_faults_finds_them():
    assert all(map(FAULTS.search, ["is nan.", "nan, and", "(inf)", "of -0.000,", "With 1 rows"]))
    assert not FAULTS.search("It is infeasible with 21 rows, or 1 row, at -0.008.")


@each_explorer
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_corner_draws_and_reset_leaves_no_trace(name):
    explorer = getattr(explorers, name)()
    opening, pictures = (explorer.image.value, explorer.sentence), set()
    for values in itertools.product(*map(extremes, explorer.controls.values())):
        explorer.apply(dict(zip(explorer.controls, values)))
        assert not FAULTS.search(explorer.sentence)
        pictures.add(explorer.image.value)
    assert len(pictures) >= 2
    explorer.reset()
    assert (explorer.image.value, explorer.sentence) == opening


@each_explorer
def test_each_step_of_the_main_slider_changes_its_own_picture_only(name):
    explorer, other = getattr(explorers, name)(), getattr(explorers, name)()
    untouched, slider, pictures = other.image.value, explorer.main_slider, set()
    for value in values_of(slider):
        slider.value = value
        assert not FAULTS.search(explorer.sentence)
        pictures.add(explorer.image.value)
    assert len(pictures) == len(values_of(slider))
    assert other.image.value == untouched


@each_explorer
def test_a_set_up_forgets_earlier_moves_and_names_a_control_with_few_enough_frames(name):
    explorer = getattr(explorers, name)()
    opening = explorer.settings
    assert explorer.tries
    for index, (move, settings, _) in enumerate(explorer.tries):
        apply(explorer, **{key: values_of(each)[-1] for key, each in explorer.controls.items()})
        explorer.set_up(index)
        assert explorer.settings == opening | settings
        assert explorer.controls[move].description in explorer.prompt
        assert len(values_of(explorer.controls[move])) <= 101


def test_a_histogram_counts_failures_from_the_values_and_hatches_only_below_the_truth():
    sample = {"bounds": ([0.70, 0.735, 0.74, 0.745, 0.8], "bound")}
    words = {"xlabel": "bound", "alt": "", "bins": [0.7, 0.73, 0.75, 0.8], "failures": True}
    (axes,) = figures.histograms(sample, truth=0.74, **words).axes
    assert any("fails in 40%" in text.get_text() for text in axes.texts)
    (hatched,) = [patch for patch in axes.patches if patch.get_hatch()]
    assert hatched.get_data().edges.max() == 0.74
    with pytest.raises(sl.InvalidInput, match="truth"):
        figures.histograms(sample, **words)


ODD_SETTINGS = {
    "font.size": 22,
    "font.family": "serif",
    "patch.force_edgecolor": True,
    "path.sketch": (1, 100, 2),
    "savefig.bbox": "tight",
    "text.usetex": True,
}


def readers_style():
    return matplotlib.style.context(["ggplot", "dark_background", ODD_SETTINGS])


EXAMPLE, WORDS = sl.worked_example(), {"xlabel": "x", "alt": ""}
RISKS = pd.DataFrame({"source": [0.7], "covariate": [0.66], "label": [0.74], "truth": [0.74]})
FIGURES = {
    "causes": lambda draw: draw(),
    "curves": lambda draw: draw([0, 1], {"line": ([0.8, 0.6], "covariate")}, **WORDS),
    "dots": lambda draw: draw({"strip": ([-0.1, 0.02], "label", "0.06")}, line=0, **WORDS),
    "histograms": lambda draw: draw({"strip": ([0.72, 0.75], "bound")}, bins=5, **WORDS),
    "labels_on_the_mosaic": lambda draw: draw(EXAMPLE, [[2, 33], [4, 11]]),
    "populations": lambda draw: draw(*synthetic.samples(), {"x": "x"}, "y", alt=""),
    "real_pairs": lambda draw: draw(sl.datasets.load_survey()),
    "report_chart": lambda draw: draw(sl.report(EXAMPLE)),
    "scoreboard": lambda draw: draw(RISKS),
    "transfer": lambda draw: draw(EXAMPLE, "label"),
    "worlds": lambda draw: draw(EXAMPLE, {"Even": np.full((2, 2), 0.25)}, ["source"]),
}


@pytest.mark.parametrize("name", figures.__all__)
def test_a_readers_style_changes_no_figure(name):
    def drawn():
        return FIGURES.get(name, lambda draw: draw(EXAMPLE))(getattr(figures, name)).png()

    with readers_style():
        styled = drawn()
        assert matplotlib.rcParams["text.color"] == "white"
    assert styled == drawn()


@each_explorer
def test_a_readers_style_changes_no_explorer(name):
    def drawn():
        explorer = getattr(explorers, name)()
        apply(explorer, **{next(iter(explorer.controls)): values_of(explorer.main_slider)[1]})
        return explorer.image.value

    with readers_style():
        styled = drawn()
    assert styled == drawn()
