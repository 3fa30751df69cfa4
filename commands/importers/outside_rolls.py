"""What the readers of other tools' rolls have in common."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ledger.errors import Refusal
from ledger.game.dice.rolling import RolledGroup
from ledger.game.dice.rolls import ImportRoll
from ledger.game.names import NAME_LIMIT

ReadRoll = ImportRoll | None  # None for a roll that is skipped
_MALFORMED = (Refusal, ValueError, TypeError, KeyError, AttributeError, RecursionError)


def read_roll(
    origin: str,
    who: object,
    milliseconds: Any,
    read: Callable[[], tuple[Any, Any, Iterable[RolledGroup]]],
) -> ReadRoll:
    """`read` gives the formula, total and dice. One odd roll never fails the whole file."""
    try:
        formula, total, thrown = read()
        roller = _text(who)[:NAME_LIMIT] or "Unknown"
        shown = total if isinstance(total, str) else f"{total:.15g}"
        roll = ImportRoll(
            _text(origin), roller, _text(formula), tuple(thrown), _text(shown), _time(milliseconds)
        )
        roll.check()
    except _MALFORMED:
        return None
    return roll if any(each.faces for each in roll.thrown) else None


def thrown(sides: object, faces: Iterable[tuple[object, bool]], low: int = 1) -> RolledGroup:
    """`faces` each come with whether they count towards the total."""
    pairs = list(faces)
    dropped = tuple(index for index, (_, counts) in enumerate(pairs) if not counts)
    return RolledGroup(_whole(sides), tuple(_whole(face) for face, _ in pairs), dropped, low)


def in_time_order(rolls: Iterable[ReadRoll]) -> list[ReadRoll]:
    return sorted(rolls, key=lambda roll: roll.time if roll else "")


def _whole(value: object) -> int:
    return int(str(value).removesuffix(".0"))


def _text(value: object) -> str:
    # JSON can spell half of a character, which no file can hold.
    return str(value or "").encode(errors="replace").decode().strip()


def _time(milliseconds: Any) -> str:
    with suppress(TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="milliseconds")
    return ""
