"""Sheet values as people type them: `str=14`, `money+=20`, `athletics.points-=3`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ledger.errors import Refusal, hint
from ledger.game.keys import FIELDS, Field, key_named, parse_number, parse_value, shape_of
from ledger.game.names import check_name, fold
from ledger.game.state import Game, Value

_ASSIGNMENT = re.compile(r"([^=]+?)([+-]?)=(.*)", re.DOTALL)


class Assignments(NamedTuple):
    set: dict[str, Value]
    add: dict[str, int]


def read_assignments(
    game: Game, words: Iterable[str] | None, fields: dict[str, Field], now: int, new: bool = False
) -> Assignments:
    """A duration given for a lockout runs from `now`. A `new` sheet has nothing to add to."""
    found, given = Assignments({}, {}), set()
    for word in words or ():
        match = _ASSIGNMENT.fullmatch(word)
        if match is None:
            raise Refusal(
                f'"{word[:60]}" is not KEY=VALUE. Write it like str=14 or money+=20, with no '
                "spaces around the sign, and put quotes round anything that holds a space.",
                hint("character", "template"),
            )
        key, sign, text = key_named(game, match[1], fields), match[2], match[3]
        if (fold(key), bool(sign)) in given:
            raise Refusal(f"{key} is given twice. Give it once.")
        given.add((fold(key), bool(sign)))
        _refuse_misleading(game, key, sign, text, new)
        if not sign:
            found.set[key] = parse_value(game, key, text, now)
        elif FIELDS[shape_of(key)].kind == "number":
            found.add[key] = parse_number(key, text) * (1 if sign == "+" else -1)
        else:
            raise Refusal(f"{key} is not a number, so it cannot take {sign}=. Set it with =.")
    return found


def _refuse_misleading(game: Game, key: str, sign: str, text: str, new: bool) -> None:
    field, text = FIELDS[shape_of(key)], text.strip()
    if text.startswith("+") and field.kind == "number" and field.low >= 0 and not (sign or new):
        raise Refusal(
            f"{key}={text} could mean two things. Write {key}+={text[1:]} to add, or "
            f"{key}={text[1:]} to set."
        )
    if text and key in ("price", "takes") and "newera" not in game.rules.systems:
        raise Refusal(
            f"A trainer's {key} counts only in New Era's training, which this campaign does not "
            "use. Leave it out, and take any fee off the sheet with money-=N."
        )


def check_new_name(game: Game, name: str) -> None:
    """A name that was left out would otherwise be taken from the first KEY=VALUE."""
    check_name(name)
    try:
        read_assignments(game, [name], FIELDS, now=0, new=True)
    except Refusal:
        return
    raise Refusal(f'"{name}" is a sheet value. Put the name first, and the values after it.')
