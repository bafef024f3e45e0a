"""The timed plans, the printables and the teaching notes. None of this needs the publisher."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import shiftlib as sl
from teaching import slides
from teaching.links import EXERCISES
from teaching.publisher import HERE, TEMPLATES
from tools.chapters import CHAPTERS, EXPORTS, ROOT, cells

NOTES = (HERE / "README.md").read_text(encoding="utf-8")
DECKS = slides.templates()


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


def test_the_two_week_plan_sets_the_short_route_and_no_exercise_before_its_chapter():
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


def test_the_worksheet_key_writes_out_the_worst_world():
    key = TEMPLATES.get_template("printables/worksheet-key.qmd")
    rows = re.findall(
        r"\| \$[ab]\$ \| ([\d.]+) \| ([\d.]+)", key.render(EXPORTS, picture="{}{}".format)
    )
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
    rows = re.findall(r"^\| (\d+) \| .* \| (chapter .*) \| (.*) \| .* \|$", NOTES, re.MULTILINE)
    assert [int(number) for number, *_ in rows] == list(range(1, 18))
    for _, places, exercises in rows:
        for chapter, heading in re.findall(r'chapter (\d+), "(.*?)"', places):
            texts = [f"{cell.source}\n" for cell in CHAPTERS[int(chapter)].cells]
            assert any(f"# {heading}\n" in text for text in texts), (chapter, heading)
        for name in exercises.split(", "):
            tasks = cells(int(name.split(".")[0]), "exercise")
            assert name in [cell.metadata.exercise for cell in tasks]
