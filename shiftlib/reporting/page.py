"""A finished report as text, HTML or a data frame."""

import base64
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import jinja2
import pandas as pd

from shiftlib.reporting import wording
from shiftlib.reporting.findings import Findings, Row, audit_row, finest
from shiftlib.reporting.wording import Block, Lines, Paragraph, Units

LINE = 88  # characters: what a notebook and the book's page both show without wrapping

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("shiftlib.reporting"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...]  # every figure
    charted: tuple[Row, ...]  # those that the answers quote
    units: Units
    answers: tuple[Paragraph, ...]
    tables: tuple[Block, ...]
    folded: tuple[Block, ...]

    @classmethod
    def of(cls, found: Findings) -> "Report":
        return cls(
            rows=found.rows,
            charted=tuple(_charted(found)),
            units=Units.of(found.problem),
            answers=tuple(wording.answers(found)),
            tables=tuple(wording.tables(found)),
            folded=tuple(wording.details(found)),
        )

    @property
    def summary(self) -> str:
        """The answers, as one paragraph."""
        return " ".join(map(_with_lead, self.answers))

    @property
    def details(self) -> str:
        """The bounds and checks, which the page folds away."""
        return _as_text(self.folded)

    def to_frame(self) -> pd.DataFrame:
        """One row a figure, indexed by its name. A figure that does not exist is <NA>."""
        columns = ["name", "assumption", "risk", "low", "high", "note", "against"]
        records = [[getattr(row, column) for column in columns] for row in self.rows]
        frame = pd.DataFrame(records, columns=columns).set_index("name")
        return frame.astype(dict.fromkeys(["risk", "low", "high"], "Float64"))

    def to_html(self) -> str:
        """A complete page, with its chart and today's date, that needs no other file."""
        return TEMPLATES.get_template("page.html").render(today=date.today(), **self._page())

    def __repr__(self) -> str:
        return f"{_as_text(self.answers)}\n\n{self._text_below_the_chart()}"

    def _repr_html_(self) -> str:
        return _as_html(**self._page())

    def _ipython_display_(self) -> None:
        """The chart is an output of its own, as a plain picture, so that every viewer shows it."""
        from IPython.display import display

        above, below = _as_html(above=self.answers), _as_html(below=self.tables, folded=self.folded)
        display({"text/plain": _as_text(self.answers), "text/html": above}, raw=True)
        display(self._chart())
        display({"text/plain": self._text_below_the_chart(), "text/html": below}, raw=True)

    def _text_below_the_chart(self) -> str:
        return f"{_as_text(self.tables)}\n\nMore is in .details".lstrip()

    def _chart(self, bounds: bool = False) -> Any:
        from shiftlib.reporting.charts import risk_chart  # matplotlib is slow to load

        return risk_chart(self.rows if bounds else self.charted, self.units)

    def _page(self) -> dict[str, object]:
        chart = self._chart()
        return {
            "above": self.answers,
            "chart": {"png": base64.b64encode(chart.png()).decode(), "alt": chart.alt},
            "below": self.tables,
            "folded": self.folded,
        }


def _charted(found: Findings) -> Iterator[Row]:
    old, new = found.setting.populations
    yield replace(next(row for row in found.rows if row.kind == "source"), name=old)
    if found.asked.earlier is not None:
        name, risk = found.asked.earlier
        yield replace(audit_row(risk), kind="source", name=name)
    if found.audited is not None:
        yield replace(audit_row(found.audited.so_far.risk), name=new)
    else:
        for row in finest(found.rows).values():
            yield replace(row, name=wording.short_name(row))


def _with_lead(paragraph: Paragraph) -> str:
    return f"{paragraph.lead}: {paragraph.text}" if paragraph.lead else paragraph.text


def _as_html(**parts: object) -> str:
    return TEMPLATES.get_template("report.html").render(parts)


def _as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block_as_text, blocks))


def _block_as_text(block: Block) -> str:
    if isinstance(block, Paragraph):
        return textwrap.fill(_with_lead(block), LINE)
    if isinstance(block, Lines):
        lines = [
            textwrap.fill(f"{name}: {text}", LINE, initial_indent="  ", subsequent_indent="    ")
            for name, text in block.items
        ]
    else:
        rows = [block.head, *block.body]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([block.title, *lines])
