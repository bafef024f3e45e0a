"""The settings of chapter 12, each checked for its kind."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from os import PathLike

from shiftlib.errors import InvalidInput
from shiftlib.study.rows import Costs


@dataclass(frozen=True)
class Settings:
    source_csv: str
    source_name: str
    target_csv: str
    target_name: str
    label: str
    prediction: str
    score: str | None
    id: str | None
    features: list[str]
    categorical: list[str]
    classes: list[Hashable] | None
    loss: Costs | None
    budget: int
    precision_of: Hashable | None
    rival: str | list[str] | None
    groups: list[str]
    thresholds: tuple[str, Hashable] | None
    earlier_csv: str | None
    target_labels_are_random: bool
    same_rows: list[str]
    source_options: dict
    target_options: dict
    unknown: list[str]  # names in capitals that are no setting, and so may be misspelt ones

    @classmethod
    def among(cls, names: Mapping) -> "Settings":
        """From a notebook's variables, where each setting is in capitals."""
        names = {"EARLIER_CSV": None, **names}  # a reader's copy of the chapter may lack it
        for name, (fits, kind) in KINDS.items():
            if name not in names:
                raise InvalidInput(f"The setting {name} is missing. Run the cell of settings.")
            if not fits(names[name]):
                raise InvalidInput(f"{name} must be {kind}, but it is {names[name]!r}.")
        unknown = [name for name in names if len(name) > 1 and name.isupper() and name not in KINDS]
        settings = cls(**{name.lower(): names[name] for name in KINDS}, unknown=unknown)
        for name, columns in settings.columns_by_setting().items():
            if settings.label in columns:
                raise InvalidInput(
                    f"{name} names the true label, {settings.label!r}. Leave it out."
                )
        return settings

    def columns_by_setting(self) -> dict[str, list[str]]:
        """The columns that each setting needs in the target."""
        needs: dict[str, Sequence] = {
            "PREDICTION": [self.prediction],
            "SCORE": [self.score],
            "ID": [self.id],
            "RIVAL": self.rivals,
            "THRESHOLDS": self.thresholds[:1] if self.thresholds else [],
            "FEATURES": self.features,
            "CATEGORICAL": self.categorical,
            "GROUPS": self.groups,
        }
        return {name: list(filter(None, columns)) for name, columns in needs.items()}

    def columns(self, *settings: str) -> list[str]:
        """Those that these settings name, each once."""
        needs = self.columns_by_setting()
        return list(dict.fromkeys(column for name in settings for column in needs[name]))

    @property
    def rivals(self) -> list[str]:
        return [self.rival] if isinstance(self.rival, str) else list(self.rival or [])

    @property
    def opinions(self) -> list[str]:
        """The columns that hold what a classifier thinks, which a labeller should not see."""
        swept = [name for name in self.columns("THRESHOLDS") if name not in self.features]
        return self.columns("PREDICTION", "SCORE", "RIVAL") + swept


Check = Callable[[object], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_label(value: object) -> bool:
    return isinstance(value, Hashable) and not isinstance(value, tuple)


def _or_none(fits: Check) -> Check:
    return lambda value: value is None or fits(value)


def _list_of(fits: Check) -> Check:
    return lambda value: isinstance(value, list | tuple) and all(map(fits, value))


def _is_one_or_more(value: object) -> bool:
    return _is_text(value) or _list_of(_is_text)(value)


def _is_budget(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0


def _is_sweep(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and _is_text(value[0])


def _are_options(value: object) -> bool:
    if not isinstance(value, dict) or not set(value) <= {"skip_rows", "decimal"}:
        return False
    return _is_budget(value.get("skip_rows", 0)) and value.get("decimal", ".") in (".", ",")


PATH = (lambda value: isinstance(value, str | PathLike), 'a path, such as "rows.csv"')
NAME = (_is_text, "a few words in quotation marks")
COLUMN = (_is_text, "a column's name in quotation marks")
OPTIONAL_COLUMN = (_or_none(_is_text), "a column's name in quotation marks, or None")
COLUMNS = (_list_of(_is_text), 'a list of columns, such as ["age"] or []')
OPTIONS = (_are_options, 'like {"skip_rows": 0, "decimal": "."}')

KINDS: dict[str, tuple[Check, str]] = {
    "SOURCE_CSV": PATH,
    "SOURCE_NAME": NAME,
    "TARGET_CSV": PATH,
    "TARGET_NAME": NAME,
    "LABEL": COLUMN,
    "PREDICTION": COLUMN,
    "SCORE": OPTIONAL_COLUMN,
    "ID": OPTIONAL_COLUMN,
    "FEATURES": COLUMNS,
    "CATEGORICAL": COLUMNS,
    "CLASSES": (_or_none(_list_of(_is_label)), "a list of labels, or None"),
    "LOSS": (
        _or_none(lambda value: isinstance(value, Mapping)),
        "{(true label, prediction): cost}",
    ),
    "BUDGET": (_is_budget, "a whole number, 0 or more"),
    "PRECISION_OF": (_or_none(_is_label), "a class, or None"),
    "RIVAL": (_or_none(_is_one_or_more), "a column's name, a list of them, or None"),
    "GROUPS": COLUMNS,
    "THRESHOLDS": (_or_none(_is_sweep), 'a column and a class, such as ("score", "high"), or None'),
    "EARLIER_CSV": (_or_none(PATH[0]), f"{PATH[1]}, or None"),
    "TARGET_LABELS_ARE_RANDOM": (lambda value: isinstance(value, bool), "True or False"),
    "SAME_ROWS": (_list_of(_is_text), "[], or a list of the marks that messages gave you"),
    "SOURCE_OPTIONS": OPTIONS,
    "TARGET_OPTIONS": OPTIONS,
}
