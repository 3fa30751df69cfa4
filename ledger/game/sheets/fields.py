"""Fields: what a sheet key can hold. A field's name is a shape, whose capitals stand for a name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ledger.game.model import Event
from ledger.game.sheets.abilities import ABILITIES, DEFAULT_SCORE, TOP_SCORE
from ledger.game.state import Game, Sheet, Value

MOST = 10**12


class Field(NamedTuple):
    about: str
    kind: Literal["number", "time", "duration", "text", "member", "ability"] = "number"
    low: int = 0
    high: int = MOST
    default: int = 0
    optional: bool = False  # until it is set it has no value at all, not even its default
    choices: tuple[str, ...] = ()  # for a shape such as `save.SAVE`, the only names that it takes
    # What comes of adding to it, if that is more than a change in its number.
    gain: Callable[[Game, Sheet, str, int], Iterator[Event]] | None = None
    idle: str = ""  # why it is not to be set while its system is switched off
    label: str = ""  # on a sheet, if not its key
    shown: Callable[[Value], str] | None = str  # None if it is not simply listed on a sheet

    @property
    def numeric(self) -> bool:
        return self.kind in ("number", "time", "duration")


class Stems(NamedTuple):
    """Keys that start with a name of their own, such as a skill's, and not with a fixed word."""

    about: str
    shape: Callable[[str], str]  # of such a name
    spelled: Callable[[Game, str], str]  # from what was typed. It refuses what is not one.
    known: Callable[[Game], Iterable[str]]  # those that every sheet can have
    in_use: Callable[[Game], Iterable[str]]  # those, and any others that are on some sheet


class Keys(NamedTuple):
    """What one rule system adds to sheets."""

    character: Mapping[str, Field] = {}
    trainer: Mapping[str, Field] = {}
    stems: Stems | None = None
    synonyms: Mapping[str, str] = {}  # for a key's first word
    plurals: Mapping[str, str] = {}  # likewise, but only before a dot
    columns: Sequence[str] = ()  # the keys that a spreadsheet of characters usually has
    headings: Sequence[tuple[str, str]] = ()  # other ways to head a column: a pattern, and its key


_ABILITY = Field(
    "a score: str, dex, con, int, wis, cha", "number", 1, TOP_SCORE, DEFAULT_SCORE, shown=None
)
SHARED_KEYS = Keys(
    character={
        "player": Field("the member who plays the character", "member", shown=None),
        "ABILITY": _ABILITY,
        "money": Field("once set, training must be paid from it", optional=True, shown=None),
    },
    trainer={"ABILITY": _ABILITY},
    synonyms={long: short for short, long in ABILITIES.items()},
    columns=(*ABILITIES, "money"),
    headings=[(r"(?i)(.+)[ _-](?:level|score)", r"\1")],
)
