"""Why."""

from typing import Annotated

from commands.cli.jobs import reads
from commands.cli.options import argument, stems
from commands.cli.render.reasons import derivation_lines, explanation_lines
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.why import of_entry, of_value
from ledger.game.forms import characters


@reads
def why(
    session: Session,
    subject: Annotated[str, argument("ENTRY|WHO", "An entry's id, or a character.", characters)],
    key: Annotated[str, argument("KEY", "With a character: a sheet key.", stems)] = "",
) -> Reply:
    """Explain an entry, or every change to one value on a sheet.

    rollbook why Mira athletics.points
    """
    if key:
        derivation = of_value(session.actor, subject, key)
        return Reply(derivation, derivation_lines(derivation))
    explanation = of_entry(session.actor, subject)
    return Reply(explanation, explanation_lines(explanation))
