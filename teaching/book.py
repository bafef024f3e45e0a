"""The book for print: the chapters part by part, with hints and solutions at the back."""

import re
from pathlib import Path

from teaching.cells import Edition
from teaching.formulas import for_typst
from teaching.links import unlinked
from teaching.pages import DOCS, run_it_yourself
from teaching.parts import PARTS, Part
from tools.chapters import CHAPTERS, cells

HEAD = """\
---
title: Risk without labels
subtitle: A course on covariate shift, label shift and the worst case
toc: true
toc-depth: 1
---
"""
NEW_PAGE = "\n\n{{< pagebreak >}}\n\n"


def print_edition(folder: Path, *, solutions: bool = True) -> str:
    edition = Edition(folder, web=False, solutions=solutions)
    sections = []
    for part in PARTS:
        first, *rest = map(edition.chapter, part.chapters)
        sections += [_opening(part) + first, *rest]
    sections += [
        _typst("#part[At the back][]") + run_it_yourself(edition),
        DOCS["reference"].read_text(encoding="utf-8"),
        _at_the_back("hint"),
    ]
    if solutions:
        sections.append(_at_the_back("solution"))
    return HEAD + NEW_PAGE + for_typst(unlinked(NEW_PAGE.join(sections)))


def _opening(part: Part) -> str:
    """A banner over a part's first chapter. theme/print.yml defines `part` and `skip`."""
    skip = f" #skip({part.next_chapter})" if part.starred else ""
    return _typst(f"#part[{part.title}][{part.needs}{skip}] <chapter-{part.chapters[0]}>")


def _typst(code: str) -> str:
    return f"```{{=typst}}\n{code}\n```\n\n"


def _at_the_back(tag: str) -> str:
    word = tag.capitalize()
    entries = [f"# {word}s"]
    for number in CHAPTERS:
        for cell in cells(number, tag):
            text = re.sub(r"</?details>|<summary>.*</summary>", "", cell.source).strip()
            entries.append(f"**{word} {cell.metadata.exercise}.** {text}")
    return "\n\n".join(entries)
