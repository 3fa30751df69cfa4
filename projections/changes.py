"""Outcomes that changed, before and after; and sheets that differ."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ledger.game.state import Game, Value
from ledger.history.verdict import Change, Verdict
from ledger.storage.timeline import Timeline
from projections.entries import EFFECTIVE, Judged
from projections.review import outcome_text
from projections.sheet import values_of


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
    entries = [(Judged.of(timeline, change.entry), change) for change in changes]
    entries.sort(key=lambda pair: pair[0].node.place)
    return [
        ChangeView(id, each.story(()).headline, _outcome(each, before), _outcome(each, after))
        for each, (id, before, after) in entries
    ]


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
