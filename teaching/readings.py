"""The works that a slide cites, taken from the Sources at the end of a chapter."""

import re

from tools.chapters import CHAPTERS

# A title is a link, or in quotation marks, or runs up to the journal's name in italics.
ENTRY = re.compile(r'^- (.+? \(\d{4}\)), (?:\[(.+?)\]\(|"(.+?)"|(.+?), \*)', re.MULTILINE)


def cite(chapter: int, author: str) -> str:
    """The authors and year of the chapter's one source with this first author."""
    return _entry(chapter, author)[0]


def reading(chapter: int, author: str) -> str:
    """The same, with its title."""
    authors, title = _entry(chapter, author)
    return f"{authors}, *{title}*."


def _entry(chapter: int, author: str) -> tuple[str, str]:
    texts = [cell.source for cell in CHAPTERS[chapter].cells]
    sources = "\n".join(text.partition("## Sources")[2] for text in texts)
    found = [entry for entry in ENTRY.findall(sources) if entry[0].startswith(author)]
    if len(found) != 1:
        raise LookupError(f"{len(found)} sources of chapter {chapter} are by {author}.")
    authors, *title = found[0]
    return authors, "".join(title)
