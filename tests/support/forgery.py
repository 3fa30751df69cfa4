"""Well-signed entries that the command line would never write."""

from msgspec import Raw

from ledger import outside
from ledger.game.dice import Dice
from ledger.game.model import Scene
from ledger.history.device import Key
from ledger.history.entry import Entry, Throw, canonical
from ledger.history.members import member_id
from ledger.storage.store import new_journal
from ledger.storage.yaml_writer import entry_text


def forge(seat, command, *, events=None, parents=None, key=None, faces=None, **fields):
    """Puts an entry in a journal of its own. Unless given, its events are the honest ones."""

    def write(campaign):
        signer, game = key or campaign.key, campaign.game
        if faces is not None:
            member = campaign.role.member if campaign.role else "nobody"
            fields["dice"] = Throw("00", member, faces)
        claimed = events
        if claimed is None:
            claimed = list(command.decide(Scene(game, game.now, Dice("00", faces or ()))))
        entry = Entry(
            *(signer.device, new_journal(), 1, outside.now(), Raw(canonical(command))),
            parents=tuple(campaign.timeline.head.heads if parents is None else parents),
            events=Raw(canonical(claimed)),
            **fields,
        )
        signed = signer.sign(canonical(entry))
        path = seat.folder / "journal" / f"forged-{entry.journal}" / "000001.yaml"
        path.parent.mkdir()
        path.write_bytes(entry_text(signed))
        return signed.id

    return seat.copy.use(write)


def stranger():
    return Key(outside.random_bytes(32))


def id_of(seat, name):
    return seat.copy.use(lambda campaign: campaign.game.character_named(name).id)


def heads(seat):
    return seat.copy.use(lambda campaign: list(campaign.timeline.head.heads))


def sealed_throw(seat, name, link):
    def chain(campaign):
        chains = campaign.timeline.state.seals.chains
        return next(id for id, each in chains.items() if each.device == campaign.device)

    return Throw(
        outside.random_bytes(8).hex(), member_id(name), chain=seat.copy.use(chain), link=link
    )
