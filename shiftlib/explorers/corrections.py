"""Explorers of the two corrections (chapters 2 and 3)."""

import numpy as np

import shiftlib as sl
from shiftlib import covariate, label
from shiftlib._display import counted
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider, stepped_slider
from shiftlib.figures.picture import COVARIATE, LABEL, SOURCE, TRUTH, Panel, Picture
from shiftlib.figures.tiles import draw_mosaic, square

# Multiples of five, so that whole rows can keep each cell's error rate exactly.
SOURCE_ROWS = [0, 5, 10, 25, 50, *range(100, 1000, 100), 950, 975, 990, 995, 1000]
FIVE_ROWS = np.array([[2, 3], [4, 1]])  # of each cell, labelled as in the worked example
NUDGE = 5  # target rows of 100, which is about one standard error
LOWEST, HIGHEST = -0.9, 1.7  # prevalences in view: the worked example gives -0.8 to 1.6


def covariate_shift() -> Explorer:
    """Move rows between the cells of either sample. The error rate of each cell stays."""
    target_a = count_slider("Target rows in a, of 100", 70, 100)
    source_a = stepped_slider("Source rows in a, of 1,000", 500, SOURCE_ROWS)
    tries = [
        Try("target_a", {}, "Move the target"),
        Try("source_a", {}, "Starve the source of a"),
        Try("target_a", {"source_a": 0}, "No source rows in a"),
    ]
    return Explorer(_covariate_scene, tries, target_a=target_a, source_a=source_a)


def label_shift() -> Explorer:
    """Move the target, or make the two classes look more alike."""
    target_a = count_slider("Target rows in a, of 100", 70, 100)
    class_0_in_a = count_slider("Class 0 rows in a, of 600", 200, 600, step=10)
    tries = [
        Try("target_a", {}, "Find the limits"),
        Try("class_0_in_a", {"target_a": 75}, "Make the classes alike"),
        Try("target_a", {"class_0_in_a": 450}, "Identical classes"),
    ]
    return Explorer(_label_scene, tries, target_a=target_a, class_0_in_a=class_0_in_a)


def _problem(source: np.ndarray | list, target_a: int) -> sl.Problem:
    return sl.Problem.from_counts(source, [target_a, 100 - target_a], [0, 1], cells=["a", "b"])


