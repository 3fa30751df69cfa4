"""Exchanging entries with the group: through git, or from a bundle."""

import gc
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from commands.framework.options import argument, flag, option
from commands.framework.reply import Printout, Reply
from commands.framework.session import Session, Unconfirmed
from commands.framework.terminal import PROGRESS, Line, complain, interactive, to_type
from commands.framework.ways import Managing
from commands.render.status import account_lines
from ledger import sync as syncing
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.names import slug
from ledger.game.words import count
from ledger.health import troubles
from ledger.settling import settle
from ledger.storage.folder import NoCampaign
from projections.account import account


@Managing.command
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

    def consent(url: str) -> bool:
        if interactive():  # a script that syncs from a vault was written to do just this
            session.confirm(
                f"The campaign lies inside another repository, and would be put on its remote, "
                f"{url}, for all who can read that. To use another, give --remote."
            )
        return True

    exchange, said = syncing.sync(session.copy, remote, consent), ""
    if isinstance(exchange.failure, Unconfirmed):
        raise exchange.failure
    while watch:
        if exchange.arrived or exchange.pushed or exchange.answered:
            Printout(_report(session, exchange), session.json).print()
        if said != (said := exchange.failure.reason if exchange.failure else ""):
            complain(said or "Syncing works again.")
        gc.collect()  # which is switched off, for commands that end
        time.sleep(every)
        exchange = syncing.sync(session.copy, remote if exchange.failure else None)
    if exchange.failure:
        if exchange.arrived or exchange.answered:
            Printout(_report(session, exchange), session.json).print()
        session.warn(exchange.warnings)
        raise exchange.failure
    return _report(session, exchange, invite=bool(remote))


@Managing.command
def take_in(
    session: Session, file: Annotated[Path, argument("FILE", "A bundle, made with export.")]
) -> Reply:
    """Take in a bundle. Outside a campaign, make a folder for it.

    rollbook import tuesday.yaml
    """
    from ledger import bundle

    try:
        copy = session.copy
    except NoCampaign:
        directory = session.directory or Path(slug(file.stem))
        session.copy = bundle.unpack(file, directory, session.home, PROGRESS)
        everything = list(range(1, session.use(lambda campaign: campaign.store.count) + 1))
        reply = _report(session, syncing.Exchange(arrived=everything))
        inside = hint("-C", directory, "show")
        return reply._replace(lines=[f"The campaign is now in {directory}. Try:", to_type(inside)])
    entries, exchange = bundle.read_bundle(file, PROGRESS), syncing.Exchange()

    def add(campaign: Campaign) -> None:
        bundle.take_in(campaign, file, entries)
        exchange.answered += settle(campaign)
        exchange.note(campaign)

    copy.use(add, rootless=True)
    return _report(session, exchange)


def _report(session: Session, exchange: syncing.Exchange, *, invite: bool = False) -> Reply:
    def tell(campaign: Campaign) -> Reply:
        exchange.note(campaign)
        session.warn([*exchange.warnings, *troubles(campaign, exchange.arrived)])
        news = account(campaign, exchange.arrived, exchange.changes, exchange.answered)
        lines = [*account_lines(news, campaign.is_gm), *_closing(exchange)]
        if (invite or exchange.first) and campaign.is_gm and exchange.url:
            lines += [
                "Give each player access to the repository, and send them this to run:",
                to_type(hint("join", exchange.url, "--as", "NAME")),
            ]
        if campaign.device and not campaign.role:
            lines.append("This device is not admitted, so it can read but not yet write.")
        data = msgspec.structs.asdict(news) | {
            "sent": exchange.pushed,
            "restored": exchange.restored,
        }
        return Reply(data, lines)

    return session.copy.use(tell)


def _closing(exchange: syncing.Exchange) -> Iterator[str | Line]:
    if exchange.rewritten:
        yield Line("The remote's history was rewritten. No entry was lost.", "warning")
    if exchange.restored:
        yield f"Wrote back {count(exchange.restored, 'entry')} that the files had lost."
    received = count(len(exchange.arrived), "entry") if exchange.arrived else "nothing new"
    sent = "Sent yours. " if exchange.pushed else ""
    yield Line(f"{sent}Received {received}.", "good")
