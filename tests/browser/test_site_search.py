"""The built site's search."""

import json
import re

import pytest
from playwright.sync_api import expect

from teaching import slides
from tests.visiting import CHAPTER_PAGES, PHONE, current, longest_note, squeezed, telling_phrases
from tools.chapters import cells


def index_of(site):
    return json.loads((site / "search-index.js").read_text("utf-8").partition("=")[2][:-1])


def search(page, query):
    """Type as on a phone, and give the results."""
    page.locator(".quarto-search-button").click()
    page.locator(".aa-Input").fill(query)
    return page.locator(".aa-Panel a")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Wald's interval", "Wald’s interval"),
        ("wald’s interval", "Wald’s interval"),
        ("Clopper-Pearson", "Clopper–Pearson"),
        ('"Clopper & Pearson" #', "Clopper–Pearson"),
    ],
)
def test_a_search_lands_on_its_words_however_they_are_punctuated(visit, typed, printed):
    page = visit("index.html", PHONE)
    search(page, typed).filter(has_text=re.compile(printed.replace("’", "."))).first.click()
    expect(page.locator("main mark", has_text=printed).first).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(0)


@pytest.mark.parametrize(
    "query", ["xylophone", "the", "prevalence risk welds", "always predicting 0"]
)
def test_a_search_opens_no_solution_that_it_need_not(visit, query):
    page = visit(f"{CHAPTER_PAGES[3]}?q={query}#exercises")
    expect(page.locator("#exercises")).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(0)


def test_a_misspelt_word_is_still_found(visit):
    expect(search(visit("index.html", PHONE), "prevalense of").first).to_be_visible()


@pytest.mark.parametrize("query", ["Exercise 10.5", "10.5", "exercise 1.1", "1.1", "ex. 3.5"])
def test_an_exercise_is_the_first_result_for_its_number(visit, query):
    page = visit("index.html", PHONE)
    search(page, query).first.click()
    heading = page.get_by_role("heading", name=f"Exercise {query.split()[-1]}:")
    expect(heading).to_be_in_viewport()


@pytest.mark.parametrize("query", ["label shift", "bootstrap", "audit", "exercises", "the game"])
def test_the_chapters_come_before_the_teachers_pages(visit, query):
    results = search(visit("index.html", PHONE), query)
    expect(results.first).to_have_attribute("href", re.compile(r"(\d\d_\w+|index)\.html"))
    pages = re.findall(r"([\w-]+)\.html", " ".join(results.evaluate_all("all => all.map(String)")))
    teachers = [page.startswith(("teaching", "lecture")) for page in pages]
    assert teachers == sorted(teachers)


def test_a_teacher_still_finds_the_notes(visit):
    results = search(visit("index.html", PHONE), "teaching notes")
    expect(
        results.filter(has=results.page.get_by_text("Teaching notes", exact=True))
    ).not_to_have_count(0)


def test_a_result_in_a_deck_opens_its_slide(visit):
    page = visit("index.html")
    page.locator("#quarto-search input").first.fill("importance weighting")
    result = page.locator(".aa-Panel a[href*='lecture-']").first
    heading = result.locator(".search-result-section").inner_text()
    result.click()
    expect(current(page)).to_contain_text(heading)


def test_no_result_can_show_a_hint_a_solution_or_a_speakers_note(site):
    text = squeezed(" ".join(entry["text"] for entry in index_of(site)))
    notes = [squeezed(longest_note(name)) for name in slides.templates()]
    answers = [*telling_phrases("hint"), *telling_phrases("solution"), *notes]
    assert [phrase for phrase in answers if phrase in text] == []
    assert sum(phrase in text for phrase in telling_phrases("exercise")) > 20


def test_search_opens_the_folded_code_that_it_finds(visit):
    phrase = re.search(r"def \w+", "".join(cell.source for cell in cells(8, "folded")))[0]
    page = visit("index.html")
    page.locator("#quarto-search input").first.fill(phrase)
    page.locator(".aa-Panel a", has_text=phrase).first.click()
    expect(page.locator("details.folded mark").first).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(1)


def test_a_search_that_matches_inside_a_formula_leaves_it_whole(visit):
    pages = visit(CHAPTER_PAGES[3] + "#exercises"), visit(CHAPTER_PAGES[3] + "?q=300")
    usual, searched = (page.locator(".katex-html").all_text_contents() for page in pages)
    assert usual == searched and pages[1].locator("mark").count()


def test_search_results_hold_no_latex(site):
    text = " ".join(entry["section"] + entry["text"] for entry in index_of(site))
    assert "300/400" in text
    assert re.findall(r".{20}(?:\\(?!n)[a-z]{2}|_\{).{20}", text) == []
