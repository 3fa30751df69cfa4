"""Starting a campaign, and seeing where it stands."""

from pathlib import Path
from typing import Annotated

from commands.framework.options import argument, option
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Line, to_type
from commands.framework.ways import Managing, Standalone
from commands.render.status import status_lines
from ledger.campaign import Campaign
from ledger.errors import hint
from ledger.game.settings import Rules, parse_setting
from ledger.health import troubles
from projections import status as projection
from projections.entries import view_of


@Managing.command
def init(
    session: Session,
    directory: Annotated[Path, argument("DIR", "The campaign's folder. It is made if need be.")],
    gm: Annotated[str, option("--gm", "NAME", "Your name.")],
    title: Annotated[str, option("--name", "TITLE", "The campaign's title.")] = "",
    systems: Annotated[
        list[str] | None, option("--system", "SYSTEM", "newera or haven. Without it, both.")
    ] = None,
) -> Reply:
    """Start a campaign, with yourself as its GM.

    rollbook init tuesday --gm Gail --name "The Tuesday Game"
    """
    from ledger.founding import found

    rules = Rules()
    if systems:
        chosen = ",".join(dict.fromkeys(each.lower().replace("-", "") for each in systems))
        rules = rules.changed(*parse_setting("systems", chosen.replace(" ", "")))
    title = title or directory.resolve().name or "A campaign"
    session.copy = found(directory, session.home, title, gm, rules, session.note)

    def welcome(campaign: Campaign) -> Reply:
        inside = ("-C", directory) if directory.resolve() != Path.cwd().resolve() else ()
        view = view_of(campaign.timeline, campaign.folder.campaign)
        return Reply(
            view,
            [
                Line(f"Started {title} in {directory}, with {gm} as GM.", "bold"),
                "",
                "Write down this recovery code, and keep it from your players. It is the only "
                "way back to your rights and secrets if this machine is lost:",
                to_type(campaign.key.recovery_code),
                "",
                "Next, add a character:",
                to_type(hint(*inside, "character", "add", "NAME", "str=14", "athletics=3")),
                "To share the campaign, make an empty private git repository, and run:",
                to_type(hint(*inside, "sync", "--remote", "URL")),
            ],
        )

    return session.use(welcome)


@Standalone.command
def status(session: Session) -> Reply:
    """Show the clock, who can do what, and what awaits someone.

    rollbook status
    """

    def look(campaign: Campaign) -> projection.Status:
        session.warn(troubles(campaign, arrived=[1]))
        return projection.status(campaign)

    view = session.use(look)
    return Reply(view, status_lines(view))
