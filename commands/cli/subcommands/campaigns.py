"""Starting a campaign, and seeing where it stands."""

from pathlib import Path
from typing import Annotated

from commands import campaigns
from commands.cli.command_lines import to_take
from commands.cli.jobs import reads, writes_alone
from commands.cli.options import argument, option
from commands.cli.render.status import status_lines
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.cli.terminal import Line, to_type
from ledger.game.registry import SYSTEMS
from ledger.steps import BLANK, Step

_SYSTEMS = f"{' or '.join(SYSTEMS)}. Without it, both."


@writes_alone
def init(
    session: Session,
    directory: Annotated[Path, argument("DIR", "The campaign's folder. It is made if need be.")],
    gm: Annotated[str, option("--gm", "NAME", "Your name.")],
    title: Annotated[str, option("--name", "TITLE", "The campaign's title.")] = "",
    systems: Annotated[list[str] | None, option("--system", "SYSTEM", _SYSTEMS)] = None,
) -> Reply:
    """Start a campaign, with yourself as its GM.

    rollbook init tuesday --gm Gail --name "The Tuesday Game"
    """
    started = campaigns.start(session.visitor, directory, gm, title, systems or ())
    here = started.actor.folder.path
    return Reply(
        started.entry,
        [
            Line(f"Started {started.title} in {directory}, with {gm} as GM.", "bold"),
            "",
            "Write down this recovery code, and keep it from your players. It is the only "
            "way back to your rights and secrets if this machine is lost:",
            to_type(started.recovery_code),
            "",
            "Next, add a character:",
            to_take(Step("character add", values={"str": 14, "athletics": 3}).at(here)),
            "To share the campaign, make an empty private git repository, and run:",
            to_take(Step("sync", remote=BLANK).at(here)),
        ],
    )


@reads
def status(session: Session) -> Reply:
    """Show the clock, who can do what, and what awaits someone.

    rollbook status
    """
    view = campaigns.status(session.actor)
    return Reply(view, status_lines(view))


@reads
def key(session: Session) -> Reply:
    """Show this device's fingerprint and recovery code.

    rollbook key
    """
    view = campaigns.key(session.actor)
    return Reply(
        view,
        [
            "The fingerprint, which is safe to share:",
            to_type(view.fingerprint),
            "The recovery code. Whoever has it can act as you, so keep it private:",
            to_type(view.recovery_code),
        ],
    )
