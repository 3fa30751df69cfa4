"""Making a ruling: finding what it is about, and what it does to the entries after it."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from ledger.author import Author
from ledger.errors import Refusal
from ledger.game.dice.faces import DICE_LIMIT, Dice
from ledger.game.dice.rolling import roll
from ledger.game.dice.rolls import Roll
from ledger.game.state import Value
from ledger.history.entry import SHORT, canonical
from ledger.history.graph import Node
from ledger.history.record import command_of
from ledger.history.rulings.commands import Accept, Amend, Keep, Ruling
from ledger.history.rulings.standings import hear
from ledger.history.verdict import Change, Verdict
from ledger.steps import Step
from ledger.writing.rolls import refuse_useless_faces

Confirm = Callable[[list[Change]], None]  # raises unless the user agrees to these changes


class Ruled(NamedTuple):
    id: str
    later: list[Change]  # the later outcomes that it changed, or kept
    moved: int  # how many later actions now just happen at another time


def rule(
    author: Author, ruling: Ruling, confirm: Confirm, keep_later: bool = False, note: str = ""
) -> Ruled:
    was = {id: author.timeline.verdict(id) for id in ruling.entries}
    changes = _changes(author, ruling)
    for change in changes:
        amended = isinstance(ruling, Amend) and change.entry in ruling.entries
        if amended and change.after and change.after.status == "refused":
            raise Refusal(f"The amended entry would be refused: {change.after.reason}")
    later = [c for c in changes if c.entry not in ruling.entries and not c.only_moves]
    if later and keep_later:
        # Keeping one outcome can disturb another that the ruling alone would have left be.
        disturbed = later
        while disturbed:
            ruling = _keeping(ruling, disturbed)
            changes = _changes(author, ruling)
            named = {*ruling.entries, *ruling.keeps, *ruling.holds}
            disturbed = [
                change for change in changes if change.entry not in named and not change.only_moves
            ]
            later = later + disturbed
    elif later:
        confirm(later)

    if author.is_gm:
        verdicts = {change.entry: change.after for change in changes}
        if isinstance(ruling, Accept):
            verdicts = was | verdicts
        accepted = ("rejudged", "refused", *(["undone"] if isinstance(ruling, Accept) else []))
        accepts = {
            id: v.outcome
            for id, v in verdicts.items()
            if v and (v.status in accepted or v.moved > 0)
        }
        ruling = replace(ruling, accepts=accepts)
    id = author.submit(ruling, note)
    for entry in ruling.entries if isinstance(ruling, Keep) else ():
        _refuse_if_nothing_is_kept(author, entry, was[entry])
    return Ruled(id, later, sum(c.only_moves for c in changes if c.entry not in ruling.entries))


def _refuse_if_nothing_is_kept(author: Author, id: str, before: Verdict | None) -> None:
    verdict, dice = author.timeline.verdict(id), author.timeline.entry(id).dice
    assert verdict is not None
    if verdict.status == "pending":
        why = "Its sealed dice are not rolled yet."
    elif verdict.status != "kept" or (verdict.events and not verdict.fitted):
        why = verdict.reason
    elif dice and dice.chain and not verdict.events:
        why = f"It was refused before it had any outcome. {before.reason if before else ''}"
    else:
        return
    raise Refusal(
        f"There is nothing of {id[:SHORT]} to keep. {why}", Step("why", subject=id[:SHORT])
    )


def amendment(
    author: Author,
    node: Node,
    faces: tuple[int, ...] | None,
    values: dict[str, Value],
    changes: dict[str, int],
) -> Amend:
    """New faces replace the leading dice, and the faces typed after those stay as they were."""
    entry, command = author.timeline.entry(node.id), command_of(author.timeline, node)
    if faces is not None:
        if entry.dice is None or command is None:
            raise Refusal(f"{node.id[:SHORT]} rolled no dice, so there are none to amend.")
        game = author.timeline.state_before(node.place).game
        refuse_useless_faces(game, command, faces, _dice_used(author, node, faces))
        before = author.timeline.standing(node.id).faces or entry.dice.faces
        faces += before[len(faces) :]
    if command and (values or changes):
        command.amended(values, changes)
    return Amend(faces, values, changes, entries=(node.id,))


def _changes(author: Author, ruling: Ruling) -> list[Change]:
    timeline = author.timeline
    standings = hear(author.draft(ruling).node, ruling, timeline, timeline.standing)
    return timeline.changes_under(standings)


def _keeping(ruling: Ruling, changes: list[Change]) -> Ruling:
    keeps, holds = list(ruling.keeps), dict(ruling.holds)
    for entry, before, _ in changes:
        if before is None:
            keeps.append(entry)
        else:
            holds[entry] = Raw(canonical(before.events))
    return replace(ruling, keeps=tuple(keeps), holds=holds)


def _dice_used(author: Author, node: Node, faces: tuple[int, ...]) -> int:
    """How many dice a free roll would take with these faces. For an action, its rules say."""
    command = command_of(author.timeline, node)
    if not isinstance(command, Roll):
        return DICE_LIMIT
    roll(command.expression, dice := Dice("any", faces))
    return dice.rolled
