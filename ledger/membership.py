"""Joining a campaign, and a GM's side of it: admitting and removing devices."""

from typing import NamedTuple

from ledger import outside
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.names import check_name, fold, unknown
from ledger.history.device import Key, fingerprint
from ledger.history.members import AddMember, Admit, AskToJoin, Remove, member_id
from ledger.history.record import command_of
from ledger.sealing import renew_chains


class Request(NamedTuple):
    name: str
    device: str
    entry: str


def requests(campaign: Campaign) -> list[Request]:
    """The devices that ask to join, each under the name that it last gave."""
    timeline, roster = campaign.timeline, campaign.timeline.head.roster
    asking = {}
    for node in timeline.of_kind(AskToJoin.stored_name()):
        known = node.device in roster.grants or node.device in roster.removed
        if not known and isinstance(command := command_of(timeline, node), AskToJoin):
            asking[node.device] = Request(command.name, node.device, node.id)
    return list(asking.values())


def ask_to_join(campaign: Campaign, name: str, note: str = "") -> str:
    """Returns the request's id. Asking again under the same name writes nothing."""
    check_name(name)
    if role := campaign.role:
        who = campaign.game.name_of(role.member)
        raise Refusal(f"This device is already a member, as {who}.", hint("status"))
    if not campaign.device or campaign.device in campaign.timeline.head.roster.removed:
        campaign.use_key(Key(outside.random_bytes(32)))
    asked = (r.entry for r in requests(campaign) if (r.name, r.device) == (name, campaign.device))
    return next(asked, "") or campaign.order(AskToJoin(name), note)


def holder(campaign: Campaign) -> str:
    """The name that this machine's key is admitted under, or has asked to join under."""
    if role := campaign.role:
        return campaign.game.name_of(role.member)
    return next((each.name for each in requests(campaign) if each.device == campaign.device), "")


def recover(campaign: Campaign, key: Key) -> None:
    if campaign.timeline.head.roster.grant_of(key.device) is None:
        raise Refusal(
            "That code is valid, but it is for another campaign, or for a device that was removed "
            "or never admitted. Check which campaign it belongs to, or ask to join afresh.",
            hint("join", "--as", "NAME"),
        )
    if key.device != campaign.device:
        campaign.use_key(key)


def new_member(campaign: Campaign, name: str) -> AddMember:
    check_name(name)
    game, member = campaign.game, member_id(name)
    if member in game.members and member not in game.former_members:
        raise Refusal(f"{game.members[member]} is already a member.", hint("member", "list"))
    return AddMember(member, name)


def admission(campaign: Campaign, name: str, device: str | None, gm: bool) -> Admit:
    """Admits the one device that fits: one that asks, or with `gm`, a player's to promote."""
    check_name(name)
    member, asking = member_id(name), requests(campaign)
    held = campaign.timeline.head.roster.devices_of(member)
    players = [grant.device for grant in held if gm and not grant.gm]
    if device:
        choices = _matching([each.device for each in asking] + players, device)
    else:
        choices = [each.device for each in asking if fold(each.name) == fold(name)] or players
    if not choices and held and not device:
        raise Refusal(f"{name} is already admitted, and no new device asks to join.", hint("sync"))
    if not choices:
        names = [each.name for each in asking]
        raise unknown("request to join from", name, names, hint("sync"), hint("member", "list"))
    if len(choices) > 1:
        raise Refusal(
            f"{len(choices)} devices fit {name}. Ask {name} which fingerprint rollbook key shows.",
            *(hint("member", "admit", name, "--device", fingerprint(each)) for each in choices),
        )
    asked_as = next((r.name for r in asking if fold(r.name) == fold(name)), name)
    return Admit(member, campaign.game.members.get(member, asked_as), choices[0], gm)


def removal(campaign: Campaign, name: str, device: str | None) -> Remove:
    """Removes a member with all their devices; or one device, or one request to join."""
    game, roster = campaign.game, campaign.timeline.head.roster
    asking = [each.device for each in requests(campaign) if fold(each.name) == fold(name)]
    member = member_id(name) if asking else game.member_named(name)
    devices = [grant.device for grant in roster.devices_of(member)]
    if device:
        return Remove(member, tuple(_matching(devices + asking, device)))
    if member in game.former_members and not asking:
        raise Refusal(f"{game.members[member]} has already left.", hint("member", "list"))
    return Remove(member, (*devices, *asking), leaves=member in game.members)


def enact(campaign: Campaign, command: Admit | Remove, note: str = "") -> str:
    """Follows the requests that it answers, so that they keep their place in the log."""
    timeline = campaign.timeline
    devices = (command.device,) if isinstance(command, Admit) else command.devices
    asked = (timeline.node(each.entry) for each in requests(campaign) if each.device in devices)
    # A request can name any parents, and a GM should vouch for no stranger's entries.
    follows = [
        node.id
        for node in asked
        if node and all(parent and parent.member for parent in map(timeline.node, node.parents))
    ]
    draft = campaign.draft(command, note=note, follows=follows)
    id = campaign.propose(draft, campaign.decide(draft))
    renew_chains(campaign)
    return id


def _matching(devices: list[str], typed: str) -> list[str]:
    start = "".join(filter(str.isalnum, typed.lower()))
    found = [each for each in devices if fingerprint(each).replace("-", "").startswith(start)]
    if len(start) < 8 or len(found) != 1:
        raise Refusal(
            f'No one device here has the fingerprint "{typed[:40]}". Give at least its first eight '
            "characters, and sync first if the request is new.",
            hint("member", "list"),
        )
    return found
