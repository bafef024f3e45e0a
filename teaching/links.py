"""Links between the notebooks and the docs, rewritten for the site and for paper."""

import re
from urllib.parse import unquote

from tools.chapters import CHAPTERS, PATHS, cells

# The name of each page of the site, by the end of the path that links to its source.
PAGES = {path.name: path.stem for path in PATHS.values()} | {
    PATHS[0].name: "index",
    "reference.md": "reference",
    "api.md": "api",
    "teaching/README.md": "teaching",
    "run.md": "run",
    "lectures.md": "lectures",
}
FOR_STUDENTS = [page for page in PAGES.values() if page not in ("teaching", "lectures")]
# To a file, to a heading in it, or to a heading on the same page.
LINK = re.compile(r"\[([^\[\]]+)\]\((?!\w+:)([\w./-]+\.(?:md|ipynb|csv|py)|(?=#))(#[^)\s]*)?\)")

NUMBER = r"\d+\.\d+"
MENTION = rf"\b[Ee]xercises? {NUMBER}(?:(?:,| and| to| or) {NUMBER})*"
NOT_PROSE = r"```(?s:.*?)```|`[^`\n]*`|\[[^\[\]]*\]\(.*?\)|(?m:^#.*)"
EXERCISES = {cell.metadata.exercise for number in CHAPTERS for cell in cells(number, "exercise")}


def chapter_page(number: int) -> str:
    return PAGES[PATHS[number].name]


def exercise_anchor(name: str) -> str:
    return f"exercise-{name.replace('.', '-')}"


def heading_anchor(heading: str) -> str:
    """Quarto's anchor for a heading, from its words or from Jupyter's anchor for it.

    Jupyter keeps capitals, punctuation and stars. Quarto drops them, and starts at a letter.
    """
    words = re.sub(r"[^\w\s.-]", "", unquote(heading).lower())
    return re.sub(r"^[\W\d_]+", "", re.sub(r"[\s-]+", "-", words))


def into_the_site(text: str) -> str:
    """Point links at the site's pages, and make each exercise that the prose names a link."""
    text = LINK.sub(_site_link, text)
    return re.sub(f"{NOT_PROSE}|(?P<mention>{MENTION})", _exercise_links, text)


def unlinked(text: str) -> str:
    return LINK.sub(_on_paper, text)


def _on_paper(link: re.Match[str]) -> str:
    """A link to a heading of the reference names it, and a name needs italics in a sentence."""
    words, path, anchor = link.groups("")
    return f"*{words}*" if anchor and path.endswith("reference.md") else words


def _site_link(link: re.Match[str]) -> str:
    words, path, anchor = link.groups("")
    anchor = anchor and f"#{heading_anchor(anchor)}"
    if not path:
        return f"[{words}]({anchor})"
    for name, page in PAGES.items():
        if f"/{path}".endswith(f"/{name}"):
            return f"[{words}]({page}.qmd{anchor})"
    return words


def _exercise_links(found: re.Match[str]) -> str:
    return re.sub(NUMBER, _exercise_link, found[0]) if found["mention"] else found[0]


def _exercise_link(number: re.Match[str]) -> str:
    name = number[0]
    if name not in EXERCISES:
        return name
    page = chapter_page(int(name.partition(".")[0]))
    return f"[{name}]({page}.qmd#{exercise_anchor(name)})"
