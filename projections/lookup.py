"""Finding what a person means by an entry id, or by a point in history."""

import re
from datetime import date, timedelta

import msgspec

from ledger.errors import Refusal, hint
from ledger.game.clock import Moment, is_time, parse_time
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


def point(index: Index, text: str, *, since: bool = False) -> int:
    """How many entries come before a point in history.

    A date or game time is a stretch of history: this gives its end, or with `since` its start.
    """
    text, named = text.strip(), marks(index)
    for name, node in named.items():
        if fold(name) == fold(text):
            return node.place + 1
    if is_time(text):
        return _when_clock_passed(index, parse_time(text) - since)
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
