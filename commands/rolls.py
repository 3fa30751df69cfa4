"""Free rolls, in the open or in secret, and revealing what was hidden."""

from commands.actor import Request, action, query
from commands.entering import resolved, seen_by, submit_with_dice
from ledger.game.dice.checks import check_typed
from ledger.game.dice.rolls import Roll
from ledger.history.graph import Node
from ledger.writing.hidden_tables import reveal_row
from ledger.writing.rolls import LEDGERS_DICE, DiceChoice
from ledger.writing.secret_rolls import reveal_roll, roll_in_secret, secret_of
from projections.entries import EntryView, Judged
from projections.lookup import entry_named


@action
def roll(
    request: Request,
    expression: str,
    who: str = "",
    dice: DiceChoice = LEDGERS_DICE,
    during: str = "",
    *,
    secret: bool = False,
) -> EntryView:
    check_typed(expression)
    command = Roll(expression=expression, who=request.game.character_named(who).id if who else None)
    if not secret:
        return seen_by(request, submit_with_dice(request, command, dice, during)).view()
    id, hidden = roll_in_secret(request.author, command, resolved(request, dice), request.note)
    return seen_by(request, id).unlocked(hidden).view()


@action
def reveal(request: Request, entry: str) -> EntryView:
    """Publishes a secret roll, or the hidden row that an entry rolled."""
    node = entry_named(request.timeline, entry)
    if _rolled_a_row(request, node):
        return seen_by(request, reveal_row(request.author, node, request.note)).view()
    return seen_by(request, reveal_roll(request.author, node, request.note)).view()


@query
def peek(request: Request, entry: str) -> EntryView:
    """Shows the same again to the one who can read it."""
    node = entry_named(request.timeline, entry)
    if _rolled_a_row(request, node):
        return seen_by(request, node.id).view()
    secret = secret_of(request.author, node)
    return seen_by(request, node.id).unlocked(secret).view()


def _rolled_a_row(request: Request, node: Node) -> bool:
    return any(event.hidden_row() for event in Judged.of(request.timeline, node.id).events)
