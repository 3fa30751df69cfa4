"""Making the journal files whole again, from the store and from git history."""

from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.health import lost
from ledger.storage.archive import removed_entries


class Repaired(NamedTuple):
    from_git: int
    restored: int
    cleaned: list[str]  # files


def repair(campaign: Campaign) -> Repaired:
    before = campaign.store.count
    campaign.store.add([each for _, each in removed_entries(campaign.folder.path, abandoned=True)])
    campaign.refresh()
    from_git = campaign.store.count - before
    return restore(campaign, thorough=True)._replace(from_git=from_git)


def restore(campaign: Campaign, *, thorough: bool = False) -> Repaired:
    """Writes back what the files have lost, and clears out damage that hides nothing needed.

    Damage that this copy has nothing to put in place of is left for one that has, unless
    `thorough`. The last trace of an entry that others wait for is always left.
    """
    timeline, missing, cleaned = campaign.timeline, lost(campaign), []
    for name, damage in campaign.journals.damage().items():
        ids = {each.entry for each in damage}
        replaceable = missing or any(map(timeline.arrival, ids)) or ids == {""}
        if (thorough or replaceable) and not ids & timeline.head.missing:
            campaign.scribe.clean(name)
            cleaned.append(name)
    campaign.scribe.write(missing)
    return Repaired(0, len(missing), cleaned)
