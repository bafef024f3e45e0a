"""The site that `--no-solutions` builds, beside the usual one, where each search must succeed."""

import functools
import html
import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from shiftlib.exercises import NUMERIC
from teaching import slides
from teaching.build import ANSWER_KEYS, SITE_WITHOUT_SOLUTIONS
from tests.visiting import (
    CHAPTER_PAGES,
    PAGES,
    PHONE,
    longest_note,
    path_of,
    squeezed,
    telling_phrases,
    text_in,
    unfold,
)
from tools.chapters import CHAPTERS, tagged

TEXT = (".html", ".js", ".json", ".ipynb", ".md", ".py", ".qmd")


@pytest.fixture(scope="module")
def bare(unavailable):
    if not SITE_WITHOUT_SOLUTIONS.is_dir():
        unavailable("run python -m teaching.build --no-solutions")
    return SITE_WITHOUT_SOLUTIONS


def texts_of(name, content):
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from texts_of(inner, archive.read(inner))
    elif name.endswith(TEXT):
        without_pictures = re.sub(r"[\w+/]{200,}", "", content.decode())
        yield squeezed(html.unescape(without_pictures))


@functools.cache
def everything_in(site):
    """The text of every file that a visitor could fetch, with the archives opened."""
    texts = [text_in(path) for path in site.rglob("*.pdf")]
    for path in site.rglob("*.*"):
        if path.is_file():
            texts += texts_of(path.name, path.read_bytes())
    return "\n".join(texts)


def test_no_solution_is_in_any_file_and_the_hints_stay(site, bare):
    solutions, hints = telling_phrases("solution"), telling_phrases("hint")
    assert [phrase for phrase in solutions if phrase not in everything_in(site)] == []
    assert [phrase for phrase in solutions if phrase in everything_in(bare)] == []
    assert [phrase for phrase in hints if phrase not in everything_in(bare)] == []


def test_no_check_key_or_speakers_note_is_in_any_file(site, bare):
    slip = next(iter(NUMERIC["3.1"].slips))
    keys = [text_in(site / "downloads" / f"{name}.pdf")[:80] for name in ANSWER_KEYS]
    notes = map(longest_note, slides.templates())
    for mark in ("data-rules=", "Numeric(", slip, *notes, *keys):
        found = [squeezed(mark) in everything_in(folder) for folder in (site, bare)]
        assert found == [True, False], mark


def test_no_task_or_hint_sends_the_reader_to_a_solution():
    tasks = [
        cell
        for chapter in CHAPTERS.values()
        for cell in chapter.cells
        if tagged(cell, "exercise") or tagged(cell, "hint")
    ]
    mention = re.compile(r"(?i)\b(?:the|its|our) (?:solution|check)\b")
    assert [cell.metadata.exercise for cell in tasks if mention.search(cell.source)] == []


def test_its_links_lead_somewhere_and_an_exercise_can_still_be_ticked(visit, bare):
    for name in set(PAGES) - set(CHAPTER_PAGES.values()):
        page = visit(name, folder=bare)
        links = page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
        assert all(path_of(link).is_file() for link in links if link.startswith("file:"))
    exercise = unfold(visit(CHAPTER_PAGES[3], PHONE, folder=bare)).locator("#exercise-3-1")
    expect(exercise.locator("summary")).to_have_text(["Hint"])
    exercise.get_by_label("I have finished").check()
    expect(exercise).to_contain_class("done")
