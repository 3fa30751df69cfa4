"""One entry's story, as it is put together."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ledger.game.state import Game, Value

GIST_WORDS = "rolled level"  # all that a gist says that is not in the entry's own data


class Sum(NamedTuple):
    """One row of a roll's working."""

    label: str
    terms: str
    total: int | str | None = None
    remark: str = ""
    good: bool | None = None  # whether the remark is good news


class Story:
    def __init__(
        self, game: Game, author: str, sources: Iterator[str], revealed: Callable[[str], str | None]
    ) -> None:
        self.game = game
        self.name = game.name_of
        self.author = author
        self.sources = sources  # of each die, in the order rolled
        self.revealed = revealed  # a hidden row's text, by its hash
        self.headline = ""
        self.when = ""  # in game time
        self.end = 0  # of the action, which lockouts count from
        self.gist: list[str] = []  # the dice and the result, for a one-line log
        self.sums: list[Sum] = []
        self.effects: list[str] = []
        self.gains: list[tuple[str, str]] = []  # the effects that are advances, each with whose
        self.facts: dict[str, Value] = {}  # total, difficulty and result, where there are any

    def die(self, face: int) -> str:
        return f"{face} ({next(self.sources)})"

    def gain(self, who: str, effect: str) -> None:
        self.effects.append(effect)
        self.gains.append((who, effect))


def title(skill: str) -> str:
    return skill[:1].upper() + skill[1:]


def terms_text(terms: Mapping[str, int], order: tuple[str, ...]) -> str:
    """Such as ` + 3 level - 6 trainer`. Names in `order` come first."""
    names = sorted(
        terms, key=lambda name: (order.index(name) if name in order else len(order), name)
    )
    return "".join(f" {'-' if terms[n] < 0 else '+'} {abs(terms[n])} {n}" for n in names)
