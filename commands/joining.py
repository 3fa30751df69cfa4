"""Getting a device into a campaign: asking to join, or restoring a key."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from commands.framework.options import argument, flag, option
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import PROGRESS, Line, interactive, to_type
from commands.framework.ways import Managing, Reading
from ledger import bundle, membership
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.names import check_name, slug
from ledger.history.device import Key, fingerprint
from ledger.opening import WorkingCopy
from ledger.storage.cloning import clone, default_directory
from ledger.sync import has_remote, sync
from projections.entries import view_of


@Managing.command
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
    if name is not None:
        check_name(name)
    key = Key.recovered(_recovery_code()) if recover else None
    if url:
        session.copy = _first_copy(session, url, directory or session.directory)
    here = session.copy.folder.path
    inside = () if Path.cwd().resolve().is_relative_to(here) else ("-C", _short(here))
    if key:
        return session.use(lambda campaign: _recover(campaign, key, inside))
    return _ask(session, name or "", inside)


@Reading.command
def key(campaign: Campaign) -> Reply:
    """Show this device's fingerprint and recovery code.

    rollbook key
    """
    mark, code = fingerprint(campaign.key.device), campaign.key.recovery_code
    return Reply(
        {"fingerprint": mark, "recovery_code": code},
        [
            "The fingerprint, which is safe to share:",
            to_type(mark),
            "The recovery code. Whoever has it can act as you, so keep it private:",
            to_type(code),
        ],
    )


def _first_copy(session: Session, url: str, directory: Path | None) -> WorkingCopy:
    if url.lower().endswith((".yaml", ".yml")):
        file = Path(url).expanduser()
        return bundle.unpack(file, directory or Path(slug(file.stem)), session.home, PROGRESS)
    PROGRESS.show("Fetching the campaign...")
    return WorkingCopy(clone(url, directory or default_directory(url)), session.home, PROGRESS)


def _recovery_code() -> str:
    if interactive():
        return str(typer.prompt("Recovery code", hide_input=True, err=True))
    return sys.stdin.read(1000)


def _recover(campaign: Campaign, key: Key, inside: tuple[object, ...]) -> Reply:
    membership.recover(campaign, key)
    name, role = campaign.game.name_of(campaign.member()), "gm" if campaign.is_gm else "player"
    return Reply(
        {"name": name, "role": role, "fingerprint": fingerprint(key.device)},
        [
            Line(f"Welcome back, {name}. This machine has your rights and secrets.", "good"),
            "If the old one was stolen, shut it out at your git host. Next:",
            to_type(hint(*inside, "status")),
        ],
    )


def _ask(session: Session, name: str, inside: tuple[object, ...]) -> Reply:
    def ask(campaign: Campaign) -> tuple[object, str, str]:
        id = membership.ask_to_join(campaign, name, session.note)
        return view_of(campaign.timeline, id), campaign.game.title, fingerprint(campaign.device)

    view, title, mark = session.use(ask)
    lines: list[str | Line] = [Line(f"You have asked to join {title}, as {name}.", "bold")]
    if not has_remote(session.copy):
        lines += [
            "The request is in your copy. Unless the GM shares this folder, send it as a file:",
            to_type(hint(*inside, "export", f"{slug(name)}.yaml")),
        ]
        later = hint(*inside, "import", "FILE")
    elif failure := sync(session.copy).failure:
        raise Refusal(
            f"Your request is saved in {_short(session.copy.folder.path)}, but has not reached "
            f"the GM. {failure.reason}",
            hint(*inside, "sync"),
            hint(*inside, "export", f"{slug(name)}.yaml"),
        )
    else:
        later = hint(*inside, "sync")
    lines += [
        f"Tell the GM your fingerprint, {mark}. The GM takes in your request, and runs:",
        to_type(hint("member", "admit", name, "--device", mark)),
        "Once the GM has shared that, run this, and you can play:",
        to_type(later),
    ]
    return Reply(view, lines)


def _short(path: Path) -> Path:
    here = Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path
