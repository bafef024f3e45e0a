"""A short run of the built site and one deck in Firefox and in WebKit, from disk."""

import io

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from shiftlib.exercises import NUMERIC
from tests.visiting import CHAPTER_PAGES, UNRENDERED
from tools.other_browsers import BROWSERS, missing

PATIENCE = 30  # seconds
# The middle of each fraction bar on the slide, as left, top, right and bottom.
BARS = """return [...Reveal.getCurrentSlide().querySelectorAll('.frac-line')].map(bar => {
  const {left, top, width, bottom} = bar.getBoundingClientRect();
  return [left + width / 4, top - 1, left + 3 * width / 4, bottom + 1];
})"""


@pytest.fixture(scope="module", params=BROWSERS)
def driver(request, site, unavailable):
    if lacking := missing(request.param):
        unavailable(f"{request.param} needs {', '.join(lacking)} on PATH")
    with BROWSERS[request.param].start() as running:
        running.implicitly_wait(PATIENCE)  # WebKit returns from a page before it has loaded
        yield running


def find(driver, selector):
    return driver.find_element(By.CSS_SELECTOR, selector)


def until(driver, script):
    WebDriverWait(driver, PATIENCE).until(lambda _: driver.execute_script(f"return {script}"))


def press(driver, selector):
    element = find(driver, selector)
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()


def test_a_chapter_is_typeset_plays_its_explorer_and_keeps_an_answer(driver, site):
    driver.get((site / CHAPTER_PAGES[3]).as_uri())
    until(driver, "document.querySelector('.predict.live')")
    assert driver.execute_script(f"return ({UNRENDERED})()") == []
    press(driver, ".skip")
    press(driver, ".explorer [aria-label='One step up']")
    until(driver, "!document.querySelector('.explorer img').src.endsWith('/0.webp')")
    find(driver, "#exercise-3-1 form input").send_keys(str(NUMERIC["3.1"].answer), Keys.ENTER)
    driver.refresh()
    until(driver, "document.querySelector('#exercise-3-1.done output')?.textContent === 'Right.'")


def test_a_search_lands_on_its_words(driver, site):
    driver.get((site / "index.html").as_uri())
    find(driver, "#quarto-search input").send_keys("Wald's interval")
    until(driver, "document.querySelector('.aa-Panel mark')?.textContent.endsWith('interval')")
    find(driver, "#quarto-search input").send_keys(Keys.ENTER)
    until(driver, "document.querySelector('main mark')?.textContent === 'Wald’s interval'")


@pytest.mark.parametrize("deck", ["lecture-1.html", "downloads/lecture-1.html"])
def test_a_deck_draws_every_fraction_bar_and_plays_a_slider(driver, site, deck):
    driver.get((site / deck).as_uri())
    until(driver, "window.Reveal?.isReady() && document.querySelector('.katex')")
    assert driver.execute_script("return [innerWidth, innerHeight]") == [1280, 720]
    driver.execute_script("""
      Reveal.configure({fragments: false});
      document.head.append(make('style', {}, '* { transition: none !important; }'));
      window.turnTo = slide => Reveal.slide(Reveal.getIndices(slide).h, Reveal.getIndices(slide).v);
    """)
    slides = driver.find_elements(By.CSS_SELECTOR, "section.slide:has(.frac-line)")
    assert slides
    for slide in slides:
        driver.execute_script("turnTo(arguments[0])", slide)
        until(driver, "document.fonts.status === 'loaded'")
        screen = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("L")
        for box in driver.execute_script(BARS):
            darkest_in_each_column = np.min(screen.crop(box), axis=0)
            assert darkest_in_each_column.max() < 200, slide.get_attribute("id")

    driver.execute_script("turnTo(arguments[0])", find(driver, "section.slide:has(.explorer)"))
    opening = find(driver, ".sentence").text
    find(driver, ".explorer input").send_keys(Keys.END)
    assert find(driver, ".sentence").text != opening
