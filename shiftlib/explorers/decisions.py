"""Chapter 11's hospital as five columns: a threshold to move, and a game to play."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import shiftlib as sl
from shiftlib import hospital
from shiftlib._display import counted
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import conditional
from shiftlib.explorers.mechanism import Draw, Explorer, Try, choice, count_slider, stepped_slider
from shiftlib.figures.picture import BOUND, SOURCE, STYLES, TRUTH, Panel, Picture, Style
from shiftlib.figures.tiles import draw_labels

PATIENTS = 1000  # costs are shown for this many
NAMED_TILE = 0.3  # the least height at which a tile's name clears the dashed line
GRADES = hospital.GRADES.tolist()
KNOWN = hospital.problem(hospital.RULES[0])  # the counts are the same under every rule
WIDTHS = conditional(KNOWN.target)
LEFTS = WIDTHS.cumsum() - WIDTHS
LONGEST_BAR = 0.45  # of the panel's width, which leaves room for the words after it
HOSPITALS = (2, 4, 6)  # each has another best rule
NOT_YET = 0


def move_the_threshold() -> Explorer:
    """Choose the grade from which the new hospital treats, under either assumption."""
    rule = stepped_slider("Treat from grade", 4, GRADES)
    missed_case = stepped_slider("A missed case costs", hospital.MISSED_CASE, range(1, 21))
    model = choice("Assume", {"covariate shift": "covariate", "label shift": "label"})
    tries = [
        Try("rule", {}, "Covariate shift"),
        Try("rule", {"model": "label"}, "Label shift"),
        Try("missed_case", {"rule": 3}, "Other costs"),
    ]
    return Explorer(_threshold_scene, tries, rule=rule, missed_case=missed_case, model=model)


def _threshold_scene(picture: Picture) -> Draw:
    columns, costs = _panels(picture, GRADES)
    worlds = {name: model.estimate(KNOWN).world for name, model in MODELS.items()}

    def draw(rule: int, missed_case: int, model: str) -> str:
        world, style = worlds[model], STYLES[model]
        prices = _prices(GRADES, world, missed_case)
        cheapest = min(prices, key=prices.__getitem__)
        _draw_grades(columns, world, rule, style)
        _draw_break_even(columns, missed_case)
        _draw_prices(costs, prices, rule, style)
        costs.heading(f"Your rule: from {rule}", style)

        treated = np.greater_equal(GRADES, rule)
        needless = round(PATIENTS * world[treated, 0].sum())
        missed = round(PATIENTS * world[~treated, 1].sum())
        return (
            f"Under {model} shift, treating from grade {rule} costs {prices[rule]:,.0f} per "
            f"{PATIENTS:,} patients: about {counted(needless, 'needless treatment')} and "
            f"{counted(missed, 'missed case')}. The cheapest rule treats from grade {cheapest}."
        )

    return draw


def make_the_decision() -> Explorer:
    """Buy labels in a simulated hospital, choose a rule, and only then see the truth."""
    labels = stepped_slider("Labels bought", 10, [0, 10, 20, 40, 60, 100, 200, 400])
    rules = {f"grade {grade}": grade for grade in hospital.RULES}
    rule = choice("Treat from", {"not yet": NOT_YET} | rules)
    tries = [Try("labels", {"seed": seed}, f"Hospital {seed}") for seed in HOSPITALS]
    return Game(_game_scene, tries, labels=labels, rule=rule, seed=count_slider("Hospital", 1, 100))


class Game(Explorer):
    """Each hospital keeps the labels bought in it, and the first choice made, until Reset."""

    final_choice = "rule"  # the site shows this control beside every slider

    def __init__(self, *arguments: Any, **controls: Any) -> None:
        self._left: dict[int, dict[str, int]] = {}  # by hospital, the settings as they were left
        super().__init__(*arguments, **controls)

    def set_up(self, index: int) -> None:
        self._visit(self.tries[index].settings["seed"], self.tries[index].move)

    def reset(self) -> None:
        self._left.clear()
        super().reset()

    def redraw(self, change: dict | None = None) -> None:
        if self._resetting:
            return
        seed = self.settings["seed"]
        if change and (change["owner"] is self.controls["seed"] or self._has_chosen(seed)):
            self._visit(seed)
            return
        if change:
            self._left[seed] = self.settings
        self.controls["labels"].disabled = self.controls["rule"].disabled = self._has_chosen(seed)
        super().redraw()

    def _visit(self, seed: int, move: str | None = None) -> None:
        self.apply(self._left.get(seed, {"seed": seed}), None if self._has_chosen(seed) else move)

    def _has_chosen(self, seed: int) -> bool:
        return seed in self._left and self._left[seed]["rule"] != NOT_YET


def _game_scene(picture: Picture) -> Draw:
    columns, costs = _panels(picture, hospital.RULES)
    assumed = {
        name: _prices(hospital.RULES, model.estimate(KNOWN).world) for name, model in MODELS.items()
    }

    def draw(labels: int, rule: int, seed: int) -> str:
        counts = hospital.buy_labels(seed, labels)
        found = [
            f"{counts[grade - 1, 1]} of {counts[grade - 1].sum()} in grade {grade}"
            for grade in hospital.OPEN_GRADES
        ]
        seen = f"Hospital {seed}. Found ill: {', and '.join(found)}."
        _draw_break_even(columns, hospital.MISSED_CASE)
        if rule == NOT_YET:
            _draw_evidence(columns, counts)
            _draw_assumed_prices(costs, assumed)
            return f"{seen} Buy more labels, or choose where to start treating. You choose once."

        world = hospital.hidden_world(seed)
        prices = _prices(hospital.RULES, world)
        extra = round(prices[rule]) - round(min(prices.values()))
        _draw_grades(columns, world, rule, BOUND)
        _draw_prices(costs, prices, rule, BOUND)
        costs.heading(f"Your rule costs {extra:,} more" if extra else "You chose the best", BOUND)
        outcome = f"costs {extra:,} more per {PATIENTS:,} patients than" if extra else "is"
        return (
            f"{seen} The columns now show the truth. "
            f"Treating from grade {rule} {outcome} the best of the three."
        )

    return draw


def _prices(
    rules: Sequence[int], world: np.ndarray, missed_case: int = hospital.MISSED_CASE
) -> dict[int, float]:
    return {rule: PATIENTS * hospital.problem(rule, missed_case).risk(world) for rule in rules}


def _panels(picture: Picture, rules: Sequence[int]) -> tuple[Panel, Panel]:
    """A column for each grade, as wide as its share of the new patients, and a row for each rule.

    Class 1 is on top in every mosaic, so the share who are ill is measured downwards.
    """
    columns = picture.panel(0.09, 0.53, xlim=(0, 1), ylim=(1, 0))
    columns.set(xlabel="grade", ylabel="share ill, from the top", yticks=[0, 0.5, 1])
    columns.set_xticks(LEFTS + WIDTHS / 2, [str(grade) for grade in GRADES])
    columns.tick_params(axis="x", length=0)
    costs = picture.panel(0.68, 0.99, xlim=(0, 1), ylim=(len(rules) - 0.4, -0.6), xticks=[])
    costs.set_yticks(range(len(rules)), [f"from {rule}" for rule in rules])
    costs.set_xlabel(f"cost per {PATIENTS:,} patients")
    return columns, costs


def _draw_grades(axes: Panel, world: np.ndarray, rule: int, style: Style) -> None:
    """Cut each column, with its ill patients on top. The rule's errors are dark."""
    for grade, left, width, ill in zip(GRADES, LEFTS, WIDTHS, conditional(world)[:, 1]):
        treated = grade >= rule
        tiles = ("ill", 0, ill, not treated), ("healthy", ill, 1 - ill, treated)
        for name, top, height, wrong in tiles:
            face = (style.colour, 1 if wrong else 0.15)
            axes.box((left, top), width, height, fc=face, ec="white", lw=1)
            if height > NAMED_TILE:
                ink = "white" if wrong else "black"
                axes.write(left + width / 2, top + height - 0.07, name, color=ink, size=9)
    edge = LEFTS[rule - 1]
    axes.plot([edge, edge], [1, -0.09], **TRUTH.line(linewidth=3), clip_on=False, zorder=5)
    axes.write(edge + 0.02, -0.06, "treat →", ha="left", weight="bold")
    if rule > GRADES[0]:
        axes.write(edge - 0.02, -0.06, "← leave", ha="right", weight="bold")


