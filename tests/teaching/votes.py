"""A deck's votes as data."""

import re
from typing import NamedTuple

from teaching import slides


class Vote(NamedTuple):
    question: str
    options: list[str]
    right: int  # from 0
    answer: str
    explanation: str  # the next slide's title, unless that opens a section or leads to a vote


def votes_in(name, folder):
    deck = slides.on_paper(name, slides.templates()[name], folder)
    parts = re.split(r"(?m)^(?=##? )", deck)
    triples = zip(parts, parts[1:], [*parts[2:], ""])
    return [_vote(*triple) for triple in triples if "{.vote" in triple[0]]


def _vote(slide, second, third):
    question, letter, answer = re.match(
        r"(?s)(.*)\.answer\}\n\*\*(.)\.\*\*(.*?):::", slide
    ).groups()
    options = [_as_shown(option) for option in re.findall(r"(?m)^[A-D]\.  (.*)", question)]
    moves_on = second.startswith("# ") or "{.vote" in second + third
    title = "" if moves_on else second.splitlines()[0].partition(" {")[0]
    return Vote(question, options, "ABCD".index(letter), answer, title)


def _as_shown(markdown):
    return re.sub(r"\{\.\w+\}|[\[\]$_]", "", markdown)
