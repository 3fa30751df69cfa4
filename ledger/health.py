"""What is amiss in a working copy. None of it stops play, and all of it is said aloud."""

from collections.abc import Iterator, Sequence

from ledger.campaign import Campaign
from ledger.history.entry import SHORT
from ledger.history.graph import Node
from ledger.history.membership.roster import STRANGER
from ledger.steps import Phrase, Step
from ledger.storage.journal.files import NOWHERE

SHOWN = 3  # of each kind; `verify` lists them all


def lost(campaign: Campaign) -> list[int]:
    """The arrivals that the files should hold and do not."""
    return wanted(campaign, campaign.journals.lost())


def wanted(campaign: Campaign, arrivals: list[int]) -> list[int]:
    """All but strangers' entries, which may be deleted."""
    if not arrivals:
        return []
    strays = {campaign.timeline.arrival(node.id) for node in strangers(campaign)}
    return [arrival for arrival in arrivals if arrival not in strays]


def holds_only_strangers(campaign: Campaign, file: str) -> bool:
    return not wanted(campaign, campaign.journals.contents(file).arrivals)


def strangers(campaign: Campaign) -> list[Node]:
    return [node for node in campaign.timeline.unsettled() if node.objection == STRANGER]


def troubles(campaign: Campaign, arrived: Sequence[int]) -> Iterator[str]:
    """Faults in the files; and strangers and forks among what `arrived`, or has since."""
    journals, timeline = campaign.journals, campaign.timeline
    for name, each in list(journals.unreadable.items())[:SHOWN]:
        yield f"{name}: {each.message} It is left as it is, and tried again with each command."
    damage = [(name, each) for name, found in journals.damage().items() for each in found]
    for name, each in damage[:SHOWN]:
        yield Phrase("{}:{}: {} Run {}.", name, each.line, each.message, Step("repair"))
    if len(damage) > SHOWN:
        yield Phrase(
            "{} more places are damaged. Run {} to list them.", len(damage) - SHOWN, Step("verify")
        )

    if missing := lost(campaign):
        first = campaign.store.entry(missing[0]).id[:SHORT]
        yield Phrase(
            "The journal files have lost {}. This machine still has everything. Run {} to write "
            "it back.",
            *(_entries(first, len(missing)), Step("repair")),
        )
    if waiting := timeline.head.waiting:
        first = campaign.store.entry(waiting[0]).id[:SHORT]
        wanted = ", ".join(id[:SHORT] for id in sorted(timeline.head.missing)[:SHOWN])
        yield Phrase(
            "{}: {} must wait for a missing parent ({}). Run {}, or {}.",
            *(journals.locate(waiting[0]), _entries(first, len(waiting)), wanted),
            *(Step("sync"), Step("repair")),
        )

    if not arrived:
        return
    since = arrived[0] - 1
    new = [n for n in strangers(campaign) if (timeline.arrival(n.id) or 0) > since]
    if new and (where := journals.locate(timeline.arrival(new[0].id) or 0)) != NOWHERE:
        yield (
            f"{where}: ignoring {_entries(new[0].id[:SHORT], len(new))} from a device that is not "
            "a member. The file can be deleted."
        )
    if forks := campaign.store.forks(since):
        yield (
            f"{journals.locate(timeline.arrival(forks[0]) or 0)}: a journal forks at "
            f"{_entries(forks[0][:SHORT], len(forks))}, as after a restored backup. "
            "Both branches are kept and judged."
        )


def _entries(first: str, count: int) -> str:
    return f"entry {first}" + (f" and {count - 1:,} more" if count > 1 else "")
