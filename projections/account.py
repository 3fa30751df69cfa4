"""A short account of what came in from elsewhere."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.game.digest import digest
from ledger.history.verdict import Change
from ledger.storage.timeline import Timeline
from projections.changes import ChangeView, change_views
from projections.entries import ROUTINE, EntryView, Judged, judged, view_of
from projections.review import awaiting
from projections.status import MemberView, asking

SHOWN = 5  # of each author's entries


class Contribution(Struct):
    author: str
    entries: int
    late: int
    latest: list[EntryView]


class Account(Struct):
    received: int
    contributions: list[Contribution]
    answered: list[EntryView]
    changes: list[ChangeView]
    changed: int  # of which `changes` may be just the first
    requests: list[MemberView]
    review: int
    entries: int
    digest: str


def account(
    campaign: Campaign, arrived: list[int], changes: Iterable[Change], answered: list[str]
) -> Account:
    timeline, new = campaign.timeline, set(arrived)
    by_author: defaultdict[str, list[str]] = defaultdict(list)
    late: defaultdict[str, int] = defaultdict(int)
    answered = list(answered)
    span = (min(new, default=0), max(new, default=0))
    for each in judged(timeline, "arrival BETWEEN ? AND ? ORDER BY +place", *span):
        if each.node.kind == "answer" and each.status == "applied":
            answered.append(getattr(each.command, "entry", ""))
        elif (
            each.node.kind not in (*ROUTINE, "ask-to-join")
            and timeline.arrival(each.node.id) in new
        ):
            by_author[each.author].append(each.node.id)
            late[each.author] += bool(each.verdict and each.verdict.late)

    told = news(timeline, new, changes)
    return Account(
        received=len(new),
        contributions=[
            Contribution(name, len(ids), late[name], [view_of(timeline, id) for id in ids[-SHOWN:]])
            for name, ids in by_author.items()
        ],
        answered=[Judged.of(timeline, id).view() for id in dict.fromkeys(answered)],
        changes=change_views(timeline, told),
        changed=len(told),
        requests=asking(campaign),
        review=len(awaiting(timeline)),
        entries=timeline.head.followed,
        digest=digest(campaign.game),
    )


def news(timeline: Timeline, arrived: Iterable[int], changes: Iterable[Change]) -> list[Change]:
    """A new entry's change is news only if it is not what its author, or a GM, meant."""
    new, unruled, net = set(arrived), awaiting(timeline), dict[str, Change]()
    for change in changes:
        if change.entry in unruled or timeline.arrival(change.entry) not in new:
            net[change.entry] = change._replace(before=net.get(change.entry, change).before)
    return [change for change in net.values() if change.differs]
