"""The built site in Chromium, read from disk as a reader may, with the network blocked."""

import re
import zipfile
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from shiftlib.exercises import NUMERIC, check
from teaching.students import COMMAND
from tests.visiting import (
    CHAPTER_PAGES,
    DECKS,
    PAGES,
    PHONE,
    UNRENDERED,
    path_of,
    squeezed,
    text_in,
    unfold,
    verdict,
)
from tools.chapters import CHAPTERS, cells

# Text that runs past the column, or past any box round it that scrolls or hides what overflows.
CLIPPED = """() => {
  const main = document.querySelector('main'), found = new Set();
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), range = new Range();
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest('.katex-mathml, .visually-hidden')) continue;
    for (let box = text.parentElement; main.contains(box); box = box.parentElement) {
      if (box !== main && getComputedStyle(box).overflowX === 'visible') continue;
      const room = box.getBoundingClientRect();
      const outside = ({left, right, width}) =>
        width && (left < room.left - 2 || right > room.right + 2);
      range.selectNode(text);
      if (!outside(range.getBoundingClientRect())) continue;
      for (const word of text.data.matchAll(/\\S+/g)) {
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        if (outside(range.getBoundingClientRect())) {  // a word, and not a space at a line's end
          found.add(text.parentElement.closest('p, pre, tr, li, div').textContent.slice(0, 90));
        }
      }
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) found.add('the page scrolls sideways');
  return [...found];
}"""
# The height in pixels of 10 point type in each panel. A lone line of text is not a panel.
TYPE_SIZES = """() => [...document.querySelectorAll('.pieces svg')]
  .filter(svg => svg.viewBox.baseVal.height > 67)
  .map(svg => [
    svg.clientWidth / svg.viewBox.baseVal.width * 200 * 10 / 72, svg.parentElement.ariaLabel,
  ])"""


@pytest.mark.parametrize("name", PAGES + DECKS)
def test_links_formulas_and_alt_text(visit, name):
    page = visit(name)
    assert page.evaluate(UNRENDERED) == []
    assert page.locator("img:not([alt]), img[alt='']").count() == 0
    for link in set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")):
        target, anchor = urldefrag(link)
        anchor = anchor.removeprefix("/")  # as a deck writes them
        if target.startswith("file:"):
            assert path_of(target).is_file(), link
            assert not anchor or f'id="{anchor}"' in path_of(target).read_text("utf-8"), link


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_whole_and_legible_on_a_phone(visit, name):
    page = visit(name, PHONE)
    assert sum(file.stat().st_size for file in page.files if file.is_file()) < 2_000_000
    assert unfold(page).evaluate(CLIPPED) == []
    assert page.locator("#quarto-header").bounding_box()["height"] < 60
    assert [(size, alt) for size, alt in page.evaluate(TYPE_SIZES) if size < 9.5] == []
    page.set_viewport_size({"width": 800, "height": 700})
    page.wait_for_function(f"({CLIPPED})().length === 0", timeout=5000)


def test_a_table_of_sentences_is_not_squeezed_on_a_phone(visit):
    page = visit("reference.html", PHONE)
    advice = page.locator("#which-situation-am-i-in td").nth(1)
    expect(page.locator("#which-situation-am-i-in table")).to_contain_class("cards")
    assert advice.bounding_box()["width"] > 0.8 * PHONE["width"]
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator("#which-situation-am-i-in thead")).to_be_visible()


def test_the_search_for_clipped_text_finds_it(visit):
    page = unfold(visit(CHAPTER_PAGES[3], PHONE))
    page.add_style_tag(content="main p { white-space: nowrap; }")
    assert any("Suppose" in text for text in page.evaluate(CLIPPED))


@pytest.mark.parametrize("number", sorted({int(name.split(".")[0]) for name in NUMERIC}))
def test_every_answer_box_says_what_the_notebook_says(visit, number):
    page = unfold(visit(CHAPTER_PAGES[number], PHONE))
    for name, exercise in NUMERIC.items():
        if name.startswith(f"{number}."):
            box = page.locator(f'form[data-exercise="{name}"]')
            for answer in (exercise.answer, *exercise.slips.values(), -1e9):
                assert verdict(box, str(float(answer))) == check(name, answer).message


def test_an_answer_may_be_written_in_several_ways(visit):
    box = unfold(visit(CHAPTER_PAGES[2], PHONE)).locator('form[data-exercise="2.1"]')
    for text in ("0.17", ".17", "0,17", "0,170", "17/100", " 17 / 100 ", "17%", "170/1,000"):
        assert verdict(box, text) == "Right."
    for text in ("", "seventeen", "1/0", "0.1.7", "0.17 or 0.2"):
        assert verdict(box, text).startswith("Give one number")


def test_any_dash_is_a_minus(visit):
    name = next(name for name, exercise in NUMERIC.items() if exercise.answer < 0)
    page = unfold(visit(CHAPTER_PAGES[int(name.split(".")[0])], PHONE))
    box, size = page.locator(f'form[data-exercise="{name}"]'), -float(NUMERIC[name].answer)
    for dash in ("-", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}", "\N{HYPHEN}", "- "):
        assert verdict(box, f"{dash}{size}") == "Right."
    assert verdict(box, f"{size}") != "Right."
    assert verdict(box, "0.1\N{EN DASH}0.2").startswith("Give one number")


