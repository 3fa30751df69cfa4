"""Exporting."""

from pathlib import Path
from typing import Annotated

from commands import exports
from commands.cli.command_lines import to_take
from commands.cli.jobs import writes_alone
from commands.cli.options import argument, flag
from commands.cli.reply import Reply
from commands.cli.session import Session
from ledger.game.words import count
from ledger.steps import Step


@writes_alone
def export(
    session: Session,
    file: Annotated[Path, argument("FILE", "The YAML file to write.")],
    sheets: Annotated[bool, flag("--sheets", "Write readable character sheets instead.")] = False,
) -> Reply:
    """Write the whole campaign as one file, to send in chat.

    rollbook export tuesday.yaml
    """
    if sheets:
        number = exports.write_sheets(session.actor, file)
        return Reply(
            {"file": str(file), "sheets": number}, [f"Wrote {count(number, 'sheet')} to {file}."]
        )
    entries, answered = exports.write_bundle(session.actor, file)
    text = f"Wrote {count(entries, 'entry')} to {file}. Whoever gets it runs:"
    if answered:
        text = f"Rolled {count(answered, 'sealed action')}. {text}"
    return Reply(
        {"file": str(file), "entries": entries}, [text, to_take(Step("import", file=file.name))]
    )
