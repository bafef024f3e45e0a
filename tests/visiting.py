"""What the tests of the built site share. `visit`, in conftest.py, opens its pages."""

import functools
import re
from pathlib import Path
from urllib.parse import unquote, urlparse

from pypdf import PdfReader

from teaching import links, slides
from tools.chapters import CHAPTERS, cells, tagged

CHAPTER_PAGES = {number: f"{links.chapter_page(number)}.html" for number in CHAPTERS}
PAGES = [f"{name}.html" for name in links.PAGES.values()]
DECKS = [f"{name}.html" for name in slides.templates()]
PHONE = {"width": 390, "height": 844}
TELLING = 35  # letters in a run of plain words, enough that it is no coincidence

UNRENDERED = r"""() => {
  const copy = document.querySelector('main, .slides').cloneNode(true);
  const broken = [...copy.querySelectorAll('.katex-error, .math:not(:has(.katex))')];
  copy.querySelectorAll('.math, pre, code, script, style').forEach(node => node.remove());
  const raw = copy.textContent.match(/.*(\$|\\[a-z]|<<|:::|\]\{\.).*/g) ?? [];
  return [...broken.map(node => node.textContent), ...raw];
}"""


def path_of(url):
    return Path(unquote(urlparse(url).path))


def unfold(page):
    for _ in range(page.locator(".predict").count()):
        page.locator(".predict:has(.skip:visible) li button").first.click()
    page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
    frame = "await document.fonts.ready; await new Promise(requestAnimationFrame);"
    page.evaluate(f"async () => {{ {3 * frame} }}")
    return page


def verdict(box, text):
    box.locator("input").fill(text)
    box.locator("input").press("Enter")
    return box.locator("output").inner_text()


def current(page):
    """The slide in view."""
    return page.locator("section.present:not(.stack)")


def squeezed(text):
    """Without its white space, which a PDF does not keep."""
    return "".join(text.split())


@functools.cache
def text_in(pdf):
    return squeezed("".join(page.extract_text() for page in PdfReader(pdf).pages))


def turn_to(deck, selector):
    """Show the first slide that holds such an element, with all of its steps."""
    deck.locator(f".slides {selector}").first.evaluate("""element => {
      const {h, v} = Reveal.getIndices(element.closest('section'));
      Reveal.slide(h, v, 99);
    }""")


def longest_note(name):
    """A speaker's note that needs no filling in, and has no punctuation to be typeset."""
    notes = re.findall(r"::: notes\n(.*?):::", slides.templates()[name], re.DOTALL)
    return max(re.findall(r"[a-zA-Z ,]+", "".join(notes)), key=len).strip()


def telling_phrases(tag):
    """The longest run of plain words in each such cell that no other kind of cell has."""
    others = [cell for chapter in CHAPTERS.values() for cell in chapter.cells]
    elsewhere = "".join(cell.source for cell in others if not tagged(cell, tag))
    phrases = []
    for cell in (cell for number in CHAPTERS for cell in cells(number, tag)):
        runs = re.findall(f"[a-zA-Z ,]{{{TELLING},}}", cell.source.split("```")[0])
        runs = [run for run in runs if run.strip() not in elsewhere]
        if runs:
            phrases.append(squeezed(max(runs, key=len)))
    assert len(phrases) > 20
    return phrases
