"""What the explorers and pictures of chapters 10 and 11 say."""

import re

import numpy as np
import pytest
from scipy.stats import binomtest

import shiftlib as sl
from shiftlib import explorers, figures
from shiftlib.figures.picture import Picture
from tests.exploring import apply, check_promises

PROMISES = {
    # The error rates are 66/70 and 8/30, so n labels in a and k in b give an interval about
    # 3.92 sqrt(0.0264 / n + 0.0176 / k) wide: 0.116 at 55:45, and 0.127 at 75:25. The allowance
    # for small counts adds up to 0.004 with 100 labels.
    "spend_labels": [
        {
            50: r"audit gives 0\.740.* labels gives 0\.605",
            55: r"0\.11[6-9] wide",
            75: r"0\.1(2[7-9]|3[01]) wide",
        },
        {
            10: r"audit gives 0\.740.* labels gives 0\.334",
            # Wilson's interval for 26.7 of 100 is 0.190 to 0.361, and b is 0.3 of the target.
            0: r"can only say 0\.057 to 0\.808, because 70% of the target",
        },
        {100: r"0\.1(1[6-9]|20) wide", 400: r"0\.05[89] wide", 1600: r"0\.029 wide"},
    ],
    # The grades hold 261.5, 190, 169.5, 182.5 and 196.5 of 1,000 patients. At the old hospital
    # 0.011, 0.074, 0.250, 0.580 and 0.899 of them were ill.
    "move_the_threshold": [
        {3: "costs 309 .* 224 needless treatments and 17 missed cases. The cheapest .* grade 3"},
        {2: "costs 308 .* cheapest .* grade 2", 4: "costs 804"},
        # Grade 2 had 1,153 healthy patients to 92 ill, which is 12.5 to 1.
        {1: "cheapest .* grade 4", 12: "cheapest .* grade 3", 13: "cheapest .* grade 2"},
    ],
    "make_the_decision": [
        {60: f"Hospital {seed}. .* of 30 in grade 2, .* of 30 in grade 3. Buy more"}
        for seed in (2, 4, 6)
    ],
}


@pytest.mark.parametrize("name", PROMISES)
def test_one_control_reaches_what_each_thing_to_try_promises(name):
    check_promises(getattr(explorers, name)(), PROMISES[name])


def test_one_label_is_singular():
    explorer = explorers.spend_labels()
    explorer.apply({"share": 5, "budget": 20})
    assert "With 1 label in a and 19 in b" in explorer.sentence


@pytest.mark.parametrize("budget", [20, 100, 400])
def test_the_width_falls_to_neymans_split_and_then_rises(budget):
    explorer, widths = explorers.spend_labels(), []
    for share in range(5, 100, 5):
        explorer.apply({"share": share, "budget": budget})
        estimate, width = re.search(
            r"gives (\S+), in an interval (\S+)", explorer.sentence
        ).groups()
        assert estimate == "0.740"
        widths.append(float(width))
    best = np.argmin(widths)
    assert 5 + 5 * best in (55, 60)  # sqrt(0.0264) : sqrt(0.0176) is 55 : 45
    assert (np.diff(widths[: best + 1]) <= 0).all() and (np.diff(widths[best:]) >= 0).all()


# Grades 2 and 3 hold 190 and 169.5 of 1,000 patients. If a share p of a grade is ill, treating it
# saves 6p - 1 for each of them. The shares are 0.034 and 0.129 in hospital 2, 0.492 and 0.802 in
# hospital 4, and 0.120 and 0.362 in hospital 6. Rounding may move a cost by 1.
@pytest.mark.parametrize(
    ("seed", "outcomes"),
    [
        (2, ["costs 1(89|90) more", "costs 3[89] more", "is the best"]),
        (4, ["is the best", "costs 37[01] more", "costs 1,01[67] more"]),
        (6, ["costs 5[34] more", "is the best", "costs 19[89] more"]),
    ],
)
def test_what_each_choice_costs(seed, outcomes):
    game = explorers.make_the_decision()
    for rule, outcome in zip((2, 3, 4), outcomes):
        game.reset()
        apply(game, seed=seed, rule=rule)
        assert re.search(outcome, game.sentence)


def test_the_first_choice_in_a_hospital_stands_until_reset():
    game = explorers.make_the_decision()
    game.set_up(1)
    apply(game, labels=40, rule=3)
    verdict, played = game.sentence, {"labels": 40, "rule": 3, "seed": 4}
    assert game.controls["rule"].disabled and game.controls["labels"].disabled
    for second_thought in ({"rule": 2}, {"rule": 0}, {"labels": 400}):
        apply(game, **second_thought)
        assert (game.settings, game.sentence) == (played, verdict)
    apply(game, seed=5)
    assert not game.controls["rule"].disabled
    apply(game, seed=4)
    assert game.settings == played
    game.set_up(0)
    game.set_up(1)
    assert game.settings == played and game.controls["rule"].disabled
    game.reset()
    game.set_up(1)
    assert game.settings["rule"] == 0 and not game.controls["rule"].disabled


