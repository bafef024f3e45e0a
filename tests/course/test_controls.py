"""What the box beside a slider makes of typed text. Its keys are tested in a browser."""

import math

import pytest

from shiftlib.explorers.controls import OpenEndedSlider
from shiftlib.explorers.mechanism import Explorer, Try, count_slider, stepped_slider

SLIDERS = {
    "tens": lambda: count_slider("Rows", 200, 2000, step=10),
    "open": lambda: OpenEndedSlider("Rows", 200, 1000),
    "steps": lambda: stepped_slider("Rows", 200, [0.5, 200, 1600, math.inf]),
}


def explorer_of(kind):
    tries = [Try("rows", {}, "Move it")]
    return Explorer(lambda picture: lambda rows: f"{rows}", tries, rows=SLIDERS[kind]())


def ask(explorer, action, value=None):
    """Make a request as a view does, and give what the box then shows."""
    explorer.answer(action, "rows", value, id=0.5)
    return explorer.knobs[0]["text"]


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
    explorer = explorer_of(kind)
    assert (ask(explorer, "type", typed), explorer.sentence) == (shown, f"{applied}")
    assert said in explorer.prompt and bool(said) == bool(explorer.prompt)
    assert (ask(explorer, "reset"), explorer.sentence, explorer.prompt) == ("200", "200", "")


def test_a_track_grows_for_a_typed_count_stays_during_a_drag_and_shrinks_on_reset():
    explorer, drawn = explorer_of("open"), []
    explorer.observe(lambda change: drawn.append(change.new), "sentence")
    ask(explorer, "type", "1800")
    assert (ask(explorer, "move", 1500), explorer.knobs[0]["last"]) == ("1,500", 1800)
    ask(explorer, "type", "1200")
    assert drawn == ["1800", "1500", "1200"]
    ask(explorer, "reset")
    assert explorer.knobs[0]["last"] == 1000
    assert ask(explorer, "move", 1100) == "1,000"


@pytest.mark.parametrize("cause", [("type", "many"), ("type", "207"), ("set up", 0)])
@pytest.mark.parametrize("next_step", [("move", 3), ("type", "30")])
def test_a_message_ends_with_the_next_step(cause, next_step):
    explorer = explorer_of("tens")
    ask(explorer, *cause)
    assert explorer.prompt
    assert (ask(explorer, *next_step), explorer.prompt, explorer.marked) == ("30", "", "")


def test_a_request_that_fails_is_still_answered_so_that_the_view_goes_on(monkeypatch):
    explorer, sent = Explorer(lambda _: lambda rows: f"{1 / rows}", rows=SLIDERS["tens"]()), []
    monkeypatch.setattr(explorer, "send_state", sent.extend)
    with pytest.raises(ZeroDivisionError):
        ask(explorer, "move", 0)
    assert "answered" in sent
