"""What a rule system says of a sheet, an entry or an action. It is data until it is shown."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct


class Rating(NamedTuple):
    """Something that goes up by levels, such as a skill."""

    name: str
    level: int
    modifier: int | None
    points: int
    next_level: int | None  # its cost in points


class Section(NamedTuple):
    ratings: Sequence[Rating] = ()
    facts: Sequence[tuple[str, str]] = ()  # each a label and its text
    warnings: Sequence[str] = ()
    data: Mapping[str, object] = {}  # more keys for the sheet's JSON


class Input(Struct):
    name: str
    value: str
    source: str  # the short id of the entry that last set it; empty for a default
    gives: int | None = None  # the modifier


class NextLevel(Struct):
    """Averages. `minutes` includes waiting, and alone may be an estimate."""

    attempts: float
    minutes: int | None
    cost: float


class Forecast(NamedTuple):
    next_level: NextLevel | None = None
    within_turns: Sequence[Fraction] = ()  # the chance of a goal by the end of each turn
