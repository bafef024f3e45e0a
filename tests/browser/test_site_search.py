"""The built site's search."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.visiting import (
    CHAPTER_PAGES,
    PHONE,
)


def search(page, query):
    """Type as on a phone, and give the results."""
    page.locator(".quarto-search-button").click()
    page.locator(".aa-Input").fill(query)
    return page.locator(".aa-Panel a")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Bayes' rule", "Bayes’ rule"),
        ("bayes’ rule", "Bayes’ rule"),
        ("Bayes rule", "Bayes’ rule"),
        ("Clopper-Pearson", "Clopper–Pearson"),
        ('"Clopper & Pearson" #', "Clopper–Pearson"),
    ],
)
def test_a_search_lands_on_its_words_however_they_are_punctuated(visit, typed, printed):
    page = visit("index.html", PHONE)
    search(page, typed).filter(has_text=re.compile(printed.replace("’", "."))).first.click()
    expect(page.locator("main mark", has_text=printed).first).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(0)


@pytest.mark.parametrize("query", ["xylophone", "the", "prevalence risk welds"])
def test_a_search_opens_no_solution_that_it_need_not(visit, query):
    page = visit(f"{CHAPTER_PAGES[3]}?q={query}#exercises")
    expect(page.locator("#exercises")).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(0)


def test_a_misspelt_word_is_still_found(visit):
    expect(search(visit("index.html", PHONE), "prevalense of").first).to_be_visible()


def test_search_opens_the_fold_that_it_finds(visit):
    phrase = "always predicting 0"
    page = visit(CHAPTER_PAGES[3] + "#exercises")
    expect(page.get_by_text(phrase)).to_be_hidden()
    page = visit("index.html")
    page.locator("#quarto-search input").first.fill(phrase)
    page.locator(".aa-Panel a", has_text=phrase).first.click()
    expect(page.locator("details mark", has_text=phrase)).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(1)


def test_a_search_that_matches_inside_a_formula_leaves_it_whole(visit):
    pages = visit(CHAPTER_PAGES[3] + "#exercises"), visit(CHAPTER_PAGES[3] + "?q=300")
    usual, searched = (page.locator(".katex-html").all_text_contents() for page in pages)
    assert usual == searched and pages[1].locator("mark").count()


def test_search_results_hold_no_latex(site):
    entries = json.loads((site / "search-index.js").read_text("utf-8").partition("=")[2][:-1])
    text = " ".join(entry["section"] + entry["text"] for entry in entries)
    assert "300/400" in text
    assert re.findall(r".{20}(?:\\(?!n)[a-z]{2}|_\{).{20}", text) == []
