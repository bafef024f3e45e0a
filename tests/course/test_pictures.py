"""How a picture is stored: once, with its description."""

import re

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