def _covariate_scene(picture: Picture) -> Draw:
    bars = picture.panel(0.09, 0.44, xlim=(-0.6, 1.6), ylim=(0, 1.18), ylabel="share of rows")
    bars.set_xticks([-0.2, 0.2, 0.8, 1.2], ["source", "target"] * 2, fontsize=9)
    bars.set_yticks([0, 0.5, 1])
    for cell, name in enumerate("ab"):
        bars.write(cell, -0.18, f"cell {name}")
    risk = picture.panel(0.56, 0.97, xlim=(-0.05, 1.05), ylim=(0, 1))
    risk.set(xlabel="target share of a", ylabel="target risk")
    rates = covariate.cell_rates(sl.worked_example())

    def draw(target_a: int, source_a: int) -> str:
        source_rows = np.array([[source_a], [1000 - source_a]])
        problem = _problem(FIVE_ROWS * source_rows // 5, target_a)
        p, q = conditional(problem.source.sum(axis=1)), conditional(problem.target)
        for cell in range(2):
            bars.box((cell - 0.38, 0), 0.36, p[cell], fc=SOURCE.colour)
            bars.box((cell + 0.02, 0), 0.36, q[cell], fc=COVARIATE.colour)
        try:
            estimate = sl.covariate_shift_risk(problem)
        except sl.NoSupport:
            return _draw_no_support(bars, risk, problem)
        for cell, weight in enumerate(estimate.weights):
            bars.write(cell, 1.1, f"weight {weight:.3g}", COVARIATE, weight="bold")
        spread = sl.bootstrap(problem, "covariate", rng=0)
        risk.plot([1, 0], rates, color=COVARIATE.colour, linewidth=1)
        risk.plot([q[0], q[0]], [spread.low, spread.high], **COVARIATE.line(), marker="_", ms=14)
        risk.plot(q[0], estimate.value, **COVARIATE.point(ms=5))
        risk.heading(f"Risk {estimate.value:.3f}", COVARIATE)
        worth = f"effective sample size {estimate.effective_sample_size:,.0f}"
        risk.write(0.5, 0.1, worth, COVARIATE)
        weight_a, weight_b = estimate.weights
        return (
            f"The weights {weight_a:.3g} and {weight_b:.3g} give a risk of {estimate.value:.3f}, "
            f"with {worth}. The vertical bar shows where the estimate would usually fall "
            f"with new samples of these sizes: {spread.low:.2f} to {spread.high:.2f}."
        )

    return draw


def _draw_no_support(bars: Panel, risk: Panel, problem: sl.Problem) -> str:
    empty = int(problem.source.sum(axis=1).argmin())
    share = conditional(problem.target)[0]
    ends = sl.sensitivity_bound(problem, 1)
    bars.write(empty, 1.1, "no weight exists", weight="bold")
    risk.plot([share, share], [ends.low, ends.high], "k_:", ms=12, clip_on=False)
    risk.heading("No support: only a range")
    return (
        f"The source has no rows in {problem.cells[empty]} and the target has some, so there is "
        f"no estimate. The risk could be anything from {ends.low:.2f} to {ends.high:.2f}."
    )


def _label_scene(picture: Picture) -> Draw:
    line = picture.panel(0.09, 0.55, xlim=(LOWEST, HIGHEST), ylim=(-0.03, 1.03))
    line.set(xlabel="prevalence π of class 1", ylabel="target share of a")
    line.axvspan(LOWEST, 0, color="0.92")
    line.axvspan(1, HIGHEST, color="0.92")
    line.write(LOWEST / 2, 0.96, "infeasible", SOURCE, fontstyle="italic")
    line.write((1 + HIGHEST) / 2, 0.04, "infeasible", SOURCE, fontstyle="italic")
    mosaic = square(picture, 0.67, 0.97, top=0.87)

    def draw(target_a: int, class_0_in_a: int) -> str:
        problem = _problem([[class_0_in_a, 300], [600 - class_0_in_a, 100]], target_a)
        u_0, u_1 = conditional(problem.source, WITHIN_CLASS)[0]
        share = target_a / 100
        line.axline((0, u_0), (1, u_1), color=LABEL.colour, linestyle=":", linewidth=1)
        line.plot([0, 1], [u_0, u_1], **LABEL.line())
        line.plot([LOWEST, HIGHEST], [share, share], color=TRUTH.colour, linewidth=1)
        try:
            estimate = sl.label_shift_risk(problem)
        except sl.NotIdentified:
            line.heading("The dashed line is flat")
            fits = "every prevalence fits" if share == u_1 else "no prevalence fits"
            mosaic.write(0.5, 0.5, f"The classes look alike:\n{fits}", size=11)
            return f"Both classes put {u_0:.0%} of their rows in a, so {fits}."
        except sl.Infeasible as error:
            assert error.prevalence is not None
            prevalence = error.prevalence[1]
            mosaic.write(0.5, 0.5, "Infeasible:\nno label-shift\nworld fits", size=13)
            # One decimal tells any limit from any whole percentage that lies outside it.
            limits = f"{min(u_0, u_1):.1%} to {max(u_0, u_1):.1%}"
            verdict = f"which is impossible: mixtures of the classes put {limits} of rows in a."
        else:
            prevalence = estimate.prevalence[1]
            draw_mosaic(mosaic, problem, estimate.world, LABEL, within=WITHIN_CLASS)
            mosaic.heading(f"Risk {estimate.value:.3f}", LABEL)
            verdict = f"and a risk of {estimate.value:.3f}."
        nudged = problem.target + np.array([[-NUDGE, NUDGE], [NUDGE, -NUDGE]])
        low, high = np.sort(label.prevalences(problem.source, conditional(nudged))[:, 1])
        line.box((low, share - NUDGE / 100), high - low, 2 * NUDGE / 100, fc=(LABEL.colour, 0.25))
        line.plot([prevalence, prevalence], [0, share], **LABEL.point(ls="-", lw=1, markevery=[1]))
        beyond = "" if LOWEST < prevalence < HIGHEST else " (off the chart)"
        line.heading(f"π = {prevalence:z.3f}{beyond}", LABEL)
        solved = f"the equation gives a prevalence of {prevalence:z.3f}"
        noise = f"A change of five rows (the shaded box) moves π by {(high - low) / 2:.2f}."
        return f"With {counted(target_a, 'row')} in a, {solved}, {verdict} {noise}"

    return draw
