"""Starting a campaign."""

from pathlib import Path

from msgspec import Raw

from ledger import outside
from ledger.campaign import Campaign
from ledger.game.dice import Dice
from ledger.game.model import FORMAT, Scene
from ledger.game.names import check_name, check_text
from ledger.game.settings import Rules
from ledger.game.state import Game
from ledger.history.device import Key
from ledger.history.entry import Entry, canonical
from ledger.history.members import Found, member_id
from ledger.opening import WorkingCopy
from ledger.storage.findings import Filed
from ledger.storage.folder import Folder, refuse_if_taken
from ledger.storage.home import Home
from ledger.storage.store import new_journal


def found(path: Path, home: Home, title: str, gm: str, rules: Rules, note: str = "") -> WorkingCopy:
    check_name(title)
    check_name(gm)
    if note:
        check_text(note, "note")
    refuse_if_taken(path)

    key, game = Key(outside.random_bytes(32)), Game()
    command = Found(FORMAT, title, member_id(gm), gm, rules)
    events = list(command.decide(Scene(game, game.now, Dice(None))))
    entry = Entry(
        device=key.device,
        journal=new_journal(),
        n=1,
        time=outside.now(),
        command=Raw(canonical(command)),
        events=Raw(canonical(events)),
        note=note,
    )
    first = Filed(key.sign(canonical(entry)), entry.device, entry.journal, entry.n)
    copy = WorkingCopy(Folder(path.resolve(), first.signed.id), home)

    def begin(campaign: Campaign) -> None:
        path.mkdir(parents=True, exist_ok=True)
        campaign.use_key(key)
        campaign.store.use_journal(entry.journal)
        campaign.store.add([first])
        copy.folder.furnish(FORMAT)
        campaign.refresh()

    copy.use(begin, rootless=True)
    return copy
