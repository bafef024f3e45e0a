"""What nbval does not look at: how a chapter is stored, and how the course is laid out."""

import re

import pytest

from tools.chapters import CHAPTERS, PATHS, ROOT, cells


def prose(chapter):
    return "\n".join(
        cell.source for cell in CHAPTERS[chapter].cells if cell.cell_type == "markdown"
    )


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_reader_with_no_kernel_sees_everything(chapter):
    code = [cell for cell in CHAPTERS[chapter].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in CHAPTERS[chapter].metadata
    for cell in code:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert not any("widget" in kind for kind in output.get("data", {}))
            if "image/png" in output.get("data", {}):
                assert len(output.metadata["image/png"]["alt"]) > 30
        if "explorers." in cell.source:
            assert "image/png" in cell.outputs[-1].data


def is_starred(chapter):
    return "★" in CHAPTERS[chapter].cells[0].source.splitlines()[0]


def minutes(chapter):
    return int(re.search(r"\*\*Time:\*\* (\d+) minutes", prose(chapter))[1])


def test_the_contents_give_each_chapter_its_own_title_and_minutes_in_order():
    listed = re.findall(r"^\| \[(.+?)\]\((.+?)\) \|.*\| (\d+) \|$", prose(0), flags=re.MULTILINE)
    assert listed == [
        (prose(chapter).splitlines()[0].removeprefix("# "), path.name, str(minutes(chapter)))
        for chapter, path in PATHS.items()
        if chapter > 0
    ]


def test_the_unstarred_route_takes_six_hours_or_less():
    route = [chapter for chapter in CHAPTERS if chapter > 0 and not is_starred(chapter)]
    assert route == [1, 2, 3, 4, 5, 10, 11, 12]
    assert sum(map(minutes, route)) <= 6 * 60


def predictions():
    """The options of each "Predict first" question, and the right one."""
    for chapter in CHAPTERS:
        for cell in cells(chapter, "predict"):
            options = re.findall(r"^> - (.+)", cell.source, flags=re.MULTILINE)
            assert 1 <= cell.metadata.answer <= len(options)
            yield options, options[cell.metadata.answer - 1]


def test_a_right_answers_place_does_not_give_it_away():
    places = [
        {options[0]: "first", options[-1]: "last"}.get(right, "between")
        for options, right in predictions()
    ]
    for place in ("first", "between", "last"):
        assert 1 / 5 <= places.count(place) / len(places) < 1 / 2


def test_a_right_answers_length_does_not_give_it_away():
    is_longest = [
        all(len(right) > len(other) for other in options if other != right)
        for options, right in predictions()
    ]
    assert sum(is_longest) < len(is_longest) / 2


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_names_at_most_one_source_file_and_it_exists(chapter):
    named = re.findall(r"`(shiftlib/[\w/.]+)`", prose(chapter))
    assert len(named) <= 1
    assert all((ROOT / name).exists() for name in named)


def test_the_glossary_points_to_chapters_that_use_the_word():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    glossary = reference.partition("## Glossary")[2].partition("\n## ")[0]
    entries = re.findall(r"^\| (.+?) \|.*\| (\d.*) \|$", glossary, flags=re.MULTILINE)
    assert entries
    astray = [
        (words, chapter)
        for words, chapters in entries
        for chapter in re.findall(r"\d+", chapters)
        if not re.search(rf"(?i)\b({words.replace(', ', '|')})s?\b", prose(int(chapter)))
    ]
    assert not astray
