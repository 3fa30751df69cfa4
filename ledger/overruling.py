"""Making a ruling: finding what it is about, and what it does to the entries after it."""

from collections.abc import Callable

from msgspec import Raw
from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.casting import refuse_useless_faces
from ledger.errors import Refusal, hint
from ledger.game.dice import DICE_LIMIT, Dice
from ledger.game.rolls import Roll, roll
from ledger.game.state import Value
from ledger.history.catalog import COMMANDS
from ledger.history.docket import hear
from ledger.history.entry import SHORT, canonical
from ledger.history.graph import Node
from ledger.history.record import command_of
from ledger.history.rulings import Accept, Amend, Ruling, Undo
from ledger.history.verdict import Change

Confirm = Callable[[list[Change]], None]  # raises unless the user agrees to these changes


def rule(
    campaign: Campaign, ruling: Ruling, confirm: Confirm, keep_later: bool = False, note: str = ""
) -> tuple[str, list[Change]]:
    """Proposes a ruling. Returns its id, and the later outcomes that it changed or kept."""
    changes = _changes(campaign, ruling)
    for change in changes:
        amended = isinstance(ruling, Amend) and change.entry in ruling.entries
        if amended and change.after and change.after.status == "refused":
            raise Refusal(f"The amended entry would be refused: {change.after.reason}")
    later = [change for change in changes if change.entry not in ruling.entries]
    if later and keep_later:
        # Keeping one outcome can disturb another that the ruling alone would have left be.
        disturbed = later
        while disturbed:
            ruling = _keeping(ruling, disturbed)
            changes = _changes(campaign, ruling)
            named = {*ruling.entries, *ruling.keeps, *ruling.holds}
            disturbed = [change for change in changes if change.entry not in named]
            later = later + disturbed
    elif later:
        confirm(later)

    if campaign.is_gm:
        verdicts = {change.entry: change.after for change in changes}
        if isinstance(ruling, Accept):
            verdicts = {id: campaign.timeline.verdict(id) for id in ruling.entries} | verdicts
        accepted = ("rejudged", "refused", *(["undone"] if isinstance(ruling, Accept) else []))
        accepts = {id: v.outcome for id, v in verdicts.items() if v and v.status in accepted}
        ruling = replace(ruling, accepts=accepts)
    return campaign.order(ruling, note), later


def amendment(
    campaign: Campaign,
    node: Node,
    faces: tuple[int, ...] | None,
    values: dict[str, Value],
    changes: dict[str, int],
) -> Amend:
    """New faces replace the leading dice, and the faces typed after those stay as they were."""
    entry, command = campaign.timeline.entry(node.id), command_of(campaign.timeline, node)
    if faces is not None:
        if entry.dice is None or command is None:
            raise Refusal(f"{node.id[:SHORT]} rolled no dice, so there are none to amend.")
        game = campaign.timeline.state_before(node.place).game
        refuse_useless_faces(game, command, faces, _dice_used(campaign, node, faces))
        before = campaign.timeline.standing(node.id).faces or entry.dice.faces
        faces += before[len(faces) :]
    if command and (values or changes):
        command.amended(values, changes)
    return Amend(faces, values, changes, entries=(node.id,))


def last_command(campaign: Campaign) -> tuple[str, ...]:
    """The entries that still stand of this member's latest command."""
    timeline = campaign.timeline
    for node in timeline.nodes("member = ? ORDER BY place DESC", campaign.member()):
        if _stands(campaign, node):
            first = timeline.entry(node.id).batch or node.id
            batch = [timeline.node(first), *timeline.about(f"batch:{first}")]
            same = (each for each in batch if each and each.device == node.device)
            return tuple(each.id for each in same if _stands(campaign, each))
    raise Refusal("You have nothing left to undo.", hint("log"))


def last_undone(campaign: Campaign) -> tuple[str, ...]:
    """The entries that are still undone by this member's latest undo."""
    timeline = campaign.timeline
    for node in timeline.nodes(
        "kind = 'undo' AND member = ? ORDER BY place DESC", campaign.member()
    ):
        undo = command_of(timeline, node)
        if isinstance(undo, Undo) and not node.objection:
            standings = {id: timeline.standing(id) for id in undo.entries}
            if undone := [id for id, s in standings.items() if s.undone and s.ruling == node.id]:
                return tuple(undone)
    raise Refusal("You have nothing to redo.", hint("log", "--type", "undo"))


def _stands(campaign: Campaign, node: Node) -> bool:
    if node.kind not in COMMANDS or not COMMANDS[node.kind].undoable:
        return False
    verdict = campaign.timeline.verdict(node.id)
    return verdict is None or verdict.status not in ("undone", "refused")


def _changes(campaign: Campaign, ruling: Ruling) -> list[Change]:
    timeline = campaign.timeline
    standings = hear(campaign.draft(ruling).node, ruling, timeline, timeline.standing)
    return timeline.changes_under(standings)


def _keeping(ruling: Ruling, changes: list[Change]) -> Ruling:
    keeps, holds = list(ruling.keeps), dict(ruling.holds)
    for entry, before, _ in changes:
        if before is None:
            keeps.append(entry)
        else:
            holds[entry] = Raw(canonical(before.events))
    return replace(ruling, keeps=tuple(keeps), holds=holds)


def _dice_used(campaign: Campaign, node: Node, faces: tuple[int, ...]) -> int:
    """How many dice a free roll would take with these faces. For an action, its rules say."""
    command = command_of(campaign.timeline, node)
    if not isinstance(command, Roll):
        return DICE_LIMIT
    roll(command.expression, dice := Dice("any", faces))
    return dice.rolled