def _draw_break_even(axes: Panel, missed_case: int) -> None:
    """Black dashes with white between them, to show on dark and on pale tiles."""
    depth = hospital.break_even(missed_case)
    dashes = TRUTH.line(linestyle="--", linewidth=1.8, gapcolor="white", zorder=5)
    axes.plot([0, 1], [depth, depth], **dashes)
    axes.write(1.015, depth, f"1/{1 + missed_case}", ha="left", weight="bold")


def _draw_prices(axes: Panel, prices: dict[int, float], rule: int, style: Style) -> None:
    """A bar for each rule, dark for the chosen one."""
    for row, (grade, cost) in enumerate(prices.items()):
        length = LONGEST_BAR * cost / max(prices.values())
        axes.box((0, row - 0.3), length, 0.6, fc=(style.colour, 1 if grade == rule else 0.3))
        remark = ", cheapest" if cost == min(prices.values()) else ""
        axes.write(length + 0.03, row, f"{cost:,.0f}{remark}", ha="left")


def _draw_evidence(axes: Panel, counts: np.ndarray) -> None:
    """Uncut columns, the old hospital's cuts, and each open grade's labels with their interval."""
    axes.heading("● ill    ○ healthy    ┈ old hospital")
    for grade, left, width, old in zip(GRADES, LEFTS, WIDTHS, conditional(KNOWN.source)[:, 1]):
        axes.box((left, 0), width, 1, fill=False, ec=SOURCE.colour, lw=1, clip_on=False)
        axes.plot([left, left + width], [old, old], **SOURCE.line())
        if grade not in hospital.OPEN_GRADES:
            verdict = "leave" if grade < min(hospital.OPEN_GRADES) else "treat"
            axes.write(left + width / 2, 0.36, verdict, SOURCE)
            continue
        ill, labels = counts[grade - 1, 1], counts[grade - 1].sum()
        low, high = sl.share_interval(ill, labels, interval="wilson")
        axes.box((left, low), width, float(high - low), fc=(BOUND.colour, 0.3))
        draw_labels(axes, (left, width), labels, ill / max(labels, 1), filled_above=False)


def _draw_assumed_prices(axes: Panel, assumed: dict[str, dict[int, float]]) -> None:
    """What each rule would cost if an assumption held, which is all that is known so far."""
    axes.heading("If a model held")
    longest = max(max(prices.values()) for prices in assumed.values())
    for offset, (model, prices) in zip((-0.2, 0.2), assumed.items()):
        for row, cost in enumerate(prices.values()):
            length, style = LONGEST_BAR * cost / longest, STYLES[model]
            axes.box((0, row + offset - 0.15), length, 0.3, fc=(style.colour, 0.5))
            words = f"{cost:,.0f}, {model} shift"
            axes.write(length + 0.03, row + offset, words, style, ha="left", size=9)
