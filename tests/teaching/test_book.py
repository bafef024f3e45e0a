"""Ordinary edits to a chapter, and what the book makes of them. None needs the publisher."""

import base64
import html
import io
import json
import re

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from shiftlib import explorers, figures, worked_example
from shiftlib.explorers.mechanism import Explorer, Try, choice, count_slider
from shiftlib.figures.picture import DPI, WIDTH, Picture
from teaching import book, frames, links, pages, panels
from teaching.cells import Edition
from teaching.formulas import for_typst, plain, reflowed
from teaching.layout import Box, merged, panel_boxes
from tools.chapters import CHAPTERS, cells, tagged


@pytest.fixture
def converted(monkeypatch, tmp_path):
    def convert(*content, web=True, solutions=True):
        monkeypatch.setitem(CHAPTERS, 99, new_notebook(cells=list(content)))
        return Edition(tmp_path, web, solutions).chapter(99)

    return convert


@pytest.fixture
def game(monkeypatch):
    """A small explorer with a slider and a choice. It gives the list of settings that it draws."""
    drawn = []

    def scene(picture):
        picture.panel(0.1, 0.4), picture.panel(0.6, 0.9)
        return lambda bought, pick: drawn.append((bought, pick)) or f"{bought} <b> & {pick}"

    def made():
        tries = [Try("bought", {"bought": 2}, "Buy"), Try("pick", {"bought": 2}, "Pick")]
        controls = {
            "bought": count_slider("Bought", 0, 2),
            "pick": choice("Pick", {"A": 0, "B": 1}),
        }
        return Explorer(scene, tries, **controls)

    monkeypatch.setattr(explorers, "game", made, raising=False)
    return drawn


@pytest.mark.parametrize("title", ["Bayes' rule", 'The "worst" case: a #1 pitfall'])
def test_a_title_may_hold_any_punctuation(title):
    line = pages.page(f"# {title}\nText").splitlines()[1]
    assert json.loads(line) == {"title": title}


def test_an_explorer_is_found_by_its_tag_and_draws_each_setting_once(converted, game, tmp_path):
    metadata = {"tags": ["explorer"], "explorer": "game"}
    text = converted(new_code_cell("explorers.game()  # move it", metadata=metadata))
    data = json.loads(html.unescape(re.search(r'data-explorer="(.*?)"', text)[1]))
    main, first, second = data["tracks"].values()
    assert main["frames"] == first["frames"] and (main["start"], first["start"]) == (0, 2)
    assert second["buttons"] and second["labels"] == ["A", "B"] and second["held"] == ["Bought: 2"]
    said = [data["frames"][str(frame)]["sentence"] for (frame,) in second["frames"]]
    assert said == ["2 <b> & 0", "2 <b> & 1"] and "<b>" not in text
    assert [settings for settings in game if settings != (0, 0)] == [(1, 0), (2, 0), (2, 1)]
    assert len(list((tmp_path / "frames" / "game").iterdir())) == 4


def test_a_deck_takes_only_the_things_to_try_that_it_names(game, tmp_path):
    data = re.search(r'data-explorer="(.*?)"', frames.player("game", tmp_path, [2]))[1]
    assert list(json.loads(html.unescape(data))["tracks"]) == ["0", "2"]


@pytest.mark.parametrize("web", [True, False])
def test_a_stub_keeps_everything_but_its_check(converted, web):
    stub = "import math\n\n\ndef recheck(x):  # not check(x)\n    return ..."
    metadata = {"tags": ["exercise", "stub"], "exercise": "3.3"}
    cell = new_code_cell(f'{stub}\n\n\ncheck(\n    "3.3", recheck\n)  # try it', metadata=metadata)
    assert converted(cell, web=web).startswith(f"```python\n{stub}\n```")


@pytest.mark.parametrize("web", [True, False])
def test_only_a_tag_drops_a_cell(converted, web):
    dropped = new_markdown_cell("Press Shift+Enter.", metadata={"tags": ["notebook-only"]})
    assert converted(dropped, new_markdown_cell("Next: the proof."), web=web) == "Next: the proof."


