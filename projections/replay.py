"""Replaying a campaign from nothing, as it is or as it might have been."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.game.digest import digest
from ledger.game.settings import Value
from ledger.history.replay import History
from ledger.history.verdict import Change, changes_between
from ledger.progress import tracked
from projections.changes import MOST_LISTED, ChangeView, Difference, change_views, differences


class Replayed(Struct):
    entries: int
    digest: str
    same: bool  # as the cached state
    statuses: dict[str, int]
    changed: int = 0  # this and the rest only for a what-if
    changes: list[ChangeView] = []
    differences: list[Difference] = []


def replay(campaign: Campaign, stop: int | None, pinned: Mapping[str, Value]) -> Replayed:
    """Replays the store's entries before the place `stop`, with some settings `pinned`."""
    timeline, store = campaign.timeline, campaign.store
    stored = tracked(store.since(0), "Reading the store", store.count, campaign.progress)
    history = History(campaign.folder.campaign, {id: body for id, _, body in stored})
    nodes, real = history.order[:stop], timeline.departures(0) if pinned else {}
    statuses = dict.fromkeys(history.waiting if stop is None else (), "pending")
    changes: list[Change] = []
    changed: set[str] = set()
    for verdict in history.play(tracked(nodes, "Replaying", len(nodes), campaign.progress), pinned):
        id = verdict.entry
        statuses[id] = verdict.status
        if pinned and verdict.status != "pending" and (id in real or not verdict.ordinary):
            for change in changes_between({id: real[id]} if id in real else {}, {id: verdict}):
                changed.add(id)
                if len(changes) < MOST_LISTED:
                    changes.append(change)

    game = history.judge.state.game
    cached = (timeline.state if stop is None else timeline.state_before(stop)).game
    reached, counts = digest(game), dict(Counter(statuses.values()))
    result = Replayed(len(statuses), reached, reached == digest(cached), counts)
    if pinned:
        result.changed, result.changes = len(changed), change_views(timeline, changes)
        result.differences = list(differences(cached, game))
    return result
