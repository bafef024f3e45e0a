"""The two kinds of exercise, and how each judges an answer against the right one and the slips."""

import copy
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._tables.rates import ROUNDING

THREE_DECIMALS = 0.0006  # the exercises ask for no more, of a number or of a function
TRIALS = 30  # enough to meet the edge cases that the exercises draw one time in five
ACCURACY = "That is 1 minus the answer, as accuracy is to error. Check which rows you counted."
CLOSE = "That is close. Keep more digits as you work, and round to three decimals at the end."
TWO_DECIMALS = "That is right to two decimals, but not to three. Keep more digits as you work."
SQUARE = "That is the square of the answer. Take its root."
CONSTANT = "It gives one answer for every input. Use the arguments, not the chapter's table."

Function = Callable[..., ArrayLike]


class Verdict(NamedTuple):
    correct: bool
    message: str

    def __repr__(self) -> str:
        return self.message


UNANSWERED = Verdict(False, "Not answered yet: replace the three dots.")


def _wrong(reason: str) -> Verdict:
    return Verdict(False, f"Not yet. {reason}")


class Rule(NamedTuple):
    """What to say of an answer from `low` to `high`, both included."""

    low: float
    high: float
    correct: bool
    message: str


def _near(value: float, gap: float, reason: str) -> Rule:
    return Rule(value - gap, value + gap, *_wrong(reason))


@dataclass(frozen=True, kw_only=True)
class Numeric:
    """An exercise that is answered with a number."""

    question: str
    answer: float
    slips: dict[str, float]  # what to say, and the wrong answer that prompts it
    tolerance: float = THREE_DECIMALS

    def rules(self) -> list[Rule]:
        """The first rule whose range holds an answer judges it. The last holds every answer."""
        answer, gap = float(self.answer), self.tolerance
        slips = {reason: float(value) for reason, value in self.slips.items()}
        if 0 < answer < 1:
            slips[ACCURACY] = 1 - answer
        close = min(10 * gap, abs(answer) / 20)  # as far as early rounding carries an answer
        # A half, as in 0.245, may be rounded either way.
        two_decimals = sorted({round(answer - ROUNDING, 2), round(answer + ROUNDING, 2)})
        return [
            Rule(answer - gap, answer + gap, True, "Right."),
            *(_near(rounded, ROUNDING, TWO_DECIMALS) for rounded in two_decimals),
            *(_near(value, gap, reason) for reason, value in slips.items()),
            _near(100 * answer, 100 * gap, "That looks like a percentage. Divide it by 100."),
            _near(1000 * answer, 1000 * gap, "That is a total. Divide it by the number of rows."),
            _near(-answer, gap, "The size is right, but the sign is wrong."),
            _near(answer, close, CLOSE),
            *(_near(round(value, 2), ROUNDING, reason) for reason, value in slips.items()),
            _near(0, math.inf, "Try the hint."),
        ]

    def judge(self, answer: object) -> Verdict:
        if answer is ...:
            return UNANSWERED
        if not isinstance(answer, Real):
            return _wrong("Give one number, with a decimal point and no quotes, such as 0.25.")
        rules = self.rules()
        holding = (rule for rule in rules if rule.low <= float(answer) <= rule.high)
        rule = next(holding, rules[-1])  # no range holds NaN
        return Verdict(rule.correct, rule.message)


@dataclass(frozen=True, kw_only=True)
class Code:
    """An exercise that is answered with a function, tried on inputs that no chapter shows."""

    question: str
    draw_arguments: Callable[[np.random.Generator], tuple]
    answer: Function
    slips: dict[str, Function]  # what to say, and the wrong function that prompts it

    def judge(self, function: object) -> Verdict:
        if not callable(function):
            return _wrong("Pass the function itself, without calling it.")
        rng = np.random.default_rng(0)
        trials = [self.draw_arguments(rng) for _ in range(TRIALS)]
        results = []
        for arguments in trials:
            try:
                result = function(*copy.deepcopy(arguments))
                if result is ...:
                    return UNANSWERED
                if result is None:
                    return _wrong("The function returned nothing. Is a return missing?")
                results.append(np.asarray(result, dtype=float))
            except NameError as error:
                return _wrong(f"It raised {error!r}. Is that spelled right, and its code run?")
            except Exception as error:
                return _wrong(f"It failed with {error!r} on {_shown(function, arguments)}")

        expected = [np.asarray(self.answer(*arguments)) for arguments in trials]
        agreed = list(map(_same, results, expected))
        if all(agreed):
            return Verdict(True, f"Right on all {TRIALS} trial inputs.")

        for reason, slip in self.slips.items():
            if all(_same(result, slip(*given)) for result, given in zip(results, trials)):
                return _wrong(reason)
        usual_slips = {
            ACCURACY: [1 - right for right in expected],
            SQUARE: [right**2 for right in expected],
            CLOSE: [right.round(2) for right in expected],
            CONSTANT: [results[0]] * TRIALS,
        }
        for reason, answers in usual_slips.items():
            if all(map(_same, results, answers)):
                return _wrong(reason)

        first = agreed.index(False)
        difference = _difference(results[first], expected[first])
        return _wrong(f"{difference}, on {_shown(function, trials[first])}")


def _same(result: np.ndarray, expected: ArrayLike) -> bool:
    same_shape = result.shape == np.shape(expected)
    return same_shape and np.allclose(result, expected, rtol=0, atol=THREE_DECIMALS, equal_nan=True)


def _difference(result: np.ndarray, expected: np.ndarray) -> str:
    if result.shape != expected.shape:
        return f"It gave {_form(result)}, where {_form(expected)} is right"
    return f"It gave {result.round(4).tolist()}, where {expected.round(4).tolist()} is right"


def _form(value: np.ndarray) -> str:
    return f"an array of shape {value.shape}" if value.ndim else "a single number"


def _shown(function: Function, arguments: tuple) -> str:
    named = zip(inspect.signature(function).parameters, arguments)
    lines = [f"{name} = {np.round(value, 4).tolist()}" for name, value in named]
    return "\n".join(["this input:", *lines])