@pytest.mark.parametrize(
    ("written", "on_the_site"),
    [
        ("../docs/reference.md#glossary", "reference.qmd#glossary"),
        ("03_label_shift.ipynb#Key-ideas", "03_label_shift.qmd#key-ideas"),
        ("03_label_shift.ipynb#★-Testing-it", "03_label_shift.qmd#testing-it"),
        ("#%E2%98%85-What-is-settled?", "#what-is-settled"),
        ("../notebooks/00_start_here.ipynb", "index.qmd"),
        ("../teaching/README.md", "teaching.qmd"),
        ("https://example.org/api.md#top", "https://example.org/api.md#top"),
    ],
)
def test_a_link_points_into_the_site_and_is_plain_words_on_paper(written, on_the_site):
    link = f"See [this page]({written})."
    assert pages.page(f"# Title\n{link}").endswith(f"See [this page]({on_the_site}).")
    assert links.unlinked(link).replace("*", "") == (link if "https" in link else "See this page.")


@pytest.mark.parametrize("text", ["```python\nmethods[name](source)\n```", "$E[r](x)$ `f[0](x)`"])
def test_code_and_formulas_are_not_links(text):
    assert pages.page(f"# Title\n{text}").endswith(text) and links.unlinked(text) == text


# A chapter with settings is a recipe, which the book sends the reader to run in their own copy.
@pytest.mark.parametrize("number", [n for n in CHAPTERS if not cells(n, "settings")])
def test_the_book_never_asks_the_reader_to_run_a_cell(number):
    kept = [cell for cell in CHAPTERS[number].cells if not tagged(cell, "notebook-only")]
    asking = r"(?i)\b(?:run|edit|change)\b[^.\n]{0,25}\b(?:code cell|cells? above|cells? below)"
    asking += r"|\brun (?:the|this|that|its|all|each) cell|Shift\+Enter|\bthree dots\b"
    prose = " ".join(cell.source for cell in kept if cell.cell_type == "markdown")
    assert re.findall(asking, prose) == []


def test_a_derivation_becomes_steps_with_their_reasons_as_text():
    steps = r"R &= \frac{a}{b} && \text{given } X \\ &= \begin{matrix} 1 & 2 \\ 3 \end{matrix}"
    text = reflowed(rf"$$\begin{{aligned}} {steps} && \textbf{{label shift}} \end{{aligned}}$$")
    assert re.findall(r"\[([^\[]*)\]\{\.why\}", text) == ["given $X{}$", "**label shift**"]
    assert r"\begin{matrix} 1 & 2 \\ 3 \end{matrix}" in text


def test_a_line_may_not_break_in_short_brackets_and_sized_ones_are_left_alone():
    sized = r"\Big( a - b \Big) \left( c \right)"
    assert f"P{{(X = x)}} {sized}" in reflowed(f"$$P(X = x) {sized}$$")


def test_print_spaces_the_formulas_and_leaves_a_command_alone():
    code = "```sh\nmake && run\n```\n`a && b`"
    assert for_typst(f"{code} $$x && y$$") == f"{code} $$x && \\quad y$$"
    assert for_typst(r"$\Big( x \Big)$") == r"$\left( x \right)$"
    assert for_typst(r"$\textcolor{#0072b2}{x}$") == "${x}$"


def test_a_formula_is_spelled_without_latex_for_search():
    tex = r"\pi_T = \frac{q_a - u_0}{\frac{3}{4}} \le \Gamma \, P(Y \mid X) \text{ always}"
    assert plain(tex) == "πT = (qa - u0)/(3/4) ≤ Γ P(Y | X) always"


def test_an_exercise_that_the_prose_names_becomes_a_link():
    text = "# 3.1\nExercises 3.1, 3.99 and 6.2 give 3.2. `exercise 3.1`\n### Exercise 3.1: A"
    linked = "[3.1](03_label_shift.qmd#exercise-3-1), 3.99 and "
    linked += "[6.2](06_bounds_that_hold.qmd#exercise-6-2)"
    assert links.into_the_site(text) == text.replace("3.1, 3.99 and 6.2", linked)


