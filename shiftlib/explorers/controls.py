"""What a control shows, and what it makes of a move or of typed text.

The controls of ipywidgets hold and check the settings. `view.js` draws them, because their own
boxes keep text that they never apply, and read "1,200" as 1.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

MOST_ROWS = 10**15  # six such counts are still exact in the browser and in NumPy
THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+(\.\d*)?")


class OpenEndedSlider(widgets.IntSlider):
    """A slider whose track grows to hold whatever count is typed."""

    def __init__(self, words: str, value: int, most: int) -> None:
        super().__init__(value, 0, max(most, value), description=words)
        self.usual_max = self.max


def knob(name: str, control: widgets.ValueWidget) -> dict[str, Any]:
    """All that the view needs to draw a control."""
    steps = values_of(control)
    buttons = isinstance(control, widgets.ToggleButtons)
    return {
        "name": name,
        "words": control.description,
        "options": [label for label, _ in control.options] if buttons else None,
        "position": control.value // control.step if isinstance(steps, range) else control.index,
        "last": len(steps) - 1,
        "text": _shown(control),
        "disabled": control.disabled,
    }


def values_of(control: widgets.ValueWidget) -> Sequence[Any]:
    """Every value that a control can take, in order."""
    if isinstance(control, widgets.IntSlider):
        return range(control.min, control.max + 1, control.step)
    return [value for _, value in control.options]


def take_typed(slider: widgets.ValueWidget, text: str) -> str:
    """Move to the nearest setting, and say so if that is not what was typed."""
    number = _number_in(text)
    if number is None:
        return f"That is not a number, so it stays at {_shown(slider)}."
    set_value(slider, _nearest_value(slider, number))
    return "" if slider.value == number else f"The nearest setting is {_shown(slider)}."


def set_value(control: widgets.ValueWidget, value: Any) -> None:
    if isinstance(control, OpenEndedSlider):
        with control.hold_trait_notifications():  # so that no picture has a clipped count
            control.max, control.value = max(control.usual_max, value), value
    else:
        control.value = value


def _shown(slider: widgets.ValueWidget) -> str:
    if isinstance(slider, widgets.IntSlider):
        return f"{slider.value:,}"
    return next(label for label, value in slider.options if value == slider.value)


def _number_in(text: str) -> float | None:
    """A comma separates thousands, so "1,5" is no number."""
    text = text.strip().removesuffix("%").strip()
    if text == "no limit":
        return math.inf
    if THOUSANDS.fullmatch(text):
        text = re.sub("[, ]", "", text)
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def _nearest_value(slider: widgets.ValueWidget, number: float) -> float:
    if isinstance(slider, widgets.IntSlider):
        most = MOST_ROWS if isinstance(slider, OpenEndedSlider) else slider.max
        inside = min(max(number, slider.min), most)
        return slider.step * round(inside / slider.step)
    steps = values_of(slider)
    inside = min(max(number, min(steps)), max(steps))
    return inside if inside in steps else min(steps, key=lambda step: abs(step - inside))
