"""Finding what a person means by an entry id, or by a point in history."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from ledger.errors import Refusal, hint
from ledger.game.clock import DAY, Moment, is_time, parse_time
from ledger.game.names import fold, unknown
from ledger.game.rolls import Mark
from ledger.history.entry import SHORT
from ledger.history.graph import Node
from ledger.history.record import command_of
from ledger.storage.index import Index

_TIME = "json_extract(CAST(body AS TEXT), '$.time')"


def entry_named(index: Index, prefix: str) -> Node:
    ids = _ids_starting(index, prefix)
    if not ids:
        raise Refusal(f'No entry has an id that starts "{prefix[:64]}".', hint("log"))
    if len(ids) > 1:
        some = ", ".join(id[: len(prefix) + SHORT] for id in ids)
        raise Refusal(f'Several entries start "{prefix}", such as {some}. Give more of the id.')
    node = index.node(ids[0])
    if node is None:
        reason = f"Entry {ids[0][:SHORT]} is pending: an entry before it has not arrived."
        raise Refusal(reason, hint("sync"), hint("repair"))
    return node


def marks(index: Index) -> dict[str, Node]:
    """By name, the marks that stand."""
    nodes = (node for node in index.of_kind(Mark.stored_name()) if not index.verdict(node.id))
    return {m.name: node for node in nodes if isinstance(m := command_of(index, node), Mark)}


class Point(NamedTuple):
    """A point in history: the entries before `place`, and those that are placed `later`.

    Characters run ahead of the clock and entries come in late, so a game time is no one place.
    """

    place: int
    known: int  # the place from which rulings had not yet been made
    later: tuple[int, ...] = ()
    time: int | None = None


def point(index: Index, text: str) -> Point:
    """A date or a game day is a stretch of history, and this gives its end."""
    if (time := game_time(index, text)) is None:
        return Point(place := place_of(index, text), place)
    time += 0 if ":" in text else DAY - 1
    first = index.value("SELECT place FROM times WHERE time > ? ORDER BY place LIMIT 1", time)
    place = index.head.placed if first is None else first
    later = index.query("SELECT place FROM times WHERE place > ? AND time <= ?", place, time)
    return Point(place, _when_clock_passed(index, time), tuple(each for (each,) in later), time)


def game_time(index: Index, text: str) -> int | None:
    """None unless the text is a game time, and not the name of a mark."""
    is_one = is_time(text) and fold(text) not in map(fold, marks(index))
    return parse_time(text) if is_one else None


def place_of(index: Index, text: str, *, since: bool = False) -> int:
    """How many entries come before a mark, an entry, or the end or with `since` start of a date."""
    text, named = text.strip(), marks(index)
    for name, node in named.items():
        if fold(name) == fold(text):
            return node.place + 1
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        return _on_date(index, text, since)
    if _ids_starting(index, text):
        return entry_named(index, text).place + 1
    raise Refusal(
        f"{unknown('point', text, named).reason} A point is an entry id, a mark, a date such as "
        '2027-03-01, or a game time such as "day 12".'
    )


def _ids_starting(index: Index, prefix: str) -> list[str]:
    prefix = prefix.strip().lower()
    if not re.fullmatch(r"[0-9a-f]{1,64}", prefix):
        return []
    sql = "SELECT id FROM entries WHERE id >= ? AND id < ? LIMIT 3"
    return [id for (id,) in index.query(sql, prefix, prefix + "g")]


def _when_clock_passed(index: Index, time: int) -> int:
    for place, moment in index.query("SELECT place, moment FROM moments ORDER BY place"):
        if msgspec.json.decode(moment, type=Moment).clock.time > time:
            return int(place)
    return index.head.placed


def _on_date(index: Index, text: str, since: bool) -> int:
    try:
        day = date.fromisoformat(text) + timedelta(days=0 if since else 1)
    except (ValueError, OverflowError):
        raise Refusal(f"{text} is not a real date. Write it as year-month-day.") from None
    entries = "SELECT place FROM places CROSS JOIN entries USING (arrival)"
    if since:
        first = index.value(f"{entries} WHERE {_TIME} >= ? ORDER BY place LIMIT 1", str(day))
        return index.head.placed if first is None else int(first)
    last = index.value(f"{entries} WHERE {_TIME} < ? ORDER BY place DESC LIMIT 1", str(day))
    return 0 if last is None else int(last) + 1
