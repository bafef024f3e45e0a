"""How a picture is stored, and whether it can be read."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image

import shiftlib as sl
from shiftlib import explorers, figures
from shiftlib.figures.picture import Picture
from tools.refresh import needs_a_kernel


@pytest.fixture
def stored(monkeypatch):
    """Gives the outputs that a refreshed chapter would hold for a figure or an explorer."""

    def outputs_of(thing):
        outputs = []

        def display(data, raw, metadata=None):
            outputs.append(new_output("display_data", data, metadata=metadata or {}))

        for module in ("figures.picture", "explorers.mechanism"):
            monkeypatch.setattr(f"shiftlib.{module}.display", display)
        thing._ipython_display_()
        return [output for output in outputs if not needs_a_kernel(output)]

    return outputs_of


@pytest.mark.parametrize("make", [figures.causes, explorers.label_shift])
def test_a_sanitised_page_has_the_picture_once_with_its_alt_text_and_no_stray_markup(stored, make):
    description, picture = outputs = stored(make())
    assert set(picture.data) == {"image/png", "text/plain"}
    assert len(description.data["text/html"]) < 1000
    notebook = new_notebook(cells=[new_code_cell("", outputs=outputs)])
    page, _ = HTMLExporter(sanitize_html=True, template_name="basic").from_notebook_node(notebook)
    (image,) = re.findall(r"<img[^>]*>", page)
    assert "data:image/png" in image and picture.data["text/plain"][:20] in image
    assert "&lt;" not in page


def test_a_description_stays_text(stored):
    description, _ = stored(Picture("<b> & $x$"))
    assert "&lt;b&gt; &amp; $x$" in description.data["text/html"]


def test_real_pairs_counts_each_interval_and_the_span_between_them():
    columns = ["corrected_low", "corrected_high", "label_low", "label_high"]
    survey = pd.DataFrame([[0.1, 0.2, 0.3, 0.4]] * 6, columns=columns)
    survey["truth"] = [0.05, 0.15, 0.25, 0.35, 0.4, 0.45]
    assert re.findall(r"(\d) of 6", figures.real_pairs(survey).alt) == ["1", "2", "4"]


def test_every_number_on_a_tile_stands_out_from_what_is_drawn_round_it():
    picture = figures.precision_and_recall(sl.worked_example())
    grey = np.asarray(Image.open(io.BytesIO(picture.png())).convert("L"))[::-1]
    numbers = [text for axes in picture.axes for text in axes.texts if "0." in text.get_text()]
    assert len(numbers) == 6 + 23  # the headings, and every tile but one that is too thin
    for text in numbers:
        left, bottom, right, top = text.get_window_extent().extents.astype(int)
        assert np.ptp(grey[bottom + 2 : top - 2, left:right]) > 128, text


@pytest.mark.parametrize(("peak", "insets"), [(0.49, 0), (0.501, 1), (0.6, 0)])
def test_only_an_overshoot_too_small_to_see_is_magnified(peak, insets):
    lines = {"path": ([0, peak, peak, 0.4], "truth"), "limit": (0.5, "bound")}
    (axes,) = figures.curves(range(4), lines, alt="").axes
    assert len(axes.child_axes) == insets
    assert all((peak - 0.5) / np.ptp(inset.get_ylim()) > 0.3 for inset in axes.child_axes)


def test_a_rare_class_is_drawn_as_tall_as_a_common_one():
    source = pd.DataFrame({"x": [0] * 97 + [5] * 3, "y": ["common"] * 97 + ["rare"] * 3})
    picture = figures.populations(source, source, {"x": "x"}, "y", alt="")
    common, rare, *_ = (np.ptp(strip.get_data().values) for strip in picture.axes[0].patches)
    assert rare == pytest.approx(common)
    assert "rare (3%)" in picture.legends[0].get_texts()[1].get_text()