def test_a_hospital_keeps_the_labels_bought_in_it_until_reset():
    game = explorers.make_the_decision()
    game.set_up(0)
    apply(game, labels=40)
    for come_back in (lambda: game.set_up(0), lambda: apply(game, seed=2)):
        game.set_up(1)
        assert game.settings["labels"] == 10
        come_back()
        assert game.settings == {"labels": 40, "rule": 0, "seed": 2}
    game.reset()
    game.set_up(0)
    assert game.settings["labels"] == 10


def panels_of(explorer, **settings):
    picture = Picture()
    explorer.scene(picture)(**explorer.settings | settings)
    return picture.axes


def test_the_ill_are_on_top_as_class_1_is_in_every_mosaic():
    columns, _ = panels_of(explorers.move_the_threshold(), rule=1)  # the healthy are the errors
    tiles = [tile for tile in columns.patches if tile.get_facecolor()[3] == 1]
    bottoms = [tile.get_window_extent().ymin for tile in tiles]
    assert bottoms == pytest.approx([columns.bbox.ymin] * 5)


@pytest.mark.parametrize("rule", [0, 2])
def test_the_games_words_clear_its_bars_and_its_tiles_lie_under_the_dashed_line(rule):
    columns, costs = panels_of(explorers.make_the_decision(), rule=rule)
    words, bars = ([one.get_window_extent() for one in all] for all in (costs.texts, costs.patches))
    assert not any(word.count_overlaps(bars) for word in words)
    assert max(word.xmax for word in words) < costs.figure.bbox.xmax
    picture = Picture()
    explorers.make_the_decision().scene(picture)
    assert not picture.axes[0].lines  # a line in the backdrop is painted over by every frame
    (dashed,) = [line for line in columns.lines if line.get_linestyle() == "--"]
    assert dashed.get_zorder() > max(tile.get_zorder() for tile in columns.patches)


def test_another_hospital_starts_a_new_game_and_never_shows_its_truth():
    game, captions = explorers.make_the_decision(), []
    apply(game, labels=60, rule=3)
    assert "truth" in game.sentence
    game.observe(lambda change: captions.append(change.new), "sentence")
    apply(game, seed=7)
    assert game.settings == {"labels": 10, "seed": 7, "rule": 0}
    (only,) = captions
    assert only.startswith("Hospital 7.") and "truth" not in only


def test_enough_labels_clear_the_line_in_hospital_6():
    game, clear = explorers.make_the_decision(), []
    for labels in (10, 100, 200, 400):
        game.apply({"seed": 6, "labels": labels})
        counts = re.findall(r"(\d+) of (\d+)", game.sentence)
        two, three = (binomtest(*map(int, c)).proportion_ci(method="wilson") for c in counts)
        clear.append(two.high < 1 / 6 < three.low)
    assert any(clear) and not clear[0]


@pytest.mark.parametrize(("predictions", "errors"), [([0, 1], [33, 4]), ([1, 0], [2, 11])])
def test_a_dot_for_each_label_and_a_filled_one_for_each_error(predictions, errors):
    problem = sl.Problem.from_counts([[200, 300], [400, 100]], [70, 30], predictions)
    dots = figures.labels_on_the_mosaic(problem, [[2, 33], [4, 11]]).axes[0]
    counts = {"black": [], "white": []}
    for line in dots.lines:
        if line.get_marker() == "o":
            counts[line.get_markerfacecolor()].append(len(line.get_xdata()))
    assert counts == {"black": errors, "white": [35 - errors[0], 15 - errors[1]]}


def test_the_slices_give_each_worlds_precision_and_recall():
    alt = figures.precision_and_recall(sl.worked_example()).alt
    shown = [float(number) for number in re.findall(r"0\.\d+", alt)]
    assert shown == pytest.approx([1 / 5, 1 / 4, 1 / 5, 1 / 8, 11 / 15, 1 / 4], abs=5e-4)


def test_the_pictures_refuse_what_they_cannot_draw():
    with pytest.raises(sl.InvalidInput, match="both cells"):
        figures.labels_on_the_mosaic(sl.worked_example(), [[0, 0], [4, 11]])
    flipped = sl.Problem.from_counts([[200, 300], [400, 100]], [70, 30], [1, 0])
    with pytest.raises(sl.InvalidInput, match="second cell"):
        figures.precision_and_recall(flipped)
