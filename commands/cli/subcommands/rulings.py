"""Undo, redo, disputes and rulings."""

from typing import Annotated

import typer

from commands import rulings
from commands.cli.jobs import reads, writes
from commands.cli.options import EntryId, argument, flag, option
from commands.cli.render.entries import entry_reply
from commands.cli.render.rulings import review_lines, ruling_reply
from commands.cli.reply import Reply
from commands.cli.session import Session
from ledger.game.dice.faces import parse_faces

Latest = Annotated[str, argument("ENTRY", "An entry's id. Without it, your latest command.")]
KeepLater = Annotated[bool, flag("--keep-later", "GM: leave later outcomes as they are.")]


@writes
def undo(session: Session, entry: Latest = "", keep_later: KeepLater = False) -> Reply:
    """Take back your last command, or any entry. Both stay in the log.

    rollbook undo 7be1a4c2
    """
    return ruling_reply(rulings.undo(session.actor, entry, keep_later=keep_later))


@writes
def redo(session: Session, entry: Latest = "", keep_later: KeepLater = False) -> Reply:
    """Bring back what was undone, with its own dice.

    rollbook redo
    """
    return ruling_reply(rulings.redo(session.actor, entry, keep_later=keep_later))


@writes
def dispute(
    session: Session,
    entry: EntryId,
    reason: Annotated[list[str], argument("REASON", "What is wrong.")],
) -> Reply:
    """Ask a GM to rule on an entry.

    rollbook dispute 7be1a4c2 "I rolled 17, not 7"
    """
    view = rulings.dispute(session.actor, entry, " ".join(reason))
    return entry_reply(view, "It stays in rollbook review until a GM rules on it.")


@reads
def review(session: Session) -> Reply:
    """List what awaits a GM's ruling: disputes, and changed outcomes.

    rollbook review
    """
    view = rulings.review(session.actor)
    return Reply(view.entries, review_lines(view))


@writes
def amend(
    session: Session,
    entry: EntryId,
    values: Annotated[list[str] | None, argument("KEY=VALUE", "The right sheet values.")] = None,
    dice: Annotated[str | None, option("--dice", "FACES", "The right faces, in order.")] = None,
    keep_later: KeepLater = False,
) -> Reply:
    """Rule that an entry had other dice, or other sheet values.

    rollbook ruling amend 7be1a4c2 --dice 17
    """
    if dice is None and not values:
        raise typer.BadParameter("say what it should have been, with --dice or KEY=VALUE.")
    faces = None if dice is None else parse_faces(dice)
    return ruling_reply(
        rulings.amend(session.actor, entry, values or (), faces, keep_later=keep_later)
    )


@writes
def keep(session: Session, entry: EntryId, keep_later: KeepLater = False) -> Reply:
    """Rule that an entry stands as it was recorded.

    rollbook ruling keep 7be1a4c2
    """
    return ruling_reply(rulings.keep(session.actor, entry, keep_later=keep_later))


@writes
def accept(session: Session, entry: EntryId, keep_later: KeepLater = False) -> Reply:
    """Rule that an entry's new outcome stands.

    rollbook ruling accept 7be1a4c2
    """
    return ruling_reply(rulings.accept(session.actor, entry, keep_later=keep_later))


@writes
def dismiss(session: Session, entry: EntryId) -> Reply:
    """Close the disputes on an entry, and change nothing.

    rollbook ruling dismiss 7be1a4c2
    """
    return ruling_reply(rulings.dismiss(session.actor, entry))