def test_folded_code_is_folded_on_the_site_and_only_its_output_is_printed(converted):
    outputs = [new_output("stream", text="the result")]
    cell = new_code_cell(
        "# Draw a < b.\nplumbing()", metadata={"tags": ["folded"]}, outputs=outputs
    )
    assert re.search(
        r"(?s)<details.*Code: Draw a &lt; b.*plumbing.*</details>.*the result", converted(cell)
    )
    assert converted(cell, web=False) == "```{.output}\nthe result\n```"


def test_a_picture_shown_in_the_middle_of_a_cell_is_stacked_too(converted):
    picture = figures.causes()
    data = {"image/png": base64.b64encode(picture.png()).decode()}
    output = new_output("display_data", data, metadata={"image/png": {"alt": picture.alt}})
    source = "from shiftlib import figures\ndisplay(figures.causes())\nprint('more')"
    assert converted(new_code_cell(source, outputs=[output])).count("<svg") == 3


def test_the_book_has_the_chapters_in_order(tmp_path):
    numbers = re.findall(r"(?m)^# (\d+)\. ", book.print_edition(tmp_path))
    assert list(map(int, numbers)) == list(range(13))


@pytest.mark.parametrize(
    ("make", "pieces"),
    [
        (figures.causes, 3),
        (lambda: figures.four_numbers(worked_example()), 4 + 2),
        (lambda: figures.transfer(worked_example(), "label"), 2 + 1),
        (lambda: figures.risk_lines(worked_example()), 1),
    ],
)
def test_the_boxes_part_the_panels_and_lose_no_ink(make, pieces):
    picture = make()
    pixels = np.array(Image.open(io.BytesIO(picture.png())))
    boxes = panel_boxes(picture)
    for box in boxes:
        pixels[box.top : box.bottom, box.left : box.right] = 255
    assert len(boxes) == pieces and pixels.min() == 255


def test_a_panels_box_has_room_for_what_any_frame_writes(monkeypatch, tmp_path):
    def scene(picture):
        axes = picture.panel(0.3, 0.6)
        return lambda n: axes.write(1.3 * n, 0.5, "far out") or ""

    def made():
        return Explorer(scene, n=count_slider("n", 0, 1))

    monkeypatch.setattr(explorers, "reaching", made, raising=False)
    (box,) = frames.record("reaching", tmp_path).wide.boxes
    assert box.right > (0.3 + 1.3 * 0.3) * WIDTH * DPI


def test_panels_that_share_an_axis_stay_together():
    picture = Picture()
    first = picture.panel(0.1, 0.4)
    picture.panel(0.6, 0.9, sharey=first)
    assert len(panel_boxes(picture)) == 1


def test_boxes_merge_through_a_chain_and_come_in_reading_order():
    footer, second = Box(0, 30, 40, 5), Box(30, 0, 10, 20)
    chain = [Box(0, 5, 10, 10), Box(15, 5, 10, 10), Box(8, 10, 10, 10)]
    assert merged([footer, second, *chain]) == [Box(0, 5, 25, 15), second, footer]


def test_one_panel_is_narrowed_and_not_cut_from_its_labels_nor_until_they_collide():
    picture = Picture()
    picture.panel(0.2, 0.98, yticks=[0.5], yticklabels=["a long name"], xticks=[0, 1])
    panels.narrow(picture)
    (box,) = panel_boxes(picture)
    assert box.width <= panels.WIDEST

    crowded = Picture()
    axes = crowded.panel(0.05, 0.95, xticks=np.linspace(0, 1, 6), xticklabels=["label shift"] * 6)
    panels.narrow(crowded)
    crowded.agg.draw()
    first, second = (label.get_window_extent() for label in axes.get_xticklabels()[:2])
    assert first.x1 < second.x0 and axes.get_position().width < 0.9
