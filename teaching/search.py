"""The search index, as a script, which a page on disk may load.

Quarto's own has LaTeX and solutions in it, and makes one entry of all of a chapter's exercises.
"""

import json
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from teaching.formulas import plain
from teaching.links import FOR_STUDENTS

HEADINGS = {"h1", "h2", "h3", "h4"}
UNSEARCHED_TAGS = {"nav", "script", "style", "svg"}
UNSEARCHED_CLASSES = {"notes", "onward", "subtitle"}  # a deck's notes give answers away
UNCLOSED_TAGS = {"br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
INLINE_TAGS = {"a", "code", "em", "span", "strong", "sub", "sup"}


def write_index(site: Path) -> None:
    """The students' pages come first, in the order in which they are read."""
    students = [site / f"{name}.html" for name in FOR_STUDENTS]
    teachers = sorted(set(site.glob("*.html")) - set(students))
    entries = [
        entry | {"forTeachers": page in teachers}
        for page in students + teachers
        for entry in entries_of(page.name, page.read_text(encoding="utf-8"))
    ]
    (site / "search.json").unlink()
    (site / "search-index.js").write_text(f"searchEntries = {json.dumps(entries)};", "utf-8")


def entries_of(name: str, page: str) -> list[dict[str, str]]:
    """An entry for each section, subsection and slide, with the fields that Quarto shows."""
    reader = _Reader()
    reader.feed(page)
    sections = {anchor: parts for anchor, parts in reader.sections.items() if parts["heading"]}
    title = _tidy(next(iter(sections.values()))["heading"])
    return [
        {
            "href": f"{name}#{anchor}",
            "title": title,
            "section": _tidy(parts["heading"]) if anchor else "",
            "text": escape(_tidy(parts["text"]), quote=False),  # it is shown as HTML
        }
        for anchor, parts in sections.items()
    ]


def _tidy(text: str) -> str:
    return " ".join(text.split())


class _Context(NamedTuple):
    """Where the text inside an element goes."""

    searched: bool = False
    anchor: str = ""
    field: str = "text"
    exercise: bool = False
    formula: bool = False


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections: dict[str, dict[str, str]] = {}
        self._open = [_Context()]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in INLINE_TAGS:
            self.handle_data(" ")
        if tag in UNCLOSED_TAGS:
            return
        outer, attributes = self._open[-1], dict(attrs)
        classes = set((attributes.get("class") or "").split())
        content = tag == "main" or "slides" in classes
        answer = outer.exercise and tag == "details"  # a hint or a solution
        left_out = answer or tag in UNSEARCHED_TAGS or bool(classes & UNSEARCHED_CLASSES)
        inner = _Context(
            searched=(outer.searched or content) and not left_out,
            anchor=(tag == "section" and attributes.get("id")) or outer.anchor,
            field="heading" if tag in HEADINGS else outer.field,
            exercise=outer.exercise or "exercise" in classes,
            formula="math" in classes,
        )
        self._open.append(inner)

    def handle_endtag(self, tag: str) -> None:
        if tag not in UNCLOSED_TAGS:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        context = self._open[-1]
        if context.searched:
            parts = self.sections.setdefault(context.anchor, {"heading": "", "text": ""})
            parts[context.field] += plain(data) if context.formula else data
