"""The game of chapter 11: buy labels, choose a rule, and only then see the truth."""

from typing import Any

import numpy as np

from shiftlib import hospital, share_interval
from shiftlib._tables.rates import conditional
from shiftlib.explorers import bands
from shiftlib.explorers.mechanism import Draw, Explorer, Try, choice, count_slider, stepped_slider
from shiftlib.figures.labels import draw_labels
from shiftlib.figures.picture import BOUND, SOURCE, STYLES, Panel, Picture

HOSPITALS = (2, 4, 6)  # each has another best rule
NOT_YET = 0


class Game(Explorer):
    """An explorer in which the first choice in each hospital stands, until Reset."""

    final_choice = "rule"  # the site shows this control beside every slider

    def __init__(self, *arguments: Any, **controls: Any) -> None:
        self._played: dict[int, dict[str, int]] = {}  # by hospital, the settings at its choice
        super().__init__(*arguments, **controls)

    def set_up(self, index: int) -> None:
        seed = self.tries[index].settings["seed"]
        if seed in self._played:
            self.apply(self._played[seed])
        else:
            super().set_up(index)

    def reset(self) -> None:
        self._played.clear()
        super().reset()

    def redraw(self, change: dict | None = None) -> None:
        if self._resetting:
            return
        seed, chosen = self.settings["seed"], self.settings["rule"] != NOT_YET
        if change and seed in self._played:
            self.apply(self._played[seed])
        elif change and change["owner"] is self.controls["seed"]:
            self.apply({"seed": seed})  # or the last choice would give this hospital's truth away
        else:
            if change and chosen:
                self._played[seed] = self.settings
            self.controls["labels"].disabled = self.controls["rule"].disabled = chosen
            super().redraw()


def make_the_decision() -> Explorer:
    """Play in a simulated hospital whose truth is hidden until you choose.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.make_the_decision().sentence
    'Hospital 1. Found ill: ... of 5 in band 2, ...'
    """
    labels = stepped_slider("Labels bought", 10, [0, 10, 20, 40, 60, 100, 200, 400])
    labels.layout.flex = "1 1 385px"  # leave room for the choice on its line
    rules = {f"band {band}": band for band in hospital.RULES}
    rule = choice("Treat from", {"not yet": NOT_YET} | rules)
    tries = [Try("labels", {"seed": seed}, f"Hospital {seed}") for seed in HOSPITALS]
    return Game(_scene, tries, labels=labels, rule=rule, seed=count_slider("Hospital", 1, 100))


def _scene(picture: Picture) -> Draw:
    columns = bands.band_panel(picture)
    bands.draw_break_even(columns)
    costs = bands.cost_panel(picture, hospital.RULES)
    assumed = {
        model: [bands.price(rule, world) for rule in hospital.RULES]
        for model, world in bands.assumed_worlds().items()
    }
    old_shares = conditional(hospital.problem(hospital.RULES[0]).source)[:, 1]

    def draw(labels: int, rule: int, seed: int) -> str:
        counts = hospital.buy_labels(seed, labels)
        found = [
            f"{counts[band - 1, 1]} of {counts[band - 1].sum()} in band {band}"
            for band in hospital.OPEN_BANDS
        ]
        seen = f"Hospital {seed}. Found ill: {', and '.join(found)}."
        if rule == NOT_YET:
            _draw_evidence(columns, counts, old_shares)
            _draw_assumed_prices(costs, assumed)
            return f"{seen} Buy more labels, or choose where to start treating. You choose once."

        world = hospital.hidden_world(seed)
        prices = {band: bands.price(band, world) for band in hospital.RULES}
        extra = prices[rule] - min(prices.values())
        bands.draw_bands(columns, world, rule, BOUND)
        bands.draw_prices(costs, prices, rule, BOUND, longest=max(prices.values()))
        costs.heading(f"{extra:,} above the best" if extra else "You chose the best", BOUND)
        outcome = f"costs {extra:,} more per 1,000 patients than" if extra else "is"
        return (
            f"{seen} The columns now show the truth. "
            f"Treating from band {rule} {outcome} the best of the three."
        )

    return draw


def _draw_evidence(axes: Panel, counts: np.ndarray, old_shares: np.ndarray) -> None:
    """Uncut columns, the old hospital's cuts, and each open band's labels with their interval."""
    axes.heading("● ill    ○ healthy    ┈ old hospital")
    for band, left, width in zip(hospital.BANDS, bands.LEFTS, bands.WIDTHS):
        axes.box((left, 0), width, 1, fill=False, ec=SOURCE.colour, lw=1, clip_on=False)
        axes.plot([left, left + width], [old_shares[band - 1]] * 2, **SOURCE.line())
        if band not in hospital.OPEN_BANDS:
            verdict = "leave" if band < min(hospital.OPEN_BANDS) else "treat"
            axes.write(left + width / 2, 0.36, verdict, SOURCE)
            continue
        ill, labels = counts[band - 1, 1], counts[band - 1].sum()
        low, high = share_interval(ill, labels, interval="wilson")
        axes.box((left, low), width, float(high - low), fc=(BOUND.colour, 0.3))
        draw_labels(axes, (left, width), labels, ill / max(labels, 1), filled_above=False)


def _draw_assumed_prices(axes: Panel, assumed: dict[str, list[int]]) -> None:
    """What each rule would cost if an assumption held, which is all that is known so far."""
    axes.heading("Truth: hidden")
    longest = max(max(prices) for prices in assumed.values())
    for offset, (model, prices) in zip((-0.2, 0.2), assumed.items()):
        for row, cost in enumerate(prices):
            length = 0.72 * cost / longest
            axes.box((0, row + offset - 0.17), length, 0.34, fc=(STYLES[model].colour, 0.3))
            words = f"{cost:,} if {model} shift"
            axes.write(0.03, row + offset, words, ha="left", size=9)
