"""What a GM's device owes the group before it shares."""

from ledger.campaign import Campaign
from ledger.history.members import Receipt
from ledger.sealing import answer_declarations, renew_chains
from ledger.secrecy import reveal_rows


def settle(campaign: Campaign) -> list[str]:
    """Answers, reveals and renews, and settles all that players have done.

    Returns the declarations that it answered. With nothing owed, it writes nothing.
    """
    if not campaign.is_gm:
        return []
    answered = answer_declarations(campaign)
    reveal_rows(campaign)
    renew_chains(campaign)
    if any(node.member for node in campaign.timeline.unsettled()):
        campaign.order(Receipt())
    return answered
