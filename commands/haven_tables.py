"""Haven's advancement tables."""

from pathlib import Path
from typing import Annotated

from commands.framework.options import argument, flag
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.terminal import columns
from commands.framework.ways import Reading
from commands.framework.writing import Writing
from commands.readers.tables import read_table
from ledger.campaign import Campaign
from ledger.errors import hint
from ledger.game.haven.tables import AddTable
from ledger.game.names import find
from ledger.secrecy import hidden_table, readable_rows

Class = Annotated[str, argument("CLASS", "The class.")]


@Writing.command
def add(
    pen: Pen,
    name: Class,
    file: Annotated[Path, argument("FILE", "A row a line, with optional ranges such as 1-5.")],
    open: Annotated[bool, flag("--open", "Let players read it.")] = False,
) -> Reply:
    """Add a class's table, hidden from players until a row is rolled.

    rollbook haven table add Fighter fighter.txt
    """
    rows = read_table(file)
    table = AddTable(name, tuple(rows)) if open else hidden_table(pen.campaign, name, rows)
    if not open and file.resolve().is_relative_to(pen.campaign.folder.path):
        pen.session.warn(
            [f"{file} is in the campaign's folder. sync leaves it out, but a zip or git add won't."]
        )
    return pen.reply(pen.order(table))


@Reading.command
def show(campaign: Campaign, name: Class) -> Reply:
    """Read a table. A hidden one opens only on the device that added it.

    rollbook haven table show Fighter
    """
    tables = {table.name: table for table in campaign.game.tables.values()}
    table = find("table", name, tables, hint("haven", "table", "add", "--help"))
    readable = readable_rows(campaign) if campaign.device else {}
    firsts = [1, *(row.upto + 1 for row in table.rows)]
    rows = [
        (first, row.upto, readable[row.hash].text if row.hash in readable else row.text or None)
        for first, row in zip(firsts, table.rows, strict=False)
    ]
    return Reply(
        [{"from": first, "to": last, "text": text} for first, last, text in rows],
        columns(((f"{a}-{b}" if a < b else a, text or "(hidden)") for a, b, text in rows), 0),
    )
