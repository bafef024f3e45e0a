"""How numbers, labels, tables and long waits are shown to the reader."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from threading import Lock
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from tqdm import tqdm

# An estimate that leaves out more of the target than this is not shown as the target's risk.
# A twentieth can move an error rate by 0.05, which is about the margin of a small study.
MOST_LEFT_OUT = 0.05

Step = TypeVar("Step")
_BAR = Lock()  # a notebook cannot redraw one bar inside another, so only the outermost shows


def rounded(value: float) -> str:
    """Three decimals, or two significant digits where those would hide a small value."""
    value = round(float(value), 12) + 0.0  # adding zero removes the sign of -0.0
    if abs(value) >= 100:  # large costs must fit in a chart
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.4g}"
    return in_full(value, 2) if 0 < abs(value) < 0.001 else f"{value:.3f}"


def in_full(value: float, digits: int = 12) -> str:
    """To so many significant digits, with no exponent and no trailing zeros."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def span(low: float, high: float) -> str:
    return f"[{rounded(low)}, {rounded(high)}]"


def percent(share: float) -> str:
    return f"{in_full(100 * share, 3)}%"


def p_text(p_value: float) -> str:
    return "p < 0.0001" if p_value < 1e-4 else f"p = {p_value:.2g}"


def level_text(level: float) -> str:
    """A confidence level in full, so that 0.9999 is not shown as 100%."""
    return f"{100 * level:.10g}%"


def listed(labels: Iterable[object], most: int = 6) -> str:
    """The first few labels, quoted so that 1, '1' and '1 ' look different."""
    return first_few([repr(label) for label in labels], most)


def by_label(labels: Iterable[object], values: Iterable[float]) -> str:
    return first_few(
        [f"class {label!r} = {rounded(value)}" for label, value in zip(labels, values)], 10
    )


def first_few(texts: Sequence[str], most: int) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def progress(steps: Iterable[Step], task: str, *, slow: bool = False) -> Iterator[Step]:
    """The same steps, with a progress bar after two seconds, or at once if they are `slow`."""
    if not _BAR.acquire(blocking=False):
        yield from steps
        return
    try:
        file = sys.stdout if "ipykernel" in sys.modules else None  # or it leaves a red strip behind
        delay = 0 if slow else 2
        yield from tqdm(steps, desc=task, delay=delay, leave=False, miniters=1, file=file)
    finally:
        _BAR.release()


def signed(value: float) -> str:
    text = rounded(value)
    return text if text.startswith("-") else f"+{text}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


class NotedFrame(pd.DataFrame):
    """A data frame that displays `.attrs["note"]`, even after `.round(2)` or `.head()`."""

    @classmethod
    def of(cls, table: pd.DataFrame, note: str) -> Self:
        noted = cls(table)
        noted.attrs["note"] = note
        return noted

    @property
    def _constructor(self) -> type["NotedFrame"]:
        return NotedFrame

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.attrs.get('note', '')}".rstrip()

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()  # None if the reader has switched HTML tables off
        return table and as_html(f"{table}<p>{escape(self.attrs.get('note', ''))}</p>")


def as_html(markup: str) -> str:
    """The two classes keep MathJax from typesetting a label such as $x$."""
    return f'<div class="mathjax_ignore tex2jax_ignore">{markup}</div>'
