"""Chapter 10's explorer: a budget of labels, spread over two cells."""

import numpy as np

import shiftlib as sl
from shiftlib._display import counted
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider, stepped_slider
from shiftlib.figures.charts import against_truth
from shiftlib.figures.picture import BOUND, SOURCE, Picture
from shiftlib.figures.tiles import draw_labels, square
from shiftlib.labelling import interval

TARGET_ROWS = 1_000_000  # so many that the shares add no noise of their own


def spend_labels() -> Explorer:
    """Move a budget of labels between the cells of the label-shift world.

    Luck is removed: each cell shows exactly its true error rate, even if that is no whole number
    of errors.
    """
    share = count_slider("Labels spent in a, per cent", 50, 100, step=5)
    budget = stepped_slider("Budget", 100, [20, 40, 100, 200, 400, 1000, 1600])
    tries = [
        Try("share", {}, "Even split"),
        Try("share", {"share": 10}, "Most labels in b"),
        Try("budget", {}, "Larger budgets"),
    ]
    return Explorer(_scene, tries, share=share, budget=budget)


def _scene(picture: Picture) -> Draw:
    problem = sl.worked_example()
    hidden = sl.label_shift_risk(problem)
    q, e = conditional(problem.target), mean_loss(hidden.world, problem.losses, WITHIN_CELL)
    least, most = problem.losses.min(axis=WITHIN_CELL), problem.losses.max(axis=WITHIN_CELL)
    lefts, cuts = q.cumsum() - q, conditional(hidden.world)[:, 0]

    mosaic = square(picture, 0.07, 0.39, top=0.9)
    mosaic.heading("● error    ○ correct")
    for left, width, cut, losses in zip(lefts, q, cuts, problem.losses):
        for bottom, height, wrong in ((0, cut, losses[0]), (cut, 1 - cut, losses[1])):
            face = (BOUND.colour, 0.5 if wrong else 0.12)
            mosaic.box((left, bottom), width, height, fc=face, ec="white", lw=1.5)

    risks = against_truth(picture, ["audit", "errors\n÷ labels"], hidden.value, xlim=(0, 1))

    def draw(share: int, budget: int) -> str:
        in_a = round(budget * share / 100)
        n = np.array([in_a, budget - in_a])
        for cell, name in enumerate(problem.cells):
            filled_above = problem.predicted[cell] == 0
            draw_labels(
                mosaic, (lefts[cell], q[cell]), n[cell], cuts[cell], filled_above=filled_above
            )
            mosaic.write(lefts[cell] + q[cell] / 2, -0.08, f"{n[cell]:,} in {name}")

        # `audit` takes whole counts of errors, whose rounding would make the width zigzag.
        low, high = interval(TARGET_ROWS * q, e, n, least, most, level=0.95)
        risks.interval(0, q @ e if n.all() else None, (low, high), BOUND)
        risks.write(hidden.value - 0.03, -0.25, f"{high - low:.3f} wide", BOUND, ha="right")
        plain_count = n @ e / budget
        risks.interval(1, plain_count, (), SOURCE)

        if n.all():
            audit = f"gives {q @ e:.3f}, in an interval {high - low:.3f} wide"
        else:
            audit = (
                f"can only say {low:.3f} to {high:.3f}, because {q[n == 0].sum():.0%} of the "
                "target is in a cell with no labels"
            )
        return (
            f"With {counted(in_a, 'label')} in a and {n[1]:,} in b, the audit {audit}. "
            f"Dividing all the errors by all the labels gives {plain_count:.3f}."
        )

    return draw
