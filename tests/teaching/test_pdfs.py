"""Every PDF that the build makes, as it lies on the page."""

import itertools
import re
import shutil
import subprocess
from typing import NamedTuple

import pytest
from pypdf import PdfReader

from teaching.book import NEW_PAGE
from teaching.pages import DOCS
from teaching.publisher import BUILT, write_pdf
from tests.visiting import squeezed, text_in
from tools.chapters import CHAPTERS

BOOK = "downloads/risk-without-labels.pdf"
WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
EDGE = 28  # points, or a centimetre, which a printer may not reach
# A formula's parts nest by design. Its letters are not these, and its digits come in short runs.
PROSE = re.compile(r"[A-Za-z]{2}|\d\.\d")


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str

    def covers_the_middle_of(self, other):
        across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left < across < self.right and self.top < down < self.bottom


@pytest.fixture(scope="module", autouse=True)
def poppler(unavailable):
    if not shutil.which("pdftotext"):
        unavailable("no pdftotext on PATH; install poppler-utils")


def misprints(pdf):
    """A word that is printed on another, or at the paper's edge, for each page that has one."""
    boxes = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"], encoding="utf-8")
    found = {}
    for number, page in enumerate(boxes.split("<page ")[1:], start=1):
        width, height = map(float, re.match('width="(.*?)" height="(.*?)"', page).groups())
        words = [Word(*map(float, box), text) for *box, text in WORD.findall(page)]
        words = [word for word in words if PROSE.search(word.text)]
        for word in words:
            if min(word.left, word.top, width - word.right, height - word.bottom) < EDGE:
                found[number] = f"at the edge: {word.text}"
        for one, other in itertools.permutations(words, 2):
            if one.covers_the_middle_of(other):
                found[number] = f"overlap: {one.text} and {other.text}"
    return found


def test_no_pdf_prints_a_word_on_another_or_runs_off_the_page(site):
    pdfs = sorted(BUILT.rglob("*.pdf"))
    assert site / BOOK in pdfs
    assert {str(pdf.relative_to(BUILT)): found for pdf in pdfs if (found := misprints(pdf))} == {}


def test_a_long_table_breaks_and_both_kinds_of_misprint_are_found(site, tmp_path):
    rows = "".join(f"| Entry {n} | Meaning {n}. |\n" for n in range(70))
    table = f"| Word | Sense |\n| --- | --- |\n{rows}"
    too_tall = f'::: {{.block breakable="false"}}\n{table}:::'
    overprinted = "```{=typst}\n#place(dx: 1mm, dy: 1mm)[Prevalence] Recall and more\n```"
    pdf = tmp_path / "out" / "trial.pdf"
    write_pdf(NEW_PAGE.join([table, too_tall, overprinted]), tmp_path, pdf)
    kinds = {page: found.partition(":")[0] for page, found in misprints(pdf).items()}
    assert kinds == {3: "at the edge", 4: "overlap"}
    assert squeezed(PdfReader(pdf).pages[1].extract_text()).startswith("WordSenseEntry")


def test_the_book_prints_each_title_with_its_star(site):
    for chapter in CHAPTERS.values():
        title = chapter.cells[0].source.partition("\n")[0].removeprefix("# ")
        assert text_in(site / BOOK).count(squeezed(title)) >= 2  # the contents, and the chapter


def test_the_book_gives_the_page_that_lies_past_the_starred_chapters(site):
    page = int(re.search(r"turntochapter10,onpage(\d+)\.", text_in(site / BOOK))[1])
    assert "10.Spendafewlabels" in squeezed(PdfReader(site / BOOK).pages[page - 1].extract_text())


def test_the_table_of_situations_is_on_one_page(site):
    reference = DOCS["reference"].read_text(encoding="utf-8")
    table = reference.partition("## Which situation am I in?")[2].partition("\n## ")[0]
    _, _, first, *_, last = map(squeezed, re.findall(r"(?m)^\| (.*?) \|", table))
    pages = [squeezed(page.extract_text()) for page in PdfReader(site / BOOK).pages]
    assert any(first in page and last in page for page in pages)
