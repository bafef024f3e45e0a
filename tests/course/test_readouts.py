"""What the box beside a slider makes of typed text. Its keys are tested in a browser."""

import math

import pytest

from shiftlib.explorers.mechanism import Explorer, count_slider, open_slider, stepped_slider

SLIDERS = {
    "tens": lambda: count_slider("Rows", 200, 2000, step=10),
    "open": lambda: open_slider("Rows", 200, 1000),
    "steps": lambda: stepped_slider("Rows", 200, [0.5, 200, 1600, math.inf]),
}


def explorer_and_box(kind):
    explorer = Explorer(lambda picture: lambda rows: f"{rows}", rows=SLIDERS[kind]())
    return explorer, explorer.children[0].children[0].box


@pytest.mark.parametrize(
    ("kind", "typed", "applied", "shown", "said"),
    [
        ("tens", "1,200", 1200, "1,200", ""),
        ("tens", " 1 200 ", 1200, "1,200", ""),
        ("tens", "90%", 90, "90", ""),
        ("tens", "207", 210, "210", "nearest setting is 210"),
        ("tens", "201", 200, "200", "nearest setting is 200"),
        ("tens", "2500", 2000, "2,000", "nearest setting is 2,000"),
        ("tens", "-4", 0, "0", "nearest setting is 0"),
        ("open", "1800", 1800, "1,800", ""),
        ("open", "2e9", 2 * 10**9, "2,000,000,000", ""),
        ("open", "1e999", 10**15, f"{10**15:,}", "nearest"),
        ("steps", ".5", 0.5, "0.5", ""),
        ("steps", "1500", 1600, "1,600", "nearest setting is 1,600"),
        ("steps", "no limit", math.inf, "no limit", ""),
        *[("open", text, 200, "200", "not a number") for text in ("", "many", "1,5", "nan")],
    ],
)
def test_a_box_shows_what_is_applied_and_says_if_that_is_not_what_was_typed(
    kind, typed, applied, shown, said
):
    explorer, box = explorer_and_box(kind)
    box.value = typed
    assert (explorer.sentence, box.value) == (f"{applied}", shown)
    assert said in explorer.prompt.value and bool(said) == bool(explorer.prompt.value)
    explorer.reset()
    assert (explorer.sentence, box.value, explorer.prompt.value) == ("200", "200", "")


def test_a_track_grows_for_a_typed_count_stays_during_a_drag_and_shrinks_on_reset():
    explorer, box = explorer_and_box("open")
    box.value = "1800"
    explorer.main_slider.value = 5
    assert (explorer.main_slider.max, box.value) == (1800, "5")
    explorer.reset()
    assert explorer.main_slider.max == 1000


def test_a_locked_slider_locks_its_box():
    explorer, box = explorer_and_box("steps")
    explorer.main_slider.disabled = True
    assert box.disabled
