"""The site's pages, as Quarto Markdown."""

import json
import re

from teaching.cells import Edition
from teaching.formulas import reflowed
from teaching.links import chapter_page, into_the_site
from teaching.parts import Part, onward, part_of
from teaching.publisher import HERE, TEMPLATES
from teaching.students import COMMAND
from tools.chapters import CHAPTERS, PATHS, ROOT

DOCS = {name: ROOT / "docs" / f"{name}.md" for name in ("reference", "api")}


def site_pages(edition: Edition, decks: dict[str, str]) -> dict[str, str]:
    pages = {chapter_page(number): _chapter(number, edition) for number in CHAPTERS}
    for name, path in (DOCS | {"teaching": HERE / "README.md"}).items():
        pages[name] = page(path.read_text(encoding="utf-8"))
    pages["run"] = page(run_it_yourself(edition))
    lectures = TEMPLATES.get_template("lectures.md").render(decks=decks, edition=edition)
    pages["lectures"] = page(lectures)
    return {f"{name}.qmd": text for name, text in pages.items()}


def page(text: str, settings: dict[str, str] | None = None) -> str:
    """Markdown with its heading as Quarto's title, and its links pointing into the site."""
    heading, _, body = text.lstrip().partition("\n")
    title = re.sub(r"^(\d+)\.", r"\1\\.", heading.removeprefix("# "))  # or it is read as a list
    head = json.dumps({"title": title} | (settings or {}))  # JSON is YAML too
    return f"---\n{head}\n---\n{reflowed(into_the_site(body))}"


def run_it_yourself(edition: Edition) -> str:
    return TEMPLATES.get_template("run.md").render(command=COMMAND, edition=edition)


def _chapter(number: int, edition: Edition) -> str:
    links = [f"[{words}: **{_title(n)}**]({PATHS[n].name})" for words, n in onward(number)]
    text = "\n\n".join([edition.chapter(number), "::: onward", *links, ":::"])
    return page(text, {"subtitle": _subtitle(part_of(number)), "body-classes": "chapter"})


def _subtitle(part: Part) -> str:
    if not part.starred:
        return part.title
    past = f"[skip to chapter {part.next_chapter}]({PATHS[part.next_chapter].name})"
    return into_the_site(f"{part.title} (optional: {past})")


def _title(number: int) -> str:
    return CHAPTERS[number].cells[0].source.partition("\n")[0].removeprefix("# ")
