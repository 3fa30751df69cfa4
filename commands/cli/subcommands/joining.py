"""Joining a campaign."""

from pathlib import Path
from typing import Annotated

import typer

from commands import joining
from commands.cli.command_lines import to_take
from commands.cli.jobs import writes_alone
from commands.cli.options import argument, flag, option
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.cli.terminal import PROGRESS, Line
from ledger.game.names import slug
from ledger.steps import Step


@writes_alone
def join(
    session: Session,
    url: Annotated[
        str, argument("URL", "The group's repository, or a bundle. Not needed inside a copy.")
    ] = "",
    directory: Annotated[Path | None, argument("DIR", "A new folder for your copy.")] = None,
    name: Annotated[str | None, option("--as", "NAME", "Your own name.")] = None,
    recover: Annotated[bool, flag("--recover", "Restore a key from its recovery code.")] = False,
) -> Reply:
    """Get a copy of a campaign, and ask the GM to let you play.

    rollbook join https://example.com/gail/tuesday.git --as Ana
    """
    if (name is None) != recover:
        raise typer.BadParameter("give either --as NAME or --recover.")
    source = joining.Source(url, directory or session.directory) if url else None
    visitor = session.visitor if source else session.actor
    code = session.recovery_code if recover else ""
    PROGRESS.show("Fetching the campaign..." if source and not source.is_bundle else "")
    if name is None:
        return _recovered(joining.recover(visitor, code, source))
    return _joined(joining.join(visitor, name, source), name)


def _recovered(view: joining.Recovered) -> Reply:
    return Reply(
        {"name": view.name, "role": view.role, "fingerprint": view.fingerprint},
        [
            Line(f"Welcome back, {view.name}. This machine has your rights and secrets.", "good"),
            "If the old one was stolen, shut it out at your git host. Next:",
            to_take(Step("status").at(view.actor.folder.path)),
        ],
    )


def _joined(view: joining.Joined, name: str) -> Reply:
    (entry, title, mark), here = view.request, view.actor.folder.path
    lines: list[str | Line] = [Line(f"You have asked to join {title}, as {name}.", "bold")]
    if not view.sent:
        lines += [
            "The request is in your copy. Unless the GM shares this folder, send it as a file:",
            to_take(Step("export", file=f"{slug(name)}.yaml").at(here)),
        ]
    lines += [
        f"Tell the GM your fingerprint, {mark}. The GM takes in your request, and runs:",
        to_take(Step("member admit", name=name, device=mark)),
        "Once the GM has shared that, run this, and you can play:",
        to_take(Step("sync" if view.sent else "import").at(here)),
    ]
    return Reply(entry, lines)
