"""Readers keep the notebooks of a release. They, and its API page, must run on today's package."""

import contextlib
import doctest

import nbformat
import pytest

from tools.chapters import code_of, tagged

RELEASE, LAST_CHAPTER = "4d3ab50", 12  # that chapter has no exercises


@pytest.mark.parametrize("chapter", range(LAST_CHAPTER + 1))
def test_a_released_chapter_runs_and_its_solutions_pass(checkout, chapter):
    (path,) = (checkout(RELEASE) / "notebooks").glob(f"{chapter:02}_*.ipynb")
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
    assert bool(calls) == (0 < chapter < LAST_CHAPTER)


def test_the_released_api_page_runs(checkout):
    outcome = doctest.testfile(
        str(checkout(RELEASE) / "docs" / "api.md"),
        module_relative=False,
        optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS,
    )
    assert outcome.attempted > 15 and outcome.failed == 0
