"""Each decimal and percentage in a chapter's text is the value that its cell says it quotes.

A Markdown cell lists in its metadata, under "quotes", one expression for each such number, in
order. An expression uses the chapter's exports, another chapter's (`ch2.covariate`), or the
arithmetic of a step done by hand. A bare number is one that the text takes as given.
"""

import math
import re

import pytest

from tools.chapters import CHAPTERS, EXPORTS, exports

NUMBER = r"(?<![\w.])(\d+(?:\.\d+)?\\?%|\d+\.\d+)"
NOT_RESULTS = (
    r"```.*?```|`[^`\n]*`|\]\(.*?\)|[Ee]xercises? \d+\.\d+(?:(?:,| and| to) \d+\.\d\b)*|CC BY 4\.0"
    r"|(?<![\d.])(?:95\\?%|1\.96(?!\d))"
)


def quoted(text):
    return re.findall(NUMBER, re.sub(NOT_RESULTS, " ", text, flags=re.DOTALL))


def agrees(text, computed):
    """Whether a computed value rounds to the quoted text. A minus sign is not part of it."""
    digits, places = text.rstrip("\\%"), 2 * text.endswith("%")
    last_place = 10 ** -(len(digits.partition(".")[2]) + places)
    return abs(float(digits) / 10**places - abs(computed)) <= 0.5001 * last_place


def faults(chapter, source, expressions):
    numbers, names = quoted(source), vars(math) | EXPORTS | exports(chapter)
    if len(numbers) != len(expressions):
        return [f"{source[:40]!r} quotes {numbers}, but its metadata lists {expressions}"]
    values = [eval(expression, names) for expression in expressions]
    return [
        f"{source[:40]!r} quotes {text}, but {expression} is {value}"
        for text, expression, value in zip(numbers, expressions, values)
        if not agrees(text, value)
    ]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_quoted_number_is_its_own_value(chapter):
    found = [
        fault
        for cell in CHAPTERS[chapter].cells
        if cell.cell_type == "markdown"
        for fault in faults(chapter, cell.source, cell.metadata.get("quotes", []))
    ]
    assert not found, "\n".join(found)


def test_no_other_two_decimal_value_can_stand_in():
    texts = [f"0.{n:02}" for n in range(1, 100)]
    claim = ["ch2.covariate"]
    assert [text for text in texts if not faults(2, f"It is **{text}**.", claim)] == ["0.66"]
    assert faults(2, "It is 0.66, or 66%.", claim)
