"""Outcomes that changed, before and after; and sheets that differ."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest

from msgspec import Struct

from ledger.game.state import Game, Value
from ledger.history.verdict import Change, Verdict
from ledger.storage.timeline import Timeline
from projections.entries import EFFECTIVE, Judged
from projections.review import outcome_text
from projections.sheet import values_of

MOST_LISTED = 1_000


class ChangeView(Struct):
    id: str
    summary: str
    before: str
    after: str


class Difference(Struct):
    character: str
    key: str
    before: Value | None
    after: Value | None


def change_views(timeline: Timeline, changes: Iterable[Change]) -> list[ChangeView]:
    """In the log's order, and no more than anyone would read."""
    sql = "SELECT place FROM places JOIN entries USING (arrival) WHERE id = ?"
    first = nsmallest(MOST_LISTED, changes, key=lambda change: timeline.value(sql, change.entry))
    return [_view(Judged.of(timeline, change.entry), change) for change in first]


def differences(before: Game, after: Game) -> Iterator[Difference]:
    for id, who in (before.characters | after.characters).items():
        was, now = (
            values_of(game, game.characters[id]) if id in game.characters else {}
            for game in (before, after)
        )
        for key in sorted(was | now):
            if was.get(key) != now.get(key):
                yield Difference(who.name, key, was.get(key), now.get(key))


def _outcome(each: Judged, verdict: Verdict | None) -> str:
    if verdict and verdict.status not in EFFECTIVE:
        return verdict.status + (f": {verdict.reason.rstrip('.')}" if verdict.reason else "")
    return outcome_text((each.under(verdict) if verdict else each.as_recorded()).view())


def _view(each: Judged, change: Change) -> ChangeView:
    before, after = _outcome(each, change.before), _outcome(each, change.after)
    return ChangeView(change.entry, each.story(()).headline, before, after)
