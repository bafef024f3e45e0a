"""Explorers with no kernel: every frame is drawn here, by the explorer, and the page picks one.

A track is the frames of one control. Track 0 is the main control, and track n is thing to try n.
"""

import functools
import io
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
from PIL import Image

from shiftlib import explorers
from shiftlib.explorers.mechanism import Draw, Explorer, Scene, Try, count_slider, values_of
from shiftlib.figures.picture import Picture, own_style
from teaching import panels
from teaching.layout import Box, merged, panel_boxes, writing_boxes
from teaching.pictures import both_layouts, full_width, raw_html

Settings = dict[str, Any]
WEBP = {"quality": 70, "method": 2}  # the smallest files that keep the type sharp and build fast


class Film(NamedTuple):
    """A picture for each frame, in the files `place`/0.webp, `place`/1.webp and so on."""

    place: str
    size: tuple[int, int]
    boxes: list[Box]  # the panels, with room for what any frame writes on them
    sentences: list[str]

    def file(self, frame: int) -> str:
        return f"{self.place}/{frame}.webp"


class Recording(NamedTuple):
    tracks: list[dict[str, Any]]
    wide: Film
    narrow: Film  # for a phone


def player(name: str, folder: Path, tries: Sequence[int] | None = None, phone: bool = True) -> str:
    """An explorer on its main control, able to play these things to try (from 1), or all."""
    all_tracks, wide, narrow = record(name, folder)
    numbers = range(len(all_tracks)) if tries is None else [0, *tries]
    tracks = {number: all_tracks[number] for number in numbers}
    used = {frame for track in tracks.values() for row in track["frames"] for frame in row}
    frames = {n: {"sentence": wide.sentences[n], "wide": wide.file(n)} for n in sorted(used)}
    pieces = ""
    if phone:
        pieces = panels.stacked(narrow.file(0), narrow.size, narrow.boxes)
        for number, frame in frames.items():
            frame["narrow"] = narrow.file(number)
    data = escape(json.dumps({"name": name, "tracks": tracks, "frames": frames}))
    opening = wide.sentences[0]
    return raw_html(
        f'<div class="explorer" data-prevent-swipe data-explorer="{data}">\n'
        f'<div class="knobs"></div>{both_layouts(wide.file(0), wide.size, pieces, opening)}\n'
        f'<p class="sentence" aria-live="polite">{escape(opening)}</p></div>'
    )


def still(name: str, folder: Path) -> str:
    """An explorer as it opens, for paper."""
    explorer: Explorer = getattr(explorers, name)()
    image = Image.open(io.BytesIO(explorer.image.value))
    caption = raw_html(f"<p>{escape(explorer.sentence)}</p>")
    return f"{full_width(image, explorer.sentence, folder)}\n\n{caption}"


@functools.cache  # a chapter and a deck show the same frames
def record(name: str, folder: Path) -> Recording:
    """Draw each distinct setting once. Frame 0 is the explorer as it opens."""
    explorer: Explorer = getattr(explorers, name)()
    shots = [explorer.settings]
    main = Try(next(iter(explorer.controls)), {}, "Reset")
    tracks = [_track(explorer, thing, shots) for thing in [main, *explorer.tries]]
    wide = narrow = _film(explorer.scene, shots, 1, folder, f"frames/{name}")
    factor = _narrowing(explorer)
    if factor < 1:
        narrow = _film(explorer.scene, shots, factor, folder, f"frames/{name}/narrow")
    return Recording(tracks, wide, narrow)


def _track(explorer: Explorer, thing: Try, shots: list[Settings]) -> dict[str, Any]:
    """What explorer.js needs to play one control. Settings not yet in `shots` are added to it.

    `frames[step][option]` is a frame's number. Only a game has more than one option: it has a
    final choice, whose option 0 stands for "not yet".
    """
    start = explorer.settings | thing.settings
    control = explorer.controls[thing.move]
    values = values_of(control)
    final = getattr(explorer, "final_choice", None)
    options: list[Settings] = [{}]
    choice = None
    if final:
        chooser = explorer.controls[final]
        options = [{final: value} for value in values_of(chooser)]
        choice = {"control": chooser.description, "labels": _labels(chooser)}

    def frame(settings: Settings) -> int:
        if settings not in shots:
            shots.append(settings)
        return shots.index(settings)

    return {
        "name": thing.name,
        "control": control.description,
        "buttons": isinstance(control, widgets.ToggleButtons),
        "labels": _labels(control),
        "start": values.index(start[thing.move]),
        "choice": choice,
        "frames": [
            [frame(start | {thing.move: value} | option) for option in options] for value in values
        ],
        "held": [
            f"{other.description}: {_label(other, start[key])}"
            for key, other in explorer.controls.items()
            if key not in (thing.move, final)
        ],
    }


def _labels(control: widgets.ValueWidget) -> list[str]:
    return [_label(control, value) for value in values_of(control)]


def _label(control: widgets.ValueWidget, value: Any) -> str:
    if hasattr(control, "options"):
        return next(label for label, option in control.options if option == value)
    return f"{value:,}"


@own_style()
def _narrowing(explorer: Explorer) -> float:
    """How far the explorer's opening picture must, and can, be narrowed for a phone."""
    picture = Picture()
    draw = explorer.scene(picture)
    draw(**explorer.settings)
    return panels.narrow(picture)


def _film(scene: Scene, shots: list[Settings], factor: float, folder: Path, place: str) -> Film:
    """Play the shots through an explorer whose one control is the number of the frame."""
    boxes: set[Box] = set()

    def numbered(picture: Picture) -> Draw:
        draw = scene(picture)
        panels.shrink(picture, factor)
        boxes.update(panel_boxes(picture))

        def draw_frame(frame: int) -> str:
            sentence = draw(**shots[frame])
            boxes.update(writing_boxes(picture))
            return sentence

        return draw_frame

    counter = count_slider("Frame", 0, len(shots))
    projector = Explorer(numbered, frame=counter)
    (folder / place).mkdir(parents=True)
    sentences = []
    for frame in range(len(shots)):
        counter.value = frame
        image = Image.open(io.BytesIO(projector.image.value))
        image.save(folder / place / f"{frame}.webp", "WEBP", **WEBP)
        sentences.append(projector.sentence)
    return Film(place, image.size, merged(boxes), sentences)
