"""Sync, and taking in a bundle."""

import gc
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from commands import sharing
from commands.cli.command_lines import said, to_take
from commands.cli.jobs import writes_alone
from commands.cli.options import argument, flag, option
from commands.cli.render.status import summary_lines
from commands.cli.reply import Printout, Reply
from commands.cli.session import Session
from commands.cli.terminal import PROGRESS, Line, complain, interactive
from ledger.errors import Refusal
from ledger.game.names import slug
from ledger.game.words import count
from ledger.steps import BLANK, Step
from ledger.storage.folder import NoCampaign
from ledger.sync import Exchange


@writes_alone
def sync(
    session: Session,
    remote: Annotated[
        str | None, option("--remote", "URL", "The group's git repository. Needed only once.")
    ] = None,
    watch: Annotated[bool, flag("--watch", "Keep syncing until you press Ctrl+C.")] = False,
    every: Annotated[float, option("--every", "SECONDS", "With --watch. Default: 30.")] = 30,
) -> Reply:
    """Send your entries to the group, and take in theirs.

    rollbook sync --remote https://example.com/gail/tuesday.git
    """
    if not 0 <= every <= 86_400:
        raise Refusal("--every runs from 0 to 86,400 seconds.")
    PROGRESS.show("Syncing...")
    # A script that syncs from inside a vault was written to do just that, and is not asked.
    view, trouble = sharing.sync(session.actor, remote, ask_first=interactive()), ""
    while watch:
        exchange = view.exchange
        if exchange.arrived or exchange.pushed or exchange.answered:
            Printout(_reply(view), session.json).print()
        if trouble != (trouble := said(exchange.failure.reason) if exchange.failure else ""):
            complain(trouble or "Syncing works again.")
        gc.collect()  # which is switched off, for commands that end
        time.sleep(every)
        view = sharing.sync(session.actor, remote if exchange.failure else None, ask_first=False)
    if view.exchange.failure:
        if view.summary:
            Printout(_reply(view), session.json).print()
        raise view.exchange.failure
    return _reply(view, invite=bool(remote))


@writes_alone
def take_in(
    session: Session, file: Annotated[Path, argument("FILE", "A bundle, made with export.")]
) -> Reply:
    """Take in a bundle. Outside a campaign, make a folder for it.

    rollbook import tuesday.yaml
    """
    try:
        actor = session.actor
    except NoCampaign:
        directory = session.directory or Path(slug(file.stem))
        reply = _reply(sharing.unpack(session.visitor, file, directory))
        return reply._replace(
            lines=[f"The campaign is now in {directory}. Try:", to_take(Step("show").at(directory))]
        )
    return _reply(sharing.take_in(actor, file))


def _reply(view: sharing.Exchanged, *, invite: bool = False) -> Reply:
    summary, exchange, gm, unadmitted = view
    assert summary is not None
    lines = [*summary_lines(summary, gm), *_closing(exchange)]
    if (invite or exchange.first) and gm and exchange.url:
        lines += [
            "Give each player access to the repository, and send them this to run:",
            to_take(Step("join", url=exchange.url, name=BLANK)),
        ]
    if unadmitted:
        lines.append("This device is not admitted, so it can read but not yet write.")
    sent = {"sent": exchange.pushed, "restored": exchange.restored}
    return Reply(msgspec.structs.asdict(summary) | sent, lines)


def _closing(exchange: Exchange) -> Iterator[str | Line]:
    if exchange.rewritten:
        yield Line("The remote's history was rewritten. No entry was lost.", "warning")
    if exchange.restored:
        yield f"Wrote back {count(exchange.restored, 'entry')} that the files had lost."
    received = count(len(exchange.arrived), "entry") if exchange.arrived else "nothing new"
    sent = "Sent yours. " if exchange.pushed else ""
    yield Line(f"{sent}Received {received}.", "good")
