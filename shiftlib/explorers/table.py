"""Explorers of the four numbers: on the worked example, and on any table (chapters 0 and 5)."""

from dataclasses import replace

import numpy as np

import shiftlib as sl
from shiftlib.explorers.controls import OpenEndedSlider
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider
from shiftlib.figures.picture import Picture
from shiftlib.figures.squares import draw_four_numbers, four_squares, two_decimals
from shiftlib.figures.tiles import require_two_by_two, short

TILES = "a_0", "a_1", "b_0", "b_1"  # the source's counts, by cell and then by class
SHORTEST_TRACK = 100  # rows, so that even a tiny table has room to grow
GOOD_CLASSIFIER = {"a_0": 570, "a_1": 30, "b_0": 100, "b_1": 300}
TRIES = [
    Try("target_a", {}, "Move the target"),
    Try("target_a", GOOD_CLASSIFIER | {"target_a": 15, "target_b": 10}, "A better classifier"),
    Try("target_b", {"b_0": 0, "b_1": 0}, "No source rows in b"),
]


def four_numbers() -> Explorer:
    """Move the target's share of a, and watch the worked example's four numbers."""
    example = sl.worked_example()

    def scene(picture: Picture) -> Draw:
        squares = four_squares(picture, example)

        def draw(target_a: int) -> str:
            target = np.array([target_a, 100 - target_a])
            risks = draw_four_numbers(squares, replace(example, target=target), two_decimals)
            return f"{target_a}% of the target is in a. {risks}"

        return draw

    tries = [
        Try("target_a", {"target_a": 50}, "No shift in sight"),
        Try("target_a", {"target_a": 75}, "The edge of label shift"),
    ]
    return Explorer(scene, tries, target_a=count_slider("Target's share of a, per cent", 70, 100))


def your_table(problem: sl.Problem | None = None) -> Explorer:
    """Slide or type any of a two-by-two problem's six counts, and watch its four numbers.

    It keeps the problem's names, predictions and loss. The default is the worked example.
    """
    opening = sl.worked_example() if problem is None else problem
    require_two_by_two(opening)

    def scene(picture: Picture) -> Draw:
        squares = four_squares(picture, opening)

        def draw(target_a: int, target_b: int, **tiles: int) -> str:
            source = np.reshape([tiles[name] for name in TILES], (2, 2))
            target = np.array([target_a, target_b])
            return draw_four_numbers(squares, replace(opening, source=source, target=target))

        return draw

    cells = [short(cell) for cell in opening.cells]
    classes = [short(label) for label in opening.classes]
    target_track = max(SHORTEST_TRACK, int(opening.target.sum()))
    source_track = max(SHORTEST_TRACK, int(opening.source.sum()))
    sliders = {}
    for name, cell, count in zip(("target_a", "target_b"), cells, opening.target):
        sliders[name] = OpenEndedSlider(f"Target rows in {cell}", int(count), target_track)
    for name, ((cell, label), count) in zip(TILES, np.ndenumerate(opening.source)):
        words = f"Source rows in {cells[cell]}, Y={classes[label]}"
        sliders[name] = OpenEndedSlider(words, int(count), source_track)
    return Explorer(scene, TRIES if problem is None else (), **sliders)
