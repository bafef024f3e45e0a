"""Build the site, the decks, the PDF and the kit. Usage: python -m teaching.build"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from teaching import book, pages, slides
from teaching.cells import Edition
from teaching.exam import PAPERS, write_exam
from teaching.exam_labels import PRACTICE
from teaching.exam_numbers import decimals
from teaching.links import chapter_page
from teaching.parts import PARTS
from teaching.pictures import chapter_picture
from teaching.publisher import BUILT, HERE, KATEX, TEMPLATES, as_plain_html, quarto, write_pdf
from teaching.search import write_index
from teaching.students import write_student_course
from tools.chapters import EXPORTS

SITE = BUILT / "site"
SITE_WITHOUT_SOLUTIONS = BUILT / "site-without-solutions"
WORKSHEETS = ["worksheet", "worksheet-3"]
ANSWER_KEYS = ["worksheet-key", "worksheet-3-key", "rubric"]


def copy_theme(folder: Path) -> None:
    shutil.copytree(HERE / "theme", folder / "theme", dirs_exist_ok=True)
    shutil.copytree(KATEX / "fonts", folder / "katex" / "fonts", dirs_exist_ok=True)
    for name in ("katex.min.js", "katex.min.css", "../LICENSE"):
        shutil.copy(KATEX / name, folder / "katex")


def printable(name: str, folder: Path) -> str:
    return TEMPLATES.get_template(f"printables/{name}.qmd").render(
        EXPORTS,
        picture=partial(chapter_picture, folder=folder),
        sheet=PRACTICE,
        worked=decimals(PRACTICE.working),
    )


def write_downloads(folder: Path, *, solutions: bool) -> None:
    downloads = folder / "downloads"
    text = book.print_edition(folder, solutions=solutions)
    write_pdf(text, folder, downloads / "risk-without-labels.pdf", filters=["html.lua"])
    for name in WORKSHEETS + ANSWER_KEYS if solutions else WORKSHEETS:
        write_pdf(printable(name, folder), folder, downloads / f"{name}.pdf")
    write_student_course(downloads / "student-notebooks.zip", checks=solutions)
    if solutions:
        write_student_course(downloads / "notebooks.zip", solutions=True)


def write_deck_downloads(folder: Path) -> None:
    for name in slides.templates():
        slides.write_handout(name, folder, folder / "downloads" / f"{name}.pdf")
        slides.write_with_answers(name, folder, folder / "downloads" / f"{name}-with-answers.pdf")
        slides.write_single_file(name, folder, folder / "downloads" / f"{name}.html")


def write_site(folder: Path, destination: Path, *, solutions: bool) -> None:
    decks = {name: slides.title(name) for name in slides.templates()}
    sources = pages.site_pages(Edition(folder, web=True, solutions=solutions), decks)
    for name in decks:  # the speaker notes give answers away
        sources[f"{name}.qmd"] = slides.deck(name, folder, notes=solutions)
    sources["_quarto.yml"] = TEMPLATES.get_template("theme/site.yml").render(
        parts=PARTS, chapter_page=chapter_page, solutions=solutions
    )
    for name, text in sources.items():
        (folder / name).write_text(text, encoding="utf-8")
    quarto(folder, "render")
    site = folder / "_site"
    write_index(site)
    for page in site.glob("*.html"):
        page.write_text(as_plain_html(page.read_text(encoding="utf-8")), encoding="utf-8")
    shutil.rmtree(destination, ignore_errors=True)
    shutil.move(site, destination)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--no-solutions",
        dest="solutions",
        action="store_false",
        help=f"build {SITE_WITHOUT_SOLUTIONS.name}, which has no solution, check or answer key",
    )
    solutions = parser.parse_args().solutions
    site = SITE if solutions else SITE_WITHOUT_SOLUTIONS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        quarto(folder, "--version")  # this also fetches KaTeX, the first time
        copy_theme(folder)
        print("Running the chapters, and setting the book", flush=True)
        write_downloads(folder, solutions=solutions)
        print("Drawing the explorers' frames", flush=True)
        write_deck_downloads(folder)
        write_site(folder, site, solutions=solutions)
    if solutions:
        for paper in PAPERS:
            write_exam(1, paper)
    print(f"\nTo read the site, open {site / 'index.html'}")


if __name__ == "__main__":
    main()
