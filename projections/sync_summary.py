"""A short account of what came in from elsewhere."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.game.digest import digest
from ledger.history.verdict import Change
from ledger.storage.timeline.queries import arrived_between
from projections.changes import ChangeView, change_views
from projections.entries import ROUTINE, EntryView, Judged, judged, view_of
from projections.review import awaiting, news
from projections.status import MemberView, asking

SHOWN = 5  # of each author's entries


class Contribution(Struct):
    author: str
    entries: int
    late: int
    latest: list[EntryView]


class SyncSummary(Struct):
    received: int
    contributions: list[Contribution]
    answered: list[EntryView]
    changes: list[ChangeView]
    changed: int  # of which `changes` may be just the first
    requests: list[MemberView]
    review: int
    entries: int
    digest: str


def sync_summary(
    campaign: Campaign, arrived: list[int], changes: Iterable[Change], answered: list[str]
) -> SyncSummary:
    timeline, new = campaign.timeline, set(arrived)
    by_author: defaultdict[str, list[str]] = defaultdict(list)
    late: defaultdict[str, int] = defaultdict(int)
    answered = list(answered)
    span = (min(new, default=0), max(new, default=0))
    for each in judged(timeline, arrived_between(timeline, *span)):
        if each.node.kind == "answer" and each.status == "applied":
            answered.append(getattr(each.command, "entry", ""))
        elif (
            each.node.kind not in (*ROUTINE, "ask-to-join")
            and timeline.arrival(each.node.id) in new
        ):
            by_author[each.author].append(each.node.id)
            late[each.author] += bool(each.verdict and each.verdict.late)

    told = news(timeline, new, changes)
    return SyncSummary(
        received=len(new),
        contributions=[
            Contribution(name, len(ids), late[name], [view_of(timeline, id) for id in ids[-SHOWN:]])
            for name, ids in by_author.items()
        ],
        answered=[Judged.of(timeline, id).view() for id in dict.fromkeys(answered)],
        changes=change_views(timeline, told),
        changed=len(told),
        requests=asking(timeline),
        review=len(awaiting(timeline)),
        entries=timeline.head.followed,
        digest=digest(campaign.game),
    )
