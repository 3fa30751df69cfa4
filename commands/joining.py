"""Getting a device into a campaign: asking to join, or restoring a key."""

import sys
from contextlib import ExitStack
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
from ledger.game.names import check_name, fold, slug
from ledger.history.device import Key, fingerprint
from ledger.opening import WorkingCopy
from ledger.storage.files import emptied_on_failure, expanded
from ledger.storage.git import cloning
from ledger.storage.home import VARIABLE
from ledger.sync import NoRemote, sync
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
    key = Key.recovered(session.once(_recovery_code)) if recover else None
    as_file = url.lower().endswith((".yaml", ".yml"))
    with ExitStack() as stack:
        if url:
            session.copy = _first_copy(session, url, as_file, directory or session.directory, stack)
        here = session.copy.folder.path
        inside = () if Path.cwd().resolve().is_relative_to(here) else ("-C", _short(here))
        if key:
            return session.use(lambda campaign: _recover(session, campaign, key, inside))
        request = session.use(lambda campaign: _ask(session, campaign, name or "", bool(url)))
    return _send(session, name or "", request, inside, as_file)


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


def _first_copy(
    session: Session, url: str, as_file: bool, directory: Path | None, stack: ExitStack
) -> WorkingCopy:
    """A new folder, which goes again if anything on the `stack` fails."""
    file = expanded(url)
    directory = directory or (Path(slug(file.stem)) if as_file else cloning.default_directory(url))
    if not as_file:
        cloning.refuse_unless_empty(directory)
    if not directory.is_file() and not any(directory.glob("*")):
        stack.enter_context(emptied_on_failure(directory, unless=cloning.SeveralCampaigns))
    if as_file:
        return bundle.unpack(file, directory, session.home, PROGRESS)
    PROGRESS.show("Fetching the campaign...")
    return WorkingCopy(cloning.clone(url, directory), session.home, PROGRESS)


def _recovery_code() -> str:
    if interactive():
        return str(typer.prompt("Recovery code", hide_input=True, err=True))
    return sys.stdin.read(1000) if sys.stdin else ""


def _recover(session: Session, campaign: Campaign, key: Key, inside: tuple[object, ...]) -> Reply:
    theirs, ours = campaign.timeline.head.roster.grant_of(key.device), campaign.role
    if theirs and ours and theirs.member != ours.member:
        session.confirm(
            f"This machine holds {membership.holder(campaign)}'s key for the campaign, and would "
            f"hold {campaign.game.name_of(theirs.member)}'s in its place."
        )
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


def _ask(
    session: Session, campaign: Campaign, name: str, new_copy: bool
) -> tuple[object, str, str]:
    holder = membership.holder(campaign)
    if holder and fold(holder) != fold(name):
        taken = (
            f"This machine has already joined as {holder}, and holds one key for a campaign. For "
            f"{name} to play here too, use another account or another {VARIABLE}, or ask the GM "
            f"to enter {name}'s actions."
        )
        if new_copy or campaign.role:
            raise Refusal(taken)
        session.confirm(f"{taken} Going ahead only changes the name on {holder}'s request.")
    id = membership.ask_to_join(campaign, name, session.note)
    return view_of(campaign.timeline, id), campaign.game.title, fingerprint(campaign.device)


def _send(
    session: Session,
    name: str,
    request: tuple[object, str, str],
    inside: tuple[object, ...],
    as_file: bool,
) -> Reply:
    view, title, mark = request
    lines: list[str | Line] = [Line(f"You have asked to join {title}, as {name}.", "bold")]
    exchange = None if as_file else sync(session.copy)
    failure = exchange and exchange.failure
    if exchange is None or isinstance(failure, NoRemote) or not (failure or exchange.url):
        lines += [
            "The request is in your copy. Unless the GM shares this folder, send it as a file:",
            to_type(hint(*inside, "export", f"{slug(name)}.yaml")),
        ]
        later = hint(*inside, "import", "FILE")
    elif failure:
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
