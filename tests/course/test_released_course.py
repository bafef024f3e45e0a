"""Readers keep the notebooks of a release. They, and its API page, must run on today's package."""

import contextlib
import doctest

import nbformat
import pytest

from tools.chapters import code_of, tagged

# Each release's last chapter is the recipe, which has no exercises.
LAST_CHAPTER = {"bd69cb6": 9, "ac36922": 12}
RELEASED = [(commit, n) for commit, last in LAST_CHAPTER.items() for n in range(last + 1)]
RELEASED.remove(("ac36922", 12))  # `shiftlib lab` replaces it: see test_upgrade.py


@pytest.mark.parametrize(("commit", "chapter"), RELEASED)
def test_a_released_chapter_runs_and_its_solutions_pass(checkout, commit, chapter):
    (path,) = (checkout(commit) / "notebooks").glob(f"{chapter:02}_*.ipynb")
    names, calls, passed = {}, {}, []
    with contextlib.chdir(path.parent):
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                if tagged(cell, "exercise"):
                    calls[cell.metadata.exercise] = cell.source.splitlines()[-1]
            elif tagged(cell, "solution"):
                exec(code_of(cell), names)
                call = calls.get(cell.metadata.exercise)
                if call and eval(call, names).correct:
                    passed.append(cell.metadata.exercise)
    assert passed == list(calls)
    assert bool(calls) == (0 < chapter < LAST_CHAPTER[commit])


@pytest.mark.parametrize("commit", LAST_CHAPTER)
def test_the_released_api_page_runs(checkout, commit):
    outcome = doctest.testfile(
        str(checkout(commit) / "docs" / "api.md"),
        module_relative=False,
        optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS,
    )
    assert outcome.attempted > 15 and outcome.failed == 0
