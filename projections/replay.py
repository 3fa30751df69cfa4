"""Replaying a campaign from nothing, as it is or as it might have been."""

from collections.abc import Mapping

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.game.digest import digest
from ledger.game.settings import Value
from ledger.history.replay import History
from ledger.history.verdict import changes_between
from ledger.progress import tracked
from projections.changes import ChangeView, Difference, change_views, differences


class Replayed(Struct):
    entries: int
    digest: str
    same: bool  # as the cached state
    statuses: dict[str, int]
    changes: list[ChangeView]  # this and the next only for a what-if
    differences: list[Difference]


def replay(campaign: Campaign, stop: int | None, pinned: Mapping[str, Value]) -> Replayed:
    """Replays the store's entries before the place `stop`, with some settings `pinned`."""
    timeline = campaign.timeline
    history = History(
        campaign.folder.campaign, {id: body for id, _, body in campaign.store.since(0)}
    )
    nodes = history.order[:stop]
    verdicts = history.play(tracked(nodes, "Replaying", len(nodes), campaign.progress), pinned)
    unusual = {
        verdict.entry: verdict
        for verdict in verdicts
        if verdict.status != "applied" or verdict.answer
    }

    statuses = {"applied": len(nodes)}
    for verdict in unusual.values():
        statuses["applied"] -= 1
        statuses[verdict.status] = statuses.get(verdict.status, 0) + 1
    count = len(history.bodies) if stop is None else len(nodes)
    if waiting := count - len(nodes):
        statuses["pending"] = statuses.get("pending", 0) + waiting

    game = history.judge.state.game
    cached = (timeline.state if stop is None else timeline.state_before(stop)).game
    result = Replayed(count, digest(game), digest(game) == digest(cached), statuses, [], [])
    if pinned:
        before = timeline.verdicts("place < ?", len(nodes))
        result.changes = change_views(timeline, changes_between(before, unusual))
        result.differences = list(differences(cached, game))
    return result
