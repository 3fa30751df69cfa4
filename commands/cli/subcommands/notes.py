"""Notes and marks."""

from typing import Annotated

from commands import notes
from commands.cli.jobs import writes
from commands.cli.options import argument
from commands.cli.render.entries import entry_reply
from commands.cli.reply import Reply
from commands.cli.session import Session


@writes
def note(session: Session, text: Annotated[list[str], argument("TEXT", "The note.")]) -> Reply:
    """Write a note in the log.

    rollbook note "The party reaches Port Sable."
    """
    return entry_reply(notes.note(session.actor, " ".join(text)))


@writes
def mark(
    session: Session, words: Annotated[list[str], argument("NAME", "The mark's name.")]
) -> Reply:
    """Name this point in history, for --at, --since and --to.

    rollbook mark session-12
    """
    return entry_reply(notes.mark(session.actor, " ".join(words)))