def test_the_text_waits_for_a_prediction(visit):
    page = visit(CHAPTER_PAGES[3], PHONE)
    after = page.locator(".predict").first.locator("xpath=following::p[1]")
    expect(after).to_be_hidden()
    expect(page.locator("#exercises")).to_be_hidden()
    page.locator(".predict li button").nth(1).click()
    expect(after).to_be_visible()
    page.reload()
    expect(page.locator(".predict li button").nth(1)).to_have_attribute("aria-pressed", "true")
    expect(after).to_be_visible()


@pytest.mark.parametrize(
    ("arrival", "scripts"), [("", False), ("#key-ideas", True), ("?q=key+ideas", True)]
)
def test_nothing_waits_without_scripts_or_after_a_link_or_search(visit, arrival, scripts):
    page = visit(CHAPTER_PAGES[3] + arrival, java_script_enabled=scripts)
    expect(page.locator("#exercises")).to_be_visible()


def test_the_list_of_sections_gives_no_prediction_away(visit):
    page = visit(CHAPTER_PAGES[8])
    verdict_on_case_1 = page.locator("#TOC ul ul a", has_text="Case 1")
    expect(verdict_on_case_1).to_be_hidden()
    expect(page.locator("#TOC a", has_text="Exercise 8.1")).to_be_visible()
    unfold(page)
    expect(verdict_on_case_1).to_be_visible()


def test_on_this_page_is_filled_and_leads_past_a_prediction(visit):
    page = visit(CHAPTER_PAGES[3])
    page.locator("#TOC").get_by_text("Key ideas").click()
    expect(page.locator("#key-ideas h2")).to_be_in_viewport()


def test_run_it_yourself_gives_the_downloads_and_their_command(visit):
    page = visit("run.html")
    expect(page.locator("main pre").first).to_have_text(COMMAND)
    links = page.eval_on_selector_all("main a[href$='.zip']", "links => links.map(a => a.href)")
    for link, solutions in zip(links, (True, False), strict=True):
        with zipfile.ZipFile(path_of(link)) as course:
            texts = {name.partition("/")[2]: course.read(name) for name in course.namelist()}
        assert COMMAND.encode() in texts["README.md"]
        assert any(b"<summary>Solution" in text for text in texts.values()) == solutions


def test_the_chapters_are_in_order_and_the_starred_ones_can_be_skipped(visit):
    page, titles = visit("index.html"), []
    for number in CHAPTERS:
        titles.append(page.locator("h1.title").last.inner_text())
        assert titles[-1].startswith(f"{number}. ") and ("★" in titles[-1]) == (6 <= number <= 9)
        past = f"a[href$='{CHAPTER_PAGES[10]}']"
        assert page.locator(f".subtitle {past}").count() == (6 <= number <= 9)
        assert page.locator(f".onward {past}").count() == (5 <= number <= 9)
        if number < 12:
            with page.expect_navigation():
                unfold(page).locator(".onward a").first.click()
    expect(page.locator(".onward a")).to_have_count(0)
    assert page.locator("#quarto-sidebar a.sidebar-link[href]").all_inner_texts()[:13] == titles


def test_folded_code_opens_on_the_site_and_is_not_in_the_book(visit, site):
    number = next(number for number in CHAPTERS if cells(number, "folded"))
    line = max(cells(number, "folded")[0].source.splitlines(), key=len).strip()
    page = visit(CHAPTER_PAGES[number])
    page.keyboard.press("Control+f")  # which passes the predictions, and opens no fold
    fold = page.locator("details.folded").first
    expect(fold.locator("pre")).to_be_hidden()
    fold.locator("summary").click()
    expect(fold.locator("pre")).to_contain_text(line, use_inner_text=True)
    book = text_in(site / "downloads" / "risk-without-labels.pdf")
    assert squeezed("import numpy as np") in book and squeezed(line) not in book


def test_no_chapter_says_which_side_a_panel_is_on():
    """A phone stacks them."""
    side = "(?:left|right)"
    sides = rf"\b(?:(?:on|at) the {side}(?:[,.;:]| are)|{side}(?:-hand)? (?:panel|picture))"
    found = [
        (number, phrase)
        for number, chapter in CHAPTERS.items()
        for cell in chapter.cells
        for phrase in re.findall(f".{{0,30}}{sides}.{{0,20}}", cell.source, re.IGNORECASE)
    ]
    assert found == []


def test_the_book_has_a_report_with_its_chart_and_its_table(site):
    pages = PdfReader(site / "downloads" / "risk-without-labels.pdf").pages
    index = max(
        n for n, page in enumerate(pages) if "Estimates without labels" in page.extract_text()
    )
    assert pages[index].images or pages[index - 1].images
    around = "".join(page.extract_text() for page in pages[index - 1 : index + 2])
    assert re.search(r"share\d+%.*precision\d+%.*recall\d+%", squeezed(around))
