"""Free rolls, secret rolls, notes and marks."""

from dataclasses import dataclass
from typing import Annotated

from commands.framework.options import Entry, argument, characters, flag, option
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.terminal import to_type
from commands.framework.writing import Ordering, Rolling, Writing
from commands.render.entries import entry_lines
from ledger.errors import Refusal, hint
from ledger.game.haven.tested_goals import SeekRandomAbility
from ledger.game.model import Command
from ledger.game.names import fold
from ledger.game.roll_checks import check_typed
from ledger.game.rolls import Mark, Note, Roll
from ledger.game.state import Game
from ledger.history.entry import SHORT
from ledger.history.secret import Secret
from ledger.secrecy import reveal_roll, reveal_row, roll_in_secret, secret_of
from projections.lookup import entry_named, marks


@dataclass(repr=False, eq=False)
class FreeRolling(Rolling):
    secret: Annotated[bool, flag("--secret", "Show only you the result, until revealed.")] = False

    def enter(self, pen: Pen, command: Command) -> Reply:
        if self.secret and isinstance(command, Roll):
            return _for_your_eyes(
                pen, *roll_in_secret(pen.campaign, command, self.cast(pen), pen.note)
            )
        return super().enter(pen, command)


@FreeRolling.command
def roll(
    game: Game,
    expression: Annotated[list[str], argument("EXPRESSION", "Such as d20+5, 4d6kh3 or 2d6!.")],
    who: Annotated[str, option("--as", "WHO", "The character that rolls.", characters)] = "",
) -> Command:
    """Roll any dice, on the record.

    rollbook roll 4d6kh3 --as Mira
    """
    check_typed(text := " ".join(expression))
    return Roll(expression=text, who=game.character_named(who).id if who else None)


@Writing.command
def reveal(
    pen: Pen,
    entry: Entry,
    peek: Annotated[bool, flag("--peek", "Only show it to you again, and write nothing.")] = False,
) -> Reply:
    """Publish a secret roll or hidden row, with proof that it is the original.

    rollbook reveal 7be1a4c2
    """
    node = entry_named(pen.campaign.timeline, entry)
    if node.kind == SeekRandomAbility.stored_name():
        return pen.reply(node.id) if peek else pen.reply(reveal_row(pen.campaign, node))
    if peek:
        return _for_your_eyes(pen, node.id, secret_of(pen.campaign, node))
    return pen.reply(reveal_roll(pen.campaign, node, pen.note))


@Ordering.command
def note(game: Game, text: Annotated[list[str], argument("TEXT", "The note.")]) -> Command:
    """Write a note in the log.

    rollbook note "The party reaches Port Sable."
    """
    return Note(" ".join(text))


@Writing.command
def mark(pen: Pen, words: Annotated[list[str], argument("NAME", "The mark's name.")]) -> Reply:
    """Name this point in history, for --at, --since and --to.

    rollbook mark session-12
    """
    name = " ".join(words)
    for taken, node in marks(pen.campaign.timeline).items():
        if fold(taken) == fold(name):
            short = node.id[:SHORT]
            reason = (
                f'There is already a mark "{taken}" ({short}). Choose another name, or undo it.'
            )
            raise Refusal(reason, hint("undo", short))
    return pen.reply(pen.order(Mark(name)))


def _for_your_eyes(pen: Pen, id: str, secret: Secret) -> Reply:
    view = pen.judged(id).unlocked(secret).view()
    what, them = ("this result and its note", "both") if secret.note else ("this result", "it")
    private = f"Only you can see {what}. To publish {them}:"
    return Reply(view, [*entry_lines(view), private, to_type(hint("reveal", id[:SHORT]))])
