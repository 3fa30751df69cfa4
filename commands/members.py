"""The people in a campaign, and their devices."""

from typing import Annotated

from commands.framework.options import argument, flag, members, option
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.terminal import Line, columns, to_type
from commands.framework.ways import Reading
from commands.framework.writing import Writing
from ledger import membership
from ledger.campaign import Campaign
from ledger.errors import hint
from ledger.history.device import fingerprint
from projections import status

Name = Annotated[str, argument("NAME", "The person's name.", members)]
Device = Annotated[str | None, option("--device", "FINGERPRINT", "Which device, by: key.")]


@Reading.command
def roster(campaign: Campaign) -> Reply:
    """List the members, and who asks to join.

    rollbook member list
    """
    views, rows = status.members(campaign), [("Member", "Role", "Device", "Plays")]
    for each in views:
        first, *others = [device.fingerprint for device in each.devices] or ["none"]
        rows.append((each.name, each.role, first, ", ".join(each.characters)))
        rows += [("", "", other, "") for other in others]
    return Reply(views, columns(rows, 0))


@Writing.command
def add(pen: Pen, name: Name) -> Reply:
    """Add someone who has no device. A GM enters their actions.

    rollbook member add Sam
    """
    return pen.reply(pen.order(membership.new_member(pen.campaign, name)))


@Writing.command
def admit(
    pen: Pen,
    name: Name,
    gm: Annotated[bool, flag("--gm", "As a GM.")] = False,
    device: Device = None,
) -> Reply:
    """Admit a device that asks to join.

    rollbook member admit Ana --device 3fa2-c1d0
    """
    admission = membership.admission(pen.campaign, name, device, gm)
    held = pen.campaign.timeline.head.roster.devices_of(admission.member)
    if not device and held and admission.device not in (grant.device for grant in held):
        # Anyone who can push can ask under a member's name.
        pen.session.confirm(
            f"{admission.name} already has a device, and this is another: "
            f"{fingerprint(admission.device)}. Check that fingerprint with them."
        )
    id = membership.enact(pen.campaign, admission, pen.note)
    steps: list[str | Line] = []
    if not gm and not pen.game.played_by(admission.member):
        steps.append("To give them a character:")
        steps.append(to_type(hint("character", "set", "WHO", f"player={admission.name}")))
    return pen.reply(id, *steps, "They can play once you have both synced:", to_type(hint("sync")))


@Writing.command
def remove(pen: Pen, name: Name, device: Device = None) -> Reply:
    """Remove a member, one of their devices, or a request to join.

    rollbook member remove Ana
    """
    removal = membership.removal(pen.campaign, name, device)
    id = membership.enact(pen.campaign, removal, pen.note)  # any refusal comes before the question
    if any(each in pen.campaign.timeline.head.roster.grants for each in removal.devices):
        pen.session.confirm(
            f"This cannot be undone, and whatever {name} did that has not reached this copy will "
            "not count. Sync first if you have not."
        )
    if not (removal.leaves and (played := pen.game.played_by(removal.member))):
        return pen.reply(id)
    handovers = (to_type(hint("character", "set", who, "player=NAME")) for who in played)
    return pen.reply(id, "To pass their characters on:", *handovers)
