"""The hospital of chapter 11 as five columns, with a threshold to move."""

from collections.abc import Sequence

import numpy as np

import shiftlib as sl
from shiftlib import hospital
from shiftlib._display import counted
from shiftlib._tables.rates import conditional
from shiftlib.explorers.mechanism import Draw, Explorer, Try, choice, stepped_slider
from shiftlib.figures.picture import STYLES, TRUTH, Panel, Picture, Style

PATIENTS = 1000  # costs are shown for this many
WIDTHS = conditional(hospital.problem(hospital.RULES[0]).target)
LEFTS = WIDTHS.cumsum() - WIDTHS


def move_the_threshold() -> Explorer:
    """Choose the band from which the new hospital treats, under either assumption.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.move_the_threshold().sentence
    'Under covariate shift, treating from band 4 costs 393 per 1,000 patients: ...'
    """
    rule = stepped_slider("Treat from band", 4, hospital.BANDS.tolist())
    missed_case = stepped_slider("A missed case costs", hospital.MISSED_CASE, [1, 2, 5, 10, 20])
    model = choice("Assume", {"covariate shift": "covariate", "label shift": "label"})
    tries = [
        Try("rule", {}, "Covariate shift"),
        Try("rule", {"model": "label"}, "Label shift"),
        Try("missed_case", {"rule": 3}, "Other costs"),
    ]
    return Explorer(_scene, tries, rule=rule, missed_case=missed_case, model=model)


def _scene(picture: Picture) -> Draw:
    columns = band_panel(picture)
    costs = cost_panel(picture, hospital.BANDS.tolist())
    worlds = assumed_worlds()

    def draw(rule: int, missed_case: int, model: str) -> str:
        world, style = worlds[model], STYLES[model]
        draw_bands(columns, world, rule, style)
        draw_break_even(columns, missed_case)
        prices = {band: price(band, world, missed_case) for band in hospital.BANDS.tolist()}
        draw_prices(costs, prices, rule, style, longest=max(prices.values()))
        cheapest = min(prices, key=prices.__getitem__)
        costs.heading(f"Cheapest: from {cheapest}", style)

        treated = rule <= hospital.BANDS
        needless = round(PATIENTS * world[treated, 0].sum())
        missed = round(PATIENTS * world[~treated, 1].sum())
        return (
            f"Under {model} shift, treating from band {rule} costs {prices[rule]:,} per "
            f"{PATIENTS:,} patients: about {counted(needless, 'needless treatment')} and "
            f"{counted(missed, 'missed case')}. The cheapest rule treats from band {cheapest}."
        )

    return draw


def assumed_worlds() -> dict[str, np.ndarray]:
    """The new hospital under each assumption. A world does not depend on the rule."""
    known = hospital.problem(hospital.RULES[0])
    return {
        "covariate": sl.covariate_shift_risk(known).world,
        "label": sl.label_shift_risk(known).world,
    }


def price(rule: int, world: np.ndarray, missed_case: int = hospital.MISSED_CASE) -> int:
    return round(PATIENTS * hospital.problem(rule, missed_case).risk(world))


def band_panel(picture: Picture) -> Panel:
    """A unit square with a column for each band, as wide as its share of the new patients."""
    axes = picture.panel(0.09, 0.56, xlim=(0, 1), ylim=(0, 1))
    axes.set(xlabel="band", ylabel="share who are ill", yticks=[0, 0.5, 1])
    axes.set_xticks(LEFTS + WIDTHS / 2, [str(band) for band in hospital.BANDS])
    axes.tick_params(axis="x", length=0)
    return axes


def cost_panel(picture: Picture, rules: Sequence[int]) -> Panel:
    axes = picture.panel(0.72, 0.98, xlim=(0, 1), ylim=(len(rules) - 0.4, -0.6), xticks=[])
    axes.set_yticks(range(len(rules)), [f"from {rule}" for rule in rules])
    axes.set_xlabel(f"cost per {PATIENTS:,} patients")
    return axes


def draw_bands(axes: Panel, world: np.ndarray, rule: int, style: Style) -> None:
    """Cut each column, with its ill patients below. The rule's errors are dark."""
    for band, left, width, ill in zip(hospital.BANDS, LEFTS, WIDTHS, conditional(world)[:, 1]):
        treated = band >= rule
        for bottom, height, wrong in ((0, ill, not treated), (ill, 1 - ill, treated)):
            face = (style.colour, 1 if wrong else 0.15)
            axes.box((left, bottom), width, height, fc=face, ec="white", lw=1)
    edge = LEFTS[rule - 1]
    axes.plot([edge, edge], [0, 1.09], **TRUTH.line(linewidth=3), clip_on=False, zorder=5)
    axes.write(edge + 0.02, 1.06, "treat →", ha="left", weight="bold")
    if rule > hospital.BANDS[0]:
        axes.write(edge - 0.02, 1.06, "← leave", ha="right", weight="bold")


def draw_break_even(axes: Panel, missed_case: int = hospital.MISSED_CASE) -> None:
    height = hospital.break_even(missed_case)
    axes.plot([0, 1], [height, height], **TRUTH.line(linestyle="--", linewidth=1), zorder=5)
    axes.write(1.015, height, f"1/{1 + missed_case}", ha="left")


def draw_prices(axes: Panel, prices: dict[int, int], rule: int, style: Style, longest: int) -> None:
    """A bar for each rule, dark for the chosen one, with room for its figure."""
    for row, (band, cost) in enumerate(prices.items()):
        length = 0.72 * cost / longest
        axes.box((0, row - 0.3), length, 0.6, fc=(style.colour, 1 if band == rule else 0.3))
        axes.write(length + 0.03, row, f"{cost:,}", ha="left")
