import importlib
import math
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest

import shiftlib as sl
from shiftlib.exercises import CODE, EXERCISES, NUMERIC, check
from shiftlib.exercises.checking import TWO_DECIMALS
from tools.chapters import CHAPTERS, ROOT, cells, code_of, run, variables

SLIPS = [(name, reason) for name in EXERCISES for reason in EXERCISES[name].slips]


def chapter_of(name):
    return int(name.partition(".")[0])


@pytest.mark.parametrize("chapter", [chapter for chapter in CHAPTERS if cells(chapter, "exercise")])
def test_each_exercise_has_a_folded_hint_and_solution(chapter):
    tasks = [cell for cell in cells(chapter, "exercise") if cell.cell_type == "markdown"]
    names = [cell.metadata.exercise for cell in tasks]
    assert len(names) >= 4
    for tag in ("hint", "solution"):
        assert [cell.metadata.exercise for cell in cells(chapter, tag)] == names
        assert all(cell.source.startswith("<details>\n") for cell in cells(chapter, tag))
    attempts = [cell for cell in cells(chapter, "exercise") if cell.cell_type == "code"]
    checked = sorted(name for name in EXERCISES if chapter_of(name) == chapter)
    assert sorted(cell.metadata.exercise for cell in attempts) == checked
    stubs = sorted(cell.metadata.exercise for cell in cells(chapter, "stub"))
    assert stubs == [name for name in checked if name in CODE]
    assert all(cell.outputs[0].data["text/plain"].startswith("Not answered") for cell in attempts)


def test_the_readme_counts_the_exercises():
    count = sum(len(cells(chapter, "solution")) for chapter in CHAPTERS)
    assert f" {count} exercises" in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", EXERCISES)
def test_the_printed_solution_passes_its_check(name):
    chapter = chapter_of(name)
    (solution,) = (cell for cell in cells(chapter, "solution") if cell.metadata.exercise == name)
    *_, attempt = (cell for cell in cells(chapter, "exercise") if cell.metadata.exercise == name)
    call = attempt.source.splitlines()[-1]
    names = run([code_of(solution), f"verdict = {call}"], variables(chapter))
    assert names["verdict"].correct, names["verdict"]


@pytest.mark.parametrize(("name", "reason"), SLIPS)
def test_each_listed_mistake_gets_its_own_diagnosis(name, reason):
    mistake = EXERCISES[name].slips[reason]
    verdict = check(name, round(mistake, 3) if name in NUMERIC else mistake)
    assert not verdict.correct and reason in verdict.message


@pytest.mark.parametrize("name", NUMERIC)
def test_a_right_answer_to_two_decimals_is_not_blamed_on_a_slip(name):
    answer = Decimal(f"{NUMERIC[name].answer:.9f}")
    for halves in (ROUND_HALF_UP, ROUND_HALF_DOWN):
        verdict = check(name, float(answer.quantize(Decimal("0.01"), halves)))
        assert verdict.correct or verdict.message == f"Not yet. {TWO_DECIMALS}"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_record_is_in_the_file_of_its_chapter(name):
    module = importlib.import_module(f"shiftlib.exercises.chapter_{chapter_of(name):02}")
    assert module.EXERCISES[name] is EXERCISES[name]


@pytest.mark.parametrize("name", CODE)
def test_a_constant_does_not_pass_for_a_function(name):
    assert "one answer for every input" in check(name, lambda *_: 0.66).message


@pytest.mark.parametrize("name", CODE)
def test_a_function_may_round_to_three_decimals(name):
    assert check(name, lambda *given: np.round(CODE[name].answer(*given), 3)).correct


@pytest.mark.parametrize("name", NUMERIC)
def test_the_rules_accept_the_answer_first_and_end_by_holding_everything(name):
    first, *rest = NUMERIC[name].rules()
    assert first.correct and first.low <= round(NUMERIC[name].answer, 3) <= first.high
    assert not any(rule.correct for rule in rest)
    assert (rest[-1].low, rest[-1].high) == (-math.inf, math.inf)


