"""A long chapter in a window of ordinary size, reloaded and reopened while its kernel runs."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tools.browser import command, open_course, run_notebook, running_lab
from tools.chapters import CHAPTERS, PATHS

NAME = PATHS[5].name
PLACE = [cell.metadata.get("explorer") for cell in CHAPTERS[5].cells].index("your_table")
NOTEBOOK = "jupyterapp.shell.currentWidget"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    """Chapter 5, run and saved. It may ask nothing of any host but its own server."""
    with running_lab(tmp_path_factory.mktemp("course")) as address:
        page, hosts = browser.new_page(viewport={"width": 1280, "height": 720}), set()
        page.set_default_timeout(120_000)
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        open_course(page, address)
        run_notebook(page, NAME)
        command(page, "docmanager:save")
        yield page
        page.close()
    assert hosts <= {"127.0.0.1", None}


def reload(page):
    with page.expect_response(lambda response: "/api/workspaces" in response.url):
        command(page, "application:toggle-left-area")  # any change makes it store its open tabs
    page.reload()
    page.wait_for_function("window.jupyterapp")
    page.evaluate("async () => { await jupyterapp.restored; }")


def close_the_tab(page):
    page.evaluate(f"() => {NOTEBOOK}.dispose()")


@pytest.mark.parametrize("leave", [reload, close_the_tab])
def test_an_explorer_takes_every_typed_count_and_hides_its_still(page, leave):
    leave(page)
    command(page, "docmanager:open", path=NAME)
    page.evaluate(f"async () => {{ await {NOTEBOOK}.revealed; }}")
    page.evaluate(f"async () => {{ await {NOTEBOOK}.content.scrollToItem({PLACE}); }}")
    cell = page.locator(".jp-Cell:visible", has=page.get_by_role("slider", name="Source rows in b"))
    cell.get_by_role("button", name="Reset").click()
    expect(cell.locator(".shiftlib-caption")).to_contain_text("Source: risk 0.700")
    boxes, counts = (
        cell.locator(".shiftlib-slider [type=text]"),
        ["30", "70", "900", "100", "20", "80"],
    )
    boxes.first.click()
    for count in counts:
        page.keyboard.type(count)
        page.keyboard.press("Tab")
    # There are 120 errors in 1,100 source rows, and 0.3 × 0.1 + 0.7 × 0.2 is 0.17.
    said = "Source: risk 0.109. Covariate shift: risk 0.170."
    expect(cell.locator(".shiftlib-caption")).to_contain_text(said)
    assert [box.input_value() for box in boxes.all()] == counts
    expect(cell.locator("img:visible")).to_have_count(1)
    expect(cell.get_by_text("This is a still picture")).to_be_hidden()
    expect(page.locator(".jp-Dialog")).to_have_count(0)  # 0 0 would ask to restart the kernel
