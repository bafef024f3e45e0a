"""What earlier versions of the site stored must open on today's.

stored_by_releases.json has the local storage that each version's site wrote in Chromium, and the
words of the options that were clicked.
"""

import json
import re
from pathlib import Path
from urllib.parse import urljoin, urlparse

import nbformat
import pytest
from playwright.sync_api import expect

from teaching.links import heading_anchor
from tests.visiting import CHAPTER_PAGES, PHONE, unfold
from tools.chapters import PATHS

RELEASES = json.loads((Path(__file__).parent / "stored_by_releases.json").read_text("utf-8"))
VERSION_0_3 = "4d3ab50"
CHOICES = """() => [...document.querySelectorAll('.predict')].flatMap(box => {
  const pressed = [...box.querySelectorAll('[aria-pressed=true]')].map(one => one.textContent);
  return [...pressed, ...box.querySelector('.reworded').textContent.match(/(?<=“).*(?=”)/) ?? []];
})"""


def store(page, storage):
    folder = urlparse(urljoin(page.url, ".")).path
    items = {key.replace("FOLDER/", folder): value for key, value in storage.items()}
    page.evaluate("items => Object.assign(localStorage, items)", items)


def returning(visit, *versions):
    page = visit("run.html", PHONE)
    for version in versions:
        store(page, RELEASES[version]["storage"])
    return page


@pytest.mark.parametrize("versions", [["0.2"], ["0.3"], ["0.2", "0.3"]], ids=" then ".join)
def test_each_choice_is_shown_on_the_option_that_was_chosen(visit, versions):
    page = returning(visit, *versions)
    for name, chosen in RELEASES[versions[-1]]["chosen"].items():
        page.goto(urljoin(page.url, name))
        assert page.evaluate(CHOICES) == chosen


def test_a_choice_follows_its_option_and_a_new_one_replaces_it(visit):
    """Whatever today's order is, the stored one is another."""
    page = visit(CHAPTER_PAGES[3], PHONE)
    question = page.locator(".predict p").first.text_content()
    options = page.locator(".predict").first.locator("li button")
    first, *rest = options.all_text_contents()
    text = "\n".join(["\n", question, "", *rest, first, "\n\n"])
    store(page, {f"shiftlib FOLDER/ {CHAPTER_PAGES[3]} prediction {text}": len(rest)})
    page.reload()
    assert page.evaluate(CHOICES) == [first]
    options.last.click()
    page.reload()
    assert page.evaluate(CHOICES) == [rest[-1]]


def test_ticks_answers_and_the_place_outlast_a_star(visit):
    page = returning(visit, "0.3")
    page.goto(urljoin(page.url, "index.html"))
    expect(page.locator(".tally")).to_have_text("✓ 2")
    page.locator(".continue a").click()
    expect(page.locator("#testing-label-shift > :first-child")).to_be_in_viewport()
    expect(page.locator("#exercise-3-1 output")).to_have_text("Right.")
    expect(page.locator("section.done > h3")).to_contain_text(["3.1", "3.5"])


def test_forgetting_takes_the_old_choices_too(visit):
    page = returning(visit, "0.2", "0.3")
    page.goto(urljoin(page.url, "index.html"))
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Forget").click()
    page.goto(urljoin(page.url, CHAPTER_PAGES[8]))
    assert page.evaluate(CHOICES) == []


@pytest.mark.parametrize("number", CHAPTER_PAGES)
def test_every_section_of_version_0_3_still_leads_somewhere(visit, checkout, number):
    """A reader's place and a lecturer's link both name a section by its anchor."""
    old = nbformat.read(checkout(VERSION_0_3) / "notebooks" / PATHS[number].name, 4)
    prose = "\n".join(
        cell.source
        for cell in old.cells
        if cell.cell_type == "markdown" and not cell.metadata.get("tags")
    )
    anchors = list(map(heading_anchor, re.findall(r"(?m)^###? (.*)", prose)))
    page = unfold(visit(CHAPTER_PAGES[number]))
    assert anchors
    assert page.evaluate("anchors => anchors.filter(one => !targetOf(`#${one}`))", anchors) == []
