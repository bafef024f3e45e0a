"""Each explorer against `interact` drawing the same picture on a new figure, in JupyterLab."""

import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import ipywidgets
import nbformat
from IPython.core.pylabtools import print_figure
from IPython.display import Image, display

from benchmarks.timing import header, row
from shiftlib import explorers
from shiftlib.explorers.mechanism import values_of
from shiftlib.figures.picture import SHOWN_PIXELS, Picture
from tools.browser import chromium, open_course, run_notebook, running_lab, write_notebook

# From one step of the slider until a frame with the new, decoded picture.
SLIDER_TO_PIXELS = """async output => {
  output.scrollIntoView();
  await new Promise(done => setTimeout(done, 500));
  const frame = () => new Promise(requestAnimationFrame), times = [];
  const picture = () => output.querySelector('img');
  for (let move = 0; move < 20; move++) {
    const before = picture().src, start = performance.now();
    const step = move % 2 ? -1 : 1;  // a short slider would reach its end
    await new Promise(done => {
      new MutationObserver((_, observer) => {
        if (picture() && picture().src !== before) done(observer.disconnect());
      }).observe(output, {subtree: true, childList: true, attributeFilter: ['src']});
      const ours = output.querySelector('[type=range]');
      if (ours) {
        ours.stepUp(step);
        ours.dispatchEvent(new Event('input'));
      } else {
        const key = step > 0 ? 'ArrowRight' : 'ArrowLeft';
        output.querySelector('.noUi-handle').dispatchEvent(new KeyboardEvent('keydown', {key}));
      }
    });
    await picture().decode();
    await frame();
    times.push(performance.now() - start);
    await new Promise(done => setTimeout(done, 60 + 17 * Math.random()));
  }
  return times;
}"""


def with_interact(name: str) -> Any:
    explorer = getattr(explorers, name)()
    for control in explorer.controls.values():
        control.unobserve(explorer.redraw, "value")

    def redraw(**settings: Any) -> None:
        picture = Picture()
        draw = explorer.scene(picture)
        for axes in picture.axes:
            axes.set_autoscale_on(False)
        draw(**settings)
        display(Image(print_figure(picture), width=SHOWN_PIXELS))  # as the inline backend does

    return ipywidgets.interactive(redraw, **explorer.controls)


def replay(name: str) -> Any:
    """The explorer's controls over pictures drawn beforehand: what the browser alone costs."""
    explorer = getattr(explorers, name)()
    slider, frames = explorer.main_slider, {}
    for value in [*values_of(slider), slider.value]:
        slider.value = value
        frames[value] = explorer.sentence, explorer.jpeg
    explorer._render = lambda: frames[slider.value]
    return explorer


def kernel_milliseconds(slider: Any) -> float:
    opening, times = slider.value, []
    for value in [*list(values_of(slider)[:10]) * 2, opening]:
        start = time.perf_counter()
        slider.value = value
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


NOTEBOOK = """import json, pathlib
from benchmarks.sliders import *
ours, theirs = explorers.{name}(), with_interact("{name}")
sliders = ours.main_slider, theirs.children[0]
pathlib.Path("kernel.json").write_text(json.dumps([kernel_milliseconds(s) for s in sliders]))
display(ours, theirs, replay("{name}"))"""


def main() -> None:
    header(
        *("Explorer", "Kernel, ms", "`interact`, ms", "Times faster"),
        *("To pixels, ms", "`interact`, ms", "Times faster", "Replay, ms"),
    )
    root = f"import sys; sys.path.insert(0, {str(Path(__file__).parent.parent)!r})\n"
    with (
        tempfile.TemporaryDirectory() as folder,
        running_lab(Path(folder)) as address,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        open_course(page, address)
        for name in explorers.__all__:
            cells = [nbformat.v4.new_code_cell(root + NOTEBOOK.format(name=name))]
            write_notebook(Path(folder, f"{name}.ipynb"), cells)
            run_notebook(page, f"{name}.ipynb")
            outputs = page.locator(".jp-Notebook:visible .jp-OutputArea-child")
            widgets = outputs.filter(has=page.get_by_role("slider"))
            widgets.nth(2).locator("img").wait_for()
            ours, theirs = json.loads(Path(folder, "kernel.json").read_text())
            seen = [statistics.median(widgets.nth(n).evaluate(SLIDER_TO_PIXELS)) for n in range(3)]
            row(
                name,
                ours,
                theirs,
                f"{theirs / ours:.1f}",
                *seen[:2],
                f"{seen[1] / seen[0]:.1f}",
                seen[2],
            )