CLINIC = sl.Problem.from_counts([[760, 60], [40, 140]], [690, 310], [0, 1])
HELP_DESK = sl.Problem.from_counts([[760, 40], [160, 40]], [400, 600], [0, 0])
BANK = sl.Problem.from_counts([[1, 1], [1, 1]], [9000, 1000], [0, 1])  # an audit needs no source


@pytest.mark.parametrize(
    ("name", "method", "said"),
    [
        ("11.8", lambda: sl.label_shift_risk(CLINIC), "Right"),
        ("11.8", lambda: sl.covariate_shift_risk(CLINIC), "assumes covariate shift"),
        ("11.9", lambda: sl.covariate_shift_risk(HELP_DESK), "Right"),
        ("11.9", lambda: sl.audit(HELP_DESK, [[6, 4], [16, 24]]), "not random"),
        ("11.9", lambda: sl.source_risk(HELP_DESK), "old risk"),
        ("11.10", lambda: sl.audit(BANK, [[95, 5], [20, 30]]), "first detector"),
    ],
)
def test_an_exercise_that_names_no_method_recognises_each_methods_answer(name, method, said):
    assert said in check(name, method().value).message


def strictly_inside(low, high):
    label = [0.6 + 0.2 * min(high, 3 / 4)] if max(low, 1 / 3) < min(high, 3 / 4) else []
    return max([0.8 - 0.2 * low, *label])


def correct_tiles(world, predictions):
    return world[np.arange(len(world)), predictions]


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("1.1", 0.7, "the worked example"),
        ("1.2", (5 * 150 + 50) / 1000, "the welds"),
        ("2.1", 0.66, "the worked example"),
        ("3.1", 0.88, "the worked example"),
        ("4.2", 0.245, "the welds"),
        ("6.1", 0.36 / 2 + 0.64 * 3 / 10, "the welds"),
        ("6.7", 0.732, "the worked example"),
        ("2.1", 0.28, "under label shift"),
        ("3.1", 0.36 / 4 + 0.64 * 7 / 8, "under covariate shift"),
        ("3.2", 0.17, "under covariate shift"),
        ("4.1", 0.182, "under covariate shift"),
        ("5.1", 0.048 / 8, "under covariate shift"),
        ("1.1", 0.8, "accuracy"),
        ("3.2", 0.72, "accuracy"),
        ("1.3", lambda *given: correct_tiles(*given).sum(), "accuracy"),
    ],
)
def test_the_right_answer_to_another_question_is_named(name, answer, said):
    verdict = check(name, answer)
    assert not verdict.correct and said in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("4.1", 0.311, "needs a prevalence of 1.057"),
        ("2.1", Fraction(17, 100), "Right"),
        ("2.1", 17, "percentage"),
        ("2.1", "0.17", "no quotes"),
        ("2.1", float("nan"), "Try the hint"),
        ("4.2", 0.63, "more digits"),
        ("9.1", 0.17, "right to two decimals"),
        ("6.2", 0.75, "right to two decimals"),
        ("2.4", 0.3, "mean capped weight"),
        ("4.3", strictly_inside, "exactly 3/4"),
        ("1.3", lambda *given: 1 - correct_tiles(*given), "where a single number is right"),
        ("3.3", lambda source, target: target[0], "a single number, where an array of shape"),
        ("1.3", lambda *given: round(1 - correct_tiles(*given).sum(), 2), "more digits"),
        ("8.2", lambda x, day: (np.bincount(day, x - x.mean()) ** 2).sum() / len(x) ** 2, "root"),
        ("1.3", 0.7, "function itself"),
        ("1.3", lambda world, predictions: None, "return"),
        ("1.3", lambda world, predictions: world[99], "IndexError"),
    ],
)
def test_natural_slips(name, answer, said):
    assert said in check(name, answer).message
