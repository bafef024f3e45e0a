"""The explorers of chapters 10 and 11 in JupyterLab, in a real Chromium."""

import re

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tools.browser import open_course, run_notebook, running_lab, write_notebook

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def shown(browser, tmp_path_factory):
    """The game and the budget explorer, running in one notebook."""
    folder = tmp_path_factory.mktemp("course")
    sources = [
        "from shiftlib import explorers",
        "explorers.make_the_decision()",
        "explorers.spend_labels()",
    ]
    with running_lab(folder) as address:
        page = browser.new_page(viewport={"width": 1280, "height": 3000})
        page.set_default_timeout(60_000)
        open_course(page, address)
        write_notebook(folder / "both.ipynb", [new_code_cell(source) for source in sources])
        run_notebook(page, "both.ipynb")
        yield page.locator(".jp-Notebook:visible .shiftlib-explorer")
        page.close()


def test_the_first_choice_stands(shown):
    game = shown.first
    caption, cheapest = (
        game.locator(".shiftlib-caption"),
        game.get_by_role("button", name="grade 2"),
    )
    game.get_by_role("button", name="Hospital 4").click()
    expect(caption).to_contain_text("Hospital 4")
    game.get_by_role("slider", name="Labels bought").press("ArrowRight")
    expect(caption).to_contain_text("of 10 in grade 2")
    game.get_by_role("button", name="grade 3").click()
    verdict = re.compile("of 10 in grade 2.* from grade 3 costs 37[01] more")
    expect(caption).to_contain_text(verdict)
    expect(cheapest).to_be_disabled()

    game.get_by_role("button", name="Hospital 2").click()
    expect(cheapest).to_be_enabled()
    game.get_by_role("button", name="Hospital 4").click()
    expect(caption).to_contain_text(verdict)
    expect(cheapest).to_be_disabled()
    game.get_by_role("button", name="Reset").click()
    expect(cheapest).to_be_enabled()


def test_the_width_grows_at_every_step_past_the_best_split(shown):
    explorer, widths = shown.nth(1), []
    caption = explorer.locator(".shiftlib-caption")
    for in_a in range(55, 100, 5):
        explorer.get_by_role("slider", name="Labels spent in a").press("ArrowRight")
        expect(caption).to_contain_text(f"With {in_a} labels in a")
        widths.append(float(re.search(r"(\S+) wide", caption.inner_text())[1]))
    assert widths == sorted(widths) and widths[-1] > 2 * widths[0]
