"""The timed plans, the printables and the teaching notes. None of this needs the publisher."""

import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import shiftlib as sl
from shiftlib import figures
from teaching import slides
from teaching.build import printable
from teaching.links import EXERCISES
from teaching.publisher import HERE
from teaching.readings import cite, reading
from tests.teaching.votes import votes_in
from tools.chapters import CHAPTERS, ROOT, cells

NOTES = (HERE / "README.md").read_text(encoding="utf-8")
DECKS = slides.templates()
CONSPICUOUS = 1.2  # an option this many times as long as the others stands out on a slide


@pytest.mark.parametrize("name", DECKS)
def test_the_speaker_notes_add_up_to_the_timed_plan(name):
    table = NOTES.split(f"| {slides.title(name)} |")[1].split("\n\n")[0]
    plan = {part: int(minutes) for part, minutes in re.findall(r"\n\| ([^|]+) \| (\d+) ", table)}
    assert sum(plan.values()) == (50 if name.endswith("-short") else 90)
    for section in DECKS[name].split("\n# ")[1:]:
        minutes = re.findall(r"::: notes\n(\d+) min\.", section)
        assert len(minutes) == section.count("\n## ")
        assert sum(map(int, minutes)) == plan.pop(section.splitlines()[0])
    assert list(plan) == ["Questions"]


def test_the_two_week_plan_sets_the_unstarred_route_and_no_exercise_before_its_chapter():
    plan = NOTES.split("## Two weeks")[1].split("\n## ")[0]
    met = set()
    for row in re.findall(r"(?m)^\| (?:Before|Week).*", plan):
        _, room, reading, exercises = row.strip("|").split("|")
        met.update(map(int, re.findall(r"chapter (\d+)", room) + re.findall(r"\d+", reading)))
        for name in re.findall(r"\d+\.\d+", exercises):
            assert name in EXERCISES and int(name.split(".")[0]) in met
    assert met == {0, 1, 2, 3, 4, 5, 10, 11, 12}


def test_a_short_deck_keeps_only_the_marked_slides_and_their_sections():
    slide = "## {}\n\n::: notes\n{} min. Ask.\n:::\n\n".format
    deck = f"head\n# A\n{slide('x', 3)}# B\n{slide('y', 4)}{slide('z {.vote short=2}', 15)}"
    assert slides.shortened(deck) == f"head\n# B\n{slide('z {.vote short=2}', 2)}"
    assert slides.shortened(deck.replace(" short=2", "")) is None


def test_the_short_deck_works_out_all_four_numbers_before_its_summary():
    working = DECKS["lecture-1-short"].split("# What to say")[0]
    working = re.sub(r"::: notes.*?:::", "", working, flags=re.DOTALL)
    for number in ("ch1.source", "ch2.covariate", "ch3.label", "ch4.robust"):
        assert f"<< {number} |" in working


def test_the_worksheet_key_writes_out_the_worst_world(tmp_path):
    key = printable("worksheet-key", tmp_path)
    rows = re.findall(r"\| \$[ab]\$ \| ([\d.]+) \| ([\d.]+)", key)
    witness = sl.robust_bound(sl.worked_example(), interval="wald").witness
    assert np.array(rows, dtype=float) == pytest.approx(witness)


def test_every_command_in_the_notes_runs_with_no_environment_activated():
    blocks = "".join(re.findall(r"```sh\n(.*?)```", NOTES, re.DOTALL)).splitlines()
    inline = re.findall(r"`([^`\n]*(?:python|shiftlib |pip |jupyter )[^`\n]*)`", NOTES)
    set_up, *commands = blocks + inline
    assert set_up in (ROOT / "README.md").read_text(encoding="utf-8")
    assert len(commands) >= 3
    for command in commands:
        program, *arguments = shlex.split(command, comments=True)
        assert program.startswith(".venv/bin/"), command
        # With --help last, a command finds its module and reads its options, and does no work.
        here = Path(sys.executable).with_name(Path(program).name)
        subprocess.run([here, *arguments, "--help"], cwd=ROOT, check=True, capture_output=True)


