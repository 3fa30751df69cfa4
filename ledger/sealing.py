"""Both sides of sealed dice: a player's declaration, and a GM's chains and answers."""

from contextlib import suppress

from msgspec.structs import replace

from ledger import outside
from ledger.campaign import Campaign, Draft
from ledger.errors import Refusal, hint
from ledger.game.dice import Dice
from ledger.game.model import Event
from ledger.history.device import Key
from ledger.history.entry import SHORT, Throw
from ledger.history.judge import Judge, State
from ledger.history.record import command_of
from ledger.history.sealed import (
    CHAIN_LENGTH,
    Answer,
    Chain,
    IssueChain,
    hashed,
    links_from,
    sealed_seed,
)


def next_link(campaign: Campaign, throw: Throw) -> Throw:
    if campaign.is_gm:
        raise Refusal(
            "Sealed dice take two: a player declares on their own device, and a GM answers. "
            "As a GM, leave out --sealed."
        )
    for id, chain in _usable(campaign, campaign.device).items():
        return replace(throw, chain=id, link=chain.spent)
    raise Refusal(
        "This device has no sealed dice left. The GM's next sync issues more.", hint("sync")
    )


def foresee(campaign: Campaign, draft: Draft) -> list[Event]:
    """What a declaration might bring, once those before it have had their certain effects.

    This refuses early what would be refused whatever the dice, so that no link is wasted on it.
    """
    state = State.unpacked(campaign.timeline.state.packed())
    judge = Judge(state, campaign.timeline, {})
    for each in state.seals.open:
        if set(each.characters).intersection(draft.command.characters()):
            with suppress(Refusal):
                for event in judge.decide(*_declared(campaign, each.entry), Dice("any"))[0]:
                    if event.certain:
                        event.apply(state.game, each.entry[:SHORT])
    return judge.decide(*draft, Dice("any"))[0]


def renew_chains(campaign: Campaign) -> list[str]:
    """Issues a chain to each player's device that has less than half of one left."""
    roster, issued = campaign.timeline.head.roster, []
    for device in sorted(roster.grants):
        grant = roster.grant_of(device)
        left = sum(chain.length - chain.spent for chain in _usable(campaign, device).values())
        if grant and not grant.gm and left < CHAIN_LENGTH // 2:
            salt = outside.random_bytes(16).hex()
            end = hashed(_links(campaign.key, salt, CHAIN_LENGTH)[0])
            issued.append(campaign.order(IssueChain(device, salt, end, CHAIN_LENGTH)))
    return issued


def answer_declarations(campaign: Campaign) -> list[str]:
    """Answers, in order, every declaration on this device's chains. Returns the declarations."""
    timeline, answered = campaign.timeline, []
    links: dict[str, list[str]] = {}
    for each in list(timeline.state.seals.open):
        if timeline.state.seals.chains[each.chain].keeper != campaign.device:
            continue
        if each.chain not in links:
            issued = _declared(campaign, each.chain).command
            assert isinstance(issued, IssueChain)
            links[each.chain] = _links(campaign.key, issued.salt, issued.length)
        link = links[each.chain][each.link]
        try:
            events = campaign.decide(
                _declared(campaign, each.entry), Dice(sealed_seed(link, each.entry))
            )
        except Refusal:
            events = []
        campaign.propose(campaign.draft(Answer(each.entry, link)), events)
        answered.append(each.entry)
    return answered


def _usable(campaign: Campaign, device: str) -> dict[str, Chain]:
    removed = campaign.timeline.head.roster.removed
    return {
        id: chain
        for id, chain in campaign.timeline.state.seals.chains.items()
        if chain.device == device and chain.spent < chain.length and chain.keeper not in removed
    }


def _declared(campaign: Campaign, id: str) -> Draft:
    node = campaign.timeline.node(id)
    assert node is not None
    command = command_of(campaign.timeline, node)
    assert command is not None
    return Draft(node, campaign.timeline.entry(id), command)


def _links(key: Key, salt: str, length: int) -> list[str]:
    return links_from(key.derive(f"chain:{salt}").hex(), length)
