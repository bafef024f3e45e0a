"""What every explorer shares: controls, a picture that is redrawn in part, and a sentence."""

from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
from anywidget import AnyWidget
from IPython.display import display
from matplotlib.artist import Artist
from PIL import Image
from traitlets import Bytes, Float, List, Unicode

from shiftlib.explorers.controls import knob, set_value, take_typed, values_of
from shiftlib.figures.picture import Picture, encoded, own_style, show

HERE = Path(__file__).parent
DEAD_VIEW = (HERE / "dead_view.html").read_text(encoding="utf-8")
# At this resolution JPEG looks the same as PNG and encodes several times faster.
JPEG = {"quality": 88, "subsampling": 0}
STILL_NOTICE = "This is a still picture. Run the chapter to bring its sliders."
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

Draw = Callable[..., str]  # takes the settings, adds to the picture, and says what it shows
Scene = Callable[[Picture], Draw]  # draws the parts that never move


class Try(NamedTuple):
    """A thing to try, and the button that sets it up."""

    move: str  # the one control to move
    settings: dict[str, Any]  # those that differ from the opening
    name: str  # what the button sets up, in a few words


class Frame(NamedTuple):
    value: bytes  # a JPEG


class Explorer(AnyWidget):
    """A scene under its controls. The first control is the main slider.

    The fixed parts are rendered once. A move restores those pixels, renders what `draw` adds, and
    removes it again, so nothing from one setting can linger into the next.
    """

    _esm = (HERE / "view.js").read_text(encoding="utf-8")
    _css = (HERE / "view.css").read_text(encoding="utf-8")

    # All that a view shows. The kernel holds it, so a view that opens later shows the same.
    knobs: List[dict] = List().tag(sync=True)
    set_ups: List[str] = List().tag(sync=True)
    marked = Unicode().tag(sync=True)  # the control that the reader is asked to move
    prompt = Unicode().tag(sync=True)
    jpeg = Bytes().tag(sync=True)
    sentence = Unicode().tag(sync=True)
    answered = Float().tag(sync=True)  # the id of the latest request

    _resetting = False  # several settings are changing at once, so wait for the last

    @own_style()
    def __init__(self, scene: Scene, tries: Sequence[Try] = (), **controls: widgets.Widget) -> None:
        super().__init__(set_ups=[f"{n}. {thing.name}" for n, thing in enumerate(tries, 1)])
        self.scene, self.tries, self.controls = scene, list(tries), controls
        self._opening = self.settings
        self._render_backdrop()
        for control in controls.values():
            control.observe(self.redraw, "value")
        self.on_msg(lambda _widget, request, _buffers: self.answer(**request))
        self.redraw()

    @property
    def main_slider(self) -> widgets.ValueWidget:
        return next(iter(self.controls.values()))

    @property
    def settings(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def image(self) -> Frame:
        return Frame(self.jpeg)

    def answer(self, action: str, name: str, value: Any, id: float) -> None:
        """Do what a view asks, and send all that changes in one message, even after an error."""
        with self.hold_sync():
            self.answered = id
            if action in ("move", "step"):
                control = self.controls[name]
                steps = values_of(control)
                # A step starts from our setting, which the view may not have heard of yet.
                place = value + (knob(name, control)["position"] if action == "step" else 0)
                control.value = steps[min(max(place, 0), len(steps) - 1)]  # a track may have shrunk
            elif action == "type":
                self.prompt = take_typed(self.controls[name], value)
            elif action == "set up":
                self.set_up(value)
            else:
                self.reset()

    def set_up(self, index: int) -> None:
        """Apply the settings of `tries[index]`, and mark the control to move."""
        self.apply(self.tries[index].settings, self.tries[index].move)

    def reset(self) -> None:
        self.apply({})

    def apply(self, settings: dict[str, Any], move: str | None = None) -> None:
        """Set these controls, put the others back as they opened, and then draw once."""
        self._resetting = True
        try:
            for name, value in (self._opening | settings).items():
                set_value(self.controls[name], value)
        finally:
            self._resetting = False
        self.redraw()
        if move:
            self.marked, self.prompt = move, f"Now move “{self.controls[move].description}”."

    @own_style()
    def redraw(self, change: dict | None = None) -> None:
        if self._resetting:
            return
        with self.hold_sync():
            self.marked = self.prompt = ""  # they spoke of the setting before this one
            self.knobs = [knob(name, control) for name, control in self.controls.items()]
            self.sentence, self.jpeg = self._render()

    def _render(self) -> tuple[str, bytes]:
        try:
            sentence = self._draw(**self.settings)
            self._picture.agg.restore_region(self._backdrop)
            for artist in sorted(self._artists(but=self._fixed), key=Artist.get_zorder):
                self._picture.draw_artist(artist)
        finally:
            for artist in self._artists(but=self._fixed):
                artist.remove()
        return sentence, encoded(self._pixels(), "JPEG", **JPEG)

    def _render_backdrop(self) -> None:
        self._picture = Picture()
        self._draw = self.scene(self._picture)
        for axes in self._picture.axes:
            axes.set_autoscale_on(False)
        self._picture.agg.draw()
        self._fixed = set(self._artists())
        self._backdrop = self._picture.agg.copy_from_bbox(self._picture.bbox)

    def _artists(self, but: Container[Artist] = ()) -> list[Artist]:
        return [one for axes in self._picture.axes for one in axes.get_children() if one not in but]

    def _pixels(self) -> Image.Image:
        size, pixels = self._picture.agg.get_width_height(), self._picture.agg.buffer_rgba()
        return Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)

    def _ipython_display_(self) -> None:
        """The present picture, for when there is no kernel, and then the view, which hides it.

        In a single output, JupyterLab would prefer a dead widget to the picture.
        """
        show(encoded(self._pixels().convert("RGB"), "PNG"), self.sentence, notice=STILL_NOTICE)
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({WIDGET_VIEW: view}, raw=True)
        display({"text/html": DEAD_VIEW}, metadata={"role": "live"}, raw=True)


def count_slider(words: str, value: int, most: int, step: int = 1) -> widgets.IntSlider:
    """A whole number from 0 to `most`."""
    return widgets.IntSlider(value, 0, most, step, description=words)


def stepped_slider(words: str, value: float, steps: Sequence[float]) -> widgets.SelectionSlider:
    """One of `steps`."""
    options = [(f"{step:,.10g}" if step < float("inf") else "no limit", step) for step in steps]
    return widgets.SelectionSlider(options=options, index=steps.index(value), description=words)


def choice(words: str, options: dict[str, Any]) -> widgets.ToggleButtons:
    return widgets.ToggleButtons(options=list(options.items()), description=words)