def test_the_notes_point_to_real_places_for_every_misconception():
    rows = re.findall(r"^\| (\d+) \| .* \| (chapter .*) \|(.*)\| (.*) \|$", NOTES, re.MULTILINE)
    assert [int(number) for number, *_ in rows] == list(range(1, 19))
    for number, places, exercises, lectures in rows:
        for chapter, heading in re.findall(r'chapter (\d+)(?: ★)?, "(.*?)"', places):
            texts = [f"{cell.source}\n" for cell in CHAPTERS[int(chapter)].cells]
            assert any(f"# {heading}\n" in text for text in texts), (chapter, heading)
        assert set(re.findall(r"\d+\.\d+", exercises)) <= EXERCISES
        voted = [n for n in "123" if re.search(rf"misconception {number}\b", DECKS[f"lecture-{n}"])]
        assert lectures.split(", ") == voted, number


def heading_of(chapter):
    return CHAPTERS[chapter].cells[0].source.splitlines()[0].removeprefix("# ")


def test_the_notes_list_the_chapters_in_order_with_their_own_minutes():
    rows = re.findall(r"(?m)^\| ((\d+)\. [^|]+) \| ?(\d*) \|", NOTES)
    assert [heading for heading, *_ in rows] == [heading_of(number) for number in range(1, 13)]
    for heading, number, minutes in rows:
        stated = re.search(r"Time:\*\* (\d+)", CHAPTERS[int(number)].cells[0].source)[1]
        assert minutes == ("" if "★" in heading else stated)
    assert sum(int(minutes or 0) for *_, minutes in rows) <= 6 * 60


def test_homework_has_a_star_just_where_it_needs_something_starred():
    lines = re.findall(r"(?m)^(?:Homework:|\| Week|\| \d+ \|).*", NOTES)
    named = re.findall(r"((\d+)\.\d+)( ★)?", "\n".join(lines))
    assert len(named) > 20
    for name, chapter, star in named:
        task = next(c for c in cells(int(chapter), "exercise") if c.metadata.exercise == name)
        assert bool(star) == ("★" in heading_of(int(chapter)) + task.source.splitlines()[0]), name


def test_the_slides_that_the_notes_name_exist():
    for lecture, text in re.findall(r"(?s)\n## Lecture (\d)(.*?)(?=\n## )", NOTES):
        for title in re.findall(r'"(.*?)"', " ".join(text.split())):
            assert f"\n## {title}" in DECKS[f"lecture-{lecture}"]


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_opens_with_its_outcomes_and_ends_with_its_readings(name, tmp_path):
    first, *_, last = slides.on_paper(name, DECKS[name], tmp_path).split("\n## ")[1:]
    outcomes = slides.outcomes(name)
    assert outcomes.count("\n- ") >= 3 and outcomes in first.partition("::: notes")[2]
    assert last.startswith("Readings") and len(re.findall(r"\(\d{4}\), \*\w", last)) >= 5


@pytest.mark.parametrize("name", ["lecture-1", "lecture-1-short"])
def test_lecture_1_opens_on_a_real_failure_and_ends_on_the_real_pairs(name, tmp_path):
    first, *_, last, _ = slides.on_paper(name, DECKS[name], tmp_path).split("\n## ")[1:]
    pair = sl.datasets.load_survey().loc["income: Private to Self-emp-not-inc"]
    assert re.findall(r"\d+%", first) == [f"{pair.source:.0%}", f"{pair.truth:.0%}"]
    assert f'fig-alt="{figures.real_pairs(sl.datasets.load_survey()).alt}"' in last


def test_a_reading_comes_from_a_chapters_sources_whatever_the_form_of_its_title():
    assert cite(3, "Lipton") == "Lipton, Wang and Smola (2018)"
    assert reading(3, "Rogan").endswith(
        "*Estimating prevalence from the results of a screening test*."
    )
    assert reading(2, "Sugiyama").endswith("by importance weighted cross validation*.")
    assert reading(10, "Neyman").endswith("aspects of the representative method*.")
    with pytest.raises(LookupError):
        cite(2, "Lipton")


@pytest.mark.parametrize("name", DECKS)
def test_neither_its_place_nor_its_length_gives_away_a_votes_answer(name, tmp_path):
    votes = votes_in(name, tmp_path)
    assert len(votes) == DECKS[name].count("{.vote") >= 3
    wins = Counter()
    for vote in votes:
        wrong = [len(option) for option in vote.options]
        right = wrong.pop(vote.right)
        assert min(wrong) / CONSPICUOUS <= right <= max(wrong) * CONSPICUOUS, vote.options
        wins[vote.right] += 1
        wins["last"] += vote.right == len(wrong)
        wins["longest"] += right > max(wrong)
        wins["shortest"] += right < min(wrong)
    assert max(wins.values()) <= len(votes) / 2, wins
