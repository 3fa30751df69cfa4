"""Starting a campaign, and seeing where it stands."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from commands.actor import Actor, Request, Visitor, query
from commands.entering import seen_by
from ledger.game.registry import newest_format
from ledger.game.settings import checked_setting
from ledger.health import troubles
from ledger.history.membership.device import fingerprint
from ledger.writing.founding import found
from projections import status as projection
from projections.entries import EntryView


class Started(NamedTuple):
    actor: Actor  # its GM
    title: str
    entry: EntryView
    recovery_code: str


class KeyView(Struct):
    fingerprint: str
    recovery_code: str


def start(
    visitor: Visitor, directory: Path, gm: str, title: str = "", systems: Sequence[str] = ()
) -> Started:
    chosen = (re.sub(r"[- ]", "", name.lower()) for each in systems for name in each.split(","))
    names = list(dict.fromkeys(chosen))
    if names:
        checked_setting(newest_format(), "systems", tuple(names))
    title = title or directory.resolve().name or "A campaign"
    actor = visitor.at(found(directory, visitor.home, title, gm, names, visitor.note).folder)
    entry = actor.perform(lambda request: seen_by(request, request.folder.campaign).view())
    return Started(actor, title, entry, key(actor).recovery_code)


@query
def status(request: Request) -> projection.Status:
    request.warn(troubles(request.campaign, arrived=[1]))
    return projection.status(request.author)


@query
def key(request: Request) -> KeyView:
    """The actor's own."""
    own = request.author.key
    return KeyView(fingerprint(own.device), own.recovery_code)
