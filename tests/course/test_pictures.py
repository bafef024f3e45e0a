"""How a picture is stored, and whether it can be read."""

import re

import pandas as pd
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook, new_output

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
