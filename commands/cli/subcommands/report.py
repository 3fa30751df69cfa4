"""The report."""

from pathlib import Path
from typing import Annotated

from commands.cli.jobs import writes_alone
from commands.cli.options import argument
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.report.page import write_report


@writes_alone
def report(
    session: Session, file: Annotated[Path, argument("FILE.html", "The page to write.")]
) -> Reply:
    """Write one web page of the campaign, to send to anyone.

    rollbook report tuesday.html
    """
    file, audit = write_report(session.actor, file)
    return Reply(
        {"file": str(file), "entries": audit.entries, "ok": audit.ok},
        [f"Wrote {file}. It opens in any browser, works offline, and holds no secrets."],
    )
