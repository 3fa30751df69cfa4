"""One entry's story, as it is put together."""

from collections.abc import Callable, Iterator, Mapping

from ledger.game.clock import format_duration, format_time
from ledger.game.keys import field_of
from ledger.game.state import Game, Value

GIST_WORDS = "rolled level"  # all that a gist says that is not in the entry's own data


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
        self.sums: list[tuple[str, str, str, str]] = []  # label, terms, total, remark
        self.effects: list[str] = []
        self.facts: dict[str, Value] = {}  # total, difficulty and result, where there are any

    def die(self, face: int) -> str:
        return f"{face} ({next(self.sources)})"

    def lines(self) -> list[str]:
        width = min(46, max((len(terms) for _, terms, _, _ in self.sums), default=0))
        return [
            *(
                f"{label:<11} {terms:<{width}} {total:<6}  {remark}".rstrip()
                for label, terms, total, remark in self.sums
            ),
            *([" ".join(self.effects)] if self.effects else []),
        ]


def title(skill: str) -> str:
    return skill[:1].upper() + skill[1:]


def terms_text(terms: Mapping[str, int], order: tuple[str, ...]) -> str:
    """Such as ` + 3 level - 6 trainer`. Names in `order` come first."""
    names = sorted(
        terms, key=lambda name: (order.index(name) if name in order else len(order), name)
    )
    return "".join(f" {'-' if terms[n] < 0 else '+'} {abs(terms[n])} {n}" for n in names)


def value_text(game: Game, key: str, value: Value | None) -> str:
    field = field_of(key)
    if value is None or value == "":
        return "none"
    if field and isinstance(value, int) and field.kind in ("time", "duration"):
        return format_time(value) if field.kind == "time" else format_duration(value)
    return game.name_of(str(value)) if field and field.kind == "member" else str(value)
