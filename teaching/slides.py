"""The decks: one for each file in decks/, and a short one cut from any that marks slides for it.

Each is built for the site, as one file that needs no other, and twice on paper: a handout for
before the lecture, and every slide for afterwards.
"""

import base64
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from shiftlib import datasets, hospital
from teaching.formulas import for_typst
from teaching.frames import player, still
from teaching.pictures import chapter_picture
from teaching.publisher import HERE, TEMPLATES, as_plain_html, quarto, write_pdf
from teaching.readings import cite, reading
from tools.chapters import EXPORTS

SOURCES = sorted((HERE / "decks").glob("*.qmd"))
SHORT = re.compile(r"^## .*\bshort=(\d+)")  # a slide's minutes in the short deck
IN_HANDOUT = re.compile(r"^## .*\{.*\.(?:vote|handout)\b")
FRAME = re.compile(r"frames/\w+/\d+\.webp")


def cut(deck: str, mark: re.Pattern[str]) -> str:
    """Only the slides whose heading has this mark, and their sections."""
    head, *parts = re.split(r"^(?=##? )", deck, flags=re.MULTILINE)
    kept, section = [], ""
    for part in parts:
        if part.startswith("# "):
            section = part
        elif mark.match(part):
            kept.append(section + part)
            section = ""
    return head + "".join(kept)


def shortened(deck: str) -> str | None:
    """Only the slides marked `short=MINUTES`, with those minutes in their notes."""
    minutes = r"(short=(\d+).*?::: notes\n)\d+"
    short, slides = re.subn(minutes, r"\1\2", cut(deck, SHORT), flags=re.DOTALL)
    return short if slides else None


def templates() -> dict[str, str]:
    """Each deck's text, by the name of its page."""
    decks = {}
    for path in SOURCES:
        decks[path.stem] = path.read_text(encoding="utf-8")
        if short := shortened(decks[path.stem]):
            decks[f"{path.stem}-short"] = short
    return decks


def title(name: str) -> str:
    return name.replace("-short", ", short").replace("-", " ").capitalize()


def deck(name: str, folder: Path, *, notes: bool, alone: bool = False) -> str:
    def slider(explorer: str, *tries: int) -> str:
        return player(explorer, folder, tries, phone=False)

    return _filled(name, templates()[name], folder, slider, notes=notes, alone=alone)


def write_single_file(name: str, folder: Path, destination: Path) -> None:
    """A deck for students, with no speaker notes. `folder` must hold the theme and KaTeX."""
    source = folder / f"{name}.qmd"
    source.write_text(deck(name, folder, notes=False, alone=True), encoding="utf-8")
    quarto(folder, "render", source.name)

    def embedded(frame: re.Match[str]) -> str:
        content = base64.b64encode((folder / frame[0]).read_bytes()).decode()
        return f"data:image/webp;base64,{content}"

    # Quarto embeds what a page links to, but does not know that an explorer loads frames.
    page = source.with_suffix(".html")
    html = FRAME.sub(embedded, page.read_text(encoding="utf-8"))
    destination.write_text(as_plain_html(html), encoding="utf-8")
    source.unlink()
    page.unlink()


def write_handout(name: str, folder: Path, destination: Path) -> None:
    """The votes and the slides marked `.handout`, with room in place of what a click reveals.

    A slide must ask to be in it, because most of a lecture answers one vote or another.
    """
    text = on_paper(name, cut(templates()[name], IN_HANDOUT), folder)
    write_pdf(text, folder, destination, filters=["html.lua", "no-answers.lua", "handout.lua"])


def write_with_answers(name: str, folder: Path, destination: Path) -> None:
    """Every slide, with its steps and answers revealed."""
    text = on_paper(name, templates()[name], folder)
    write_pdf(text, folder, destination, filters=["html.lua", "handout.lua"])


def outcomes(name: str) -> str:
    """What a lecture teaches, from its section of the teaching notes."""
    notes = (HERE / "README.md").read_text(encoding="utf-8")
    lecture = title(name.removesuffix("-short"))
    found = re.search(rf"^## {lecture}\b.*\n\n(.*\n\n(?:- .*\n)+)", notes, re.MULTILINE)
    return found[1] if found else ""


def on_paper(name: str, template: str, folder: Path) -> str:
    """These slides of a deck, with each explorer as it opens."""

    def slider(explorer: str, *tries: int) -> str:
        return still(explorer, folder)

    return for_typst(_filled(name, template, folder, slider, notes=False, alone=False))


def _filled(
    name: str, template: str, folder: Path, slider: Callable[..., str], **switches: bool
) -> str:
    return TEMPLATES.from_string(template).render(
        EXPORTS,
        survey=datasets.load_survey(),
        hospital=hospital.problem(hospital.RULES[0]),  # the counts are the same under every rule
        picture=partial(chapter_picture, folder=folder),
        slider=slider,
        cite=cite,
        reading=reading,
        outcomes=outcomes(name),
        short=name.endswith("-short"),
        **switches,
    )
