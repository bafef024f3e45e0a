"""A report's findings in words: the answers, the tables below them, and the details in the fold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shiftlib import confusion, labelling
from shiftlib._display import (
    counted,
    first_few,
    in_full,
    level_text,
    p_text,
    percent,
    rounded,
    span,
)
from shiftlib._tables.cells import absorbed_note, unseen_share
from shiftlib._tables.small_counts import SPARSE
from shiftlib.intervals import Estimate, difference
from shiftlib.label import is_infeasible
from shiftlib.labelling import Risk
from shiftlib.problem import Problem, source_risk
from shiftlib.reporting.findings import Findings, Row, Verdict, finest, unusual_costs

# The record of both models' intervals on the pairs of `datasets.load_survey`.
REAL_CASES, MISSED = 44, "about half"
IN_VIEW = 4  # classes, or costs: more of them go into the fold
MOST_LISTED = 50  # all the costs of seven classes, and about a paragraph
POOR_OVERLAP = 1 / 10  # of the source's rows: being worth fewer triples the standard error
NEAR_AN_END = 0.05  # a share so near 0 or 1 needs a decimal, or it could read as 0% or 100%


def answers(found: Findings) -> Iterator[Paragraph]:
    units, asked = Units.of(found.problem), found.asked
    risk = found.audited.so_far.risk if found.audited else None
    yield from _without_labels(found, units) if risk is None else _measured(found, risk, units)
    if asked.earlier is not None:
        name, earlier = asked.earlier
        gap = risk and labelling.since(risk, earlier)
        change = _change(gap.estimate, _value(gap), units) if gap else "The change needs labels."
        yield Paragraph(f"Then it was {units.risk(earlier)}. {change}", f"Since {name}")
    choices = []
    if asked.rivals is not None:
        choices.append(("Rivals" if len(asked.rivals.gaps) > 1 else "Rival", asked.rivals, _quoted))
    if asked.sweep is not None:
        column, positive, verdict = asked.sweep
        rule = f"predicting {_quoted(positive)} where {column} is at least"
        choices.append(("Threshold", verdict, lambda name: f"{rule} {_shown(name)}"))
    # Only one switch can be made, so only the larger of two proven gains says to.
    gains = [verdict.gaps[verdict.best].value for _, verdict, _ in choices if verdict.is_proven]
    for lead, verdict, name_of in choices:
        yield Paragraph(_verdict(verdict, name_of, min(gains, default=0), risk, units), lead)
    if closing := f"{_basis(found)} {_next_step(found, units)}".strip():
        yield Paragraph(closing)


def _without_labels(found: Findings, units: Units) -> Iterator[Paragraph]:
    old, new = found.setting.populations
    before = units.number(source_risk(found.problem).value)
    yield Paragraph(
        f"For {new}, the {units.measure} depends on what changed, and there are no labels to tell. "
        f"It was {before} for {old}. {_task(found)}"
    )
    yield from _estimates(found, units)
    yield Paragraph(
        f'Neither "if" can be confirmed, so the truth may lie outside these '
        f"{level_text(found.setting.level)} intervals. In a trial on {REAL_CASES} real cases, such "
        f"intervals missed it {MISSED} the time."
    )


def _estimates(found: Findings, units: Units) -> Iterator[Paragraph]:
    for row in finest(found.rows).values():
        if row.low is None:
            text = f"If {_condition(found, row)}, there is no estimate. {row.why_none}"
        else:
            figure = units.figure(row.risk, row.low, row.high)
            about = "" if row.risk is None else "about "
            text = f"If {_condition(found, row)}, the {units.measure} is {about}{figure}."
        if row.left_out:
            columns = first_few([str(name) for name in row.left_out_by], IN_VIEW)
            unlike = "unlike any seen before" + (f" (in {columns})" if columns else "")
            text += f" That allows for the {_share(row.left_out)} of rows that are {unlike}."
        yield Paragraph(text, short_name(row))


def short_name(row: Row) -> str:
    return "Label shift" if row.model == "label" else row.name


def _condition(found: Findings, row: Row) -> str:
    if row.model == "label":
        return "only the classes' shares changed, and each class looks as it did"
    if row.model == "weighted":
        alike = f"with the same {found.setting.weighted_by}"
    elif found.problem.cells_from == "predictions":
        alike = "with the same prediction"
    else:
        alike = "of each kind"
    return f"only the mix of rows changed, and rows {alike} turn out as they did"


def _measured(found: Findings, risk: Risk, units: Units) -> Iterator[Paragraph]:
    old, new = found.setting.populations
    interval = f"{level_text(risk.level)} interval"
    ends = units.ends(risk.low, risk.high)
    figure = f"about {units.number(risk.value)} ({interval} {ends})"
    if risk.partial:
        figure = f"{units.risk(risk)} (a {interval})"
    text = f"For {new}, the {units.measure} is {figure}. {_task(found)}"
    yield Paragraph(text)

    source = next(row for row in found.rows if row.kind == "source").estimate
    value = None if risk.partial else risk.value - source.least
    change = _change(difference(risk.estimate, source), value, units)
    yield Paragraph(f"For {old} it was {units.number(source.least)}. {change}", "Change")


def _task(found: Findings) -> str:
    """What is predicted, and what the errors cost."""
    classes, label = found.problem.classes, found.setting.label
    among = " or ".join(map(_quoted, classes))
    if len(classes) > IN_VIEW:
        among = f"one of {len(classes):,} classes"
    predicted = among if label is None else f"{label}, as {among}"
    return f"The classifier predicts {predicted}. {_costs(found.problem, IN_VIEW)}"


def _costs(problem: Problem, most: int) -> str:
    costs = [
        f"{_quoted(said)} for a true {_quoted(true)} costs {_shown(cost)}"
        for (true, said), cost in unusual_costs(problem).items()
    ]
    if not costs:
        return "All errors count alike."
    if len(costs) > most:
        return f"{len(costs):,} kinds of prediction have their own cost."
    return f"Predicting {', '.join(costs)}; any other error costs 1."


def _change(gap: Estimate, value: float | None, units: Units) -> str:
    if gap.low > 0 or gap.high < 0:
        way = "worse" if gap.low > 0 else "better"
        return f"It has got {way}, by {units.size(value, gap.low, gap.high)}."
    return (
        f"The difference, {units.gap(value, gap.low, gap.high)}, is too uncertain to call a change."
    )


def _verdict(
    verdict: Verdict,
    name: Callable[[Hashable], str],
    top_gain: float,
    risk: Risk | None,
    units: Units,
) -> str:
    gaps, best, tried, is_proven = verdict
    unjudged = sum(gap.unlabelled_share == 1 for gap in gaps.values())
    if unjudged and not any(gap.labels for gap in gaps.values()):
        return "This needs labels on rows where the predictions differ."
    rest = f" Labels are lacking for {unjudged} of the {len(gaps)}." if unjudged else ""
    if best is None and len(gaps) > 1:
        return f"None of the {len(gaps) - unjudged} looks better than today's classifier.{rest}"

    candidate = next(iter(gaps)) if best is None else best
    gap = gaps[candidate]
    change = f"changes the {units.measure} by {units.gap(_value(gap), gap.low, gap.high)}"
    if best is None and gap.low > 0:
        return f"Do not switch to {name(candidate)}. It {change}."
    if best is None:
        return f"There is no sign of a gain from {name(candidate)}. It {change}."
    if not is_proven:
        hope = (
            f"The best of {len(gaps)} looks to be"
            if len(gaps) > 1
            else "There is a possible gain from"
        )
        advice = "That could be luck, so confirm the gain with fresh labels before you switch."
        return f"{hope} {name(best)}. It {change}. {advice}{rest}"
    saving = units.size(_value(gap), gap.low, gap.high)
    if risk is not None and not (risk.partial or gap.partial) and -gap.value < risk.value:
        saving = f"about {_share(-gap.value / risk.value)} of the {units.what}, or {saving}"
    if gap.value > top_gain:
        return f"A smaller gain comes from {name(best)}, which saves {saving}.{rest}"
    holds = f" The gain holds after allowing for the {tried} tried." if tried > 1 else ""
    return f"Switch to {name(best)}. That saves {saving}.{holds}{rest}"


def _basis(found: Findings) -> str:
    if found.audited is None:
        return ""
    risk = found.audited.so_far.risk
    if risk.labels == found.problem.target.sum():
        return "Every row is labelled, so the figure is exact. The interval is for similar batches."
    drawn = "The rows were drawn at random."
    if not found.audited.is_even:
        drawn = (
            "Doubtful rows were drawn more often, and weighted back, so a plain count of errors "
            "gives another figure."
        )
    basis = (
        f"This rests on {counted(risk.labels, 'label')}, and assumes nothing about what changed."
    )
    return f"{basis} {drawn} {risk.caveat}".strip()


def _next_step(found: Findings, units: Units) -> str:
    risk = found.audited.so_far.risk if found.audited else None
    rows = found.problem.target.sum()
    if risk is not None and risk.skipped:
        return "To narrow the interval, first label the skipped rows."
    if found.needed is None or (risk is not None and risk.labels == rows):
        return ""
    margin, total = found.needed
    size = in_full(100 * margin if units.is_rate else margin, 3)
    within = f"±{size}" + (" point" if size == "1" else " points") * units.is_rate
    if total > rows:
        return f"A margin of {within} would need more labels than there are rows."
    if risk is None:
        return f"Labels would settle it. At the old rates, about {total:,} would give {within}."
    return f"A margin of {within} needs about {max(total - risk.labels, 1):,} more labels."


def tables(found: Findings) -> Iterator[Block]:
    units, rivals = Units.of(found.problem), found.asked.rivals
    if rivals is not None and len(rivals.gaps) > 1 and found.audited is not None:
        yield _candidates("Each rival against today's classifier", "Rival", rivals, units)
    if len(found.problem.classes) <= IN_VIEW:
        yield from _classes(found)
    for column, table in found.asked.groups.items():
        yield _groups(column, table, units)


def _candidates(title: str, kind: str, verdict: Verdict, units: Units) -> Table:
    lines = [
        [_shown(name), f"{gap.labels:,}", units.gap(_value(gap), gap.low, gap.high)]
        for name, gap in verdict.gaps.items()
    ]
    return Table(title, [kind, "Labels", f"Change in {units.measure}"], lines)


def _classes(found: Findings) -> Iterator[Block]:
    if not found.classes:
        return
    problem, names = found.problem, finest(found.rows)
    world = problem.source / problem.source.sum()
    before = confusion.ratios(*confusion.tallies(world, confusion.predicts(problem)))
    lines = []
    for y, label in enumerate(problem.classes):
        for metric in ("share", "precision", "recall"):
            place = y, confusion.METRICS.index(metric)
            now = [_measure(measures, place) for measures in found.classes.values()]
            lines.append([_shown(label) * (metric == "share"), metric, _share(before[place]), *now])
    head = ["Now" if model is None else short_name(names[model]) for model in found.classes]
    yield Table("Each class", ["Class", "", "Before", *head], lines)
    yield Paragraph(
        "Precision is how often a prediction of the class is right. Recall is how many of its rows "
        f'are found. "Before" is for {found.setting.populations[0]}.'
    )


def _measure(measures: confusion.Measures, place: tuple[int, int]) -> str:
    value, low, high = (part[place] for part in (measures.value, measures.low, measures.high))
    ends = f"{_share(low, like=value)} to {_share(high, like=value)}"
    if measures.unlabelled[place]:
        return f"unknown ({ends})"
    return _share(value) if np.isnan(value) else f"{_share(value)} ({ends})"


def _groups(column: Hashable, table: pd.DataFrame | None, units: Units) -> Block:
    title = f"{units.measure.capitalize()} by {column}"
    if table is None:
        return Paragraph("This needs labels.", title)
    lines = [
        [
            _shown(row.Index),
            _share(row.share),
            f"{row.labels:,}",
            _before(row.old, row.old_rows, units),
            units.figure(None if pd.isna(row.value) else row.value, row.low, row.high),
        ]
        for row in table.itertuples()
    ]
    return Table(title, ["Group", "Rows", "Labels", "Before", "Now"], lines)


def _before(risk: float, rows: int, units: Units) -> str:
    """It has no interval, so it says when it rests on few rows."""
    if rows == 0:
        return "not known"
    return units.number(risk) + (f" in {counted(rows, 'row')}" if rows < SPARSE else "")


def details(found: Findings) -> Iterator[Block]:
    units, problem, setting = Units.of(found.problem), found.problem, found.setting
    if len(problem.classes) > IN_VIEW:
        yield from _classes(found)
    if found.asked.sweep is not None and found.audited is not None:
        column, _, verdict = found.asked.sweep
        yield _candidates(f"Thresholds on {column}", "Threshold", verdict, units)
    if found.audited is not None:
        estimates = [(block.lead, block.text) for block in _estimates(found, units)]
        yield Lines("Estimates without labels", estimates)
    yield Lines("Every figure, in the course's terms", [_in_full(row) for row in found.rows])
    yield Lines("Checks", list(_checks(found, units)))

    facts: dict[str, object] = {
        "Source": f"{setting.populations[0]}, {problem.source.sum():,} labelled rows",
        "Target": f"{setting.populations[1]}, {problem.target.sum():,} rows",
        "Classes": first_few([_quoted(label) for label in problem.classes], MOST_LISTED),
        "Costs": _costs(problem, MOST_LISTED),
        "Score": setting.score,
        "Features": ", ".join(map(str, dict.fromkeys(setting.features or ()))) or None,
    }
    about = [(name, fact) for name, fact in (facts | setting.about).items() if fact is not None]
    yield Lines("About this report", [(str(name), str(fact)) for name, fact in about])
    yield Paragraph(
        "Y is the true label, and a cell is a group of similar rows. Intervals are at "
        f"{level_text(setting.level)}. They allow for the luck of independent rows, and never for "
        "a wrong assumption or a wrong label. A confidence bound also needs rows that played no "
        "part in choosing the classifier or the cells, and no unlisted class."
    )


def _in_full(row: Row) -> tuple[str, str]:
    figure = [] if row.risk is None else [rounded(row.risk)]
    if row.low is not None and row.high is not None:
        figure.append(span(row.low, row.high))
    if not figure:
        return row.name, row.note
    against = row.against
    if against and row.kind != "estimate":
        against = "The evidence above bears on this too."
    texts = f"{' '.join(figure)}, if {row.assumption}.", against, row.note
    return row.name, " ".join(filter(None, texts))


def _checks(found: Findings, units: Units) -> Iterator[tuple[str, str]]:
    problem, change = found.problem, found.change
    if change is not None:
        mix, rates = units.signed(change.mix), units.gap(change.rates, change.low, change.high)
        yield "Why it changed", f"{mix} from the mix of cells, and {rates} from the rates in them."
    if (fit := found.fit) is not None:
        misfit = f"misplaces {percent(fit.misfit)} of target rows ({p_text(fit.p_value)})"
        limit = "That does not say which estimate is nearer."
        yield "Test of label shift", f"The closest mixture of the classes {misfit}. {limit}"
    if found.prevalence is not None:
        shares = [
            f"{rounded(pi)} for {_quoted(y)}" for y, pi in zip(problem.classes, found.prevalence)
        ]
        feasible = "infeasible" if is_infeasible(found.prevalence) else "feasible"
        verdict = f"That is {feasible}, which settles nothing by itself."
        verdict += absorbed_note(unseen_share(problem), lead=" ")
        yield "Label shift's shares", f"{first_few(shares, MOST_LISTED)}. {verdict}"
    if found.worth is not None:
        worth, rows = found.worth
        poor = " A few rows carry the estimate: overlap is poor." * (worth < POOR_OVERLAP * rows)
        yield "Overlap", f"Once weighted, the {rows:,} source rows are worth {worth:,.0f}.{poor}"
    if not found.classes:
        yield "Precision and recall", "These have no estimate, or are too many to list."


def _value(risk: Risk) -> float | None:
    return None if risk.partial else risk.value


def _shown(name: object) -> str:
    """A class, a group or a threshold, as the reader would write it."""
    if pd.isna(name):
        return "missing"
    return in_full(float(name)) if isinstance(name, float | np.floating) else str(name)


def _quoted(name: object) -> str:
    return f'"{name}"' if isinstance(name, str) else _shown(name)


def _share(share: float, like: float | None = None) -> str:
    """`like` is the estimate of which this is an end, so that the two have the same decimals."""
    if np.isnan(share):
        return "undefined"
    like = share if like is None else like
    return f"{share:.1%}" if 0 < round(min(like, 1 - like), 9) < NEAR_AN_END else f"{share:.0%}"


class Units(NamedTuple):
    """An error rate is a percentage, and a change in one is in points. A cost is per row."""

    is_rate: bool
    decimals: int

    @classmethod
    def of(cls, problem: Problem) -> Units:
        """With decimals enough for two digits of the source's error rate, or three of its cost."""
        is_rate = not unusual_costs(problem)
        place = int(np.floor(np.log10(abs(source_risk(problem).value) or 1 / 10)))
        return cls(is_rate, max(1, -1 - place) if is_rate else max(0, 2 - place))

    @property
    def measure(self) -> str:
        return "error rate" if self.is_rate else "cost per row"

    @property
    def what(self) -> str:
        return "errors" if self.is_rate else "cost"

    def number(self, value: float) -> str:
        return f"{self._digits(value, '')}{'%' * self.is_rate}"

    def signed(self, value: float) -> str:
        return f"{self._digits(value, '+')}{' points' * self.is_rate}"

    def ends(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}"

    def figure(self, value: float | None, low: Any, high: Any) -> str:
        if value is None:
            return f"between {self.number(low)} and {self.number(high)}"
        return f"{self.number(value)} ({self.ends(low, high)})"

    def risk(self, risk: Risk) -> str:
        return self.figure(_value(risk), risk.low, risk.high)

    def gap(self, value: float | None, low: float, high: float, sign: str = "+") -> str:
        points, ends = " points" * self.is_rate, [self._digits(end, sign) for end in (low, high)]
        if value is None:
            return f"between {ends[0]} and {ends[1]}{points}"
        return f"{self._digits(value, sign)}{points} ({ends[0]} to {ends[1]})"

    def size(self, value: float | None, low: float, high: float) -> str:
        """A gap whose direction the sentence gives."""
        nearer, further = sorted([abs(low), abs(high)])
        return self.gap(value and abs(value), nearer, further, sign="") + " per row" * (
            not self.is_rate
        )

    def _digits(self, value: float, sign: str) -> str:
        value = round(value, 12) * (100 if self.is_rate else 1)
        return f"{value:{sign}z,.{self.decimals}f}"  # z drops the sign of -0.0


class Paragraph(NamedTuple):
    text: str
    lead: str = ""  # a word or two in bold before it


class Lines(NamedTuple):
    title: str
    items: list[tuple[str, str]]  # each a name, and what is said of it


class Table(NamedTuple):
    title: str
    head: list[str]
    body: list[list[str]]


Block = Paragraph | Lines | Table
